"""Many gRPC clients with one row each, against one batch of as many rows in this process."""

import asyncio
import functools
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tpsynth.benchmarking.inference import PROMPTS, predict_request
from tpsynth.benchmarking.timing import TURNS, Row, summarise, time_calls
from tpsynth.runtime import catalogue
from tpsynth.runtime.loading import LoadedModel
from tpsynth.server.process import served

_CLIENTS = 32
_SIGNATURES = {"face": "text_to_face", "person": "text_to_pose_to_image"}


def measure(name: str, folder: Path, seconds: float) -> Iterator[Row]:
    model, signature = LoadedModel(catalogue.export(name, folder)), _SIGNATURES[name]
    with served(f"--models={folder}") as server:
        for label, text in PROMPTS.items():
            request = predict_request(
                model, signature, {"text": [text], "seed": [0], "image_bytes": [b""]}
            )
            asyncio.run(_crowd(server.address, request, seconds / TURNS))  # Not timed.
            draw = functools.partial(getattr(model, signature), [text] * _CLIENTS)
            batches, requests = [], []
            for _ in range(TURNS):
                batches += time_calls(draw, seconds / TURNS)
                requests += asyncio.run(_crowd(server.address, request, seconds / TURNS))
            for case, durations in (
                (f"batch {_CLIENTS}, load", batches),
                (f"{_CLIENTS} clients, gRPC", requests),
            ):
                # Either way this many rows are under way at once. Rates count the slow calls too.
                rate = round(_CLIENTS * len(durations) / sum(durations), 1)
                yield summarise("clients", f"{signature}, {label}, {case}", durations)._replace(
                    per_second=rate
                )


async def _crowd(address: str, request: predict_pb2.PredictRequest, seconds: float) -> list[float]:
    """Each request's duration, when every client sends its next as soon as it has its last."""
    durations = []

    async def client(stub: Any, until: float) -> None:
        while (start := time.perf_counter()) < until:
            tf.make_ndarray((await stub.Predict(request)).outputs["image"])
            durations.append(time.perf_counter() - start)

    async with grpc.aio.insecure_channel(address) as channel:
        await channel.channel_ready()
        stub = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        until = time.perf_counter() + seconds + 0.1
        await asyncio.gather(*(client(stub, until) for _ in range(_CLIENTS)))
    return durations
