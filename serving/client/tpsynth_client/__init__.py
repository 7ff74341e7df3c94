"""A client for `tpsynth serve` and TensorFlow Serving that needs no TensorFlow."""

from tpsynth_client.calls import InputError, Person, Pose
from tpsynth_client.client import Client, ServerError

__all__ = ["Client", "InputError", "Person", "Pose", "ServerError"]
