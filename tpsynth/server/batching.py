"""Joins concurrent requests into batches, and runs one batch at a time."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tpsynth.inference.calls import Arrays, InputError
from tpsynth.server.status import Code, StatusError

Run = Callable[[str, Arrays], Arrays]

_BATCH_ROWS = 32
_MOST_WAITING_ROWS = 1024
_MOST_WAITING_BYTES = 2**30
_PATIENCE = 0.2  # The longest wait for company, as a share of the last batch's time.
_LONGEST_WAIT = 0.02


@dataclasses.dataclass(eq=False)
class _Job:
    run: Run
    signature: str
    inputs: Arrays
    rows: int
    size: int
    reply: asyncio.Future[Arrays]


class Batcher:
    def __init__(self, on_batch: Callable[[int], None]) -> None:
        self.on_batch = on_batch
        self.waiting: list[_Job] = []
        self._arrival = asyncio.Event()
        self._thread = ThreadPoolExecutor(1)  # One batch already keeps every core busy.

    def waiting_rows(self) -> int:
        return sum(job.rows for job in self.waiting)

    async def submit(self, run: Run, signature: str, inputs: Arrays) -> Arrays:
        """`run(signature, inputs)`, in company. Cancelled while it waits, it is never computed."""
        rows = len(next(iter(inputs.values())))
        size = sum(map(len, inputs.get("image_bytes", ())))
        if (
            self.waiting_rows() + rows > _MOST_WAITING_ROWS
            or sum(job.size for job in self.waiting) + size > _MOST_WAITING_BYTES
        ):
            raise StatusError(Code.UNAVAILABLE, "the server's queue is full")
        job = _Job(run, signature, inputs, rows, size, asyncio.get_running_loop().create_future())
        self.waiting.append(job)
        self._arrival.set()
        try:
            return await job.reply
        finally:
            if job in self.waiting:
                self.waiting.remove(job)

    async def work(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await self._gather(1)
            started = time.monotonic()
            served = await self._run(self._take())
            # Callers who were just answered tend to be back at once. Waiting for them makes one
            # full batch instead of two halves, and a lone caller never waits.
            wait = min(_PATIENCE * (time.monotonic() - started), _LONGEST_WAIT)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._gather(min(served + self.waiting_rows(), _BATCH_ROWS))

    async def _gather(self, rows: int) -> None:
        while self.waiting_rows() < rows:
            self._arrival.clear()
            await self._arrival.wait()

    def _take(self) -> list[_Job]:
        """The oldest job, and those that can run with it."""
        first, *others = self.waiting
        batch, self.waiting, rows = [first], [], first.rows
        for job in others:
            if (job.run, job.signature) == (
                first.run,
                first.signature,
            ) and rows + job.rows <= _BATCH_ROWS:
                batch.append(job)
                rows += job.rows
            else:
                self.waiting.append(job)
        return batch

    async def _run(self, batch: list[_Job]) -> int:
        """Answers every job, and returns how many rows they had."""
        batch = [job for job in batch if not job.reply.done()]
        if not batch:
            return 0
        first, ends = batch[0], np.cumsum([job.rows for job in batch])
        inputs = {
            name: np.concatenate([job.inputs[name] for job in batch]) for name in first.inputs
        }
        try:
            outputs = await asyncio.wrap_future(
                self._thread.submit(first.run, first.signature, inputs)
            )
        except Exception as error:
            if len(batch) > 1:  # Checks come first in each graph, so a failed attempt costs little.
                return await self._run(batch[: len(batch) // 2]) + await self._run(
                    batch[len(batch) // 2 :]
                )
            if not first.reply.done():
                code = Code.INVALID_ARGUMENT if isinstance(error, InputError) else Code.INTERNAL
                first.reply.set_exception(StatusError(code, str(error)))
        else:
            self.on_batch(int(ends[-1]))
            for job, end in zip(batch, ends, strict=True):
                if not job.reply.done():
                    job.reply.set_result(
                        {name: rows[end - job.rows : end] for name, rows in outputs.items()}
                    )
        return int(ends[-1])
