"""Frames a face as the 128-pixel model's training faces are framed: tight, with level eyes."""

import collections
import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from tpsynth.body import frames, joints
from tpsynth.body.frames import Frame

# Each joint's x, y and score, as MoveNet sees them in a square frame of an image.
Look = Callable[[Image.Image, Frame], np.ndarray]

LEAST_SIZE = 128  # Smaller pictures show the head and shoulders, as the 64-pixel model drew them.

# The crop within CelebA's aligned images, found by laying one set's mean face on the other's.
_CELEBA_SIZE, _CELEBA_FRAME = (178, 218), Frame.around(89.5, 115.7, 163, 163)

# What MoveNet sees in such crops, as shares of their side.
_HEAD = [joints.RIGHT_EYE, joints.LEFT_EYE, joints.NOSE, joints.RIGHT_EAR, joints.LEFT_EAR]
_MIRRORED_HEAD = [joints.LEFT_EYE, joints.RIGHT_EYE, joints.NOSE, joints.LEFT_EAR, joints.RIGHT_EAR]
_USUAL_SPREAD = 0.189  # The five points' root-mean-square distance from their middle.
_USUAL_EYE_Y = 0.485

# MoveNet knows whole people: it sees a face best in a view about this many crops wide.
_VIEWS = (1.9, 2.2, 2.5, 2.8)
_LEAST_SCORE, _SURE_SCORE = 0.45, 0.6
_LEAST_SIDE = 32  # In pixels. A smaller crop would be only a blur.
_LEAST_FILL = 0.8  # A square photo of which the crop is this much is tight already.
_LEAST_TILT = math.radians(4)  # Twice the error of the measurement.


class Face(NamedTuple):
    """A square of a photo, turned clockwise about its middle by `tilt` radians."""

    frame: Frame
    tilt: float = 0

    def cut(self, image: Image.Image, height: int, width: int) -> Image.Image:
        if not self.tilt:
            return self.frame.cut(image, height, width)
        # Twice the pixels, so that turning blurs nothing, and room for the corners to turn in.
        level = _widened(self.frame, 1.5).cut(image, 3 * height, 3 * width)
        level = level.rotate(math.degrees(self.tilt), Image.Resampling.BICUBIC)
        return Frame(width / 2, height / 2, 2 * width, 2 * height).cut(level, height, width)


class FaceFramer:
    """Frames a data set's photos, and counts how. `load` is called when a photo first needs it."""

    def __init__(self, side: int, is_framed: bool, load: Callable[[], Look | None]) -> None:
        self._side, self._is_framed, self._load = side, is_framed, load
        self.counts: collections.Counter[str] = collections.Counter()

    def __call__(self, photo: Image.Image) -> Face | None:
        """None leaves the photo to be framed as at any other size."""
        how, face = self._choose(photo)
        self.counts[how] += 1
        return face

    def _choose(self, photo: Image.Image) -> tuple[str, Face | None]:
        if photo.size == _CELEBA_SIZE:
            return "cropped from CelebA's aligned frame", Face(_CELEBA_FRAME)
        is_square = photo.width == photo.height
        if self._is_framed or (is_square and photo.width <= self._side):
            return "left whole", None
        look = self._load()
        face = find(photo, look) if look else None
        if is_square and (not face or face.frame.width >= _LEAST_FILL * photo.width):
            return "left whole", None
        if face:
            return "cropped to the face", face
        return "cropped to the middle" + (", with no face found" if look else ""), None


def find(photo: Image.Image, look: Look) -> Face | None:
    """Of several faces, it finds one."""
    head = _search(photo, look)
    for _ in range(2):
        if (face := _around(head)).frame.width < _LEAST_SIDE / 2:
            return None
        head = look(photo, _widened(face.frame, _VIEWS[2]))[_HEAD]
    if (face := _around(head)).frame.width < _LEAST_SIDE / 2:
        return None
    head = _measure(photo, face.frame, look)
    face = _around(head)
    is_face = _score(head) >= _LEAST_SCORE and head[0, 0] < head[1, 0]  # Or it is seen from behind.
    return face if is_face and face.frame.width >= _LEAST_SIDE else None


def _search(photo: Image.Image, look: Look) -> np.ndarray:
    """The likeliest head: in the whole photo, from further off, or else in a part of it."""
    side = max(photo.size)
    whole = Frame.around(photo.width / 2, photo.height / 2, side, side)
    best = max((look(photo, _widened(whole, times))[_HEAD] for times in (1, 2)), key=_score)
    if _score(best) >= _SURE_SCORE:
        return best
    closer = (look(photo, part)[_HEAD] for part in frames.parts(photo))
    return max(itertools.chain([best], closer), key=_score)


def _measure(photo: Image.Image, frame: Frame, look: Look) -> np.ndarray:
    """The median of several looks, half of them mirrored. One alone misjudges sizes by a tenth."""
    size, region = 256, _widened(frame, max(_VIEWS))
    near = region.cut(photo, size, size)
    mirrored, heads = ImageOps.mirror(near), []
    for view in _VIEWS:
        part = _widened(Frame(0, 0, size, size), view / max(_VIEWS))
        heads.append(look(near, part)[_HEAD])
        heads.append(look(mirrored, part)[_MIRRORED_HEAD] * (-1, 1, 1) + (size - 1, 0, 0))
    head: np.ndarray = np.median(heads, axis=0)
    head[:, :2] = (head[:, :2] + 0.5) * region.width / size + (region.left, region.top) - 0.5
    return head


def _around(head: np.ndarray) -> Face:
    points = head[:, :2] + 0.5
    side = math.sqrt(points.var(axis=0).sum()) / _USUAL_SPREAD
    across, down = points[1] - points[0]
    tilt = math.atan2(down, across)
    tilt = tilt if abs(tilt) >= _LEAST_TILT else 0
    below_eyes = (0.5 - _USUAL_EYE_Y) * side * np.array([-math.sin(tilt), math.cos(tilt)])
    x, y = points[:2].mean(axis=0) + below_eyes
    return Face(Frame.around(x, y, side, side), tilt)


def _score(head: np.ndarray) -> float:
    """How sure MoveNet is of the eyes and the nose. Hair often hides the ears."""
    return float(head[:3, 2].mean())


def _widened(frame: Frame, times: float) -> Frame:
    x, y = frame.left + frame.width / 2, frame.top + frame.height / 2
    return Frame.around(x, y, times * frame.width, times * frame.height)
