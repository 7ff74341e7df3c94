"""Runs the benchmark's sections, each part in a new process so that its peak memory is its own."""

import json
import multiprocessing
import pkgutil
import tempfile
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tqdm import tqdm

from tpsynth import silence
from tpsynth.benchmarking.timing import Row, summarise, time_process
from tpsynth.runtime import models

NAMES = ("startup", "inference", "clients", "prepare", "training")

_DRAWN_IMAGES = 2048
_STARTS = 3
_LONG_FACTOR = 20


def run(names: Collection[str], sources: list[Path], seconds: float) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(tqdm(_rows(names, sources, seconds, Path(scratch)), "benchmark", unit=" cases"))


def _rows(
    names: Collection[str], sources: list[Path], seconds: float, scratch: Path
) -> Iterator[Row]:
    if "startup" in names:
        yield from _start_up(scratch)
    for section, duration in (("inference", seconds), ("clients", _LONG_FACTOR * seconds / 2)):
        for name in models.CONFIGS if section in names else ():
            yield from _isolated(section, name, scratch / section / name, duration)
    if {"prepare", "training"}.isdisjoint(names):
        return
    for index, source in enumerate(sources or _drawn_sources(scratch)):
        data = scratch / f"data-{index}"
        duration, peak = time_process(
            "-m", "tpsynth.prepare", f"--source={source}", f"--out={data}"
        )
        manifest = json.loads((data / "manifest.json").read_text())
        count = sum(sum(split.values()) for split in manifest["shards"].values())
        if "prepare" in names:
            yield summarise("prepare", f"{source.name}, {count} images", [duration], count, peak)
        if "training" in names:
            yield from _isolated("training", manifest["kind"], data, _LONG_FACTOR * seconds)


def _start_up(scratch: Path) -> Iterator[Row]:
    generate = ["-m", "tpsynth", "generate", "--text=A man.", f"--out={scratch / 'picture.png'}"]
    commands = {
        "tpsynth --help": ["-m", "tpsynth", "--help"],
        "import tensorflow": ["-c", "import tensorflow"],
        **{
            f"tpsynth generate --model={name}": [*generate, f"--model={name}"]
            for name in models.CONFIGS
        },
    }
    for case, arguments in commands.items():
        time_process(*arguments)  # The first run fills the caches.
        durations, peaks = zip(*(time_process(*arguments) for _ in range(_STARTS)), strict=True)
        yield summarise("startup", case, durations, peak_mb=max(peaks))


def _drawn_sources(scratch: Path) -> list[Path]:
    from tpsynth.data import drawn

    return [
        drawn.write_celeba(scratch / "drawn faces", _DRAWN_IMAGES),
        drawn.write_pedes(scratch / "drawn people", _DRAWN_IMAGES),
    ]


def _isolated(section: str, *arguments: object) -> list[Row]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, section, *arguments).result()


def _measure(section: str, *arguments: object) -> list[Row]:
    silence.start_tensorflow()
    return list(pkgutil.resolve_name(f"tpsynth.benchmarking.{section}:measure")(*arguments))
