"""The training faces, with their captions and sentence vectors."""

import functools
from collections.abc import Callable
from random import Random

import numpy as np

from tpsynth.data import images
from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.data.record import Record
from tpsynth.data.sampling import Arrays, text_chance
from tpsynth.face.captions import free_caption, plain_caption
from tpsynth.face.config import FaceConfig
from tpsynth.face.symmetry import symmetry
from tpsynth.networks.layers import Tensor

_READ_AT_ONCE = 128


def is_labelled(records: list[Record]) -> bool:
    """Whether captions are made from attribute labels. Data with captions of its own uses those."""
    return not any(record.captions for record in records)


def own_captions(record: Record) -> tuple[str, ...]:
    return record.captions or (plain_caption(record.attributes),)


def make_captions(records: list[Record], per_face: int) -> tuple[np.ndarray, np.ndarray]:
    """Texts [faces, per_face], and what each says of each attribute, [faces, per_face, 40]."""
    chance = Random(0)  # Not the run's seed, so that runs share their cached sentence vectors.
    texts = np.empty((len(records), per_face), object)
    statements = np.empty((*texts.shape, len(ATTRIBUTES)), "int8")
    for row, record in enumerate(records):
        held = set(record.attributes)
        for column in range(per_face):
            texts[row, column], statements[row, column] = free_caption(held, chance)
    return texts, statements


class Faces:
    def __init__(
        self,
        config: FaceConfig,
        records: list[Record],
        read: Callable[[np.ndarray], Tensor] | None = None,
    ) -> None:
        """`read` gives the statements of captions that came with no labels."""
        self.read = read
        self.config, self.records, self.is_labelled = config, records, is_labelled(records)
        self.attributes = np.array(
            [[name in record.attributes for name in ATTRIBUTES] for record in records]
        )
        # A face weighs as its rarest trait does. Blur is rare too, but nobody wants more of it.
        rarity = np.where(self.attributes, 1 / np.maximum(self.attributes.mean(axis=0), 0.02), 1)
        weights = rarity.max(axis=1) ** config.rare_boost
        weights[self.attributes[:, ATTRIBUTES.index("Blurry")]] = 1
        if config.frontal_share < 1:
            scores = np.array([symmetry(images.decode(record)) for record in records])
            weights[scores < np.quantile(scores, 1 - config.frontal_share)] = 0
        self.cumulative_weights = np.cumsum(weights)

    @functools.cached_property
    def _made_captions(self) -> tuple[np.ndarray, np.ndarray]:
        return make_captions(self.records, self.config.captions_per_face)

    @functools.cached_property
    def texts(self) -> np.ndarray:
        """[faces, captions]. A face with fewer captions than another repeats its own."""
        if self.is_labelled:
            return self._made_captions[0]
        own = [np.array(own_captions(record), object) for record in self.records]
        count = min(max(map(len, own)), self.config.captions_per_face)
        return np.stack([np.resize(texts, count) for texts in own])

    @functools.cached_property
    def statements(self) -> np.ndarray:
        """Needs labels or `read`."""
        if self.is_labelled or not self.read:
            return self._made_captions[1]
        groups = np.split(self.texts.ravel(), range(_READ_AT_ONCE, self.texts.size, _READ_AT_ONCE))
        return np.concatenate([self.read(group) for group in groups]).reshape(*self.texts.shape, -1)

    @functools.cached_property
    def sentences(self) -> np.ndarray:
        from tpsynth.text.sentences import encode_all  # The rest needs no TensorFlow.

        vectors = encode_all(self.config.sentence_encoder, self.texts.ravel().tolist())
        return vectors.reshape(*self.texts.shape, -1)

    def images(self, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Half of them mirrored: no caption says left or right."""
        return np.stack([images.decode(self.records[row], random.random() < 0.5) for row in rows])

    def pick_captions(
        self, rows: np.ndarray, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """An index into `texts`, `statements` and `sentences`: one caption for each row."""
        return rows, random.integers(self.texts.shape[1], size=rows.shape)

    def stored_captions(self, rows: np.ndarray, random: np.random.Generator) -> Arrays:
        """A text for each row, with what it states if that is known, and its vector unless read."""
        picked = self.pick_captions(rows, random)
        fields = {"text": self.texts[picked]}
        if self.is_labelled or self.read:
            fields["statements"] = self.statements[picked]
        if not self.read:
            fields["sentence"] = self.sentences[picked]
        return fields

    def new_captions(self, rows: np.ndarray, random: np.random.Generator) -> Arrays:
        """Made from the labels on the spot, for a generator that needs no sentence vectors."""
        chance = text_chance(random)
        made = [free_caption(set(self.records[row].attributes), chance) for row in rows]
        texts, statements = zip(*made, strict=True)
        return {"text": np.array(texts, object), "statements": np.stack(statements)}
