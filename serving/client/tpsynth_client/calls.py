"""The five signatures as Python methods.

tpsynth links to this file, so `tpsynth.load` and the client take the same arguments. It must import
from neither package.
"""

import abc
import io
import operator
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps

Texts = str | Sequence[str]
Seeds = int | Sequence[int]
Photo = str | os.PathLike[str] | bytes | np.ndarray | Image.Image
Photos = Photo | Sequence[Photo | None] | None

_ROWS_PER_CALL = 32
_LONGEST_SIDE = 1024  # Of a photo that has to be encoded again. The models see 128 pixels at most.


class InputError(ValueError):
    """A text, photo, pose or seed that the model cannot take. The message names the cause."""


class Pose(NamedTuple):
    keypoints: np.ndarray  # float32 [18, 3] for each row: x, y and visible.
    orientation: Any  # "front", "back", "left" or "right" for each row.


class Person(NamedTuple):
    image: np.ndarray  # uint8 [128, 64, 3] for each row.
    keypoints: np.ndarray


class Calls(abc.ABC):
    """Each argument is one value or a list. A single value serves every row of the lists.

    With no list among the arguments, the result is one row, without the batch dimension.
    """

    def text_to_face(self, text: Texts, seed: Seeds = 0) -> np.ndarray:
        """Faces, uint8 [64, 64, 3] each."""
        return np.asarray(self._call("face", "text_to_face", text=text, seed=seed)["image"])

    def face_to_text(self, photo: Photos) -> Any:
        """A caption for each photo of a face."""
        return self._call("face", "face_to_text", image_bytes=photo)["text"]

    def text_to_pose(self, text: Texts, seed: Seeds = 0) -> Pose:
        return Pose(**self._call("person", "text_to_pose", text=text, seed=seed))

    def pose_to_image(
        self, text: Texts, keypoints: np.ndarray, reference: Photos = None, seed: Seeds = 0
    ) -> np.ndarray:
        """People in the given poses, uint8 [128, 64, 3] each; invented, with no reference."""
        arguments = {"text": text, "keypoints": keypoints, "image_bytes": reference, "seed": seed}
        return np.asarray(self._call("person", "pose_to_image", **arguments)["image"])

    def text_to_pose_to_image(
        self, text: Texts, reference: Photos = None, seed: Seeds = 0
    ) -> Person:
        """People posed and dressed as the text says. With no reference they are invented."""
        arguments = {"text": text, "image_bytes": reference, "seed": seed}
        return Person(**self._call("person", "text_to_pose_to_image", **arguments))

    @abc.abstractmethod
    def _predict(
        self, model: str, signature: str, inputs: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]: ...

    def _call(self, model: str, signature: str, **arguments: Any) -> dict[str, Any]:
        lists = {name: len(value) for name, value in arguments.items() if _is_list(name, value)}
        if len(set(lists.values())) > 1 or 0 in lists.values():
            sizes = ", ".join(f"{name} has {size}" for name, size in lists.items())
            raise InputError(f"lists must be equally long and not empty: {sizes}")
        count = max(lists.values(), default=1)
        inputs = {}
        for name, value in arguments.items():
            convert, dtype = _CONVERTERS[name]
            inputs[name] = np.array(
                list(map(convert, value)) if name in lists else [convert(value)] * count, dtype
            )
        parts = [
            self._predict(
                model,
                signature,
                {name: rows[start : start + _ROWS_PER_CALL] for name, rows in inputs.items()},
            )
            for start in range(0, count, _ROWS_PER_CALL)
        ]
        results = {}
        for name in parts[0]:
            joined = np.concatenate([part[name] for part in parts])
            rows = [text.decode() for text in joined] if joined.dtype == object else joined
            results[name] = rows if lists else rows[0]
        return results


def cause(message: str) -> str:
    """The readable part of an error from inside a model's graph, whose checks put it in <<>>."""
    if stated := re.search(r"<<(.+?)>>", message):
        return stated[1]
    if re.search(r"Decode(Jpeg|Image)|ExtractJpegShape|decode_image", message):
        return "the photo is corrupt or cut short"
    return message


def _is_list(name: str, value: Any) -> bool:
    if name == "keypoints":
        return _keypoints_array(value).ndim == 3
    if isinstance(value, np.ndarray):
        return value.ndim == 1 or (name == "image_bytes" and value.ndim == 4)
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _text(text: Any) -> bytes:
    if not isinstance(text, str):
        raise InputError(f"a text must be a string, not {type(text).__name__}")
    return text.encode(errors="surrogatepass")  # The model then names the fault.


def _seed(seed: Any) -> int:
    if not isinstance(seed, int | np.integer) or not -(2**63) <= seed < 2**63:
        raise InputError(f"a seed must be a whole number that fits 64 bits, not {seed!r}")
    return operator.index(seed)


def _keypoints_array(keypoints: Any) -> np.ndarray:
    try:
        array = np.asarray(keypoints, "float32")
    except (TypeError, ValueError):
        raise InputError("keypoints must be an array of numbers") from None
    if array.ndim not in (2, 3) or array.shape[-2:] != (18, 3):
        raise InputError(
            f"keypoints must have the shape [18, 3] or [B, 18, 3], not {list(array.shape)}"
        )
    return array


def _photo(photo: Any) -> bytes:
    """The photo, encoded so that the graph sees it upright and in its true colours."""
    if photo is None or (isinstance(photo, bytes) and not photo):
        return b""
    is_path = isinstance(photo, str | os.PathLike)
    try:
        if isinstance(photo, np.ndarray):
            if photo.dtype != np.uint8:
                raise InputError(f"a photo's array must be uint8, not {photo.dtype}")
            image = Image.fromarray(photo)
        elif isinstance(photo, Image.Image):
            image = photo
        else:
            content = Path(photo).read_bytes() if is_path else bytes(memoryview(photo))
            image = Image.open(io.BytesIO(content))
            is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
            if (
                image.format in ("JPEG", "PNG")
                and image.mode in ("RGB", "L", "I;16")
                and is_upright
            ):
                return content
            image.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, TypeError, SyntaxError, Image.DecompressionBombError) as error:
        reason = (
            "it is not an image"
            if isinstance(error, Image.UnidentifiedImageError)
            else getattr(error, "strerror", None) or error
        )
        raise InputError(
            f"cannot read the photo{f' {photo}' if is_path else ''}: {reason}"
        ) from None
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    buffer = io.BytesIO()
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    on_white.convert("RGB").save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


_CONVERTERS: dict[str, tuple[Any, Any]] = {
    "text": (_text, object),
    "seed": (_seed, "int64"),
    "keypoints": (_keypoints_array, "float32"),
    "image_bytes": (_photo, object),
}
