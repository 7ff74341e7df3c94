"""A folder that a command fills a file at a time, and can finish after it was stopped."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from tpsynth import storage
from tpsynth.errors import UsageError


class Resumable:
    """The folder must be new, empty, or begun with the same `recipe`: a value for each flag.

    Its file `marker` holds the recipe, from the first file on.
    """

    def __init__(self, folder: Path, marker: str, recipe: Mapping[str, object]) -> None:
        self.folder, self.marker, self._recipe = folder, folder / marker, recipe
        self._is_begun = False
        self._check()

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def begin(self) -> None:
        if not self._is_begun:
            self._check()  # Another command may have begun while the model loaded.
            if not self.marker.exists():
                with contextlib.suppress(FileNotFoundError):  # Another shard took the draft.
                    storage.write_file(self.marker, json.dumps(self._recipe, indent=1).encode())
            self._is_begun = True

    def write(self, name: str, content: bytes) -> None:
        """Unless the file is there already."""
        self.begin()
        if not self.has(name):
            storage.write_file(self.folder / name, content)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt and self.marker.exists():
            raise KeyboardInterrupt(
                f"{self.folder} keeps the finished pictures; the same command goes on"
            )

    def _check(self) -> None:
        names = [entry.name for entry in storage.entries(self.folder)]
        if storage.is_vacant(self.folder) or names == [f".{self.marker.name}.partial"]:
            return
        if not self.marker.exists() or not isinstance(
            earlier := storage.read_json(self.marker), dict
        ):
            raise UsageError(f"{self.folder} already exists: choose another --out")
        if changed := [name for name, value in self._recipe.items() if earlier.get(name) != value]:
            raise UsageError(
                f"{self.folder} was begun with another --{changed[0]}: "
                "restore that, or choose another --out"
            )
