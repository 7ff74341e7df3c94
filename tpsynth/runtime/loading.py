"""Calls a SavedModel's signatures in this process."""

import copy
from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the ops of the sentence encoder's tokenizer.
from tensorflow.python.saved_model.loader_impl import SavedModelLoader

from tpsynth.errors import UsageError
from tpsynth.runtime import catalogue, old_exports
from tpsynth_client.calls import Arrays, Call, Calls, InputError, WrongModelError, cause

_DEFAULTS = {"face": "text_to_face", "person": "text_to_pose_to_image"}


class LoadedModel(Calls):
    """A model in memory, with the same methods as `tpsynth_client.Client`.

    It runs in a session of its own, as in TensorFlow Serving. `tf.saved_model.load` would leave the
    graph in the process for good, and a server would grow with every new version.
    """

    def __init__(self, model: str | Path) -> None:
        self.folder = catalogue.saved_model(model)
        self.name = catalogue.exported_name(self.folder)
        self._is_old = old_exports.is_old(self.folder)
        self._session = tf.compat.v1.Session(graph=tf.Graph())
        try:
            # What `tf.compat.v1.saved_model.load` calls, after it prints a deprecation notice.
            graph = SavedModelLoader(str(self.folder)).load(self._session, ["serve"])
        except Exception as error:  # A damaged file surfaces as any of a dozen kinds.
            raise UsageError(f"the export {self.folder} is damaged: {error}") from error
        # Copies, which do not keep the whole parsed file alive.
        self.definitions = {name: copy.deepcopy(each) for name, each in graph.signature_def.items()}
        self.input_specs = {
            name: {
                key: tf.TensorSpec(tensor.tensor_shape, tensor.dtype)
                for key, tensor in each.inputs.items()
            }
            for name, each in self.definitions.items()
            if each.inputs
        }

    def run(self, signature: str, inputs: Arrays) -> Arrays:
        """One call of a signature, with arrays of exactly its types."""
        # Under each of its names, a signature would be optimised and held in memory again.
        is_default = signature == "serving_default"
        definition = self.definitions[_DEFAULTS[self.name] if is_default else signature]
        inputs = old_exports.with_plain_photos(inputs) if self._is_old else inputs
        feeds = {tensor.name: inputs[key] for key, tensor in definition.inputs.items()}
        try:
            return self._session.run(
                {key: tensor.name for key, tensor in sorted(definition.outputs.items())}, feeds
            )
        except (tf.errors.InvalidArgumentError, tf.errors.OutOfRangeError) as error:
            raise InputError(cause(error.message)) from None

    def _predict(self, call: Call[Any], inputs: Arrays) -> Arrays:
        if call.model not in (None, self.name):
            raise WrongModelError(
                f"{call.signature} needs a {call.model} model, and this is a {self.name} model"
            )
        if call.signature not in self.definitions:
            lacked = "cannot edit" if call.signature == "edit_photo" else "has no traits"
            raise WrongModelError(f"this model {lacked}: train it on with --only_text_head")
        return self.run(call.signature, inputs)
