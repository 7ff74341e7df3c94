"""Every signature through `tpsynth.load`, the bare SavedModel and gRPC."""

import functools
import io
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from PIL import Image
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tpsynth.benchmarking.timing import Row, summarise, time_in_turns
from tpsynth.runtime import catalogue
from tpsynth.runtime.loading import LoadedModel
from tpsynth.server.process import served
from tpsynth_client.calls import write_tensor

_BATCH_SIZES = (1, 8, 32)
PROMPTS = {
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
    export = catalogue.export(name, folder)
    model, saved_model = LoadedModel(export), tf.saved_model.load(str(export))
    has_traits = "read_text" in model.definitions
    choices: dict[str, dict[str, Any]] = {
        "text": PROMPTS,
        "image_bytes": {label: _photo(size) for label, size in _PHOTO_SIZES.items()},
        "seed": {"": 0},
        "other_seed": {"": 1},
        "share": {"": 0.5},
        "traits": {"": np.zeros(len(model.read_text("A man.").traits) if has_traits else 0)},
        "colours": {"": np.zeros((2, 4))},
        "keypoints": {"": model.text_to_pose("A man.").keypoints if name == "person" else None},
    }
    with served(f"--models={folder}") as server, grpc.insecure_channel(server.address) as channel:
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        for signature in sorted(set(model.input_specs) - {"serving_default"}):
            keys = [key for key in choices if key in model.input_specs[signature]]
            variants = itertools.product(*(choices[key] for key in keys))
            for labels, count in itertools.product(variants, _BATCH_SIZES):
                inputs = {
                    key: [choices[key][label]] * count
                    for key, label in zip(keys, labels, strict=True)
                }
                case = ", ".join([signature, *filter(None, labels), f"batch {count}"])
                calls = _interfaces(
                    model, saved_model.signatures[signature], stub, signature, inputs
                )
                for interface, durations in time_in_turns(calls, seconds).items():
                    yield summarise("inference", f"{case}, {interface}", durations, count)


def predict_request(
    model: LoadedModel, signature: str, inputs: dict[str, list]
) -> predict_pb2.PredictRequest:
    request = predict_pb2.PredictRequest(
        model_spec={"name": model.name, "signature_name": signature}
    )
    for key, spec in model.input_specs[signature].items():
        rows = [row.encode() if isinstance(row, str) else row for row in inputs[key]]
        write_tensor(request.inputs[key], np.array(rows, spec.dtype.as_numpy_dtype))
    return request


def _interfaces(
    model: LoadedModel, function: Any, stub: Any, signature: str, inputs: dict[str, list]
) -> dict[str, Callable[[], object]]:
    """Each goes from Python values to arrays."""
    specs = model.input_specs[signature]
    photo = "photo" if signature in ("face_to_text", "edit_photo") else "reference"
    arguments = {photo if key == "image_bytes" else key: rows for key, rows in inputs.items()}
    if "traits" in inputs:  # The methods take them by name.
        arguments["traits"] = [{}] * len(inputs["traits"])
        arguments.pop("colours", None)

    def saved_model() -> object:
        tensors = {key: tf.constant(rows, specs[key].dtype) for key, rows in inputs.items()}
        return [tensor.numpy() for tensor in function(**tensors).values()]

    def remote() -> object:
        reply = stub.Predict(predict_request(model, signature, inputs))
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
