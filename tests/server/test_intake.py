"""What the server holds of requests' bytes, and what it makes of odd bodies."""

import asyncio
import contextlib
import gzip
import json
import types

import aiohttp
import grpc
import numpy as np
import pytest
import tensorflow as tf

from tpsynth.server import grpc_api, intake, rest_api
from tpsynth.server.service import Service
from tpsynth.server.status import Code, StatusError
from tpsynth_client import messages

MIB = 2**20


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def test_large_requests_take_turns_and_smaller_ones_pass_them():
    async def scenario():
        gate, admitted = intake.Intake(), []

        async def hold(name, *sizes):
            with gate.request() as admit:
                for size in sizes:
                    await admit(size)
                admitted.append(name)
                await asyncio.Future()

        large = [asyncio.create_task(hold(number, MIB, 60 * MIB)) for number in range(7)]
        small = [asyncio.create_task(hold(*each)) for each in (("photo", 3 * MIB), ("text", 99))]
        await settle()
        assert admitted == [0, 1, "photo", "text"]
        assert [task.done() for task in large] == [False] * 6 + [True]
        with pytest.raises(StatusError) as caught:
            large[-1].result()
        assert caught.value.code == Code.UNAVAILABLE
        large[2].cancel()  # One that was waiting.
        large[0].cancel()
        await settle()
        assert admitted[4:] == [3]
        for task in large + small:
            task.cancel()

    asyncio.run(scenario())


@contextlib.asynccontextmanager
async def serving():
    """A function that posts, one that calls over gRPC, and the service. Its model gives lengths."""
    model = types.SimpleNamespace(
        input_specs={"serving_default": {"text": tf.TensorSpec([None], tf.string)}},
        definitions={"serving_default": types.SimpleNamespace(outputs=["length"])},
        run=lambda _, inputs: {"length": np.array(list(map(len, inputs["text"])))},
    )
    service = Service(
        types.SimpleNamespace(servables={"m": types.SimpleNamespace(model=model, version=1)})
    )
    runner, rest_port = await rest_api.start(service, "127.0.0.1", 0, None)
    server, port = await grpc_api.start(service, "127.0.0.1", 0, None)
    async with (
        aiohttp.ClientSession(f"http://127.0.0.1:{rest_port}") as session,
        grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel,
    ):

        async def post(body, **headers):
            async with session.post("/v1/models/m:predict", data=body, headers=headers) as reply:
                return reply.status, await reply.json()

        try:
            yield post, channel.unary_unary(messages.PREDICT, None, messages.read_response), service
        finally:
            await asyncio.gather(server.stop(0), runner.cleanup())


def test_both_protocols_leave_requests_unparsed_until_there_is_room(monkeypatch):
    monkeypatch.setattr(intake, "_LANES", [intake._Lane(1000, 0, MIB)])
    text = "a" * 5000

    async def scenario():
        async with serving() as (post, call, service):
            message = messages.write_request("m", "", {"text": np.array([text.encode()], object)})
            replies = asyncio.gather(
                *(post(json.dumps({"inputs": [text]})) for _ in range(3)),
                *(call(message) for _ in range(3)),
            )
            async with asyncio.timeout(30):
                while len(service.intake._held) < 6:
                    await asyncio.sleep(0.001)
            await settle()
            assert service.batcher.waiting_rows() == 1
            worker = asyncio.create_task(service.batcher.work())
            found = await replies
            assert found[:3] == [(200, {"outputs": [5000]})] * 3
            assert [each["length"].tolist() for each in found[3:]] == [[5000]] * 3
            assert not service.intake._held
            worker.cancel()

    asyncio.run(scenario())


def test_grpc_messages_are_read_in_turns_and_idle_uploads_hold_nobody_for_long(monkeypatch):
    async def scenario():
        gate, reading, most = intake.Intake(), set(), []

        async def read():
            reading.add(asyncio.current_task())
            most.append(len(reading))
            await settle()
            reading.remove(asyncio.current_task())
            return b"message"

        assert await asyncio.gather(*(gate.in_turn(read) for _ in range(12))) == [b"message"] * 12
        assert max(most) == 2
        monkeypatch.setattr(intake, "_TURN_SECONDS", 3600)
        monkeypatch.setattr(intake, "_LONGEST_WAIT", 0.01)
        idle = [asyncio.create_task(gate.in_turn(asyncio.Event().wait)) for _ in range(100)]
        await settle()
        assert await asyncio.wait_for(gate.in_turn(read), 30) == b"message"
        assert not any(task.done() for task in idle)

    asyncio.run(scenario())


def test_odd_bodies_get_an_error_of_the_usual_form(monkeypatch, caplog):
    monkeypatch.setattr(rest_api, "MOST_REQUEST_BYTES", 4 * MIB)
    body, packed = b'{"inputs": ["a man"]}', {"Content-Encoding": "gzip"}

    async def scenario():
        async with serving() as (post, call, service):
            worker = asyncio.create_task(service.batcher.work())
            assert await post(gzip.compress(body), **packed) == (200, {"outputs": [5]})
            for content, headers, message in [
                (body, packed, "not encoded as its headers say"),
                (gzip.compress(bytes(5 * MIB)), packed, "over 4 MiB"),
                (gzip.compress(b"[" + b"[]," * 500_000 + b"[]]"), packed, "more values than"),
            ]:
                status, reply = await post(content, **headers)
                assert (status, message in reply["error"]) == (400, True)
            with pytest.raises(grpc.RpcError, match="not a PredictRequest"):
                await call(b"\xff")
            worker.cancel()

    asyncio.run(scenario())
    assert not caplog.text
