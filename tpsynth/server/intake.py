"""Bounds the bytes of the requests that the server holds at once."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from typing import NamedTuple

from tpsynth.server.status import Code, StatusError

MOST_REQUEST_BYTES = 256 * 2**20

type Admit = Callable[[int], Awaitable[None]]


class _Lane(NamedTuple):
    """For requests of about one size, so that a phone's photo never waits for a giant."""

    smallest: int
    ahead: int  # A request waits while those that came before it hold more than this.
    most: int  # It is refused instead if all together hold more than this.


_LANES = (_Lane(8 * 2**20, 64 * 2**20, 384 * 2**20), _Lane(2**16, 128 * 2**20, 256 * 2**20))
_READERS, _TURN_SECONDS, _LONGEST_WAIT = 2, 0.5, 3


class Intake:
    """It counts what has arrived, not what is announced, so an idle upload holds nobody up."""

    def __init__(self) -> None:
        self._held: dict[object, tuple[_Lane, int]] = {}  # In order of arrival.
        self._room, self._turns = asyncio.Event(), asyncio.Semaphore(_READERS)

    async def in_turn[Message](self, read: Callable[[], Awaitable[Message]]) -> Message:
        """For gRPC, which tells a message's size only once it holds two copies of it.

        A slow upload loses its turn and goes on beside the others, and nobody waits long for one.
        """
        reading = None
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT), self._turns:
                    reading = asyncio.ensure_future(read())
                    await asyncio.wait([reading], timeout=_TURN_SECONDS)
            return await (reading or read())
        finally:
            if reading:
                reading.cancel()

    @contextlib.contextmanager
    def request(self) -> Iterator[Admit]:
        """Await the result with the request's size so far, before reading more or parsing it."""
        key = object()

        async def admit(size: int) -> None:
            if lane := next((lane for lane in _LANES if size >= lane.smallest), None):
                await self._admit(key, lane, size)

        try:
            yield admit
        finally:
            if self._held.pop(key, None):
                self._wake()

    async def _admit(self, key: object, lane: _Lane, size: int) -> None:
        if key in self._held and self._held[key][0] != lane:
            del self._held[key]
            self._wake()
        self._held[key] = lane, size
        while True:
            sizes = {other: held for other, (its, held) in self._held.items() if its == lane}
            if sum(list(sizes.values())[: list(sizes).index(key)]) <= lane.ahead:
                return
            if sum(sizes.values()) > lane.most:
                raise StatusError(Code.UNAVAILABLE, "the server holds too many large requests")
            await self._room.wait()

    def _wake(self) -> None:
        self._room.set()
        self._room.clear()
