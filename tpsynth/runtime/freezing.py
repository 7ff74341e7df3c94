"""Graphs that hold their weights as constants."""

import keras
import tensorflow as tf


class WeightsAsConstants(keras.StatelessScope):
    """Puts each weight that a trace reads into the graph.

    oneDNN then lays a kernel out once instead of at every call, and the SavedModel holds none of
    Keras's variables, which TensorFlow Serving can fail to restore.
    """

    def __init__(self) -> None:
        super().__init__()
        self.constants: dict[tuple[tf.Graph, int], tf.Tensor] = {}

    def get_current_value(self, variable: keras.Variable) -> tf.Tensor:
        key = tf.compat.v1.get_default_graph(), id(variable)
        if key not in self.constants:
            with tf.init_scope():
                value = variable._value.numpy()
            self.constants[key] = tf.constant(value)
        return self.constants[key]
