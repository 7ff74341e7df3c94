"""Random numbers that depend on their row's seed alone.

TensorFlow's stateless generators take one seed for a whole tensor, so this is SplitMix64.
"""

import numpy as np
import tensorflow as tf

_GOLDEN = 0x9E3779B97F4A7C15
_STREAM_LENGTH = 1024


def uniform(seeds: tf.Tensor, width: int, stream: int = 0) -> tf.Tensor:
    """float32 [B, width], strictly between 0 and 1. Streams of one seed are independent."""
    counters = np.arange(1, width + 1, dtype="uint64") + np.uint64(stream * _STREAM_LENGTH)
    state = tf.bitcast(seeds, tf.uint64)[:, None] + counters * np.uint64(_GOLDEN)
    for places, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = tf.bitwise.bitwise_xor(state, tf.bitwise.right_shift(state, np.uint64(places)))
        state = mixed * np.uint64(factor)
    # SplitMix64's last shift leaves these top bits as they are.
    return (tf.cast(tf.bitwise.right_shift(state, np.uint64(41)), tf.float32) + 0.5) / 2**23


def normal(seeds: tf.Tensor, width: int, stream: int = 0) -> tf.Tensor:
    return tf.math.ndtri(uniform(seeds, width, stream))
