"""Writes a labelled data set: a batch at a time, in any number of sittings, on any machines."""

import abc
import contextlib
import csv
import io
import itertools
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image
from tqdm import tqdm

from tpsynth.data import extras
from tpsynth.errors import UsageError
from tpsynth.jobs import prompts
from tpsynth.jobs.casting import Casting, Population
from tpsynth.jobs.resuming import Resumable
from tpsynth.runtime import catalogue, sheets
from tpsynth.runtime.library import Model
from tpsynth_client.calls import Reading

_RECIPE = "recipe.json"
_WORKERS = 2  # The model draws one batch while Python finishes another.
_CARD = """# Synthetic {subject}

**Every picture here is synthetic.** tpsynth drew them, and none is a photo of a real person.
A picture can still resemble somebody.

{contents}

The pictures are model-labelled: a label is what the generator was asked for, and nobody checked
that the picture shows it. In a table of traits, 1 was affirmed, -1 was denied, and 0 was not
stated and is unknown. `{recipe}` has the settings and the fingerprint of the weights.

## Terms

The pictures have the terms of the weights that drew them, and the biases of those weights' data.
tpsynth's shipped weights, and any trained on from them, are for **non-commercial research only**.
They were learnt from {sources}.
Do not pass a picture off as real.
"""


class DataSet(abc.ABC):
    """Its members, faces or identities, count from 0. Each depends on the seed and its number."""

    population: Population
    members_per_batch: int
    card: Mapping[str, str]  # The subject, contents and sources.

    def __init__(self, model: Model, size: int, texts: Sequence[str], seed: int) -> None:
        if not isinstance(seed, int | np.integer):
            raise UsageError(f"the seed must be a whole number, not {seed!r}")
        self.model, self.size, self.texts, self.seed = model, size, texts, int(seed)
        self._readings = prompts.readings(model, texts or [prompts.ANYONE])
        names = list(self._readings[0].traits)
        self.casting = Casting(self.population, names, model.unsupported_traits)

    @abc.abstractmethod
    def files(self, member: int) -> list[str]:
        """Its pictures' paths in the folder."""

    @abc.abstractmethod
    def draw(self, members: range) -> Iterable[np.ndarray]:
        """A picture for each of their `files`."""

    @abc.abstractmethod
    def write_labels(self, folder: Path) -> None: ...

    def chance(self, member: int) -> Random:
        return Random(f"{self.seed} {member}")

    def reading(self, member: int) -> Reading:
        """Of its prompt. Without prompts, it states nothing."""
        return self._readings[member % len(self._readings)]

    def batches(self) -> Iterator[range]:
        """Always the same ones, since a batch's other rows can move a pixel by a grey level."""
        members, step = range(self.size), self.members_per_batch
        return (members[start : start + step] for start in members[::step])

    def write(self, out: Path, recipe: Mapping[str, object], shard: str) -> None:
        """The first shard also writes the labels of all, so that copying joins the shards."""
        index, count = _parse_shard(shard)
        recipe = {"model": catalogue.fingerprint(self.model.source), **recipe, "seed": self.seed}

        def own() -> Iterator[range]:
            return itertools.islice(self.batches(), index - 1, None, count)

        def lacking(members: range) -> tuple[int, list[tuple[str, bytes]]]:
            names = [name for member in members for name in self.files(member)]
            if all(map(folder.has, names)):
                return len(names), []
            files = (sheets.encoded([Image.fromarray(each)], ".jpg") for each in self.draw(members))
            return len(names), list(zip(names, files, strict=True))

        total = sum(map(len, own())) * len(self.files(0))
        with Resumable(out, _RECIPE, recipe) as folder:
            folder.begin()
            with (
                ThreadPoolExecutor(_WORKERS) as pool,
                tqdm(None, "dataset", total, unit=" pictures") as bar,
            ):
                for done, files in pool.map(lacking, own(), buffersize=_WORKERS):
                    for name, content in files:
                        folder.write(name, content)
                    bar.update(done)
            if index == 1:
                self._describe(folder)

    @contextlib.contextmanager
    def trait_table(self, folder: Path) -> Iterator[csv.DictWriter[str]]:
        """It takes a `file_name` and statements."""
        with table(folder / extras.TABLES[0], ["file_name", *self.casting.names], 0) as writer:
            yield writer

    def _describe(self, folder: Resumable) -> None:
        """The card comes last, and so tells that the labels are whole."""
        if not folder.has("README.md"):
            with tempfile.TemporaryDirectory(".partial", ".", folder.folder) as draft:
                self.write_labels(Path(draft))
                for file in list(Path(draft).iterdir()):
                    if not folder.has(file.name):
                        file.rename(folder.folder / file.name)
            folder.write("README.md", _CARD.format(recipe=_RECIPE, **self.card).encode())


def check_size(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise UsageError(f"--{name} must be a whole number from {least} to {most}, not {value}")
    return int(value)


def text_file(path: Path) -> io.TextIOWrapper:
    """The same bytes on every system."""
    return path.open("w", encoding="utf-8", newline="")


@contextlib.contextmanager
def table(path: Path, columns: Sequence[str], empty: object = "") -> Iterator[csv.DictWriter[str]]:
    with text_file(path) as file:
        writer = csv.DictWriter(file, columns, empty, lineterminator="\n")
        writer.writeheader()
        yield writer


def _parse_shard(shard: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", str(shard))
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UsageError(f"--shard must be I/N, with I from 1 to N, such as 1/4, not {shard}")
    return int(found[1]), int(found[2])
