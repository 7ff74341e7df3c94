"""Loads `tpsynth serve` on loopback with good and bad requests, and swaps versions halfway.

usage: python tools/load_test.py [REQUESTS]

Prints what happened as JSON, and exits with 1 if any reply was lost, wrong or someone else's.
"""

import asyncio
import collections
import json
import random
import re
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

import tpsynth
from tpsynth.runtime import catalogue
from tpsynth.server.process import Served, served

CLIENTS = 32
TEXTS = ["A smiling woman in a red shirt.", "An old man with glasses, in blue, seen from behind."]
SEEDS = range(32)
BAD: list[tuple[str, dict[str, Any]]] = [
    ("face", {"text": ""}),
    ("face", {"text": "long " * 500}),
    ("person", {"image_bytes": b"\xff\xd8\xff not a JPEG"}),
    ("person", {"image_bytes": b"words"}),
]


def request(
    model: str, text: str, seed: int, changes: dict[str, Any]
) -> predict_pb2.PredictRequest:
    rows = {"text": text, "seed": np.int64(seed)} | (
        {"image_bytes": b""} if model == "person" else {}
    )
    inputs = {name: tf.make_tensor_proto(np.array([row])) for name, row in (rows | changes).items()}
    return predict_pb2.PredictRequest(model_spec={"name": model}, inputs=inputs)


def resident_megabytes(server: Served) -> int:
    with urllib.request.urlopen(f"{server.url}/monitoring/prometheus/metrics") as page:
        (value,) = re.findall(r"(?m)^process_resident_memory_bytes (.+)$", page.read().decode())
    return round(float(value) / 2**20)


async def load(server: Served, models: Path, total: int) -> dict[str, Any]:
    face, person = tpsynth.load(models / "face"), tpsynth.load(models / "person")
    expected = {("face", text): face.text_to_face(text, SEEDS) for text in TEXTS}
    expected |= {
        ("person", text): person.text_to_pose_to_image(text, seed=SEEDS).image for text in TEXTS
    }
    outcomes: collections.Counter[str] = collections.Counter()
    chance, numbers, memory = random.Random(0), iter(range(total)), []

    async def client(stub: Any) -> None:
        for number in numbers:
            if number % (total // 10) == 0:
                memory.append(await asyncio.to_thread(resident_megabytes, server))
            if number == total // 2:
                for name in ("face", "person"):
                    await asyncio.to_thread(catalogue.export, models / name, models)
            is_bad = number % 10 == 9
            model, changes = (
                chance.choice(BAD) if is_bad else (chance.choice(["face", "person"]), {})
            )
            text, seed = chance.choice(TEXTS), chance.choice(SEEDS)
            try:
                reply = await stub.Predict(request(model, text, seed, changes), timeout=60)
            except grpc.RpcError as error:
                is_right = is_bad and error.code() == grpc.StatusCode.INVALID_ARGUMENT
                outcomes["bad, refused" if is_right else f"FAILED with {error.code().name}"] += 1
                continue
            gap = np.abs(
                tf.make_ndarray(reply.outputs["image"])[0].astype(int) - expected[model, text][seed]
            )
            is_right = not is_bad and gap.max() <= 1
            outcomes[
                f"good, {model} version {reply.model_spec.version.value}"
                if is_right
                else "FAILED: wrong reply"
            ] += 1

    started = time.monotonic()
    async with grpc.aio.insecure_channel(server.address) as channel:
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        await asyncio.gather(*(client(stub) for _ in range(CLIENTS)))
    return {
        "outcomes": dict(sorted(outcomes.items())),
        "seconds": round(time.monotonic() - started),
        "resident_mb_at_each_tenth": [*memory, resident_megabytes(server)],
    }


def main(total: int) -> None:
    with tempfile.TemporaryDirectory() as models:
        for name in ("face", "person"):
            catalogue.export(name, Path(models))
        with served(f"--models={models}") as server:
            report = asyncio.run(load(server, Path(models), total))
    print(json.dumps(report, indent=1))
    sys.exit(any(outcome.startswith("FAILED") for outcome in report["outcomes"]))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
