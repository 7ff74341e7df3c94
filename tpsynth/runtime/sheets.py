"""Many pictures in one image, and images as files that say what they show."""

import contextlib
import io
import json
import math
import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFont, PngImagePlugin

from tpsynth.errors import UsageError

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".gif": "GIF"}
ANIMATED = (".gif", ".webp")

_LONGEST_SIDES = {"JPEG": 65_500, "WEBP": 16_383, "GIF": 65_535}
_MOST_EXIF_BYTES = 65_000
_OPTIONS = {"JPEG": {"quality": 95, "subsampling": 0}, "WEBP": {"quality": 95}}
_FRAME_MILLISECONDS = 100
_COLUMNS = 8
_MARGIN, _LABEL_WIDTH, _FONT_SIZE, _LINE_HEIGHT, _LINE_LETTERS = 4, 240, 12, 16, 32
_FONTS = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf")  # Pillow's own has no accents.


def grid(images: np.ndarray, columns: int = _COLUMNS) -> Image.Image:
    """uint8 [count, height, width, 3], side by side."""
    count, height, width, _ = images.shape
    page = Image.new("RGB", (min(count, columns) * width, -(-count // columns) * height), "white")
    for index, image in enumerate(images):
        page.paste(Image.fromarray(image), (index % columns * width, index // columns * height))
    return page


def labelled(rows: Sequence[tuple[str, np.ndarray]]) -> Image.Image:
    """Each label, with its pictures to the right of it."""
    blocks = [(textwrap.wrap(label, _LINE_LETTERS), grid(images)) for label, images in rows]
    heights = [max(block.height, len(lines) * _LINE_HEIGHT) + _MARGIN for lines, block in blocks]
    width = _LABEL_WIDTH + max(block.width for _, block in blocks) + _MARGIN
    page = Image.new("RGB", (width, _MARGIN + sum(heights)), "white")
    pen, font, top = ImageDraw.Draw(page), _font(), _MARGIN
    for (lines, block), height in zip(blocks, heights, strict=True):
        first = top + (height - _MARGIN - len(lines) * _LINE_HEIGHT) // 2
        for number, line in enumerate(lines):
            pen.text((2 * _MARGIN, first + number * _LINE_HEIGHT), line, "black", font)
        page.paste(block, (_LABEL_WIDTH, top))
        top += height
    return page


def png(image: Image.Image, **notes: object) -> bytes:
    return encoded([image], ".png", **notes)


def film(series: np.ndarray, suffix: str, **notes: object) -> bytes:
    """uint8 [count, frames, height, width, 3] as strips, or animated there and back."""
    if suffix.lower() not in ANIMATED:
        return encoded([grid(np.concatenate(series), series.shape[1])], suffix, **notes)
    frames = [grid(images) for images in series.swapaxes(0, 1)]
    return encoded(frames + frames[-2:0:-1], suffix, **notes)


def encoded(frames: Sequence[Image.Image], suffix: str, **notes: object) -> bytes:
    """The notes are a PNG's text chunks, and JSON in a GIF's comment or in EXIF's description."""
    if not (kind := FORMATS.get(suffix.lower())):
        raise UsageError(f"a picture's name must end in one of {', '.join(FORMATS)}")
    (first, *others), options = frames, dict[str, object](_OPTIONS.get(kind, {}))
    if max(first.size) > _LONGEST_SIDES.get(kind, math.inf):
        raise UsageError(f"{first.width}x{first.height} pixels are too many for {suffix}: use .png")
    if kind == "PNG":
        options["pnginfo"] = chunks = PngImagePlugin.PngInfo()
        for key, value in notes.items():
            chunks.add_itxt(key, str(value))
    elif notes and len(text := json.dumps(notes)) <= _MOST_EXIF_BYTES:
        exif = Image.Exif()
        exif[ExifTags.Base.ImageDescription] = text
        options |= {"comment": text} if kind == "GIF" else {"exif": exif}
    if others:
        options |= {"append_images": others, "duration": _FRAME_MILLISECONDS, "loop": 0}
    buffer = io.BytesIO()
    first.save(buffer, kind, **options)
    return buffer.getvalue()


def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, _FONT_SIZE)
    return ImageFont.load_default(_FONT_SIZE)
