"""Sends `tpsynth serve` its heaviest requests on loopback, with a one-row request beside each.

usage: python tools/heavy_requests.py [MODELS]

MODELS is a folder that `export` wrote both models to; by default the shipped ones are served.
Prints a table, and exits with 1 if a one-row request waited over 10 seconds or the server passed
3 GB. It reads the server's memory as Linux reports it.
"""

import asyncio
import base64
import collections
import io
import json
import re
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any

import aiohttp
import grpc
import numpy as np
from PIL import Image

from tpsynth.server.process import Served, served
from tpsynth_client import messages

LONGEST_WAIT, MOST_GIGABYTES = 10, 3
WATCHED_SECONDS = 12  # Then the heavy callers leave.

type Send = Callable[[], Coroutine[Any, Any, str]]


def encoded(mode: str, size: tuple[int, int], kind: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    Image.new(mode, size).save(buffer, kind, **options)
    return buffer.getvalue()


def cases(session: aiohttp.ClientSession, address: str) -> Iterator[tuple[str, list[Send]]]:
    """The first is the one-row request."""

    def rest(model: str, rows: int, text: str = "A man.", photo: bytes = b"") -> Send:
        cells: dict[str, Any] = {"text": text, "seed": 0}
        if model == "person":
            cells["image_bytes"] = {"b64": base64.b64encode(photo).decode()}
        body = json.dumps({"instances": [cells] * rows}).encode()

        async def send() -> str:
            async with session.post(f"/v1/models/{model}:predict", data=io.BytesIO(body)) as reply:
                await reply.read()
                return str(reply.status)

        return send

    def remote(photo: bytes) -> Send:
        texts, photos = np.array([b"A man."], object), np.array([photo], object)
        inputs = {"text": texts, "image_bytes": photos, "seed": np.zeros(1, "int64")}
        message = messages.write_request("person", "", inputs)

        async def send() -> str:
            own = [("grpc.use_local_subchannel_pool", 1)]  # A connection for each caller.
            try:
                async with grpc.aio.insecure_channel(address, own) as channel:
                    await channel.unary_unary(messages.PREDICT)(message)
            except grpc.RpcError as error:
                return str(error.code().name)
            return "OK"

        return send

    yield "one row", [rest("person", 1)]
    yield '256 face rows of `"a," * 1000`', [rest("face", 256, "a," * 1000)]
    yield '256 person rows of `"a " * 1000`', [rest("person", 256, "a " * 1000)]
    one_bit = encoded("1", (10900, 10900), "PNG")
    yield "256 rows with a 10,900 x 10,900 one-bit PNG", [rest("person", 256, photo=one_bit)]
    yield "12 REST requests of 60 MiB", [rest("person", 1, photo=bitmap(45))] * 12
    yield "12 gRPC requests of 60 MiB", [remote(bitmap(60))] * 12
    strange = " ".join(f"x{number:x}z" for number in range(256, 586))
    yield "256 face rows of words that need the encoder", [rest("face", 256, strange)]
    yield "256 person rows of 400 words", [rest("person", 256, "a " * 400)]
    yield "8 rows with that PNG", [rest("person", 8, photo=one_bit)]
    cut_out = encoded("RGBA", (7700, 15400), "PNG", compress_level=1)
    yield "8 rows with a transparent PNG as large", [rest("person", 8, photo=cut_out)]
    progressive = encoded("RGB", (10900, 10900), "JPEG", progressive=True, subsampling=0)
    yield "8 rows with a progressive JPEG as large", [rest("person", 8, photo=progressive)]


def bitmap(mebibytes: int) -> bytes:
    return encoded("RGB", (4096, mebibytes * 2**20 // (3 * 4096)), "BMP")


async def measure(server: Served) -> bool:
    status, is_good = Path(f"/proc/{server.process.pid}/status"), True
    async with aiohttp.ClientSession(server.url) as session:
        others = cases(session, server.address)
        _, (small,) = next(others)
        print("| Request | Answers | Longest wait of one row | Peak memory |\n|---|---|---|---|")
        for name, sends in others:
            status.with_name("clear_refs").write_text("5")  # Forgets the peak.
            heavy, waits = [asyncio.create_task(send()) for send in sends], []
            end, pending = time.monotonic() + WATCHED_SECONDS, True
            while pending and time.monotonic() < end:
                pending = bool((await asyncio.wait(heavy, timeout=0.1))[1])
                started = time.monotonic()
                is_good &= await small() == "200"
                waits.append(time.monotonic() - started)
            answers = collections.Counter(
                task.result() if task.done() else "still drawing" for task in heavy
            )
            for task in heavy:
                task.cancel()
            await small()
            (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", status.read_text())
            peak = int(kilobytes) * 1024 / 1e9
            is_good &= max(waits) <= LONGEST_WAIT and peak <= MOST_GIGABYTES
            said = ", ".join(f"{count} x {answer}" for answer, count in answers.items())
            print(f"| {name} | {said} | {max(waits):.2f} s | {peak:.2f} GB |", flush=True)
    return is_good


if __name__ == "__main__":
    with served(*(f"--models={folder}" for folder in sys.argv[1:])) as running:
        sys.exit(not asyncio.run(measure(running)))
