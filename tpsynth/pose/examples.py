"""Training examples with a pose: every record, as it is and mirrored."""

import dataclasses
import random
from collections.abc import Iterable

import numpy as np

from tpsynth.body import joints
from tpsynth.body.heat_maps import WIDTH
from tpsynth.data.record import Record
from tpsynth.pose import phrases

_ORIENTED_SHARE = 0.7


@dataclasses.dataclass(frozen=True)
class Example:
    record: Record
    is_mirrored: bool
    keypoints: np.ndarray  # In the pixels of a 128x64 image, as all networks take them.
    direction: str | None

    def caption(self, chance: random.Random) -> str:
        """One of the record's captions, in lower case, with no orientation."""
        caption = phrases.without_orientation(chance.choice(self.record.captions))
        return phrases.mirror(caption) if self.is_mirrored else caption

    def orient(self, caption: str, chance: random.Random) -> str:
        """Usually adds the orientation. The rest teach what a text without one allows."""
        if self.direction is None or chance.random() > _ORIENTED_SHARE:
            return caption
        return phrases.with_orientation(caption, self.direction, chance)


def examples(records: Iterable[Record], scale: int = 1) -> list[Example]:
    return [
        Example(record, is_mirrored, joints.scaled(pose, 1 / scale), joints.direction(pose))
        for record in records
        if record.keypoints is not None
        for is_mirrored, pose in (
            (False, record.keypoints),
            (True, joints.mirror(record.keypoints, WIDTH * scale)),
        )
    ]
