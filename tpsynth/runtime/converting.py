"""Writes a model's numeric graphs as ONNX."""

from pathlib import Path

import onnx
import tensorflow as tf
import tf2onnx

from tpsynth.runtime.freezing import WeightsAsConstants
from tpsynth.training.model import Model, Signature

_OPSET = 17


def write_onnx(model: Model, export: Path) -> None:
    for name, (graph, specs) in model.numeric_graphs().items():
        converted, _ = tf2onnx.convert.from_function(_frozen(graph), specs, _OPSET)
        onnx.checker.check_model(converted)  # tf2onnx only logs an op that it cannot convert.
        onnx.save(converted, export / "assets.extra" / f"{name}.onnx")


def _frozen(graph: Signature) -> Signature:
    def call(*inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        with WeightsAsConstants(are_shared=False):  # tf2onnx takes shared ones for inputs.
            return graph(*inputs)

    return tf.function(call, autograph=False)
