"""What photos' headers say, inside the graph, before anything is decoded."""

import tensorflow as tf

from tpsynth.graph import bitmaps, octets
from tpsynth.graph.inputs import require
from tpsynth_client.calls import MOST_CALL_PIXELS, MOST_PIXELS, TOO_MANY_PIXELS

JPEG, PNG, BMP = b"\xff\xd8\xff", b"\x89PNG", b"BM"

_HEADER_BYTES = 32


def checked_sizes(encoded: tf.Tensor) -> tf.Tensor:
    """int32 [B, 2]: heights and widths as stored, available once they have passed every check."""
    head, is_empty = octets.read(encoded, 0, _HEADER_BYTES), encoded == b""

    def number(start: int, count: int, order: int = 1) -> tf.Tensor:
        return octets.number(head, start, count, order)

    is_jpeg, is_extended = octets.has(head, JPEG), octets.has(head, b"WEBPVP8X", 8)
    lossless, nothing = number(21, 4), tf.zeros_like(head[:, 0])
    formats = [
        (is_empty | is_jpeg, nothing, nothing),
        (octets.has(head, PNG), number(20, 4, -1), number(16, 4, -1)),
        (octets.has(head, BMP), *bitmaps.size(head)),
        (octets.has(head, b"WEBPVP8 ", 8), number(28, 2) % 2**14, number(26, 2) % 2**14),
        (octets.has(head, b"WEBPVP8L", 8), lossless // 2**14 % 2**14 + 1, lossless % 2**14 + 1),
        (is_extended, number(27, 3) + 1, number(24, 3) + 1),
    ]
    matches, heights, widths = map(tf.stack, zip(*formats, strict=True))
    # Each format's mark has its own place, so a file could bear two.
    is_known = tf.reduce_sum(tf.cast(matches, tf.int32), axis=0) == 1
    is_heic = octets.has(head, b"ftyp", 4) & ~is_known
    checks = [
        require(~is_heic, "the photo is HEIC or AVIF: send it as a JPEG, or through the client"),
        require(is_known | is_heic, "the photo is not a JPEG, PNG, BMP or WebP"),
        require(~is_extended | (head[:, 20] // 2 % 2 == 0), "the photo is an animation"),
    ]
    with tf.control_dependencies(checks):
        stated = tf.where(matches[..., None], tf.abs(tf.stack([heights, widths], axis=-1)), 0)
    sizes = tf.reduce_sum(stated, axis=0) + _jpeg_sizes(encoded, is_jpeg)
    pixels = tf.reduce_prod(tf.cast(sizes, tf.float64), axis=1)
    is_modest = pixels <= MOST_PIXELS
    checks = [
        require(is_modest, f"the photo has over {MOST_PIXELS // 10**6} megapixels"),
        require(~is_modest | (tf.reduce_sum(pixels) <= MOST_CALL_PIXELS), TOO_MANY_PIXELS),
    ]
    with tf.control_dependencies(checks):
        return tf.cast(sizes, tf.int32)


def _jpeg_sizes(encoded: tf.Tensor, is_jpeg: tf.Tensor) -> tf.Tensor:
    def size(row: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        return tf.cond(
            row[1],
            lambda: tf.image.extract_jpeg_shape(row[0], tf.int64)[:2],
            lambda: tf.zeros([2], tf.int64),
        )

    return tf.map_fn(size, (encoded, is_jpeg), fn_output_signature=tf.TensorSpec([2], tf.int64))
