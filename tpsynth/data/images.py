"""Images on their way into and out of records."""

import dataclasses
import io
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from tpsynth.data.record import Record
from tpsynth.inference.calls import on_white


def attach_image(record: Record, path: Path, height: int, width: int) -> Record:
    """The record with its image at this size, and its keypoints moved to match."""
    content = path.read_bytes()
    with Image.open(io.BytesIO(content)) as image:
        image.load()
        is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if is_upright and (image.format, image.mode, image.size) == (
            "JPEG",
            "RGB",
            (width, height),
        ):
            return dataclasses.replace(record, image=content)
        upright = on_white(ImageOps.exif_transpose(image))
    buffer = io.BytesIO()
    resized = upright.resize((width, height), Image.Resampling.BICUBIC)
    resized.save(buffer, "JPEG", quality=97, subsampling=0)
    keypoints = record.keypoints
    if keypoints is not None:
        scale = np.array([width / upright.width, height / upright.height, 1], "float32")
        keypoints = keypoints * scale
    return dataclasses.replace(record, image=buffer.getvalue(), keypoints=keypoints)


def decode(record: Record, mirror: bool = False) -> np.ndarray:
    """uint8 [height, width, 3]."""
    with Image.open(io.BytesIO(record.image), formats=["JPEG"]) as image:
        return np.array(ImageOps.mirror(image) if mirror else image)
