"""A model folder: its description and its weights. A run folder is one, with checkpoints."""

import dataclasses
from pathlib import Path
from typing import Any

from tpsynth import storage
from tpsynth.errors import UsageError

DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"

# A run may be resumed with other values of these settings only.
_ADJUSTABLE = (
    "steps",
    "precision",
    "truncation",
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
    def read(cls, folder: Path) -> "Description":
        return cls(**storage.read_description(folder / DESCRIPTION, "model"))


def earlier_run(folder: Path, model: str, config: dict[str, Any], data: str) -> Description | None:
    """The run in this folder, if there is one. Raises if these settings cannot continue it."""
    if not (folder / DESCRIPTION).exists():
        if folder.is_file() or any(not entry.name.startswith(".") for entry in folder.glob("*")):
            raise UsageError(f"{folder} exists and is not a run folder: choose another --run")
        return None
    earlier = Description.read(folder)
    if not any(folder.glob("checkpoints/*.safetensors")):
        if (folder / WEIGHTS).exists():
            raise UsageError(
                f"{folder} has weights but no checkpoint to resume: choose another --run"
            )
        return None  # It never got as far as saving, so there is nothing to lose.
    before, now = {"model": earlier.model, **earlier.config}, {"model": model, **config}
    for name, value in before.items():
        if name not in _ADJUSTABLE and now.get(name) != value:
            raise UsageError(
                f"{folder} was trained with --{name}={value}, not {now.get(name)}: "
                "restore the setting or choose another --run"
            )
    if earlier.data != data:
        raise UsageError(f"{folder} was trained on other data: choose another --run")
    return earlier
