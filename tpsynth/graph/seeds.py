"""Random numbers that depend on their row's seed alone.

TensorFlow's stateless generators take one seed for a whole tensor, so this is SplitMix64.
"""

import numpy as np
import tensorflow as tf

from tpsynth.graph.inputs import require

# The inputs that a signature needs beside `seed`, to draw between two seeds.
BLEND_SPECS = {
    "other_seed": tf.TensorSpec([None], tf.int64, "other_seed"),
    "share": tf.TensorSpec([None], tf.float32, "share"),
}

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


def blend(first: tf.Tensor, second: tf.Tensor, share: tf.Tensor) -> tf.Tensor:
    """Normal noise [B, width], `share` [B] of the way along the arc from `first` to `second`.

    Half way along a straight line it would be too short, and draw an average picture.
    """
    is_share = require((share >= 0) & (share <= 1), "a share must be a number from 0 to 1")
    with tf.control_dependencies([is_share]):
        share = share[:, None]
    products = tf.math.l2_normalize(first, 1) * tf.math.l2_normalize(second, 1)
    # Equal seeds have no angle to divide by.
    angle = tf.acos(tf.minimum(tf.reduce_sum(products, 1, keepdims=True), 1 - 1e-6))
    return (tf.sin((1 - share) * angle) * first + tf.sin(share * angle) * second) / tf.sin(angle)
