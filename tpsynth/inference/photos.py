"""Encoded photos to the networks' input, inside the graph."""

import functools

import tensorflow as tf

from tpsynth.inference.calls import MOST_PIXELS
from tpsynth.inference.inputs import require

_JPEG_RATIOS = (1, 2, 4, 8)
_HEADER_BYTES = 32
_PARALLEL_PHOTOS = 4  # Bounds the memory that a batch of huge photos can take.


def decode_photos(encoded: tf.Tensor, height: int, width: int) -> tf.Tensor:
    """string [B] to float32 [B, height, width, 3] in [-1, 1]. An empty string gives black."""

    def decode(content: tf.Tensor) -> tf.Tensor:
        image = tf.cond(
            content == b"",
            lambda: tf.zeros([1, 1, 3], tf.uint8),
            lambda: _decode(content, height, width),
        )
        image = tf.image.resize(image, (height, width), "area")
        # Grey becomes RGB, and alpha goes.
        return tf.gather(image, tf.where(tf.shape(image)[2] < 3, [0, 0, 0], [0, 1, 2]), axis=2)

    spec = tf.TensorSpec([height, width, 3])
    return (
        tf.map_fn(decode, encoded, fn_output_signature=spec, parallel_iterations=_PARALLEL_PHOTOS)
        / 127.5
        - 1
    )


def _decode(content: tf.Tensor, height: int, width: int) -> tf.Tensor:
    is_jpeg = tf.strings.substr(content, 0, 3) == b"\xff\xd8\xff"
    image = tf.cond(
        is_jpeg, lambda: _decode_jpeg(content, height, width), lambda: _decode_other(content)
    )
    return tf.ensure_shape(image, [None, None, None])


def _decode_jpeg(content: tf.Tensor, height: int, width: int) -> tf.Tensor:
    size = tf.image.extract_jpeg_shape(content, tf.int64)[:2]
    content = _within_limit(content, tf.reduce_prod(size))
    # A large JPEG decodes several times faster at a fraction of its size.
    excess = tf.reduce_min(size // [2 * height, 2 * width])
    choice = tf.reduce_sum(tf.cast(excess >= _JPEG_RATIOS[1:], tf.int32))
    decoders = [
        functools.partial(tf.io.decode_jpeg, content, 3, ratio, dct_method="INTEGER_ACCURATE")
        for ratio in _JPEG_RATIOS
    ]
    return tf.switch_case(choice, decoders)


def _decode_other(content: tf.Tensor) -> tf.Tensor:
    """TensorFlow sizes these formats only by decoding them, so this reads their headers."""
    head = tf.strings.substr(content, 0, _HEADER_BYTES) + b"\0" * _HEADER_BYTES
    octets = tf.cast(tf.io.decode_raw(head, tf.uint8), tf.int64)

    def has(magic: bytes, place: int = 0) -> tf.Tensor:
        return tf.strings.substr(head, place, len(magic)) == magic

    def number(place: int, length: int, order: int = 1) -> tf.Tensor:
        """Little-endian, or with an order of -1, big-endian."""
        return tf.reduce_sum(
            octets[place : place + length] * [256**power for power in range(length)][::order]
        )

    is_bmp, is_extended, lossless = has(b"BM"), has(b"WEBPVP8X", 8), number(21, 4)
    formats = [
        (has(b"\x89PNG"), number(16, 4, -1), number(20, 4, -1)),
        (is_bmp, number(18, 4), tf.minimum(number(22, 4), 2**32 - number(22, 4))),  # Signed.
        (has(b"WEBPVP8 ", 8), number(26, 2) % 2**14, number(28, 2) % 2**14),
        (has(b"WEBPVP8L", 8), lossless % 2**14 + 1, lossless // 2**14 % 2**14 + 1),
        (is_extended, number(24, 3) + 1, number(27, 3) + 1),
    ]
    matches, widths, heights = map(tf.stack, zip(*formats, strict=True))
    checks = [
        require(tf.reduce_any(matches), "the photo is not a JPEG, PNG, BMP or WebP"),
        require(~is_extended | (octets[20] // 2 % 2 == 0), "the photo is an animation"),
    ]
    with tf.control_dependencies(checks):
        pixels = tf.cast(widths, tf.float64) * tf.cast(heights, tf.float64)
        content = _within_limit(content, tf.boolean_mask(pixels, matches))

    def with_palette() -> tf.Tensor:
        # TensorFlow takes a BMP's palette indices for grey levels.
        table = tf.strings.substr(content, 14 + tf.cast(number(14, 2), tf.int32), 1024)
        colours = tf.reshape(tf.io.decode_raw(table, tf.uint8, fixed_length=1024), [256, 4])[
            :, 2::-1
        ]
        return tf.gather(colours, tf.cast(tf.io.decode_bmp(content)[..., 0], tf.int32))

    def direct() -> tf.Tensor:
        # Its own number of channels: the WebP decoder cannot drop alpha.
        return tf.raw_ops.DecodeImage(contents=content, expand_animations=False)

    return tf.cond(is_bmp & (octets[28] == 8), with_palette, direct)


def _within_limit(content: tf.Tensor, pixels: tf.Tensor) -> tf.Tensor:
    message = f"the photo has over {MOST_PIXELS // 10**6} megapixels"
    with tf.control_dependencies([require(pixels <= MOST_PIXELS, message)]):
        return tf.identity(content)
