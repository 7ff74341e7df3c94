"""The service over gRPC."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from tensorflow_serving.apis import model_service_pb2_grpc, predict_pb2, prediction_service_pb2_grpc

from tpsynth.errors import UsageError
from tpsynth.inference.calls import write_tensor
from tpsynth.server.service import (
    DEFAULT_SIGNATURE,
    MOST_REQUEST_BYTES,
    Service,
    check_shape,
    input_specs,
)
from tpsynth.server.status import Code, StatusError, invalid

_LONGEST_DETAILS = 1000  # gRPC drops a reply whose status is too long, and a caller's names may be.


class _Servicer(
    prediction_service_pb2_grpc.PredictionServiceServicer,
    model_service_pb2_grpc.ModelServiceServicer,
):
    def __init__(self, service: Service) -> None:
        self.service = service

    async def Predict(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        async with _answering(request, context):
            with self.service.measured(request.model_spec.name):
                return await self._predict(request)

    async def GetModelMetadata(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        async with _answering(request, context):
            return self.service.metadata(request.model_spec, request.metadata_field)

    async def GetModelStatus(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        async with _answering(request, context):
            return self.service.status(request.model_spec)

    async def _predict(self, request: predict_pb2.PredictRequest) -> predict_pb2.PredictResponse:
        servable = self.service.find(request.model_spec)
        signature = request.model_spec.signature_name or DEFAULT_SIGNATURE
        specs = input_specs(servable, signature, Code.FAILED_PRECONDITION)
        if set(request.inputs) != set(specs):
            raise invalid(f"the signature takes {sorted(specs)}, not {sorted(request.inputs)}")
        wanted = list(request.output_filter)
        if unknown := set(wanted) - set(servable.model.definitions[signature].outputs):
            raise invalid(f"output tensor alias not found in signature: {min(unknown)}")
        if len(set(wanted)) < len(wanted):
            raise invalid("duplicate output tensor alias")
        inputs = {
            name: _read_tensor(name, request.inputs[name], spec) for name, spec in specs.items()
        }
        outputs = await self.service.predict(servable, signature, inputs)
        response = predict_pb2.PredictResponse()
        response.model_spec.name, response.model_spec.signature_name = (
            request.model_spec.name,
            signature,
        )
        response.model_spec.version.value = servable.version
        for name in wanted or outputs:
            write_tensor(response.outputs[name], outputs[name])
        return response


@contextlib.asynccontextmanager
async def _answering(request: Any, context: grpc.aio.ServicerContext) -> AsyncIterator[None]:
    try:
        if not request.HasField("model_spec"):
            raise invalid("Missing ModelSpec")
        yield
    except StatusError as error:
        await context.abort(error.code, str(error)[:_LONGEST_DETAILS])


def _read_tensor(name: str, tensor: Any, spec: tf.TensorSpec) -> np.ndarray:
    if tensor.dtype != spec.dtype.as_datatype_enum:
        raise invalid(f"{name} must be {spec.dtype.name}")
    # Checked first: a few bytes can claim any shape, and parsing repeats values to fill it.
    check_shape(name, [dimension.size for dimension in tensor.tensor_shape.dim], spec)
    try:
        return tf.make_ndarray(tensor)
    except ValueError:
        raise invalid(f"{name} does not hold the values that its shape needs") from None


async def start(
    service: Service, host: str, port: int, tls: tuple[bytes, bytes] | None
) -> tuple[grpc.aio.Server, int]:
    """The running server, and its port. `tls` is a key and a certificate chain."""
    options = [
        ("grpc.max_receive_message_length", MOST_REQUEST_BYTES),
        ("grpc.so_reuseport", 0),  # Or a second server would silently take half the requests.
    ]
    server, servicer, checks = (
        grpc.aio.server(options=options),
        _Servicer(service),
        health.aio.HealthServicer(),
    )
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(servicer, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(servicer, server)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in ("PredictionService", "ModelService"):
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    try:
        if tls:
            port = server.add_secure_port(f"{host}:{port}", grpc.ssl_server_credentials([tls]))
        else:
            port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError:
        raise UsageError(
            f"cannot listen on {host}:{port}: the port is taken or the host is wrong"
        ) from None
    await server.start()
    return server, port
