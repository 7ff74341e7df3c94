"""A client for `tpsynth serve` and TensorFlow Serving that needs no TensorFlow."""

from tpsynth_client.calls import Edit, InputError, Person, Pose, Reading
from tpsynth_client.client import AsyncClient, Client, ServerError

__all__ = [
    "AsyncClient",
    "Client",
    "Edit",
    "InputError",
    "Person",
    "Pose",
    "Reading",
    "ServerError",
]
