"""The training faces, with their captions and sentence vectors."""

from random import Random

import numpy as np

from tpsynth.data import images
from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.data.record import Record
from tpsynth.face.captions import free_caption
from tpsynth.face.config import FaceConfig
from tpsynth.text.sentences import encode_all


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
    def __init__(self, config: FaceConfig, records: list[Record]) -> None:
        self.records = records
        self.texts, self.statements = make_captions(records, config.captions_per_face)
        vectors = encode_all(config.sentence_encoder, self.texts.ravel().tolist())
        self.sentences = vectors.reshape(*self.texts.shape, -1)
        self.attributes = np.array(
            [[name in record.attributes for name in ATTRIBUTES] for record in records]
        )
        # A face weighs as its rarest trait does. Blur is rare too, but nobody wants more of it.
        rarity = np.where(self.attributes, 1 / np.maximum(self.attributes.mean(axis=0), 0.02), 1)
        weights = rarity.max(axis=1) ** config.rare_boost
        weights[self.attributes[:, ATTRIBUTES.index("Blurry")]] = 1
        self.cumulative_weights = np.cumsum(weights)

    def images(self, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Half of them mirrored: no caption says left or right."""
        return np.stack([images.decode(self.records[row], random.random() < 0.5) for row in rows])

    def pick_captions(
        self, rows: np.ndarray, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """An index into `texts`, `statements` and `sentences`: one caption for each row."""
        return rows, random.integers(self.texts.shape[1], size=rows.shape)
