"""Every signature through `tpsynth.load`, the bare SavedModel and gRPC."""

import asyncio
import functools
import io
import itertools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from PIL import Image
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tpsynth.benchmarking.timing import Row, summarise, time_calls
from tpsynth.inference import catalogue
from tpsynth.inference.loading import LoadedModel
from tpsynth.server.process import served

_BATCH_SIZES = (1, 8, 32)
_CLIENTS = 32
_CROWD_FACTOR = 10
_PROMPTS = {
    "5 words": "A smiling woman in red.",
    "60 words": (
        "I saw her near the station last week, a young woman with long wavy brown hair and no "
        "glasses, smiling at someone behind me. She was walking to the left in a light blue shirt, "
        "black trousers and white shoes, with a small bag over one shoulder, and she looked as if "
        "she had plenty of time to spare today."
    ),
}
_PHOTO_SIZES = {"128x64 photo": (64, 128), "12 MP photo": (3000, 4000)}


def measure(name: str, folder: Path, seconds: float) -> Iterator[Row]:
    model = LoadedModel(catalogue.export(name, folder))
    choices: dict[str, dict[str, Any]] = {
        "text": _PROMPTS,
        "image_bytes": {label: _photo(size) for label, size in _PHOTO_SIZES.items()},
        "seed": {"": 0},
        "keypoints": {"": model.text_to_pose("A man.").keypoints if name == "person" else None},
    }
    with served(f"--models={folder}") as server, grpc.insecure_channel(server.address) as channel:
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        for signature in sorted(set(model.signatures) - {"serving_default"}):
            keys = [
                key
                for key in choices
                if key in model.signatures[signature].structured_input_signature[1]
            ]
            variants = itertools.product(*(choices[key] for key in keys))
            for labels, count in itertools.product(variants, _BATCH_SIZES):
                inputs = {
                    key: [choices[key][label]] * count
                    for key, label in zip(keys, labels, strict=True)
                }
                for interface, call in _interfaces(model, stub, signature, inputs).items():
                    case = ", ".join(
                        [signature, *filter(None, labels), f"batch {count}", interface]
                    )
                    yield summarise("inference", case, time_calls(call, seconds), count)

        default = {"face": "text_to_face", "person": "text_to_pose_to_image"}[name]
        keys = list(model.signatures[default].structured_input_signature[1])
        row = {key: [next(iter(choices[key].values()))] for key in keys}
        durations = asyncio.run(
            _crowd(server.address, _request(model, default, row), _CROWD_FACTOR * seconds)
        )
        # The clients overlap, so the rate is the whole run's and not one request's.
        summary = summarise(
            "inference", f"{default}, 5 words, {_CLIENTS} clients of batch 1, gRPC", durations
        )
        yield summary._replace(per_second=round(_CLIENTS * len(durations) / sum(durations), 1))


async def _crowd(address: str, request: predict_pb2.PredictRequest, seconds: float) -> list[float]:
    """Each request's duration, when every client sends its next as soon as it has its last."""
    durations = []

    async def client(stub: Any, until: float) -> None:
        while (start := time.perf_counter()) < until:
            tf.make_ndarray((await stub.Predict(request)).outputs["image"])
            durations.append(time.perf_counter() - start)

    async with grpc.aio.insecure_channel(address) as channel:
        stub, until = (
            prediction_service_pb2_grpc.PredictionServiceStub(channel),
            time.perf_counter() + seconds + 0.1,
        )
        await asyncio.gather(*(client(stub, until) for _ in range(_CLIENTS)))
    return durations


def _dtypes(model: LoadedModel, signature: str) -> dict[str, tf.DType]:
    return {
        key: spec.dtype
        for key, spec in model.signatures[signature].structured_input_signature[1].items()
    }


def _request(
    model: LoadedModel, signature: str, inputs: dict[str, list]
) -> predict_pb2.PredictRequest:
    request = predict_pb2.PredictRequest(
        model_spec={"name": model.name, "signature_name": signature}
    )
    for key, dtype in _dtypes(model, signature).items():
        request.inputs[key].CopyFrom(
            tf.make_tensor_proto(np.array(inputs[key], dtype.as_numpy_dtype))
        )
    return request


def _interfaces(
    model: LoadedModel, stub: Any, signature: str, inputs: dict[str, list]
) -> dict[str, Callable[[], object]]:
    """Each goes from Python values to arrays."""
    dtypes = _dtypes(model, signature)
    photo = "photo" if signature == "face_to_text" else "reference"
    arguments = {photo if key == "image_bytes" else key: rows for key, rows in inputs.items()}

    def saved_model() -> object:
        tensors = {key: tf.constant(rows, dtypes[key]) for key, rows in inputs.items()}
        return [tensor.numpy() for tensor in model.signatures[signature](**tensors).values()]

    def remote() -> object:
        reply = stub.Predict(_request(model, signature, inputs))
        return [tf.make_ndarray(tensor) for tensor in reply.outputs.values()]

    return {
        "load": functools.partial(getattr(model, signature), **arguments),
        "SavedModel": saved_model,
        "gRPC": remote,
    }


def _photo(size: tuple[int, int]) -> bytes:
    """Smooth colour with grain, which compresses about as a phone's photo does."""
    random = np.random.default_rng(0)
    colours = Image.fromarray(random.integers(30, 220, (16, 12, 3), "uint8")).resize(size)
    grain = random.integers(0, 16, (size[1], size[0], 1), "uint8")
    buffer = io.BytesIO()
    Image.fromarray(np.clip(np.array(colours), 0, 239) + grain).save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
