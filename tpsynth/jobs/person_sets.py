"""A data set of people, each seen several times, in Market-1501's layout."""

import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from tpsynth.body import joints
from tpsynth.data import keypoints as keypoint_tables
from tpsynth.data import market, market_captions, traits
from tpsynth.jobs import casting, coco, lighting
from tpsynth.jobs.datasets import DataSet, check_size, table, text_file
from tpsynth.person import clothes, wording
from tpsynth.runtime import sheets
from tpsynth.runtime.library import Model
from tpsynth.text.colours import COLOURS
from tpsynth.text.reader import FACING

VIEWS = 8

_MOST_IDENTITIES, _MOST_VIEWS = 999_999, 100
_CAMERAS = 6
_DENIM = ("blue", "light blue", "navy", "black")
_SHADE_SPREAD = 10
_ATTRIBUTES = """id gender hair sleeves lower_length lower_type hat backpack bag handbag
    upper_color lower_color""".split()
_CARD = {
    "subject": "people",
    "sources": "Market-1501 (Zheng et al., 2015) and CUHK-PEDES (Li et al., 2017)",
    "contents": """\
The layout is Market-1501's: `bounding_box_train/`, `query/` and `bounding_box_test/`.
`attributes.csv` has a row for each identity. `traits.csv`, `captions.jsonl` and `keypoints.csv`
have one for each picture. `person_keypoints.json` has the poses in COCO's format, with boxes
made from the joints.""",
}


class Identity(NamedTuple):
    stated: casting.Stated
    colours: np.ndarray  # [2, 3]: the upper garment's and the lower one's.
    facing: list[str]  # For each view: "facing left".
    seeds: list[int]  # For each view, and then for the portrait.


