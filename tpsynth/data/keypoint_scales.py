"""Whether a table's keypoints fit their images, which the table alone cannot tell."""

import numpy as np

from tpsynth.body import joints
from tpsynth.errors import UsageError

Size = tuple[int, int]  # Width and height of the upright image.

_MOST_SHARE = 1.5  # No one is this few pixels tall, so such values are shares of the image.
_MARGIN = 1.05
# Estimators guess at limbs beyond a photo's edge, but a photo of someone has these in it.
_TOP = [joints.NOSE, joints.NECK, joints.RIGHT_SHOULDER, joints.LEFT_SHOULDER]
_MOST_STRAYS = 0.2
# Across a data set, joints reach at least this far to the right or down, by whether it is framed.
_LEAST_REACH = {True: 0.7, False: 0.55}
_LEAST_PHOTOS = 3  # In fewer, someone may just happen to stand at the top left.


class MisfitError(UsageError):
    """An image's keypoints are not on it."""


def in_pixels(keypoints: np.ndarray, size: Size, is_framed: bool) -> np.ndarray:
    """The keypoints in pixels, be they given in those or from 0 to 1. Raises MisfitError."""
    if keypoints[:, :2].max() <= _MOST_SHARE:
        keypoints = keypoints * np.array([*size, 1], "float32")
    shares = keypoints[:, :2] / size
    is_far = (shares > _MARGIN).any(axis=1)
    if is_far[_TOP].any() or (is_framed and is_far.sum() > _MOST_STRAYS * keypoints[:, 2].sum()):
        raise MisfitError("keypoints lie outside the image")
    if is_framed:  # No frame is cut that would hide them.
        return np.where((shares <= 1).all(axis=1, keepdims=True), keypoints, 0)
    return keypoints


def check(sample: dict[str, tuple[np.ndarray, Size]], is_framed: bool, tables: str) -> None:
    """Refuses keypoints that were measured on larger or smaller copies of these images."""
    reaches, strays = [], []
    for name, (keypoints, size) in sample.items():
        try:
            reaches.append((in_pixels(keypoints, size, is_framed)[:, :2] / size).max())
        except MisfitError:
            strays.append(name)
    if len(strays) > max(_MOST_STRAYS * len(sample), len(sample) > 1):
        name, fault = strays[0], "lie outside the images"
    elif len(reaches) >= _LEAST_PHOTOS and max(reaches) < _LEAST_REACH[is_framed]:
        name, fault = next(iter(sample)), "all lie in the images' top left corner"
    else:
        return
    keypoints, (width, height) = sample[name]
    x, y, _ = keypoints.max(axis=0)
    raise UsageError(
        f"the joints in {tables} {fault}, as if measured at another size: {name} is {width} wide "
        f"and {height} high, and its joints reach x={x:g} and y={y:g}. Give them in each image's "
        "pixels or from 0 to 1, or remove the table to have them estimated"
    )
