"""Draws faces and whole people from words."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tpsynth import silence

if TYPE_CHECKING:
    from tpsynth.jobs.model import Model
    from tpsynth_client.calls import Person, Photo

__version__ = "0.4.0"


def load(model: str | os.PathLike[str]) -> Model:
    """Loads a shipped model such as `face` or `person`, a run folder or an export."""
    silence.import_tensorflow()  # It takes seconds, so `import tpsynth` leaves it until now.
    from tpsynth.jobs.model import Model

    return Model(model if isinstance(model, str) else Path(model))


def find_person(
    photo: Photo, height: int = 128, pose_estimator: str | os.PathLike[str] = "movenet"
) -> Person:
    """The photo cropped to its person, `height` pixels tall and half as wide, and their pose."""
    from tpsynth.body import photos
    from tpsynth.runtime import notebook

    return notebook.showing(photos.find_person)(photo, height, os.fspath(pose_estimator))
