"""Photos as Pillow reads them: for the formats that a graph cannot read, and for finding people."""

import io
import struct

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps

UNREADABLE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,  # From the HEIC and AVIF decoders.
    struct.error,
    Image.DecompressionBombError,
)
GRAPH_FORMATS = ("JPEG", "PNG", "BMP", "WEBP")

# Not all that Pillow knows: for EPS it would run another program on a stranger's file.
_FORMATS = (*GRAPH_FORMATS, "TIFF", "GIF", "PPM", "AVIF", "HEIF", "JPEG2000", "TGA")
_LONGEST_SIDE = 512  # Of a photo that has to be encoded again. The models see 128 pixels at most.
_RUN_LENGTHS = 1, 2  # BMP's numbers for them.
_UNSIGNED = (1,)  # TIFF's.

pillow_heif.register_heif_opener()


def open_photo(content: bytes) -> Image.Image:
    """Reads only the header."""
    return Image.open(io.BytesIO(content), formats=_FORMATS)


def suits_graph(image: Image.Image) -> bool:
    """Whether a graph reads the file that this came from, at any size."""
    if image.format == "BMP":
        return image.info["compression"] not in _RUN_LENGTHS
    if image.format == "WEBP":
        return not getattr(image, "is_animated", False)
    return image.format in (*GRAPH_FORMATS, "MPO")  # A phone's JPEG with a depth or gain map.


def small_png(image: Image.Image) -> bytes:
    picture, buffer = upright(image), io.BytesIO()
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.info.clear()
    picture.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def upright(image: Image.Image) -> Image.Image:
    """The photo as a viewer shows it: turned as its EXIF says, in 8-bit RGB, on white."""
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to 255."""
    values, tags = np.asarray(image), getattr(image, "tag_v2", {})
    if (
        values.dtype == "int32"
        and tags
        and tags.get(ExifTags.Base.SampleFormat) in (None, _UNSIGNED)
    ):
        values = values.view("uint32")
    levels = np.nan_to_num(values.astype("float32"), copy=False, posinf=0, neginf=0)
    black, white = _range(image, float(levels.min()), float(levels.max()))
    levels = ((levels - black) * (255 / (white - black))).clip(0, 255).round()
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # Zero is white.
        levels = 255 - levels
    if "transparency" in image.info:
        levels[values == image.info["transparency"]] = 255
    grey = Image.fromarray(levels.astype("uint8"))
    grey.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return grey


def _range(image: Image.Image, least: float, most: float) -> tuple[float, float]:
    """The values of black and white. 32-bit files do not state them, so the values have to tell."""
    (bits,) = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (None,))
    if image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM"):
        return 0, 2 ** (bits or 16) - 1
    if image.mode == "F":  # Filters overshoot, and networks work from -1 to 1.
        white = next((each for each in (1, 255, 65535) if most <= 2 * each), most)
        return -white if least < -white / 4 else 0, white
    usual = (255, 32767) if bits == 16 else (255, 65535, 2**31, 2**32)
    return 0, next(each for each in usual if most <= each)
