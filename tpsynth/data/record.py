"""The one record type."""

import dataclasses

import numpy as np

SPLITS = ("train", "validation", "test")


@dataclasses.dataclass(frozen=True)
class Record:
    name: str
    split: str
    image: bytes = b""  # An RGB JPEG at the data set's size.
    person: str = ""
    captions: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()  # Those that hold: "Smiling", "upper_color=red".
    keypoints: np.ndarray | None = None  # float32 [18, 3]: x, y, visible.
