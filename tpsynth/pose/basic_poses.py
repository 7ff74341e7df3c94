"""The K basic poses: k-means over the training poses."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from tpsynth.body import joints

# On coordinates alone k-means sorts people by their place in the frame. The paper assumes that
# clusters are directions, so a pose's direction is a feature too, this many pixels long.
_DIRECTION_WEIGHT = 300.0
_ROUNDS = 30


@dataclasses.dataclass(frozen=True)
class BasicPoses:
    keypoints: np.ndarray  # [K, 18, 3]: mean positions, and the share of poses showing each joint.
    directions: list[str]

    def nearest(self, poses: np.ndarray, directions: Sequence[str]) -> np.ndarray:
        """Each pose's cluster. Hidden joints do not count."""
        clusters = []
        for pose, direction in zip(self.keypoints, self.directions, strict=True):
            apart = np.square(poses[..., :2] - pose[:, :2]).sum(axis=2) * poses[..., 2]
            is_other = np.array(directions) != direction
            clusters.append(apart.sum(axis=1) + _DIRECTION_WEIGHT**2 * is_other)
        return np.asarray(np.argmin(clusters, axis=0))


def fit(poses: np.ndarray, directions: Sequence[str], count: int, seed: int = 0) -> BasicPoses:
    """Lloyd's algorithm, started from poses of each direction in turn."""
    random, labels = np.random.default_rng(seed), np.array(directions)
    present = [name for name in joints.DIRECTIONS if name in directions]
    names = [present[index % len(present)] for index in range(count)]
    fallback = _mean_pose(poses, np.zeros_like(poses[0]))
    starts = [random.choice(np.flatnonzero(labels == name), 1) for name in names]
    basic = BasicPoses(np.stack([_mean_pose(poses[row], fallback) for row in starts]), names)
    for _ in range(_ROUNDS):
        clusters = basic.nearest(poses, directions)
        means = [_mean_pose(poses[clusters == k], basic.keypoints[k]) for k in range(count)]
        basic = BasicPoses(np.stack(means), names)
    return basic


def _mean_pose(poses: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """A joint that none of the poses shows keeps the fallback's position."""
    seen = poses[..., 2:].sum(axis=0)
    positions = np.where(
        seen > 0, poses[..., :2].sum(axis=0) / np.maximum(seen, 1), fallback[:, :2]
    )
    return np.concatenate([positions, seen / max(len(poses), 1)], axis=1).astype("float32")
