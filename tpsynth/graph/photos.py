"""Encoded photos to the networks' input, inside the graph."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tpsynth.graph import bitmaps, exif, octets, photo_headers

_JPEG_RATIOS = (1, 2, 4, 8)
_PARALLEL_PHOTOS = 4
_MOST_PARALLEL_PIXELS = 25_000_000  # Larger photos take turns, which bounds a call's memory.
_STRIP_PIXELS = 2**18
_PNG_GREY = 0


def _subroutine(function: Callable[..., Any], *specs: tf.TensorSpec) -> Any:
    """Stays a call in the graph, so that a call with no photo never pays for its ops.

    Marked as tf.data's are, it is optimised when it first runs, and not also with its caller.
    """
    attributes = {"_noinline": True, "_tf_data_function": True}
    return tf.function(
        function, input_signature=specs, autograph=False, experimental_attributes=attributes
    )


_decode_bmp = _subroutine(bitmaps.decode, tf.TensorSpec([], tf.string))


def decode_photos(encoded: tf.Tensor, height: int, width: int) -> tf.Tensor:
    """string [B] to float32 [B, height, width, 3] in [-1, 1]. An empty string gives black.

    Each photo is turned upright, put on white, and framed without distortion: see `_scale`.
    """
    photos = tf.cond(
        tf.reduce_all(encoded == b""),
        lambda: tf.zeros([tf.size(encoded), height, width, 3]),
        lambda: _decode_all(encoded, tf.constant([height, width])),
    )
    return tf.ensure_shape(photos, [None, height, width, 3]) / 127.5 - 1


def _all(encoded: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    sizes = photo_headers.checked_sizes(encoded)

    def decode(row: tf.Tensor) -> tf.Tensor:
        content = tf.gather(encoded, row)
        return tf.cond(
            content == b"",
            lambda: tf.zeros([target[0], target[1], 3]),
            lambda: _one(content, tf.gather(sizes, row), target),
        )

    is_bmp = tf.strings.substr(encoded, 0, 2) == photo_headers.BMP  # It takes more for its size.
    is_heavy = is_bmp | (tf.reduce_prod(sizes, axis=1) > _MOST_PARALLEL_PIXELS)
    step = tf.where(tf.reduce_any(is_heavy), 1, tf.size(encoded))

    def extend(done: tf.Tensor) -> list[tf.Tensor]:
        rows = tf.range(step) + tf.shape(done)[0]
        more = tf.map_fn(
            decode,
            rows,
            fn_output_signature=tf.TensorSpec([None, None, 3]),
            parallel_iterations=_PARALLEL_PHOTOS,
        )
        return [tf.concat([done, more], axis=0)]

    return tf.while_loop(
        lambda done: tf.shape(done)[0] < tf.size(encoded),
        extend,
        [tf.zeros([0, target[0], target[1], 3])],
        [tf.TensorShape([None, None, None, 3])],
    )[0]


def _one(content: tf.Tensor, size: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    def starts_with(mark: bytes) -> tf.Tensor:
        return tf.strings.substr(content, 0, len(mark)) == mark

    def bmp() -> tuple[tf.Tensor, tf.Tensor]:
        image, is_bottom_up = _decode_bmp(content)
        return image, tf.where(is_bottom_up, exif.UPSIDE_DOWN_ROWS, exif.UPRIGHT)

    image, orientation = tf.cond(
        starts_with(photo_headers.JPEG),
        lambda: _decode_jpeg(content, size, target),
        lambda: tf.cond(
            starts_with(photo_headers.BMP),
            bmp,
            lambda: _decode_png_or_webp(content, starts_with(photo_headers.PNG)),
        ),
    )
    return _frame(tf.ensure_shape(image, [None, None, None]), orientation, target)


_decode_all = _subroutine(_all, tf.TensorSpec([None], tf.string), tf.TensorSpec([2], tf.int32))


def _decode_jpeg(
    content: tf.Tensor, size: tf.Tensor, target: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    orientation = exif.of_jpeg(content)
    # A large JPEG decodes several times faster at a fraction of its size.
    excess = _scale(_turned(size, orientation), target) / 2
    choice = tf.reduce_sum(tf.cast(excess >= _JPEG_RATIOS[1:], tf.int32))
    decoders = [
        functools.partial(tf.io.decode_jpeg, content, 3, ratio, dct_method="INTEGER_ACCURATE")
        for ratio in _JPEG_RATIOS
    ]
    return tf.switch_case(choice, decoders), orientation


def _decode_png_or_webp(content: tf.Tensor, is_png: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    def decode(channels: int) -> tf.Tensor:
        return tf.raw_ops.DecodeImage(contents=content, channels=channels, expand_animations=False)

    # A PNG without alpha may name one colour as transparent. That shows only if alpha is asked for,
    # and asking for it in a shallow PNG without such a colour makes the whole transparent.
    is_grey = octets.read(content, 25, 1)[0] == _PNG_GREY
    key = tf.where(is_grey, b"\0\0\0\2tRNS", b"\0\0\0\6tRNS")
    has_key = is_png & (tf.size(octets.ends_of(content, key)) > 0)
    image = tf.cond(has_key, lambda: decode(4), lambda: decode(0))
    return image, exif.of_png_or_webp(content, is_png)


def _turned(size: tf.Tensor, orientation: tf.Tensor) -> tf.Tensor:
    """A height and width as stored to upright, or back."""
    return tf.where(exif.is_sideways(orientation), tf.gather(size, [1, 0]), size)


def _scale(size: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    """How many of an upright photo's pixels go across one of the picture's.

    The picture is the largest part of its shape in the photo's middle. A standing person's is
    always the photo's whole height, so that a narrow crop keeps its head and feet.
    """
    scales = tf.cast(size, tf.float32) / tf.cast(target, tf.float32)
    return tf.where(target[0] > target[1], scales[0], tf.reduce_min(scales))


def _frame(image: tf.Tensor, orientation: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    """uint8 [H, W, 1 to 4] as stored, to float32 [*target, 3]. It is turned once it is small."""
    size = tf.shape(image)[:2]
    scale, stored_target = _scale(_turned(size, orientation), target), _turned(target, orientation)
    # Equal margins make the frame the same whichever way up the photo is stored.
    surplus = tf.cast(size, tf.float32) - scale * tf.cast(stored_target, tf.float32)
    margins = tf.clip_by_value(tf.cast(surplus / 2 + 0.5, tf.int32), 0, (size - 1) // 2)
    ends = size - margins
    image = image[margins[0] : ends[0], margins[1] : ends[1]]
    shape = tf.clip_by_value(
        tf.cast(tf.cast(size, tf.float32) / scale + 0.5, tf.int32), 1, stored_target
    )
    small = tf.cond(
        tf.shape(image)[2] % 2 == 0,
        lambda: _resize_on_white(image, shape),
        lambda: _resize(image, shape),
    )
    small = exif.turn(small, orientation)
    # Beside a narrow photo its edges go on, as in the pictures that models learn from.
    width, channels = tf.shape(small)[1], tf.shape(small)[2]
    columns = tf.clip_by_value(tf.range(target[1]) - (target[1] - width) // 2, 0, width - 1)
    return tf.gather(tf.gather(small, columns, axis=1), tf.range(3) % channels, axis=2)


def _resize(image: tf.Tensor, shape: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.ResizeArea(images=image[None], size=shape)[0]


def _resize_on_white(image: tf.Tensor, shape: tf.Tensor) -> tf.Tensor:
    """A strip at a time: in floats, a large photo would take gigabytes."""
    rows = tf.maximum(_STRIP_PIXELS // tf.shape(image)[1], 1)

    def extend(done: tf.Tensor) -> list[tf.Tensor]:
        top = tf.shape(done)[0]
        strip = image[top : top + rows]
        ink = (255 - tf.cast(strip[..., :-1], tf.float32)) * tf.cast(strip[..., -1:], tf.float32)
        return [tf.concat([done, _resize(ink, [tf.shape(strip)[0], shape[1]])], axis=0)]

    (ink,) = tf.while_loop(
        lambda done: tf.shape(done)[0] < tf.shape(image)[0],
        extend,
        [tf.zeros([0, shape[1], tf.shape(image)[2] - 1])],
        [tf.TensorShape([None, None, None])],
    )
    return 255 - _resize(ink, shape) / 255
