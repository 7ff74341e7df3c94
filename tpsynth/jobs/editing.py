"""Recolours the clothes in a photo, at the photo's own size."""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from tpsynth.body import garments, photos
from tpsynth.body.frames import Frame
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth_client import calls, photo_files

# Lossless or nearly, so that what was not edited stays as it was.
FORMATS = {
    ".png": ("PNG", {}),
    ".jpg": ("JPEG", {"quality": 100, "subsampling": 0}),
    ".jpeg": ("JPEG", {"quality": 100, "subsampling": 0}),
    ".webp": ("WEBP", {"lossless": True, "method": 1}),
}
_PARTS = "upper", "lower"
_LEAST_PIXELS = 40  # Of a garment, at 128x64.
# The guided filter's window at 128x64, and the variance of colour that is no edge.
_WINDOW, _FLAT = 5, 12.0**2
_STRIP_PIXELS = 2**20


class Edited(NamedTuple):
    image: Image.Image
    reading: calls.Reading


def edit(model: calls.Calls, photo: calls.Photo, text: str, pose_estimator: str) -> Edited:
    """The photo upright, with the garments in the colours that the text names."""
    reading = read(model, text)
    with calls.reading(photo) as (stored, _):
        image = photo_files.upright(stored)
    frame = photos.person_frame(image, calls.name_of(photo), pose_estimator)
    result = recolour(model, image, frame, text, reading)
    # The profile of a grey or CMYK photo does not fit its RGB pixels.
    profile = stored.info.get("icc_profile") if stored.mode in ("RGB", "RGBA") else None
    result.info = {"icc_profile": profile} if profile else {}
    return Edited(result, reading)


def read(model: calls.Calls, text: str) -> calls.Reading:
    reading: calls.Reading = model.read_text(text, "person")
    if not reading.upper and not reading.lower:
        raise calls.InputError(
            "the text names no garment's colour. Only the colours of the top, of what is worn "
            'below and of a dress can be edited: say "a green top and black trousers"'
        )
    return reading


def report(reading: calls.Reading) -> str:
    """What was changed, and what the text asked for in vain."""
    said = reading.said.split(", ")
    changed = [each for each in said if each.endswith((" top", " below"))]
    left = [each for each in said if each not in changed] + reading.ignored
    return f"changed: {', '.join(changed)}" + (f"; left alone: {', '.join(left)}" if left else "")


def recolour(
    model: calls.Calls, image: Image.Image, frame: Frame | None, text: str, reading: calls.Reading
) -> Image.Image:
    """A copy of an RGB image, whose person is in `frame` or else fills its height."""
    frame = frame or Frame.around(image.width / 2, image.height / 2, image.height / 2, image.height)
    small = np.array(frame.cut(image, HEIGHT, WIDTH))
    masks, result = model.edit_photo(text, small).garments, image.copy()
    usual = garments.mean_colours(small, 255 * masks)
    for part, colour in enumerate((reading.upper, reading.lower)):
        if not colour:
            continue
        if (masks[..., part] > 0.5).sum() < _LEAST_PIXELS:
            raise calls.InputError(f"the photo shows no {_PARTS[part]} garment to recolour")
        rule = _guided(small.astype("float32"), masks[..., part])
        for box in _strips(image, frame):
            pixels = np.asarray(image.crop(box), "float32")
            *slopes, level = (_enlarged(each, frame, box) for each in np.moveaxis(rule, -1, 0))
            mask = level + sum(slope * pixels[..., band] for band, slope in enumerate(slopes))
            # The filter lets a little through to whatever is near.
            mask = np.clip(1.4 * mask - 0.15, 0, 1)[..., None]
            change = mask * (
                garments.dyed(pixels, usual[part], np.array(colour, "float32")) - pixels
            )
            strip = np.clip(np.asarray(result.crop(box)) + change + 0.5, 0, 255)
            result.paste(Image.fromarray(strip.astype("uint8")), box)
    return result


def encoded(image: Image.Image, suffix: str) -> bytes:
    """With its colour profile, and with none of the camera's notes, such as where it was."""
    (name, options), buffer = FORMATS[suffix.lower()], io.BytesIO()
    image.save(buffer, name, icc_profile=image.info.get("icc_profile"), **options)
    return buffer.getvalue()


def _guided(guide: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """[H, W, 4]: near each pixel, the mask as a linear function of colour (He et al., 2010).

    The same function, given a large photo's pixels, follows that photo's edges.
    """

    def mean(values: np.ndarray) -> np.ndarray:
        return ndimage.uniform_filter(values, _WINDOW, axes=(0, 1))

    colour, share = mean(guide), mean(mask)[..., None]
    spread = mean(guide[..., None] * guide[..., None, :]) - colour[..., None] * colour[..., None, :]
    together = mean(guide * mask[..., None]) - colour * share
    slopes = np.linalg.solve(spread + _FLAT * np.eye(3), together[..., None])[..., 0]
    levels = share - (slopes * colour).sum(axis=-1, keepdims=True)
    return mean(np.concatenate([slopes, levels], axis=-1)).astype("float32")


def _strips(image: Image.Image, frame: Frame) -> list[tuple[int, int, int, int]]:
    """The frame's part of the image. Whole and in floats, a large one would take gigabytes."""
    corner = np.array([frame.left, frame.top])
    left, top = np.ceil(corner).clip(0).astype(int).tolist()
    right, bottom = np.minimum(corner + frame[2:], image.size).astype(int).tolist()
    rows = max(_STRIP_PIXELS // max(right - left, 1), 1)
    return [(left, row, right, min(row + rows, bottom)) for row in range(top, bottom, rows)]


def _enlarged(values: np.ndarray, frame: Frame, box: tuple[int, int, int, int]) -> np.ndarray:
    """A map of the frame, at the pixels of a box within it."""
    corners = (np.reshape(box, (2, 2)) - frame[:2]) / frame[2:]
    source = (corners.clip(0, 1) * (WIDTH, HEIGHT)).ravel().tolist()
    size = box[2] - box[0], box[3] - box[1]
    return np.asarray(Image.fromarray(values).resize(size, Image.Resampling.BILINEAR, source))
