"""A client for tpsynth's models, served by `tpsynth serve` or TensorFlow Serving. It needs no TensorFlow."""

from tpsynth_client.calls import InputError, Person, Pose
from tpsynth_client.client import Client, ServerError

__all__ = ["Client", "InputError", "Person", "Pose", "ServerError"]
