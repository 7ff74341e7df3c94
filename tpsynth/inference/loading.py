"""Calls a SavedModel's signatures in this process."""

from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the ops of the face model's tokenizer.

from tpsynth.errors import UsageError
from tpsynth.inference import catalogue
from tpsynth.inference.calls import Arrays, Call, Calls, InputError, cause


class LoadedModel(Calls):
    """A model in memory, with the same methods as `tpsynth_client.Client`."""

    def __init__(self, model: str | Path) -> None:
        folder = catalogue.saved_model(model)
        self.name = catalogue.exported_name(folder)
        try:
            self.saved_model = tf.saved_model.load(str(folder))
        except Exception as error:  # A damaged file surfaces as any of a dozen kinds.
            raise UsageError(f"the export {folder} is damaged: {error}") from error
        self.signatures = self.saved_model.signatures

    def run(self, signature: str, inputs: Arrays) -> Arrays:
        """One call of a signature, with arrays of exactly its types."""
        try:
            outputs = self.signatures[signature](
                **{name: tf.constant(rows) for name, rows in inputs.items()}
            )
        except (tf.errors.InvalidArgumentError, tf.errors.OutOfRangeError) as error:
            raise InputError(cause(error.message)) from None
        return {name: tensor.numpy() for name, tensor in outputs.items()}

    def _predict(self, call: Call[Any], inputs: Arrays) -> Arrays:
        if call.model != self.name:
            raise InputError(
                f"{call.signature} needs a {call.model} model, and this is a {self.name} model"
            )
        return self.run(call.signature, inputs)
