"""Joins small requests into batches, cuts large ones into slices, and runs one batch at a time."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tpsynth.server import workload
from tpsynth.server.status import Code, StatusError
from tpsynth_client.calls import Arrays, InputError, in_row

type Run = Callable[[str, Arrays], Arrays]

_MOST_WAITING_ROWS = 1024
_PATIENCE = 0.2  # The longest wait for company, as a share of the last batch's time.
_LONGEST_WAIT = 0.02


@dataclasses.dataclass(eq=False)
class _Job:
    run: Run
    signature: str
    inputs: Arrays
    shares: np.ndarray  # Of a batch, for each row.
    reply: asyncio.Future[Arrays]
    taken: int = 0  # The rows that have gone into a batch.
    answers: list[Arrays] = dataclasses.field(default_factory=list)

    @property
    def left(self) -> np.ndarray:
        return self.shares[self.taken :]

    def take(self, count: int) -> _Slice:
        self.taken += count
        return _Slice(self, self.taken - count, self.taken)


class _Slice(NamedTuple):
    job: _Job
    start: int
    end: int


class Batcher:
    def __init__(self, on_batch: Callable[[int], None]) -> None:
        self.on_batch = on_batch
        self.waiting: list[_Job] = []
        self._arrival = asyncio.Event()
        self._thread = ThreadPoolExecutor(1)  # One batch already keeps every core busy.
        self._is_lightest_next = False

    def waiting_rows(self) -> int:
        return sum(len(job.shares) - job.taken for job in self.waiting)

    async def submit(self, run: Run, signature: str, inputs: Arrays) -> Arrays:
        """`run(signature, inputs)`. Once this is cancelled, no more of its rows are computed."""
        shares = await workload.shares(inputs)
        if self.waiting_rows() + len(shares) > _MOST_WAITING_ROWS:
            raise StatusError(Code.UNAVAILABLE, "the server's queue is full")
        job = _Job(run, signature, inputs, shares, asyncio.get_running_loop().create_future())
        self.waiting.append(job)
        self._arrival.set()
        try:
            return await job.reply
        finally:
            job.inputs = {}  # An error's traceback would keep the photos until the next collection.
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
                    await self._gather(min(served + self.waiting_rows(), workload.BATCH_ROWS))

    async def _gather(self, rows: int) -> None:
        while self.waiting_rows() < rows:
            self._arrival.clear()
            await self._arrival.wait()

    def _take(self) -> list[_Slice]:
        """As much of the oldest job as a batch holds, and the whole jobs that fit beside it.

        What is left of a job goes to the back. After a large slice the lightest job has a turn, so
        it waits for one slice however many large jobs there are, and they cannot be starved.
        """
        first = self.waiting[0]
        if self._is_lightest_next:
            first = min(self.waiting, key=lambda job: job.left.sum(axis=0).max())
        totals = first.left.cumsum(axis=0)
        count = max(int((totals.max(axis=1) <= 1).sum()), 1)
        batch, filled, others = [first.take(count)], totals[count - 1], []
        self._is_lightest_next = not self._is_lightest_next and filled.max() > 0.5
        for job in self.waiting:
            if job is first:
                continue
            is_alike = (job.run, job.signature) == (first.run, first.signature)
            if is_alike and (fuller := filled + job.left.sum(axis=0)).max() <= 1:
                batch.append(job.take(len(job.left)))
                filled = fuller
            else:
                others.append(job)
        self.waiting = [*others, first] if len(first.left) else others
        return batch

    async def _run(self, batch: list[_Slice]) -> int:
        """Computes the slices, answers the jobs that they end, and returns the number of rows."""
        batch = [each for each in batch if not each.job.reply.done()]
        if not batch:
            return 0
        first, rows = batch[0].job, sum(end - start for _, start, end in batch)
        inputs = {
            name: np.concatenate([job.inputs[name][start:end] for job, start, end in batch])
            for name in first.inputs
        }
        try:
            outputs = await asyncio.wrap_future(
                self._thread.submit(first.run, first.signature, inputs)
            )
        except Exception as error:
            if rows > 1:  # Checks come first in each graph, so a failed attempt costs little.
                return sum([await self._run(half) for half in _halves(batch)])
            if not first.reply.done():
                code = Code.INVALID_ARGUMENT if isinstance(error, InputError) else Code.INTERNAL
                reason = in_row(batch[0].start, error) if len(first.shares) > 1 else str(error)
                first.reply.set_exception(StatusError(code, reason))
        else:
            self.on_batch(rows)
            _answer(batch, outputs)
        return rows


def _halves(batch: list[_Slice]) -> tuple[list[_Slice], list[_Slice]]:
    if len(batch) > 1:
        return batch[: len(batch) // 2], batch[len(batch) // 2 :]
    ((job, start, end),) = batch
    return [_Slice(job, start, (start + end) // 2)], [_Slice(job, (start + end) // 2, end)]


def _answer(batch: list[_Slice], outputs: Arrays) -> None:
    place = 0
    for job, start, end in batch:
        job.answers.append({name: rows[place:][: end - start] for name, rows in outputs.items()})
        place += end - start
        if end == len(job.shares) and not job.reply.done():
            job.reply.set_result(
                {name: np.concatenate([each[name] for each in job.answers]) for name in outputs}
            )
