"""The models that a server holds."""

import dataclasses
from pathlib import Path

from tpsynth import models
from tpsynth.errors import UsageError
from tpsynth.inference import catalogue
from tpsynth.inference.loading import LoadedModel


@dataclasses.dataclass(frozen=True)
class Servable:
    version: int
    model: LoadedModel


def load_shipped() -> dict[str, Servable]:
    return {name: Servable(1, LoadedModel(name)) for name in models.SHIPPED}


def load_folder(folder: Path) -> dict[str, Servable]:
    """The newest version of each model in `folder`/NAME/VERSION, as TensorFlow Serving picks."""
    if not folder.is_dir():
        raise UsageError(f"the models folder {folder} does not exist")
    servables = {}
    for entry in sorted(folder.iterdir()):
        if versions := catalogue.versions(entry):
            servables[entry.name] = Servable(max(versions), LoadedModel(versions[max(versions)]))
    if not servables:
        raise UsageError(f"{folder} has no NAME/VERSION folder: give the --out of `tpsynth export`")
    return servables
