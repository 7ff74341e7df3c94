import asyncio
import io
import threading
from random import Random

import numpy as np
import pytest
from PIL import Image

from tpsynth.server.batching import Batcher
from tpsynth.server.status import Code, StatusError
from tpsynth_client.calls import InputError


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
    assert (bad.code, str(bad)) == (Code.INVALID_ARGUMENT, "row 1: negative")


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


def test_large_requests_run_in_slices_and_a_small_one_waits_for_one_of_them():
    large = [("a", list(range(start, start + 70))) for start in (100, 200, 300)]
    results, batches = behind_a_busy_model([*large, ("b", [1])])
    assert results == [[2 * x for x in rows] for _, rows in large] + [[2]]
    assert batches[:2] == [("a", list(range(100, 132))), ("b", [1])]
    assert max(len(rows) for _, rows in batches) == 32


def test_every_request_gets_its_own_rows_or_its_first_bad_one():
    chance = Random(0)
    for _ in range(20):
        requests = [
            (
                chance.choice("ab"),
                [chance.randint(-1, 99) for _ in range(chance.choice([2, 9, 80]))],
            )
            for _ in range(8)
        ]
        for (_, rows), result in zip(requests, behind_a_busy_model(requests)[0], strict=True):
            if -1 in rows:
                assert str(result) == f"row {rows.index(-1)}: negative"
            else:
                assert result == [2 * x for x in rows]


def batch_sizes(inputs, leave_after=None):
    """Of one request alone. Its caller leaves during that batch."""
    sizes = []

    async def scenario():
        loop, batcher = asyncio.get_running_loop(), Batcher(lambda rows: None)

        def run(signature, batch):
            sizes.append(len(next(iter(batch.values()))))
            if signature == "a" and len(sizes) == leave_after:
                loop.call_soon_threadsafe(request.cancel)
            return batch

        worker = asyncio.create_task(batcher.work())
        arrays = {name: np.array(rows, object) for name, rows in inputs.items()}
        request = asyncio.create_task(batcher.submit(run, "a", arrays))
        await asyncio.wait([request])
        await batcher.submit(run, "b", {"x": np.zeros(1)})  # Anything left would run before it.
        worker.cancel()
        if not leave_after:
            request.result()

    asyncio.run(scenario())
    return sizes[:-1]


def png(side):
    buffer = io.BytesIO()
    Image.new("1", (side, side)).save(buffer, "PNG")
    return buffer.getvalue()


def test_heavy_rows_make_smaller_batches():
    assert batch_sizes({"text": [b"A man in a red shirt."] * 40}) == [32, 8]
    assert batch_sizes({"text": [b"a " * 1000] * 5}) == [2, 2, 1]
    assert batch_sizes({"image_bytes": [png(64), b""] * 20}) == [32, 8]
    assert batch_sizes({"image_bytes": [png(4000)] * 5}) == [3, 2]
    assert batch_sizes({"image_bytes": [png(64) + bytes(7 * 2**20)] * 3}) == [2, 1]
    assert batch_sizes({"image_bytes": [b"of no known size"] * 2}) == [1, 1]


def test_too_many_pixels_are_refused_before_any_slice_runs():
    with pytest.raises(StatusError, match="one call have over 4000 megapixels"):
        batch_sizes({"image_bytes": [png(4000)] * 251})


def test_work_stops_when_the_caller_leaves():
    assert batch_sizes({"text": [b"a"] * 256}, leave_after=2) == [32, 32]
