"""A model folder: its description and its weights. A run folder is one, with checkpoints."""

import dataclasses
from pathlib import Path
from typing import Any

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.training.config import Config

DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
INHERITED = "init.safetensors"
_CHECKPOINTS = "checkpoints"

# A run may be resumed with other values of these settings only.
_ADJUSTABLE = (
    "steps",
    "precision",
    "batch_parts",
    "truncation",
    "emphasis",
    "orthogonal_rate",
    "pose_truncation",
    "generator_learning_rate",
    "discriminator_learning_rate",
)


@dataclasses.dataclass(frozen=True)
class Description:
    model: str
    config: dict[str, Any]
    data: str  # The fingerprint of the training data.
    assets: dict[str, Any]

    def write(self, folder: Path) -> None:
        storage.write_description(folder / DESCRIPTION, "model", dataclasses.asdict(self))

    @classmethod
    def read(cls, folder: Path) -> Description:
        return cls(**storage.read_description(folder / DESCRIPTION, "model"))


def fixed_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Those that stay the same throughout a run."""
    return {name: value for name, value in config.items() if name not in _ADJUSTABLE}


def checkpoint(folder: Path, stage: str) -> Path:
    return folder / _CHECKPOINTS / f"{stage}.safetensors"


def saved_run(folder: Path) -> Description | None:
    """The run in this folder, if it got as far as a checkpoint. Raises if it holds other things."""
    if not (folder / DESCRIPTION).exists():
        if folder.is_file() or any(entry.name[0] != "." for entry in storage.entries(folder)):
            raise UsageError(f"{folder} exists and is not a run folder: choose another --run")
        return None
    earlier = Description.read(folder)
    if any(entry.suffix == ".safetensors" for entry in storage.entries(folder / _CHECKPOINTS)):
        return earlier
    if (folder / WEIGHTS).exists():
        raise UsageError(f"{folder} has weights but no checkpoint to resume: choose another --run")
    return None


def check_resumable(folder: Path, earlier: Description, config: Config, data: str) -> None:
    """Raises unless these settings and this data can continue the run."""
    # A setting that is newer than the run had its default there.
    defaults = {field.name: field.default for field in dataclasses.fields(config)}
    before = {"model": earlier.model} | defaults | earlier.config
    for name, value in before.items():
        if name not in _ADJUSTABLE and (now := getattr(config, name, None)) != value:
            raise UsageError(
                f"{folder} was trained with --{name}={value}, not {now}: "
                "restore the setting, give only --data and --run, or choose another --run"
            )
    if earlier.data != data:
        raise UsageError(f"{folder} was trained on other data: choose another --run")
