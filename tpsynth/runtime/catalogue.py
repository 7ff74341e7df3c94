"""From what a user calls a model to a SavedModel on disk."""

import importlib.metadata
import importlib.util
import os
import shutil
from pathlib import Path

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.runtime import DESCRIPTION, models, naming
from tpsynth.runtime.naming import versions as versions
from tpsynth.training import folder as model_folder
from tpsynth_client import calls


def locate(model: str | Path) -> Path:
    """The folder of a shipped name, a run or an export. Given an export's parent, its newest.

    The result is local: a remote model is downloaded.
    """
    folder = models.SHIPPED.get(model, storage.location(model)) if isinstance(model, str) else model
    if model in models.SHIPPED and (Path(model) / model_folder.DESCRIPTION).exists():
        raise UsageError(
            f"{model} is both a shipped model and a run in this folder: "
            f"say ./{model} for the run, or {folder} for the shipped model"
        )
    if not folder.is_dir():
        raise UsageError(
            f"the model {model} is not a folder, nor one of {', '.join(models.SHIPPED)}"
        )
    if (folder / model_folder.DESCRIPTION).exists():
        if not (folder / model_folder.WEIGHTS).exists():
            raise UsageError(f"the run {folder} has no weights yet: they come with its last stage")
        needed = folder / model_folder.DESCRIPTION, folder / model_folder.WEIGHTS
        is_remote = storage.is_remote(folder)
        return storage.download(folder, needed) if is_remote else models.completed(folder)
    if numbers := versions(folder):
        folder = numbers[max(numbers)]
    if not (folder / DESCRIPTION).exists():
        raise UsageError(f"{folder} is neither a tpsynth run nor a tpsynth export")
    return storage.download(folder, storage.files(folder)) if storage.is_remote(folder) else folder


def exported_name(saved_model: Path) -> str:
    """`face` or `person`."""
    return str(storage.read_description(saved_model / DESCRIPTION, "export")["model"])


def fingerprint(folder: Path) -> str:
    """Tells a located model from any other, and from itself at another step."""
    if (folder / DESCRIPTION).exists():
        return storage.checksum(folder)
    names = model_folder.DESCRIPTION, model_folder.WEIGHTS
    return storage.digest(*((folder / name).read_bytes() for name in names))


def saved_model(model: str | Path) -> Path:
    """The model's SavedModel. Weights are exported into the cache the first time."""
    folder = locate(model)
    if (folder / DESCRIPTION).exists():
        return folder

    def fill(draft: Path) -> None:
        from tpsynth.runtime.exporting import write_saved_model

        write_saved_model(models.restore(folder), draft)

    sources = [Path(calls.__file__), *sorted(models.PACKAGE.rglob("*.py"))]
    makers = fingerprint(folder), importlib.metadata.version("tensorflow-text")
    version = storage.digest(*map(str.encode, makers), *map(Path.read_bytes, sources))
    place = f"exports/{storage.digest(bytes(folder.resolve()))}"
    current = storage.cached_folder(f"{place}/{version}", fill)
    # A run in progress has new weights at every checkpoint. Keep only its latest export.
    for other in current.parent.glob("[0-9a-f]*"):
        if other.is_dir() and other != current:
            shutil.rmtree(other, ignore_errors=True)
    return current


def export(model: str | Path, out: Path, onnx: bool = False, name: str | None = None) -> Path:
    """Copies the model's SavedModel to `out`/NAME/N, where N is the next free number."""
    if name is not None:
        naming.check(name)
    folder = locate(model)
    is_export = (folder / DESCRIPTION).exists()
    if onnx and is_export:
        raise UsageError(f"--onnx needs a shipped model or a run folder, and {folder} is an export")
    if onnx and not importlib.util.find_spec("tf2onnx"):
        raise UsageError('--onnx needs tf2onnx: install tpsynth with its "onnx" extra')
    source, run_name = saved_model(folder), None
    description = storage.read_description(source / DESCRIPTION, "export")
    if is_export:
        from tpsynth.runtime.loading import LoadedModel

        LoadedModel(source)  # Outside the cache it has no checksum, and may be damaged.
    elif models.SHIPPED.get(str(model), Path(model)) in models.SHIPPED.values():
        description["origin"] = naming.SHIPPED
    else:
        description["origin"] = naming.origin_of_run(folder)
        run_name = Path(os.path.abspath(model)).name
    parent = out / (name or naming.choose(out, description, run_name))
    target = parent / str(max(versions(parent), default=0) + 1)
    with storage.new_folder(target) as draft:
        ignore = shutil.ignore_patterns(storage.CHECKSUM)
        shutil.copytree(source, draft, ignore=ignore, dirs_exist_ok=True)
        storage.write_description(draft / DESCRIPTION, "export", description)
        if onnx:
            from tpsynth.runtime.converting import write_onnx

            write_onnx(models.restore(folder), draft)
    return target
