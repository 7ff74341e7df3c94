import asyncio
import threading

import numpy as np
import pytest

from tpsynth.inference.calls import InputError
from tpsynth.server.batching import Batcher
from tpsynth.server.status import Code, StatusError


class Doubler:
    """Refuses negative numbers, and holds its first batch until it is released."""

    def __init__(self):
        self.batches, self.release = [], threading.Event()

    def run(self, signature, inputs):
        self.batches.append((signature, inputs["x"].tolist()))
        assert self.release.wait(30)
        if (inputs["x"] < 0).any():
            raise InputError("negative")
        return {"y": 2 * inputs["x"]}


def behind_a_busy_model(requests, meanwhile=lambda tasks: None):
    """Each request's result or error, and the batches that ran after the first."""

    async def scenario():
        model, batcher = Doubler(), Batcher(lambda rows: None)
        worker = asyncio.create_task(batcher.work())
        first = asyncio.create_task(batcher.submit(model.run, "a", {"x": np.array([0])}))
        while not model.batches:
            await asyncio.sleep(0.001)
        tasks = [
            asyncio.create_task(batcher.submit(model.run, name, {"x": np.array(rows)}))
            for name, rows in requests
        ]
        await asyncio.sleep(0)
        meanwhile(tasks)
        model.release.set()
        results = await asyncio.gather(first, *tasks, return_exceptions=True)
        worker.cancel()
        return [
            each["y"].tolist() if isinstance(each, dict) else each for each in results[1:]
        ], model.batches[1:]

    return asyncio.run(scenario())


def test_requests_for_one_signature_share_a_batch_of_at_most_32_rows():
    results, batches = behind_a_busy_model([("a", [1, 2]), ("b", [3]), ("a", [4]), ("a", [5] * 30)])
    assert results == [[2, 4], [6], [8], [10] * 30]
    assert batches == [("a", [1, 2, 4]), ("b", [3]), ("a", [5] * 30)]


def test_a_bad_request_fails_alone():
    (first, bad, *others), _ = behind_a_busy_model(
        [("a", [1]), ("a", [2, -1]), ("a", [3]), ("a", [4])]
    )
    assert (first, others) == ([2], [[6], [8]])
    assert (bad.code, str(bad)) == (Code.INVALID_ARGUMENT, "negative")


def test_a_request_whose_caller_gave_up_is_never_computed():
    results, batches = behind_a_busy_model(
        [("a", [1]), ("a", [2])], lambda tasks: tasks[0].cancel()
    )
    assert (results[1], batches) == ([4], [("a", [2])])


def test_a_full_queue_refuses_at_once():
    def check(tasks):
        assert [task.done() for task in tasks] == [False] * 4 + [True]

    results, _ = behind_a_busy_model([("a", [1] * 256)] * 4 + [("a", [1])], check)
    assert results[:4] == [[2] * 256] * 4
    with pytest.raises(StatusError, match="queue is full") as caught:
        raise results[4]
    assert caught.value.code == Code.UNAVAILABLE
