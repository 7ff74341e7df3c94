"""The tf.data input of a training stage."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from tpsynth.data.sampling import Arrays, Batch

_PARALLEL_BATCHES = 2  # More would only queue for the interpreter's lock.


def batches(
    sample: Callable[[int], Arrays], encode: Callable[[Batch], Batch], first_step: int = 0
) -> tf.data.Dataset:
    """Endless batches, one for each step. uint8 fields are images, and arrive in [-1, 1]."""
    specs = {
        name: tf.TensorSpec.from_tensor(tf.constant(field)) for name, field in sample(0).items()
    }

    def fields(step: int) -> list[np.ndarray]:
        return list(sample(step).values())

    def build(step: tf.Tensor) -> Batch:
        tensors = tf.numpy_function(fields, [step], [spec.dtype for spec in specs.values()])
        batch = {
            name: tf.ensure_shape(tensor, specs[name].shape)
            for name, tensor in zip(specs, tensors, strict=True)
        }
        return {
            name: tf.cast(field, tf.float32) / 127.5 - 1 if field.dtype == tf.uint8 else field
            for name, field in encode(batch).items()
        }

    # The tuner's thread can sleep through its cancellation, and hold up an exit for a minute.
    options = tf.data.Options()
    options.autotune.enabled = False
    steps = tf.data.Dataset.counter(first_step).with_options(options)
    return steps.map(tf.autograph.experimental.do_not_convert(build), _PARALLEL_BATCHES).prefetch(2)
