"""Clocks, peak memory and the result table."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tpsynth.errors import UsageError

_LEAST_RUNS = 2
TURNS = 3
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # In ru_maxrss's unit.


class Row(NamedTuple):
    section: str
    case: str
    runs: int
    median_ms: float
    p95_ms: float
    per_second: float | None  # Images, or rows of a batch.
    peak_mb: int  # Of the measuring process, up to the end of this case.


def summarise(
    section: str, case: str, seconds: Sequence[float], items: int = 0, peak_mb: int | None = None
) -> Row:
    median, p95 = (float(value) for value in np.percentile(seconds, [50, 95]))
    if peak_mb is None:
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _MEGABYTE
    rate = round(items / median, 1) if items else None
    return Row(
        section, case, len(seconds), round(median * 1e3, 2), round(p95 * 1e3, 2), rate, peak_mb
    )


def time_calls(call: Callable[[], object], seconds: float) -> list[float]:
    """Durations of repeated calls, after one that is not timed."""
    call()
    durations: list[float] = []
    while len(durations) < _LEAST_RUNS or sum(durations) < seconds:
        start = time.perf_counter()
        call()
        durations.append(time.perf_counter() - start)
    return durations


def time_in_turns(
    calls: Mapping[str, Callable[[], object]], seconds: float
) -> dict[str, list[float]]:
    """`time_calls` for rivals, who take turns so that a busy moment hits them all."""
    durations: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(TURNS):
        for name, call in calls.items():
            durations[name] += time_calls(call, seconds / TURNS)
    return durations


def time_process(*arguments: str) -> tuple[float, int]:
    """Seconds and peak megabytes of a new Python process."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        duration = time.perf_counter() - start
        if child.returncode:
            output.seek(0)
            raise UsageError(output.read().strip().rpartition("\n")[2].removeprefix("error: "))
    return duration, usage.ru_maxrss // _MEGABYTE


def table(rows: Sequence[Row]) -> str:
    header = ("section", "case", "runs", "median ms", "p95 ms", "per second", "peak MB")
    lines = [header, *(tuple("" if cell is None else str(cell) for cell in row) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            f"{cell:{'<' if index < 2 else '>'}{widths[index]}}" for index, cell in enumerate(line)
        )
        for line in lines
    )
