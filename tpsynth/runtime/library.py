"""What `tpsynth.load` returns."""

from tpsynth.runtime.loading import LoadedModel
from tpsynth.runtime.notebook import showing


class Model(LoadedModel):
    """A model in memory, with the client's methods. Notebooks show its results as pictures."""

    text_to_face = showing(LoadedModel.text_to_face)
    text_to_pose = showing(LoadedModel.text_to_pose)
    pose_to_image = showing(LoadedModel.pose_to_image)
    text_to_pose_to_image = showing(LoadedModel.text_to_pose_to_image)
    traits_to_face = showing(LoadedModel.traits_to_face)
    traits_to_person = showing(LoadedModel.traits_to_person)

    @property
    def height(self) -> int:
        """Of its pictures, in pixels."""
        return int(self.definitions["serving_default"].outputs["image"].tensor_shape.dim[1].size)