class PersonSet(DataSet):
    population, members_per_batch, card = casting.PEOPLE, 16, _CARD

    def __init__(
        self, model: Model, identities: int | None, views: int, texts: list[str], seed: int
    ) -> None:
        self.views = check_size("views", views, 2, _MOST_VIEWS)
        size = check_size("identities", identities, 1, _MOST_IDENTITIES)
        super().__init__(model, size, texts, seed)
        # Dealt in turn, since two people who are dressed alike are hard to tell apart.
        self._outfits = list(itertools.product(COLOURS, repeat=2))
        Random(self.seed).shuffle(self._outfits)

    def files(self, member: int) -> list[str]:
        """Every other identity is for testing, and so is every other one of a prompt's."""
        is_test = sum(divmod(member, len(self.texts) or 1)) % 2
        names = []
        for view in range(self.views):
            folder = ("bounding_box_test" if view else "query") if is_test else "bounding_box_train"
            camera = (member + view) % _CAMERAS + 1
            names.append(f"{folder}/{member + 1:04d}_c{camera}s1_{view + 1:06d}_00.jpg")
        return names

    def draw(self, members: range) -> Iterator[np.ndarray]:
        """A portrait, which is no part of the set, is the reference of all an identity's views."""
        people = list(map(self._identity, members))
        seeds = [each.seeds[-1] for each in people]
        stances = self.model.text_to_pose(f"A person {FACING[0]}.", seeds).keypoints
        portraits = self._paint(people, stances, None, seeds)
        files = [sheets.png(Image.fromarray(each)) for each in portraits]
        shown = [each for each in people for _ in range(self.views)]
        references = [each for each in files for _ in range(self.views)]
        seeds = [seed for each in people for seed in each.seeds[:-1]]
        poses = np.concatenate(self._poses(people))
        images = self._paint(shown, poses, references, seeds)
        return map(lighting.relit, images, map(self._body, poses), seeds, strict=True)

    def write_labels(self, folder: Path) -> None:
        with (
            table(folder / market.ATTRIBUTE_TABLE, _ATTRIBUTES) as attribute_table,
            self.trait_table(folder) as trait_table,
            text_file(folder / "captions.jsonl") as captions,
            text_file(folder / keypoint_tables.NAME) as pose_table,
            coco.writing(folder / "person_keypoints.json", self.model.height) as annotate,
        ):
            print("name:keypoints_y:keypoints_x", file=pose_table)
            for member, person, poses in self._everyone():
                attributes = _attributes(person)
                attribute_table.writerow({"id": f"{member + 1:04d}", **attributes})
                held = tuple(f"{name}={value}" for name, value in attributes.items())
                described = {"person": member + 1, "caption": market_captions.describe(held)}
                if self.texts:
                    described["prompt"] = self.texts[member % len(self.texts)]
                for name, pose in zip(self.files(member), poses, strict=True):
                    trait_table.writerow({"file_name": name, **person.stated})
                    print(json.dumps({"file_name": name, **described}), file=captions)
                    x, y = np.where(pose[:, 2], pose[:, :2].T.astype(float).round(1), -1).tolist()
                    print(f"{name}: {y}: {x}", file=pose_table)
                    annotate(name, pose, self._body(pose))

    def _everyone(self) -> Iterator[tuple[int, Identity, np.ndarray]]:
        for members in self.batches():
            people = list(map(self._identity, members))
            yield from zip(members, people, self._poses(people), strict=True)

    def _identity(self, member: int) -> Identity:
        chance, reading = self.chance(member), self.reading(member)
        seeds = [chance.getrandbits(63) for _ in range(self.views + 1)]
        # Neighbours are on opposite sides of the split, and each side goes through all outfits.
        turn, side = divmod(member, 2)
        upper, lower = self._outfits[(turn + side * len(self._outfits) // 2) % len(self._outfits)]
        given = reading.traits
        if given.get("jeans", 0) > 0:
            lower = chance.choice(_DENIM)
        elif reading.lower or lower not in _DENIM:
            given = given | {"jeans": -1}
        stated = self.casting.draw(chance, given)
        top = reading.upper or _shade(chance, upper)
        bottom = reading.lower or (top if stated.get("dress") == 1 else _shade(chance, lower))
        asked = [each for each in FACING if each in reading.said]
        ways = asked or chance.sample(FACING, len(FACING))
        facing = list(itertools.islice(itertools.cycle(ways), self.views))
        return Identity(stated, np.array([top, bottom], "float32"), facing, seeds)

    def _poses(self, people: list[Identity]) -> np.ndarray:
        """[people, views, 18, 3]."""
        texts = [f"A person {way}." for each in people for way in each.facing]
        seeds = [seed for each in people for seed in each.seeds[:-1]]
        poses = self.model.text_to_pose(texts, seeds).keypoints
        return poses.reshape(len(people), self.views, joints.JOINT_COUNT, 3)

    def _paint(
        self,
        people: Sequence[Identity],
        poses: np.ndarray,
        references: Sequence[bytes] | None,
        seeds: Sequence[int],
    ) -> np.ndarray:
        upper, lower = np.stack([each.colours for each in people], axis=1)
        stated = [each.stated for each in people]
        return self.model.traits_to_person(stated, poses, upper, lower, references, seeds)

    def _body(self, pose: np.ndarray) -> np.ndarray:
        scale = self.model.height // 128
        return clothes.body_mask(joints.scaled(pose, 1 / scale), scale=scale)


def _shade(chance: Random, name: str) -> tuple[float, ...]:
    return tuple(each + chance.uniform(-_SHADE_SPREAD, _SHADE_SPREAD) for each in COLOURS[name])


def _attributes(person: Identity) -> dict[str, str]:
    """In Market-1501's words. What was not stated is left out."""
    stated = person.stated
    attributes = {
        attribute: yes if stated[name] > 0 else no
        for name, (attribute, yes, no) in traits.MARKET.items()
        if name in stated
    }
    if cut := max(stated.get("dress", 0), stated.get("skirt", 0)):
        attributes["lower_type"] = "dress" if cut > 0 else "pants"
    upper, lower = (list(COLOURS)[each] for each in wording.nearest_names(person.colours).numpy())
    return attributes | {"upper_color": upper, "lower_color": lower}
