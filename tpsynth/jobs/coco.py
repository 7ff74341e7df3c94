"""Poses in COCO's format, which has 17 joints and no neck."""

import contextlib
import itertools
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tpsynth.body import joints

_PAIRED = "eye ear shoulder elbow wrist hip knee ankle".split()
NAMES = ("nose", *(f"{side}_{part}" for part in _PAIRED for side in ("left", "right")))

_PLACES = [getattr(joints, name.upper()) for name in NAMES]
_VISIBLE = 2
_CATEGORY = {
    "id": 1,
    "name": "person",
    "supercategory": "person",
    "keypoints": NAMES,
    "skeleton": [[_PLACES.index(joint) + 1 for joint in limb] for limb in joints.LIMBS],
}


def as_openpose(keypoints: np.ndarray) -> np.ndarray:
    """[17, 3] to [18, 3]. The neck is half way between the shoulders."""
    result = np.zeros((joints.JOINT_COUNT, 3), "float32")
    result[_PLACES] = keypoints
    shoulders = result[[joints.LEFT_SHOULDER, joints.RIGHT_SHOULDER]]
    result[joints.NECK] = shoulders.mean(axis=0) * shoulders[:, 2].all()
    return result


@contextlib.contextmanager
def writing(path: Path, height: int) -> Iterator[Callable[[str, np.ndarray, np.ndarray], None]]:
    """Yields a function of a picture's name, pose and mask. Both lists grow on disk."""
    numbers = itertools.count(1)
    with path.open("wb") as file, tempfile.TemporaryFile(dir=path.parent) as annotations:

        def add(name: str, keypoints: np.ndarray, body: np.ndarray) -> None:
            number = next(numbers)
            image = {"id": number, "file_name": name, "height": height, "width": height // 2}
            for target, entry in (file, image), (annotations, _annotation(number, keypoints, body)):
                target.write(b"," * (number > 1) + b"\n" + json.dumps(entry).encode())

        head = {"info": {"description": "Synthetic people"}, "categories": [_CATEGORY]}
        file.write(json.dumps(head).removesuffix("}").encode() + b', "images": [')
        yield add
        file.write(b'\n], "annotations": [')
        annotations.seek(0)
        shutil.copyfileobj(annotations, file)
        file.write(b"\n]}\n")


def _annotation(number: int, keypoints: np.ndarray, body: np.ndarray) -> dict[str, Any]:
    """Of the one person in image `number`. The mask `body` gives the box and the area."""
    points = keypoints[_PLACES].astype(float).round(1).tolist()
    rows, columns = np.nonzero(body) if body.any() else np.zeros((2, 1), int)
    box = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
    return {
        "id": number,
        "image_id": number,
        "category_id": _CATEGORY["id"],
        "iscrowd": 0,
        "bbox": list(map(int, box)),
        "area": int(body.sum()),
        "num_keypoints": sum(seen > 0 for _, _, seen in points),
        "keypoints": [each for x, y, seen in points for each in (x, y, int(seen) * _VISIBLE)],
    }
