"""The models by name. Only the verbs and inference look here; importing it is cheap."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING

from tpsynth.errors import UsageError
from tpsynth.face.config import FaceConfig
from tpsynth.person.config import PersonConfig
from tpsynth.training.config import Config
from tpsynth.training.folder import WEIGHTS, Description

if TYPE_CHECKING:
    from tpsynth.training.model import Model

CONFIGS: dict[str, type[Config]] = {"face": FaceConfig, "person": PersonConfig}
SHIPPED = {name: Path(__file__).parent / "pretrained" / name for name in CONFIGS}

_CLASSES = {"face": "tpsynth.face.model:FaceModel", "person": "tpsynth.person.model:PersonModel"}


def model_class(name: str) -> type["Model"]:
    found: type[Model] = pkgutil.resolve_name(_CLASSES[name])
    return found


def restore(folder: Path) -> "Model":
    """The model of a run or a shipped folder, with its moving-average weights, in float32."""
    from tpsynth.networks.layers import Upsample, layers_of
    from tpsynth.training import devices, weights

    description = Description.read(folder)
    if description.model not in CONFIGS:
        raise UsageError(f"{folder} holds a model called {description.model}: upgrade tpsynth")
    config = CONFIGS[description.model](**description.config)
    with devices.precision("float32"):
        model = model_class(description.model)(config, description.assets)
    weights.restore(folder / WEIGHTS, weights.named_variables(model.networks))
    for layer in layers_of(Upsample, model.networks.values()):
        layer.fold()
    return model
