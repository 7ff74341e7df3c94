"""Graphs that hold their weights as constants."""

import keras
import tensorflow as tf


class WeightsAsConstants(keras.StatelessScope):
    """Puts each weight that a trace reads into the graph.

    oneDNN then lays a kernel out once instead of at every call, and the SavedModel holds none of
    Keras's variables, which TensorFlow Serving can fail to restore.
    """

    def __init__(self, are_shared: bool) -> None:
        """Shared ones are stored once, outside the functions, which a session copies many times."""
        super().__init__()
        self.are_shared = are_shared
        self.constants: dict[int, tf.Tensor] = {}

    def get_current_value(self, variable: keras.Variable) -> tf.Tensor:
        if id(variable) not in self.constants:
            with tf.init_scope():
                self.constants[id(variable)] = tf.constant(variable._value.numpy())
        constant = self.constants[id(variable)]
        return constant if self.are_shared else tf.constant(constant.numpy())
