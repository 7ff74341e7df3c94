"""From a user's photo to the person in it."""

import functools

import numpy as np
from PIL import Image

from tpsynth.body import estimator, frames
from tpsynth.errors import UsageError
from tpsynth_client import calls, photo_files

_DETAIL = 1024  # Pixels to keep of a large JPEG's shorter side.
_THUMBNAIL = 256
_LEAST_TALLNESS = 1.6

_load_estimator = functools.lru_cache(maxsize=2)(estimator.PoseEstimator)


def find_person(photo: calls.Photo, height: int, pose_estimator: str) -> calls.Person:
    if not isinstance(height, int) or height % 2 or not 2 <= height <= _DETAIL:
        raise calls.InputError(f"the height must be an even number up to {_DETAIL}, not {height!r}")
    image = _read(photo)
    keypoints = _keypoints(image, calls.name_of(photo), pose_estimator)
    size = height, height // 2
    frame = frames.around_person(image, keypoints, *size)
    return calls.Person(np.array(frame.cut(image, *size)), frame.move(keypoints, *size))


def as_reference(photo: calls.Photo, height: int, pose_estimator: str) -> calls.Photo:
    """The photo, cut to where its person is."""
    image = _read(photo)
    frame = person_frame(image, calls.name_of(photo), pose_estimator)
    return np.array(frame.cut(image, height, height // 2)) if frame else photo


def person_frame(image: Image.Image, name: str, pose_estimator: str) -> frames.Frame | None:
    """None for a picture that is a crop already. A tall thumbnail has no closer view to give."""
    is_tall = image.height >= _LEAST_TALLNESS * image.width
    if is_tall and image.height <= _THUMBNAIL:
        return None
    try:
        return frames.around_person(image, _keypoints(image, name, pose_estimator), 2, 1)
    except UsageError as error:
        # MoveNet misses some people who fill a picture, and offline it cannot be had. A picture
        # that is too small to be a camera's is then taken at its word.
        may_be_crop = max(image.size) <= (_DETAIL if is_tall else _THUMBNAIL)
        is_unsaid = (
            isinstance(error, estimator.NoPersonError) or pose_estimator == estimator.DEFAULT
        )
        if may_be_crop and is_unsaid:
            return None
        raise


def _keypoints(image: Image.Image, name: str, pose_estimator: str) -> np.ndarray:
    try:
        return _load_estimator(pose_estimator).estimate(image)
    except estimator.NoPersonError as error:
        raise estimator.NoPersonError(str(error).replace("the photo", name)) from None


def _read(photo: calls.Photo) -> Image.Image:
    with calls.reading(photo) as (image, content):
        if content:
            image.draft(None, (_DETAIL, _DETAIL))
        return photo_files.upright(image)
