"""A folder with a PNG for each picture, which a command that was stopped can finish later."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.jobs import prompts
from tpsynth.runtime import sheets

# It holds the recipe, from the first picture until the last.
_UNFINISHED = ".unfinished.json"


class Picture(NamedTuple):
    number: int  # Its prompt's place in the file.
    prompt: str
    seed: int


class Album:
    """The folder must be new, empty, or begun with the same `recipe`: a value for each flag."""

    def __init__(self, folder: Path, recipe: dict[str, object]) -> None:
        self._folder, self._recipe, self._marker = folder, recipe, folder / _UNFINISHED
        self._is_begun = False
        self._check()

    def missing(self, pictures: list[Picture]) -> list[Picture]:
        present = {path.name for path in storage.entries(self._folder)}
        return [each for each in pictures if prompts.file_name(*each) not in present]

    def add(self, picture: Picture, image: np.ndarray) -> None:
        if not self._is_begun:
            self._check()  # Another command may have begun while the model loaded.
            storage.write_file(self._marker, json.dumps(self._recipe).encode())
            self._is_begun = True
        content = sheets.png(Image.fromarray(image), prompt=picture.prompt, seed=picture.seed)
        storage.write_file(self._folder / prompts.file_name(*picture), content)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self._marker.unlink(missing_ok=True)
        elif kind is KeyboardInterrupt and self._marker.exists():
            raise KeyboardInterrupt(
                f"{self._folder} keeps the finished pictures; the same command goes on"
            )

    def _check(self) -> None:
        if storage.is_vacant(self._folder):
            return
        if not self._marker.exists():
            raise UsageError(f"{self._folder} already exists: choose another --out")
        earlier = storage.read_json(self._marker)
        if changed := [name for name, value in self._recipe.items() if earlier.get(name) != value]:
            raise UsageError(
                f"{self._folder} was begun with another --{changed[0]}: "
                "restore that, or choose another --out"
            )
