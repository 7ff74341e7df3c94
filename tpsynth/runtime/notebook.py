"""Results that a notebook shows as pictures. To any other program they are what they were."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from PIL import Image, ImageDraw

from tpsynth import storage
from tpsynth.body import joints
from tpsynth.runtime import sheets
from tpsynth_client import calls

# A PNG and its size on the page. None shows the text.
type Shown = tuple[bytes, dict[str, int]] | None

_MOST_SHOWN = 256
_ZOOM = 2


class Pictures(np.ndarray):
    """A uint8 array of one picture or several."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Several make an animation in a .gif or .webp file, and a strip in a .png or .jpg."""
        series = np.asarray(self).reshape(1, -1, *self.shape[-3:])
        storage.write_file(Path(path), sheets.film(series, Path(path).suffix))

    def _repr_png_(self) -> Shown:
        return _shown(self)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum or a comparison is no picture."""
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)  # So that it loads without tpsynth.


class Person(calls.Person):
    __slots__ = ()

    def _repr_png_(self) -> Shown:
        return _shown(self.image)


class Pose(calls.Pose):
    __slots__ = ()

    def _repr_png_(self) -> Shown:
        poses = self.keypoints.reshape(-1, joints.JOINT_COUNT, 3)[: _MOST_SHOWN + 1]
        height = 128 if poses[..., 1].max() < 128 * 1.25 else 256
        return _shown(np.stack([_skeleton(pose, height) for pose in poses]))


def showing[Method: Callable[..., Any]](method: Method) -> Method:
    """The method, with results that show."""

    @functools.wraps(method)
    def wrapped(*values: Any, **named: Any) -> Any:
        result = method(*values, **named)
        if isinstance(result, calls.Person):
            return Person(result.image.view(Pictures), result.keypoints)
        return Pose(*result) if isinstance(result, calls.Pose) else result.view(Pictures)

    return cast(Method, wrapped)


def _shown(images: np.ndarray) -> Shown:
    batch = np.asarray(images[None] if images.ndim == 3 else images)
    is_pictures = batch.dtype == np.uint8 and batch.ndim == 4 and batch.shape[-1] == 3
    if not is_pictures or not batch.size or len(batch) > _MOST_SHOWN:
        return None
    page = sheets.grid(batch)
    return sheets.png(page), {
        "width": _ZOOM * page.width,
        "height": _ZOOM * page.height,
    }


def _skeleton(pose: np.ndarray, height: int) -> np.ndarray:
    image = Image.new("RGB", (height // 2, height), "white")
    pen = ImageDraw.Draw(image)
    for limb in joints.LIMBS:
        if pose[list(limb), 2].all():
            pen.line(pose[list(limb), :2].ravel().tolist(), "steelblue", 2)
    for x, y, _ in pose[pose[:, 2] > 0]:
        pen.ellipse((x - 1.5, y - 1.5, x + 1.5, y + 1.5), "black")
    return np.asarray(image)
