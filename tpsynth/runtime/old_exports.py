"""Exports from before 0.4.0 ignore EXIF and transparency, and read few kinds of BMP."""

from pathlib import Path

import numpy as np
from PIL import ExifTags

from tpsynth import storage
from tpsynth.runtime import DESCRIPTION
from tpsynth_client import calls, photo_files


def is_old(export: Path) -> bool:
    return "turns_photos" not in storage.read_description(export / DESCRIPTION, "export")


def with_plain_photos(inputs: calls.Arrays) -> calls.Arrays:
    """The inputs, with each photo that such an export would misread encoded again."""
    if "image_bytes" not in inputs:
        return inputs
    return inputs | {"image_bytes": np.array(list(map(_plain, inputs["image_bytes"])), object)}


def _plain(content: bytes) -> bytes:
    if not content:
        return content
    with calls.reading(content) as (image, _):
        is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if is_upright and image.format != "BMP" and not image.has_transparency_data:
            return content
        return photo_files.small_png(image)
