"""One pose from a file of keypoints."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tpsynth import storage
from tpsynth.body import frames, joints
from tpsynth.errors import UsageError
from tpsynth.jobs import coco

SUFFIXES = (".json", ".npy")

_JOINT_COUNTS = (17, 18, 25)
_FROM_BODY_25 = [*range(8), *range(9, 19)]  # OpenPose's later order adds the pelvis and the feet.
# The keys under which OpenPose, COCO and a REST reply nest their numbers.
_KEYS = ("people", "pose_keypoints_2d", "annotations", "outputs", "predictions", "keypoints")


def read(path: Path, height: int) -> np.ndarray:
    """float32 [18, 3] in the pixels of a picture. A pose that does not fit there is framed."""
    keypoints, width = _as_openpose(_numbers(path)), height // 2
    points = keypoints[keypoints[:, 2] > 0, :2]
    if joints.spine(keypoints) is None:
        raise UsageError(f"{path} shows no shoulders and hips: a pose needs one of each")
    if np.abs(points).max() <= 2:
        raise UsageError(f"{path} measures x and y from 0 to 1: give them in pixels")
    if ((points >= -1) & (points <= (width, height))).all():
        return keypoints
    frame = frames.around_person(Image.new("1", (1, 1)), keypoints, height, width)
    framed = frame.move(keypoints, height, width)
    if joints.spine(framed) is None:
        raise UsageError(f"{path} shows too little of a body to fit it in {height}x{width} pixels")
    return framed


def _numbers(path: Path) -> np.ndarray:
    """[joints, 2 or 3]."""
    is_json = path.suffix.lower() == ".json"
    content = _unwrapped(storage.read_json(path), path) if is_json else None
    try:
        array = np.array(content if is_json else np.load(path), "float32").squeeze()
    except ValueError, TypeError, EOFError:
        raise UsageError(f"{path} must hold numbers: x, y and visible for each joint") from None
    if array.ndim == 1 and array.size:
        fitting = (count for count in _JOINT_COUNTS if array.size / count in (2, 3))
        array = array.reshape(next(fitting, 1), -1)
    if array.ndim != 2 or array.shape[0] not in _JOINT_COUNTS or array.shape[1] not in (2, 3):
        raise UsageError(
            f"{path} must hold one pose, with x, y and visible for each of OpenPose's 18 or 25 "
            f"joints or COCO's 17, and it has {array.size} numbers"
        )
    return array


def _unwrapped(content: Any, path: Path) -> Any:
    if isinstance(content, dict):
        inner = next((content[key] for key in _KEYS if key in content), None)
        if inner is None:
            raise UsageError(f'{path} has no list of "keypoints"')
        return _unwrapped(inner, path)
    if isinstance(content, list) and all(isinstance(each, dict) for each in content):
        if len(content) != 1:
            raise UsageError(f"{path} holds {len(content)} poses: --pose takes one")
        return _unwrapped(content[0], path)
    return content


def _as_openpose(rows: np.ndarray) -> np.ndarray:
    """A third value may be a flag or a confidence. Without one, 0, 0 or a negative one hides."""
    points = rows[:, :2]
    is_seen = rows[:, 2] > 0 if rows.shape[1] == 3 else points.min(axis=1) >= 0
    is_seen &= np.isfinite(points).all(axis=1) & points.any(axis=1)
    keypoints = np.where(is_seen[:, None], np.c_[points, is_seen], 0).astype("float32")
    if len(rows) == len(coco.NAMES):
        return coco.as_openpose(keypoints)
    return keypoints if len(rows) == joints.JOINT_COUNT else keypoints[_FROM_BODY_25]
