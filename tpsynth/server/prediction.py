"""TensorFlow Serving's PredictionService, with its status codes."""

import math
from concurrent import futures

import grpc
import numpy as np
import tensorflow as tf
from tensorflow_serving.apis import model_pb2, predict_pb2, prediction_service_pb2_grpc

from tpsynth.errors import UsageError
from tpsynth.inference.calls import InputError
from tpsynth.inference.inputs import MOST_ROWS
from tpsynth.server.servables import Servable

_MOST_REQUEST_BYTES = 256 * 2**20
_THREADS = 8


class PredictionService(prediction_service_pb2_grpc.PredictionServiceServicer):
    def __init__(self, servables: dict[str, Servable]) -> None:
        self.servables = servables

    def Predict(
        self, request: predict_pb2.PredictRequest, context: grpc.ServicerContext
    ) -> predict_pb2.PredictResponse:
        if not request.HasField("model_spec"):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "Missing ModelSpec")
        spec = request.model_spec
        servable = self._find(spec, context)
        name = spec.signature_name or "serving_default"
        if name not in servable.model.signatures:
            context.abort(
                grpc.StatusCode.FAILED_PRECONDITION, f'Serving signature key "{name}" not found.'
            )
        signature = servable.model.signatures[name]
        try:
            if unknown := set(request.output_filter) - set(signature.structured_outputs):
                raise InputError(f"output tensor alias not found in signature: {min(unknown)}")
            outputs = servable.model.run(
                name, _read_inputs(request, signature.structured_input_signature[1])
            )
        except InputError as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        response = predict_pb2.PredictResponse()
        response.model_spec.name, response.model_spec.signature_name = spec.name, name
        response.model_spec.version.value = servable.version
        for key in request.output_filter or outputs:
            response.outputs[key].CopyFrom(tf.make_tensor_proto(outputs[key]))
        return response

    def _find(self, spec: model_pb2.ModelSpec, context: grpc.ServicerContext) -> Servable:
        if spec.version_label:
            context.abort(
                grpc.StatusCode.INVALID_ARGUMENT,
                f"Unrecognized servable version label: {spec.version_label}",
            )
        servable = self.servables.get(spec.name)
        is_specific = spec.HasField("version")
        if servable is None or (is_specific and spec.version.value != servable.version):
            asked = (
                f"Specific({spec.name}, {spec.version.value})"
                if is_specific
                else f"Latest({spec.name})"
            )
            context.abort(grpc.StatusCode.NOT_FOUND, f"Servable not found for request: {asked}")
        assert servable
        return servable


def start(servables: dict[str, Servable], host: str, port: int) -> tuple[grpc.Server, str]:
    """The running server, and its address."""
    options = [
        ("grpc.max_receive_message_length", _MOST_REQUEST_BYTES),
        ("grpc.so_reuseport", 0),  # Or a second server would silently take half the requests.
    ]
    server = grpc.server(futures.ThreadPoolExecutor(_THREADS), options=options)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(
        PredictionService(servables), server
    )
    host = f"[{host}]" if ":" in host else host
    try:
        port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError:
        raise UsageError(
            f"cannot listen on {host}:{port}: the port is taken or the host is wrong"
        ) from None
    server.start()
    return server, f"{host}:{port}"


def _read_inputs(
    request: predict_pb2.PredictRequest, specs: dict[str, tf.TensorSpec]
) -> dict[str, np.ndarray]:
    if set(request.inputs) != set(specs):
        raise InputError(f"the signature takes {sorted(specs)}, not {sorted(request.inputs)}")
    inputs = {}
    for name, spec in specs.items():
        tensor = request.inputs[name]
        shape = [dimension.size for dimension in tensor.tensor_shape.dim]
        # Checked first: a few bytes can claim any shape, and parsing repeats values to fill it.
        if (
            tensor.dtype != spec.dtype.as_datatype_enum
            or not shape
            or shape[1:] != spec.shape[1:].as_list()
        ):
            raise InputError(f"{name} must be {spec.dtype.name} of shape {['B', *spec.shape[1:]]}")
        if not 1 <= shape[0] <= MOST_ROWS:
            raise InputError(f"a batch has 1 to {MOST_ROWS} rows")
        try:
            inputs[name] = tf.make_ndarray(tensor)
        except ValueError:
            raise InputError(
                f"{name} does not hold the {math.prod(shape)} values of its shape"
            ) from None
    return inputs
