"""Finds a person's joints in a photo, with MoveNet."""

import os
import threading
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tpsynth import downloads
from tpsynth.body import frames, joints
from tpsynth.body.frames import Frame
from tpsynth.body.frames import NoPersonError as NoPersonError
from tpsynth.errors import UsageError
from tpsynth.silence import muted_stderr
from tpsynth_client.photo_files import upright

DEFAULT = "movenet"
HELP = f"{DEFAULT}, which is downloaded once, or the path or URL of a MoveNet SinglePose .tflite."

_DEFAULT_URL = (
    "https://tfhub.dev/google/lite-model/movenet/singlepose/lightning/tflite/int8/4"
    "?lite-format=tflite"
)
_DEFAULT_SHA256 = "cd7cc22fa946e5d146a7b98d496853e1923e22828d3972d579973f27f91bb105"
# Each OpenPose joint's place in MoveNet's COCO order. COCO has no neck.
_FROM_COCO = [0, 0, 6, 8, 10, 5, 7, 9, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3]
_SHOULDERS = [joints.RIGHT_SHOULDER, joints.LEFT_SHOULDER]
_TORSO = [*_SHOULDERS, joints.RIGHT_HIP, joints.LEFT_HIP]
# MoveNet places the parts of a head that are turned away too. OpenPose leaves them out.
_TURNED_AWAY = {
    "back": [joints.NOSE, joints.RIGHT_EYE, joints.LEFT_EYE],
    "left": [joints.RIGHT_EAR],
    "right": [joints.LEFT_EAR],
}
_LEAST_JOINT_SCORE = 0.2
_LEAST_PERSON_SCORE = 0.4  # Pedestrians score about 0.7, and things and bare faces under 0.4.
_SURE_PERSON_SCORE = 0.55
_ZOOMS = 2


class PoseEstimator:
    """Of several people, it finds one. Threads may share it."""

    def __init__(self, path_or_url: str | os.PathLike[str] = DEFAULT) -> None:
        place = _DEFAULT_URL if path_or_url == DEFAULT else os.fspath(path_or_url)
        if place.startswith(("http://", "https://")):
            sha256 = _DEFAULT_SHA256 if path_or_url == DEFAULT else None
            try:
                place = str(downloads.download_url(place, _open_movenet, sha256))
            except UsageError as error:
                raise UsageError(f"{error}; --pose_estimator takes a copy's path too") from error
        self._network, self._lock = _open_movenet(Path(place)), threading.Lock()
        (self._input,) = self._network.get_input_details()
        (self._output,) = self._network.get_output_details()

    def estimate(self, image: Image.Image) -> np.ndarray:
        """float32 [18, 3] in an RGB image's pixels. Raises NoPersonError if it shows nobody."""
        found = self._search(image)
        if _score(found) < _LEAST_PERSON_SCORE:
            raise NoPersonError("no person found in the photo: it must show shoulders and hips")
        keypoints = Frame(0, 0, *image.size).move(_confident(found), image.height, image.width)
        keypoints[_TURNED_AWAY.get(joints.direction(keypoints) or "", [])] = 0
        return keypoints

    def crop(self, image: Image.Image, height: int, width: int) -> tuple[Image.Image, np.ndarray]:
        """The photo, upright and framed as Market-1501 frames people, and the keypoints in that."""
        image = upright(image)
        keypoints = self.estimate(image)
        frame = frames.around_person(image, keypoints, height, width)
        return frame.cut(image, height, width), frame.move(keypoints, height, width)

    def _search(self, image: Image.Image) -> np.ndarray:
        """MoveNet sees 192 pixels, so someone far away takes a look at each part of the photo."""
        side = max(image.size)
        best = self._zoom(image, Frame.around(image.width / 2, image.height / 2, side, side))
        if _score(best) >= _SURE_PERSON_SCORE or side < self._input["shape"][1]:
            return best
        closest = max(frames.parts(image), key=lambda frame: _score(self.look(image, frame)))
        closer = self._zoom(image, closest)
        # Among so many looks, something resembles a person, so this one has to be surer.
        return closer if _score(closer) >= _SURE_PERSON_SCORE else best

    def _zoom(self, image: Image.Image, frame: Frame) -> np.ndarray:
        """Looks, and looks closer while the person is small in the frame."""
        found = self.look(image, frame)
        for _ in range(_ZOOMS):
            points = found[found[:, 2] > _LEAST_JOINT_SCORE, :2]
            if len(points) < len(_TORSO):
                break
            side = 1.5 * np.ptp(points, axis=0).max()
            if not frame.width / 16 < side < 0.8 * frame.width:
                break
            x, y = (points.min(axis=0) + points.max(axis=0)) / 2
            frame = Frame.around(x, y, side, side)
            closer = self.look(image, frame)
            if _score(closer) <= _score(found):
                break
            found = closer
        return found

    def look(self, image: Image.Image, frame: Frame) -> np.ndarray:
        """x, y and score of each joint that MoveNet sees in a square frame."""
        _, height, width, _ = self._input["shape"]
        pixels = frame.cut(image, height, width, black=True)
        with self._lock:
            self._network.set_tensor(
                self._input["index"], np.asarray(pixels, self._input["dtype"])[None]
            )
            self._network.invoke()
            y, x, score = self._network.get_tensor(self._output["index"])[0, 0, _FROM_COCO].T
        found = np.c_[frame.left + x * frame.width - 0.5, frame.top + y * frame.height - 0.5, score]
        found[joints.NECK] = *found[_SHOULDERS, :2].mean(axis=0), score[_SHOULDERS].min()
        return found


def _score(found: np.ndarray) -> float:
    """How much this looks like a person: the torso counts for half, and the whole for half."""
    return float(found[_TORSO, 2].mean() + found[:, 2].mean()) / 2


def _confident(found: np.ndarray) -> np.ndarray:
    return np.c_[found[:, :2], found[:, 2] > _LEAST_JOINT_SCORE]


def _open_movenet(path: Path) -> Any:
    from ai_edge_litert.interpreter import Interpreter

    if not path.is_file():
        raise UsageError(f"the pose estimator {path} does not exist")
    try:
        with muted_stderr():
            network = Interpreter(model_content=path.read_bytes(), num_threads=1)
            network.allocate_tensors()
        shapes = [each["shape"].tolist() for each in network.get_output_details()]
    except ValueError, RuntimeError:
        shapes = []
    if shapes != [[1, 1, 17, 3]]:
        raise UsageError(f"the pose estimator {path.name} is not a MoveNet SinglePose .tflite file")
    return network
