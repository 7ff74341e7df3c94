"""The service over gRPC."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from google.protobuf.message import DecodeError
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from tensorflow_serving.apis import get_model_metadata_pb2, model_service_pb2_grpc, predict_pb2

from tpsynth.errors import UsageError
from tpsynth.server.intake import MOST_REQUEST_BYTES
from tpsynth.server.service import (
    DEFAULT_SIGNATURE,
    Service,
    check_shape,
    input_specs,
)
from tpsynth.server.status import Code, StatusError, invalid
from tpsynth_client.calls import write_tensor

_LONGEST_DETAILS = 1000  # gRPC drops a reply whose status is too long, and a caller's names may be.


class _Servicer(model_service_pb2_grpc.ModelServiceServicer):
    def __init__(self, service: Service) -> None:
        self.service = service

    async def Predict(self, _: object, context: grpc.aio.ServicerContext) -> Any:
        """It reads the message's bytes itself, so that a large one can wait unread and unparsed."""
        async with _answering(context):
            with self.service.intake.request() as admit:
                try:
                    content = await self.service.intake.in_turn(context.read) or b""
                    await admit(len(content))
                    request = _parse(content)
                    del content
                except StatusError:
                    with self.service.measured(""):
                        raise
                with self.service.measured(_spec(request).name):
                    return await self._predict(request)

    async def GetModelMetadata(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        async with _answering(context):
            return self.service.metadata(_spec(request), request.metadata_field)

    async def GetModelStatus(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        async with _answering(context):
            return self.service.status(_spec(request))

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
async def _answering(context: grpc.aio.ServicerContext) -> AsyncIterator[None]:
    try:
        yield
    except StatusError as error:
        await context.abort(error.code, str(error)[:_LONGEST_DETAILS])


def _parse(content: bytes) -> predict_pb2.PredictRequest:
    try:
        return predict_pb2.PredictRequest.FromString(content)
    except DecodeError:
        raise invalid("the message is not a PredictRequest") from None


def _spec(request: Any) -> Any:
    if not request.HasField("model_spec"):
        raise invalid("Missing ModelSpec")
    return request.model_spec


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
    handler = grpc.unary_unary_rpc_method_handler
    methods = {
        # On the wire, one message is a stream of one.
        "Predict": grpc.stream_unary_rpc_method_handler(
            servicer.Predict, None, predict_pb2.PredictResponse.SerializeToString
        ),
        "GetModelMetadata": handler(
            servicer.GetModelMetadata,
            get_model_metadata_pb2.GetModelMetadataRequest.FromString,
            get_model_metadata_pb2.GetModelMetadataResponse.SerializeToString,
        ),
    }
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("tensorflow.serving.PredictionService", methods)]
    )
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
