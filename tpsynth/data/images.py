"""Images on their way into and out of records."""

import dataclasses
import functools
import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from tpsynth.body import face_frames, frames
from tpsynth.data import keypoint_scales, masks
from tpsynth.data.record import Record
from tpsynth_client import photo_files
from tpsynth_client.photo_files import UNREADABLE as UNREADABLE
from tpsynth_client.photo_files import open_photo as open_photo

FindPose = Callable[[Image.Image], np.ndarray]
Cut = Callable[[Image.Image], Image.Image]

_SPARE_DETAIL = 4  # A person may fill only this share of a photo's height.


def attach_image(
    record: Record,
    content: bytes,
    size: tuple[int, int],
    is_framed: bool,
    find_pose: FindPose | None = None,
    frame_face: Callable[[Image.Image], face_frames.Face | None] | None = None,
    mask: Path | None = None,
) -> Record:
    """The record with its image at this height and width, and its keypoints and mask to match.

    It is cropped to the face that `frame_face` gives. Failing that, a framed image is stretched,
    and any other is cropped to its person, or else to its middle.
    """
    (height, width), image, keypoints = size, open_photo(content), record.keypoints
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    is_upright = orientation == 1
    if keypoints is not None:
        keypoints = keypoint_scales.in_pixels(keypoints, upright_size(image), is_framed)

    def stored_mask(photo_size: tuple[int, int], cut: Cut) -> bytes:
        if mask is None:
            return b""
        try:
            opened = open_photo(mask.read_bytes())
            return masks.encode(cut(masks.laid_on(opened, photo_size, orientation)))
        except UNREADABLE:
            raise masks.MaskError("mask is unreadable") from None

    def stretch(whole: Image.Image) -> Image.Image:
        return whole.resize((width, height), Image.Resampling.BICUBIC)

    if is_upright and (image.format, image.mode, image.size) == ("JPEG", "RGB", (width, height)):
        if keypoints is None and find_pose:
            keypoints = find_pose(image)
        else:  # The cheapest decoding still finds a file that is cut short.
            image.draft("L", (1, 1))
            image.load()
        stored = stored_mask((width, height), stretch)
        return dataclasses.replace(record, image=content, keypoints=keypoints, mask=stored)
    if not is_framed and keypoints is None:  # A large JPEG decodes much faster at a fraction.
        image.draft(None, (_SPARE_DETAIL * height,) * 2)
    upright = photo_files.upright(image)
    if keypoints is None and find_pose:
        keypoints = find_pose(upright)
    cut: Cut = stretch
    if face := frame_face and frame_face(upright):
        cut = functools.partial(face.cut, height=height, width=width)
    elif is_framed:
        scale = np.array([width / upright.width, height / upright.height, 1], "float32")
        keypoints = None if keypoints is None else keypoints * scale
    else:
        if keypoints is None:
            frame = frames.middle(upright, height, width)
        else:
            frame = frames.around_person(upright, keypoints, height, width)
            keypoints = frame.move(keypoints, height, width)
        cut = functools.partial(frame.cut, height=height, width=width)
    buffer = io.BytesIO()
    cut(upright).save(buffer, "JPEG", quality=97, subsampling=0)
    stored = stored_mask(upright.size, cut)
    return dataclasses.replace(record, image=buffer.getvalue(), keypoints=keypoints, mask=stored)


def upright_size(photo: Image.Image) -> tuple[int, int]:
    """Width and height once EXIF rotation is applied."""
    is_sideways = photo.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (photo.height, photo.width) if is_sideways else photo.size


def decode(record: Record, mirror: bool = False) -> np.ndarray:
    """uint8 [height, width, 3]."""
    return _pixels(record.image, "JPEG", mirror)


def decode_mask(record: Record, mirror: bool = False) -> np.ndarray | None:
    """uint8 [height, width], with 255 on the person, or None if the record has no mask."""
    return _pixels(record.mask, "PNG", mirror) if record.mask else None


def _pixels(content: bytes, file_format: str, mirror: bool) -> np.ndarray:
    with Image.open(io.BytesIO(content), formats=[file_format]) as image:
        return np.array(ImageOps.mirror(image) if mirror else image)
