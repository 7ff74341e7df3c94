"""The blocking gRPC client."""

from collections.abc import Mapping

import grpc
import numpy as np

from tpsynth_client import messages
from tpsynth_client.calls import Calls, InputError, cause


class ServerError(RuntimeError):
    """The server could not be reached, or did not answer. `code` is gRPC's status."""

    def __init__(self, message: str, code: grpc.StatusCode) -> None:
        super().__init__(message)
        self.code = code


class Client(Calls):
    """Calls `tpsynth serve` or TensorFlow Serving. `timeout` is in seconds, for each request."""

    def __init__(self, address: str = "localhost:8500", timeout: float = 60) -> None:
        self.address, self.timeout = address, timeout
        self._channel = grpc.insecure_channel(address, [("grpc.max_receive_message_length", -1)])
        self._send = self._channel.unary_unary(
            messages.PREDICT,
            messages.PredictRequest.SerializeToString,
            messages.PredictResponse.FromString,
        )

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _predict(
        self, model: str, signature: str, inputs: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        request = messages.PredictRequest()
        request.model_spec.name, request.model_spec.signature_name = model, signature
        for name, rows in inputs.items():
            messages.write_tensor(request.inputs.add(key=name).value, rows)
        try:
            response = self._send(request, timeout=self.timeout)
        except grpc.RpcError as error:
            code, details = error.code(), error.details() or ""
            if code == grpc.StatusCode.INVALID_ARGUMENT:
                raise InputError(cause(details)) from None
            if code == grpc.StatusCode.UNAVAILABLE:
                details = f"no server answers ({details})"
            raise ServerError(f"{self.address}: {details}", code) from None
        return {entry.key: messages.read_tensor(entry.value) for entry in response.outputs}
