"""Writes a model's signatures as a self-contained SavedModel."""

import dataclasses
import inspect
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from tpsynth import storage
from tpsynth.inference import DESCRIPTION
from tpsynth.inference.inputs import SPECS, checked
from tpsynth.networks.layers import Upsample, layers_of
from tpsynth.training.model import Model, Signature


class _WeightsAsConstants(keras.StatelessScope):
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


def write_saved_model(model: Model, folder: Path) -> None:
    for layer in layers_of(Upsample, model.networks.values()):
        layer.fold()
    resources = tf.Module()
    signatures = {
        name: _trace(signature) for name, signature in model.signatures(resources).items()
    }
    signatures["serving_default"] = next(iter(signatures.values()))
    tf.saved_model.save(resources, str(folder), signatures)
    description = {"model": model.config.model, "config": dataclasses.asdict(model.config)}
    storage.write_description(folder / DESCRIPTION, "export", description)


def _trace(signature: Signature) -> Any:
    names = list(inspect.signature(signature).parameters)

    def call(**inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        with _WeightsAsConstants():
            return signature(**checked(inputs))

    call.__name__ = signature.__name__
    return tf.function(call, autograph=False).get_concrete_function(
        **{name: SPECS[name] for name in names}
    )
