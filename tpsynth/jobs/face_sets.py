"""A data set of faces, in CelebA's layout."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tpsynth.data import celeba
from tpsynth.errors import UsageError
from tpsynth.jobs import casting
from tpsynth.jobs.datasets import DataSet, check_size, text_file
from tpsynth.runtime.library import Model

_IMAGES = "img_align_celeba"
_MOST = 999_999  # CelebA's names have six digits.
_SPLITS = {"0": 8, "1": 1, "2": 1}  # Train, validation and test.
_CARD = {
    "subject": "faces",
    "sources": "CelebA (Liu, Luo, Wang and Tang, 2015)",
    "contents": f"""The layout is CelebA's: `{_IMAGES}/`, `list_attr_celeba.txt` and
`list_eval_partition.txt`. `traits.csv` has the same labels as a table.""",
}


class FaceSet(DataSet):
    population, members_per_batch, card = casting.FACES, 32, _CARD

    def __init__(
        self, model: Model, count: int | None, balance: Sequence[str], texts: list[str], seed: int
    ) -> None:
        if balance and texts:
            raise UsageError("give --balance or --prompts, not both")
        super().__init__(model, check_size("count", count, 1, _MOST), texts, seed)
        self._combinations = self.casting.combinations(balance)

    def files(self, member: int) -> list[str]:
        return [f"{_IMAGES}/{_name(member)}"]

    def draw(self, members: range) -> np.ndarray:
        stated, seeds, _ = zip(*map(self._face, members), strict=True)
        return self.model.traits_to_face(stated, seeds)

    def write_labels(self, folder: Path) -> None:
        # Programs expect CelebA's 40 columns, in its order, whichever the model has.
        columns = list(dict.fromkeys([*celeba.ATTRIBUTES, *self.casting.names]))
        with (
            text_file(folder / celeba.MARKERS[0]) as attributes,
            text_file(folder / "list_eval_partition.txt") as partition,
            self.trait_table(folder) as traits,
        ):
            print(self.size, " ".join(columns), sep="\n", file=attributes)
            for member in range(self.size):
                name, (stated, _, split) = _name(member), self._face(member)
                print(name, *(f"{stated.get(each, 0):2}" for each in columns), file=attributes)
                print(name, split, file=partition)
                traits.writerow({"file_name": name, **stated})

    def _face(self, member: int) -> tuple[casting.Stated, int, str]:
        """Its statements, seed and split."""
        chance, balanced = self.chance(member), self._combinations
        given = self.reading(member).traits | balanced[member % len(balanced)]
        seed, (split,) = chance.getrandbits(63), chance.choices([*_SPLITS], [*_SPLITS.values()])
        return self.casting.draw(chance, given), seed, split if member else "0"


def _name(member: int) -> str:
    return f"{member + 1:06d}.jpg"
