"""A loaded model as users meet it."""

from pathlib import Path
from typing import Any

from tpsynth import storage
from tpsynth.runtime import DESCRIPTION, catalogue
from tpsynth.runtime.loading import LoadedModel
from tpsynth.runtime.notebook import showing
from tpsynth_client.calls import Arrays, Call, WrongModelError


class Model(LoadedModel):
    """A model in memory, with the client's methods. Notebooks show its results as pictures."""

    text_to_face = showing(LoadedModel.text_to_face)
    text_to_pose = showing(LoadedModel.text_to_pose)
    pose_to_image = showing(LoadedModel.pose_to_image)
    text_to_pose_to_image = showing(LoadedModel.text_to_pose_to_image)
    traits_to_face = showing(LoadedModel.traits_to_face)
    traits_to_person = showing(LoadedModel.traits_to_person)
    blend_faces = showing(LoadedModel.blend_faces)
    sweep = showing(LoadedModel.sweep)
    interpolate = showing(LoadedModel.interpolate)

    def __init__(self, model: str | Path) -> None:
        self.source = catalogue.locate(model)  # The weights, where `folder` is their export.
        super().__init__(self.source)
        assets = storage.read_description(self.folder / DESCRIPTION, "export").get("assets", {})
        self.unsupported_traits = frozenset(assets.get("unsupported_traits", ()))

    @property
    def height(self) -> int:
        """Of its pictures, in pixels."""
        return int(self.definitions["serving_default"].outputs["image"].tensor_shape.dim[1].size)

    def _predict(self, call: Call[Any], inputs: Arrays) -> Arrays:
        if call.signature == "blend_faces" and call.signature not in self.definitions:
            raise WrongModelError(
                "this model cannot draw between two seeds: "
                "that takes a new export of a face model of --family=traits"
            )
        return super()._predict(call, inputs)
