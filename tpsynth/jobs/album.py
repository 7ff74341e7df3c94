"""A folder with a file for each picture, named for its prompt and seed."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tpsynth.jobs import prompts
from tpsynth.jobs.resuming import Resumable
from tpsynth.runtime import sheets


class Picture(NamedTuple):
    number: int  # Its prompt's place in the file.
    prompt: str
    seed: int


class Album(Resumable):
    def __init__(self, folder: Path, recipe: Mapping[str, object], suffix: str) -> None:
        super().__init__(folder, ".unfinished.json", recipe)
        self._suffix = suffix

    def missing(self, pictures: list[Picture]) -> list[Picture]:
        return [each for each in pictures if not self.has(self._name(each))]

    def add(self, picture: Picture, image: np.ndarray) -> None:
        notes = {"prompt": picture.prompt, "seed": picture.seed}
        content = sheets.encoded([Image.fromarray(image)], self._suffix, **notes)
        self.write(self._name(picture), content)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        super().__exit__(kind)
        if kind is None:
            self.marker.unlink(missing_ok=True)

    def _name(self, picture: Picture) -> str:
        return prompts.file_stem(*picture) + self._suffix
