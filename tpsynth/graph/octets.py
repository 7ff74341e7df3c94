"""Reads numbers and marks in a file's bytes, inside the graph."""

import numpy as np
import tensorflow as tf

_MOST_MARKS = 8


def read(content: tf.Tensor, start: int | tf.Tensor, count: int) -> tf.Tensor:
    """int64 [..., count]: the bytes of each string from `start` on, and zeros past its end."""
    # Substr fails on a start that is past the end.
    starts = tf.minimum(tf.cast(start, tf.int64), length(content))
    part = tf.strings.substr(content, starts, tf.zeros_like(starts) + count)
    return tf.cast(tf.io.decode_raw(part, tf.uint8, fixed_length=count), tf.int64)


def length(content: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.strings.length(content), tf.int64)


def number(octets: tf.Tensor, start: int, count: int, order: int = 1) -> tf.Tensor:
    """Little-endian, or with an order of -1, big-endian."""
    weights = np.zeros(octets.shape[-1], "int64")
    weights[start : start + count] = 256 ** np.arange(count)[::order]
    return tf.reduce_sum(octets * weights, axis=-1)


def has(octets: tf.Tensor, mark: bytes, start: int = 0) -> tf.Tensor:
    return tf.reduce_all(octets[..., start : start + len(mark)] == list(mark), axis=-1)


def ends_of(content: tf.Tensor, mark: bytes | tf.Tensor) -> tf.Tensor:
    """int64 [N]: where the first few occurrences of the mark end in one string."""
    _, pieces, _ = tf.raw_ops.StringSplitV2(input=content[None], sep=mark, maxsplit=_MOST_MARKS)
    return tf.cumsum(length(pieces)[:-1] + length(mark))
