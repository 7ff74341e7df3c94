"""The requests that a server replays before it lets a new version answer."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from PIL import Image
from tensorflow_serving.apis import predict_pb2, prediction_log_pb2

_FILE = "assets.extra/tf_serving_warmup_requests"


def write(export: Path, model: str, signatures: Mapping[str, Any]) -> None:
    photo = io.BytesIO()
    Image.new("RGB", (64, 128), "gray").save(photo, "JPEG")
    rows = {
        "text": b"A man.",
        "seed": 0,
        "other_seed": 1,
        "share": 0.5,
        "image_bytes": photo.getvalue(),
        "keypoints": np.ones((18, 3)).tolist(),
        "traits": 0,  # One value fills the row.
        "colours": 0,
    }
    with tf.io.TFRecordWriter(str(export / _FILE)) as writer:
        for name, signature in signatures.items():
            specs = signature.structured_input_signature[1]
            request = predict_pb2.PredictRequest(
                model_spec={"name": model, "signature_name": name},
                inputs={
                    key: tf.make_tensor_proto([rows[key]], spec.dtype, [1, *spec.shape[1:]])
                    for key, spec in specs.items()
                },
            )
            writer.write(
                prediction_log_pb2.PredictionLog(
                    predict_log={"request": request}
                ).SerializeToString()
            )


def read(export: Path) -> list[predict_pb2.PredictRequest]:
    records = tf.data.TFRecordDataset(str(export / _FILE)).as_numpy_iterator()
    return [
        prediction_log_pb2.PredictionLog.FromString(each).predict_log.request for each in records
    ]
