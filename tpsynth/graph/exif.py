"""Which way up a photo is, inside the graph."""

import tensorflow as tf

from tpsynth.graph import octets

UPRIGHT, UPSIDE_DOWN_ROWS = 1, 4

_ORIENTATION_TAG = 0x0112
_MOST_ENTRIES = 128  # They are sorted by tag, and few tags come before the orientation.
_ENTRY_BYTES = 12
_MOST_SEGMENTS = 300  # A colour profile may take 255.
_PREFIX = b"Exif\0\0"


def of_jpeg(content: tf.Tensor) -> tf.Tensor:
    """Looks only at the segments of metadata: phones append other JPEGs, with their own EXIF."""

    def is_metadata(_: tf.Tensor, marker: tf.Tensor) -> tf.Tensor:
        return (marker[0] == 0xFF) & (marker[1] >= 0xE0)

    def skip(start: tf.Tensor, marker: tf.Tensor) -> list[tf.Tensor]:
        is_filler = marker[1] == 0xFF
        start += tf.where(is_filler, tf.ones_like(start), 2 + octets.number(marker, 2, 2, -1))
        return [start, octets.read(content, start, 4)]

    first = tf.constant(2, tf.int64)
    end, _ = tf.while_loop(
        is_metadata,
        skip,
        [first, octets.read(content, first, 4)],
        maximum_iterations=_MOST_SEGMENTS,
    )
    metadata = tf.strings.substr(content, tf.zeros_like(end), end)
    return _orientation(metadata, octets.ends_of(metadata, _PREFIX))


def of_png_or_webp(content: tf.Tensor, is_png: tf.Tensor) -> tf.Tensor:
    """The chunk may follow thousands of others, which are quicker to search than to walk."""
    ends = octets.ends_of(content, tf.where(is_png, b"eXIf", b"EXIF"))
    # In WebP a chunk's length comes after its name. Some writers keep JPEG's prefix.
    starts = ends + 4 * tf.cast(~is_png, tf.int64)
    return _orientation(content, tf.concat([starts, starts + len(_PREFIX)], axis=0))


def turn(image: tf.Tensor, orientation: tf.Tensor) -> tf.Tensor:
    """[H, W, C] as it is stored, to upright."""
    image = tf.transpose(image, tf.where(is_sideways(orientation), [1, 0, 2], [0, 1, 2]))
    down = tf.gather([1, 1, 1, -1, -1, 1, 1, -1, -1], orientation)
    across = tf.gather([1, 1, -1, -1, 1, 1, -1, -1, 1], orientation)
    return image[::down, ::across]


def is_sideways(orientation: tf.Tensor) -> tf.Tensor:
    return orientation >= 5


def _orientation(content: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
    """1 to 8. EXIF, which may begin at any of `starts`, decides; failing that, XMP."""
    in_xmp = octets.ends_of(content, b"tiff:Orientation")

    def stated() -> tf.Tensor:
        after = octets.read(content, tf.concat([in_xmp, [octets.length(content)]], axis=0)[0], 3)
        # It is an attribute, ="6", or an element, >6<.
        digit = tf.where(after[0] == ord(">"), after[1], after[2]) - ord("0")
        values = tf.concat([_tagged(content, starts), [digit]], axis=0)
        return tf.cast(tf.where((values[0] >= 1) & (values[0] <= 8), values[0], UPRIGHT), tf.int32)

    return tf.cond(tf.size(starts) + tf.size(in_xmp) > 0, stated, lambda: tf.constant(UPRIGHT))


def _tagged(content: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
    """The values of the orientation tag, in the first of `starts` that has a TIFF header."""
    end = octets.length(content)
    starts = tf.minimum(starts, end)
    marks = tf.strings.substr(content, starts, tf.zeros_like(starts) + 4)
    is_tiff = (marks == b"II*\0") | (marks == b"MM\0*")
    start = tf.concat([tf.gather(starts, tf.where(is_tiff)[:, 0]), [end]], axis=0)[0]
    header = octets.read(content, start, 8)

    def number(source: tf.Tensor, place: int, count: int) -> tf.Tensor:
        little, big = (octets.number(source, place, count, order) for order in (1, -1))
        return tf.where(header[0] == ord("I"), little, big)

    table = octets.read(content, start + number(header, 4, 4), 2 + _MOST_ENTRIES * _ENTRY_BYTES)
    entries = tf.reshape(table[2:], [-1, _ENTRY_BYTES])[: number(table[:2], 0, 2)]
    is_long = number(entries, 2, 2) == 4  # It should be a short.
    values = tf.where(is_long, number(entries, 8, 4), number(entries, 8, 2))
    return tf.gather(values, tf.where(number(entries, 0, 2) == _ORIENTATION_TAG)[:, 0])
