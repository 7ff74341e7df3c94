"""What scoring faces and scoring people have in common."""

import abc
import collections
import functools
import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from tpsynth import storage
from tpsynth.data.record import Record
from tpsynth.errors import UsageError
from tpsynth.evaluation import COUNTS, Options
from tpsynth.evaluation.novelty import novelty_scores
from tpsynth.evaluation.photos import Photos, pixels
from tpsynth.evaluation.reading import fresh_prompt_scores
from tpsynth.evaluation.results import Results, Score, Sheet, count_name, mean_score, require
from tpsynth.evaluation.traits import Stated, trait_scores
from tpsynth.metrics import distances, inception
from tpsynth.metrics.dinov2 import Dinov2
from tpsynth.runtime.loading import LoadedModel
from tpsynth_client.calls import MOST_TEXT_BYTES

Item = TypeVar("Item")

FEWER = 1000  # Pictures for a score that needs no more.

_SAMPLES, _SEEDS_SHOWN = 60, 30
_VARIETY_PROMPTS, _VARIETY_SEEDS = 32, 8


class Protocol(abc.ABC):
    """Each name in GROUPS is a method. One that cannot be measured raises UsageError with why."""

    kind: str
    dinov2_size: tuple[int, int]
    sheet_columns: int
    one_prompt: str

    def __init__(
        self, model: LoadedModel, photos: Photos, options: Options, model_traits: Sequence[str] = ()
    ) -> None:
        """`model_traits` are those that the model takes statements of, in its order."""
        self.model, self.photos, self.options = model, photos, options
        self.model_traits = model_traits
        self._seen: dict[str, np.ndarray] = {}
        # A distance falls as its sample grows, so real images must be able to match the count.
        self.count = min(options.count or COUNTS[self.kind], len(photos.train))
        self.size = count_name(self.count)

    @abc.abstractmethod
    def draw(self, texts: Sequence[str], seeds: Sequence[int]) -> np.ndarray:
        """Pictures from text alone."""

    @abc.abstractmethod
    def draw_traits(self, traits: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Pictures from statements alone, float32 [N, traits], in one call."""

    @property
    @abc.abstractmethod
    def invented(self) -> np.ndarray:
        """`count` pictures from descriptions of validation images."""

    @abc.abstractmethod
    def own_prompt(self, record: Record, chance: Random) -> str:
        """A prompt in evaluation wording, for the record's labels or else for invented ones."""

    @abc.abstractmethod
    def likeness(self, record: Record) -> Hashable:
        """Equal for records that one prompt of `own_prompt` would fit."""

    @abc.abstractmethod
    def inception(self) -> Results: ...

    def chance(self, purpose: str) -> Random:
        """Each purpose has its own stream, so a score does not depend on which others are run."""
        return Random(f"{self.options.seed} {purpose}")

    def seeds(self, purpose: str, count: int) -> list[int]:
        return self.chance(f"seeds {purpose}").sample(range(2**31), count)

    def pick(self, purpose: str, items: Sequence[Item], count: int) -> list[Item]:
        """`count` items in a random order. None comes twice until all have come once."""
        shuffled = self.chance(f"pick {purpose}").sample(items, len(items))
        return list(itertools.islice(itertools.cycle(shuffled), count))

    def caption(self, record: Record, chance: Random) -> str:
        """One of the record's own captions, cut to the length that a model takes."""
        cut = (text.encode()[:MOST_TEXT_BYTES].decode(errors="ignore") for text in record.captions)
        usable = [text for text in cut if any(map(str.isalnum, text))]
        return chance.choice(usable) if usable else self.own_prompt(record, chance)

    def draw_stated(self, stated: Sequence[Stated], seeds: Sequence[int]) -> np.ndarray:
        traits = [[each.get(name, 0) for name in self.model_traits] for each in stated]
        return self.draw_traits(np.array(traits, "float32"), np.array(seeds, "int64"))

    def dinov2(self, images: np.ndarray) -> np.ndarray:
        """No picture goes through twice: two wordings that are read alike often draw the same."""
        keys = [storage.digest(image.tobytes()) for image in images]
        if new := {key: row for row, key in enumerate(keys) if key not in self._seen}:
            self._seen.update(zip(new, self._encode(images[list(new.values())]), strict=True))
        return np.stack([self._seen[key] for key in keys])

    def recall_validation(self) -> None:
        """Lets `dinov2` take the validation images' features from the cache."""
        keys = (storage.digest(pixels([each]).tobytes()) for each in self.photos.validation)
        self._seen.update(zip(keys, self.real_features(self.photos.validation), strict=True))

    def _encode(self, images: np.ndarray) -> np.ndarray:
        if isinstance(self._dinov2, UsageError):
            raise self._dinov2
        return self._dinov2(images)

    @functools.cached_property
    def _dinov2(self) -> Dinov2 | UsageError:
        """A failure is kept too, so that only the first group waits for a dead connection."""
        try:
            return Dinov2(self.dinov2_size)
        except UsageError as error:
            return error

    def real_features(self, records: Sequence[Record]) -> np.ndarray:
        """Of the first records of a split. With all of them cached, DINOv2 is not even loaded."""
        name = "dinov2s-{}x{}".format(*self.dinov2_size)
        return self.photos.features(name, self._encode, records)

    def distances(self, suffix: str, features: np.ndarray, about: str) -> Results:
        validation = self.real_features(self.photos.validation)
        real = self.real_features(self.photos.train[: self.count])
        against = f"{about} and the whole validation split. Real: as many training images."
        frechet, kernel = (
            Score(
                f"{name}_dinov2s_{suffix}",
                measure(validation, features),
                measure(validation, real),
                f"{title} distance between {against} Lower is better.",
            )
            for name, title, measure in (
                ("fd", "Frechet", distances.frechet_distance),
                ("kid", "Kernel", distances.kernel_distance),
            )
        )
        excess = frechet.value - (frechet.real or 0)
        about = "That FD, less what as many training images get."
        return [frechet, Score(f"fd_above_real_dinov2s_{suffix}", excess, 0, about), kernel]

    def inception_scores(self, sets: Mapping[str, Callable[[], np.ndarray]]) -> Results:
        """FID and IS of each set of images, by its name's suffix. Weights are fetched first."""
        network, name = inception.Inception(), inception.NAME
        validation, real = (
            self.photos.features(name, network, records)
            for records in (self.photos.validation, self.photos.train[: self.count])
        )

        def fid(outputs: np.ndarray) -> float:
            pooled = (each[:, : inception.FEATURES] for each in (validation, outputs))
            return distances.frechet_distance(*pooled)

        def by_split(outputs: np.ndarray) -> list[float]:
            splits = np.array_split(outputs[:, inception.FEATURES :], min(self.count, 10))
            return [distances.inception_score(split, 1) for split in splits]

        real_fid, real_scores = fid(real), by_split(real)
        weights = "timm's inception_v3.tv_in1k. Most published figures use the 2015 graph."
        results: Results = []
        for suffix, images in sets.items():
            outputs = network(images())
            results += [
                Score(f"fid_{name}_{suffix}", fid(outputs), real_fid, f"FID, on {weights}"),
                mean_score(
                    f"is_{name}_{suffix}", by_split(outputs), real_scores, f"IS, on {weights}"
                ),
            ]
        return results

    def variety(self) -> Results:
        alike: dict[Hashable, dict[str, int]] = collections.defaultdict(dict)
        for row, record in enumerate(self.photos.validation):
            alike[self.likeness(record)].setdefault(record.person or record.name, row)
        validation, chance = self.real_features(self.photos.validation), self.chance("variety")
        records = self.pick("variety", self.photos.validation, min(_VARIETY_PROMPTS, self.count))
        values, real = [], []
        for number, record in enumerate(records):
            seeds = self.seeds(f"variety {number}", _VARIETY_SEEDS)
            images = self.draw([self.own_prompt(record, chance)] * len(seeds), seeds)
            values.append(distances.mean_cosine_distance(self.dinov2(images)))
            if len(rows := list(alike[self.likeness(record)].values())) > 1:
                real.append(distances.mean_cosine_distance(validation[rows]))
        about = (
            "Mean cosine distance between one prompt's pictures across seeds. "
            "Real: between different people with the same labels."
        )
        protocol = f"dinov2s_{len(records)}x{_VARIETY_SEEDS}"
        score = mean_score(f"variety_{protocol}", values, real, about)
        if not score.real:
            return [score]
        about, error = "That variety, as a share of real people's.", score.standard_error or 0
        share = score.value / score.real
        return [score, Score(f"variety_share_{protocol}", share, 1, about, error / score.real)]

    def traits(self) -> Results:
        return trait_scores(self)

    def reading(self) -> Results:
        require(self.model_traits, "the model does not read prompts into traits")
        return fresh_prompt_scores(self.model)

    def copies(self) -> Results:
        return novelty_scores(self.invented, self.photos)

    def sheets(self) -> list[Sheet]:
        """They hold no image or caption of the data set, so they may be published."""
        chance = self.chance("samples")
        records = self.pick("samples", self.photos.validation, _SAMPLES)
        texts = [self.own_prompt(record, chance) for record in records]
        return [
            self._sheet("samples", f"{_SAMPLES} unpicked samples, from text alone.", texts),
            self._sheet(
                "seeds", f"Across seeds: {self.one_prompt}", [self.one_prompt] * _SEEDS_SHOWN
            ),
        ]

    def _sheet(self, name: str, about: str, texts: list[str]) -> Sheet:
        seeds = self.seeds(name, len(texts))
        labels = [f"{text} (seed {seed})" for text, seed in zip(texts, seeds, strict=True)]
        return Sheet(name, about, self.draw(texts, seeds), self.sheet_columns, labels)
