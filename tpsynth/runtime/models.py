"""The models by name. Importing this is cheap."""

import dataclasses
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.face.config import FaceConfig
from tpsynth.person.config import PersonConfig
from tpsynth.text import DISTILUSE
from tpsynth.training.config import HEAD_SETTINGS, Config
from tpsynth.training.folder import DESCRIPTION, WEIGHTS, Description

if TYPE_CHECKING:
    from tpsynth.training.model import Model

CONFIGS: dict[str, type[Config]] = {"face": FaceConfig, "person": PersonConfig}
# Each of these folders holds only the reader of the model that it maps to. Its encoder is a 540 MB
# download: use it only when asked.
MULTILINGUAL = {f"{name}-multilingual": name for name in CONFIGS}
PACKAGE = Path(__file__).parents[1]
SHIPPED = {name: PACKAGE / "pretrained" / name for name in (*CONFIGS, *MULTILINGUAL)}

_CLASSES = {
    ("face", "paper"): "tpsynth.face.model:FaceModel",
    ("face", "traits"): "tpsynth.face.traits.model:TraitFaceModel",
    ("face", "text2facegan"): "tpsynth.face.baseline:Text2FaceGAN",
    ("person", "paper"): "tpsynth.person.model:PersonModel",
    ("person", "traits"): "tpsynth.person.traits.model:TraitPersonModel",
    ("person", "mattngan"): "tpsynth.person.baselines.models:ModifiedAttnGAN",
    ("person", "mpg2"): "tpsynth.person.baselines.models:ModifiedPG2",
}


def model_class(config: Config) -> type[Model]:
    if (config.model, config.family) not in _CLASSES:
        families = ", ".join(family for model, family in _CLASSES if model == config.model)
        raise UsageError(f"--family must be one of {families} for {config.model}")
    found: type[Model] = pkgutil.resolve_name(_CLASSES[config.model, config.family])
    return found


def name_of(model: str, config: dict[str, Any]) -> str:
    """What such a model is exported and shipped as."""
    return f"{model}-multilingual" if config.get("sentence_encoder") == DISTILUSE else model


def completed(folder: Path) -> Path:
    """The same folder or, for a multilingual reader, one that has the rest of its model too."""
    if folder.resolve() not in [SHIPPED[name].resolve() for name in MULTILINGUAL]:
        return folder
    model = folder.resolve().name
    parts = SHIPPED[MULTILINGUAL[model]], folder

    def fill(draft: Path) -> None:
        import safetensors.numpy

        rest, head = map(Description.read, parts)
        own = {name: value for name, value in head.config.items() if name in HEAD_SETTINGS}
        config = rest.config | own
        dataclasses.replace(rest, config=config, assets=rest.assets | head.assets).write(draft)
        theirs, ours = (safetensors.numpy.load_file(part / WEIGHTS) for part in parts)
        storage.write_file(draft / WEIGHTS, safetensors.numpy.save(theirs | ours))

    contents = ((part / name).read_bytes() for part in parts for name in (DESCRIPTION, WEIGHTS))
    return storage.cached_folder(f"models/{model}-{storage.digest(*contents)}", fill)


def restore(folder: Path) -> Model:
    """The model of a run or a shipped folder, with its moving-average weights, in float32."""
    import keras

    from tpsynth.networks.layers import Upsample, layers_of
    from tpsynth.training import devices, weights

    folder = completed(folder)
    description = Description.read(folder)
    if description.model not in CONFIGS:
        raise UsageError(f"{folder} holds a model called {description.model}: upgrade tpsynth")
    config = CONFIGS[description.model](**description.config)
    with devices.precision("float32"):
        model = model_class(config)(config, description.assets)
    weights.restore(folder / WEIGHTS, weights.named_variables(model.networks))
    for layer in layers_of(Upsample, model.networks.values()):
        layer.fold()
    for recurrent in layers_of(keras.layers.RNN, model.networks.values()):
        recurrent.use_cudnn = False  # Traced beside a GPU, it would hold an op that no CPU has.
    return model
