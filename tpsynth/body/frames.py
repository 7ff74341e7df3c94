"""Which part of a photo becomes the picture."""

import itertools
from typing import NamedTuple

import numpy as np
from PIL import Image

from tpsynth.errors import UsageError

# Each joint's median height in Market-1501, as a share of the picture's. Arms may be anywhere.
_ARM = [np.nan, np.nan]
_USUAL_Y = np.array([13, 25, 25, *_ARM, 25, *_ARM, 63, 89, 113, 63, 89, 113, 10, 10, 11, 11]) / 128
_USUAL_X_SPREAD = 7 / 128
_LEAST_Y_SPREAD = 0.1  # A head and shoulders alone do not tell how tall someone is.
_LEAST_FILL = 0.7  # Someone who fills this much of a photo of the right shape is framed already.


class NoPersonError(UsageError):
    """A photo shows nobody to frame."""


class Frame(NamedTuple):
    """A rectangle in a photo's pixels. It may reach past the photo's edges."""

    left: float
    top: float
    width: float
    height: float

    @staticmethod
    def around(x: float, y: float, width: float, height: float) -> Frame:
        return Frame(x - width / 2, y - height / 2, width, height)

    def cut(self, image: Image.Image, height: int, width: int, black: bool = False) -> Image.Image:
        """This part of an image, at this size. Past the image, its edge goes on, or black."""
        size, corner = np.array([width, height]), np.array([self.left, self.top])
        scale = size / (self.width, self.height)
        start = np.ceil(-corner * scale - 1e-6).clip(0, size - 1).astype(int)
        end = np.floor((image.size - corner) * scale + 1e-6).clip(start + 1, size).astype(int)
        left, top, right, bottom = (
            (np.stack([start, end]) / scale + corner).clip(0, image.size).flat
        )
        inside = image.resize(
            tuple(end - start), Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=3
        )
        margins = [(start[1], height - end[1]), (start[0], width - end[0]), (0, 0)]
        pixels = np.asarray(inside)
        return Image.fromarray(
            np.pad(pixels, margins[: pixels.ndim], "constant" if black else "edge")
        )

    def move(self, keypoints: np.ndarray, height: int, width: int) -> np.ndarray:
        """The keypoints in the pixels of `cut`. Those left outside are hidden."""
        shares = (keypoints[:, :2] + 0.5 - (self.left, self.top)) / (self.width, self.height)
        is_visible = (keypoints[:, 2] > 0) & ((shares >= 0) & (shares <= 1)).all(axis=1)
        points = (shares * (width, height) - 0.5).clip(0, (width - 1, height - 1))
        return (np.c_[points, np.ones(len(points))] * is_visible[:, None]).astype("float32")


def middle(image: Image.Image, height: int, width: int) -> Frame:
    """The largest frame of this shape in the middle of the image."""
    scale = min(image.width / width, image.height / height)
    return Frame.around(image.width / 2, image.height / 2, width * scale, height * scale)


def parts(image: Image.Image) -> list[Frame]:
    """Overlapping squares that cover the image, each half as long as it is."""
    side = max(image.size) / 2
    xs, ys = (
        np.linspace(0, max(length - side, 0), int(np.ceil(2 * length / side)) - 1 or 1)
        for length in image.size
    )
    return [Frame(x, y, side, side) for x, y in itertools.product(xs, ys)]


def around_person(image: Image.Image, keypoints: np.ndarray, height: int, width: int) -> Frame:
    """The frame of this shape in which the person stands as people do in Market-1501."""
    used = (keypoints[:, 2] > 0) & ~np.isnan(_USUAL_Y)
    points, usual = keypoints[used, :2].astype(float) + 0.5, _USUAL_Y[used]
    if not used.any() or usual.std() < _LEAST_Y_SPREAD or not np.ptp(points, axis=0).any():
        return middle(image, height, width)
    tall = np.sqrt(points.var(axis=0).sum()) / np.hypot(usual.std(), _USUAL_X_SPREAD)
    if image.width * height == image.height * width and tall >= _LEAST_FILL * image.height:
        return Frame(0, 0, *image.size)
    x, y = points.mean(axis=0)
    return Frame.around(x, y + (0.5 - usual.mean()) * tall, tall * width / height, tall)
