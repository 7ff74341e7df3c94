"""The models that a server holds, and how newer versions replace them."""

import ctypes
import gc
import sys
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

import tensorflow as tf

from tpsynth.errors import UsageError
from tpsynth.runtime import catalogue, warmup
from tpsynth.runtime.loading import LoadedModel


class Servable:
    """One version of a model, loaded and warmed up."""

    def __init__(self, version: int, export: Path) -> None:
        self.files = _files(export)
        self.version, self.model = version, LoadedModel(export)
        for request in warmup.read(export):
            inputs = {name: tf.make_ndarray(tensor) for name, tensor in request.inputs.items()}
            self.model.run(request.model_spec.signature_name, inputs)


class Repository:
    """Serves the newest version that loads of each model in `models`/NAME/VERSION.

    Given names instead of a folder, it serves those shipped models, as version 1.
    """

    def __init__(self, models: Path | Sequence[str]) -> None:
        folder = models if isinstance(models, Path) else None
        if folder and not folder.is_dir():
            raise UsageError(f"the models folder {folder} does not exist")
        self.folder = folder
        self.servables: Mapping[str, Servable] = {}
        # Why each export failed to load, and what its files looked like then.
        self.failures: dict[Path, tuple[str, object]] = {}
        self._models: weakref.WeakSet[LoadedModel] = weakref.WeakSet()
        self._alive: set[int] = set()
        if not isinstance(models, Path):
            self.servables = {name: Servable(1, catalogue.saved_model(name)) for name in models}
        problems = self._update()
        if not self.servables:
            hint = f"{folder} has no NAME/VERSION folder: give the --out of `tpsynth export`"
            raise UsageError(problems[0] if problems else hint)
        _report(problems)

    def refresh(self) -> None:
        before = {name: servable.files for name, servable in self.servables.items()}
        try:
            _report(self._update())
        except OSError:  # A file vanished while it was listed. The next look sees the result.
            return
        for name, servable in self.servables.items():
            if before.get(name) != servable.files:
                _report([f"now serving {name} version {servable.version}"])
        # A replaced model lives until its last request is answered.
        self._models.update(servable.model for servable in self.servables.values())
        if (alive := set(map(id, self._models))) != self._alive:
            self._alive = alive
            gc.collect()  # Graphs are full of cycles.
        _release_memory()

    def _update(self) -> list[str]:
        problems = []
        self.failures = {path: failure for path, failure in self.failures.items() if path.exists()}
        for parent in sorted(self.folder.iterdir()) if self.folder else []:
            current = self.servables.get(parent.name)
            for version, export in sorted(catalogue.versions(parent).items(), reverse=True):
                # A number can be used again, and a failed export may have been half copied.
                files = _files(export)
                if current and current.files == files:
                    break
                if export in self.failures and self.failures[export][1] == files:
                    continue
                try:
                    # Replaced whole, since other threads read it.
                    self.servables = {**self.servables, parent.name: Servable(version, export)}
                    self.failures.pop(export, None)
                    break
                except Exception as error:  # Whatever is wrong with it, the old one must go on.
                    self.failures[export] = " ".join(str(error).split()), files
                    problems.append(f"cannot serve {export}: {self.failures[export][0]}")
        return problems


def _files(export: Path) -> list[tuple[Path, int, int]]:
    """Enough to tell whether the export has changed."""
    return [
        (path, path.stat().st_mtime_ns, path.stat().st_size)
        for path in sorted([export, *export.rglob("*")])
    ]


def _release_memory() -> None:
    """glibc keeps what loading, unloading and large requests have freed."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _report(lines: list[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
