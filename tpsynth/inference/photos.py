"""Encoded photos to the networks' input, inside the graph."""

import functools

import tensorflow as tf

from tpsynth.inference.inputs import require

_JPEG_RATIOS = (1, 2, 4, 8)


def decode_photos(encoded: tf.Tensor, height: int, width: int) -> tf.Tensor:
    """string [B] to float32 [B, height, width, 3] in [-1, 1]. An empty string gives black."""

    def decode(content: tf.Tensor) -> tf.Tensor:
        image = tf.cond(
            content == b"",
            lambda: tf.zeros([1, 1, 3], tf.uint8),
            lambda: _decode(content, height, width),
        )
        return tf.image.resize(image, (height, width), "area")

    spec = tf.TensorSpec([height, width, 3])
    return tf.map_fn(decode, encoded, fn_output_signature=spec) / 127.5 - 1


def _decode(content: tf.Tensor, height: int, width: int) -> tf.Tensor:
    def starts(magic: bytes, place: int = 0) -> tf.Tensor:
        head = tf.strings.substr(content, 0, 16) + b" " * 16
        return tf.strings.substr(head, place, len(magic)) == magic

    def jpeg() -> tf.Tensor:
        # A large JPEG decodes several times faster at a fraction of its size.
        excess = tf.reduce_min(tf.image.extract_jpeg_shape(content)[:2] // [2 * height, 2 * width])
        choice = tf.reduce_sum(tf.cast(excess >= _JPEG_RATIOS[1:], tf.int32))
        decoders = [
            functools.partial(tf.io.decode_jpeg, content, 3, ratio, dct_method="INTEGER_ACCURATE")
            for ratio in _JPEG_RATIOS
        ]
        return tf.switch_case(choice, decoders)

    def other() -> tf.Tensor:
        is_known = starts(b"\x89PNG") | starts(b"BM") | starts(b"WEBP", 8)
        with tf.control_dependencies(
            [require(is_known, "the photo is not a JPEG, PNG, BMP or WebP")]
        ):
            return tf.io.decode_image(tf.identity(content), 3, expand_animations=False)

    return tf.ensure_shape(tf.cond(starts(b"\xff\xd8\xff"), jpeg, other), [None, None, 3])
