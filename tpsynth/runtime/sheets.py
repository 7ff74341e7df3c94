"""Many pictures in one image, and images as PNG files that say what they show."""

import contextlib
import io
import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

_COLUMNS = 8
_MARGIN, _LABEL_WIDTH, _FONT_SIZE, _LINE_HEIGHT, _LINE_LETTERS = 4, 240, 12, 16, 32
_FONTS = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf")  # Pillow's own has no accents.


def grid(images: np.ndarray) -> Image.Image:
    """uint8 [count, height, width, 3], side by side."""
    count, height, width, _ = images.shape
    page = Image.new("RGB", (min(count, _COLUMNS) * width, -(-count // _COLUMNS) * height), "white")
    for index, image in enumerate(images):
        page.paste(Image.fromarray(image), (index % _COLUMNS * width, index // _COLUMNS * height))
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
    """The image encoded, with each note in a text chunk."""
    chunks, buffer = PngImagePlugin.PngInfo(), io.BytesIO()
    for key, value in notes.items():
        chunks.add_itxt(key, str(value))
    image.save(buffer, "PNG", pnginfo=chunks)
    return buffer.getvalue()


def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, _FONT_SIZE)
    return ImageFont.load_default(_FONT_SIZE)
