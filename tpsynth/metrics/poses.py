"""Scores of keypoints. Lengths are in heads or torsos, so they hold at any image size."""

import itertools

import numpy as np

from tpsynth.body import joints

HEAD = (joints.NOSE, joints.RIGHT_EYE, joints.LEFT_EYE, joints.RIGHT_EAR, joints.LEFT_EAR)

_BODY = sorted({joint for limb in joints.LIMBS for joint in limb})
_USUAL_PERCENTILES = (0.5, 99.5)


def pckh(truth: np.ndarray, found: np.ndarray) -> float | None:
    """The share of the true pose's 12 body joints that are found within half a head of their place.

    A head is the diagonal of the box around the neck and the head's joints. None if it has no size.
    """
    head, body = truth[[joints.NECK, *HEAD]], truth[_BODY, 2] > 0
    if not (head[0, 2] and head[1:, 2].any() and body.any()):
        return None
    size = np.linalg.norm(np.ptp(head[head[:, 2] > 0, :2], axis=0))
    is_near = np.linalg.norm((found - truth)[_BODY, :2], axis=1) <= size / 2
    return float(np.mean((is_near & (found[_BODY, 2] > 0))[body]))


def plausible(poses: np.ndarray, real: np.ndarray) -> np.ndarray:
    """bool [N]: there is a torso, and each limb is within the middle 99% of real lengths."""
    lengths, known = _limb_lengths(poses), _limb_lengths(real)
    known[:, np.isnan(known).all(axis=0)] = 0  # A limb that no real pose shows fits none.
    low, high = np.nanpercentile(known, _USUAL_PERCENTILES, axis=0)
    is_odd = (lengths < low) | (lengths > high)  # A hidden limb is NaN, and so is neither.
    return ~is_odd.any(axis=1) & np.isfinite(lengths).any(axis=1)


def spread(poses: np.ndarray) -> float:
    """The mean distance between two poses' joints once their torsos coincide. 0 with no pair."""
    gaps = np.array(
        [
            np.linalg.norm(first - second, axis=1)
            for first, second in itertools.combinations(map(_in_torsos, poses), 2)
        ]
    )
    return float(np.nanmean(gaps)) if np.isfinite(gaps).any() else 0.0


def _limb_lengths(poses: np.ndarray) -> np.ndarray:
    ends = np.stack(list(map(_in_torsos, poses)))[:, np.array(joints.LIMBS)]  # [N, 12, 2, 2]
    return np.linalg.norm(ends[:, :, 0] - ends[:, :, 1], axis=-1)


def _in_torsos(pose: np.ndarray) -> np.ndarray:
    """[18, 2], from the middle of the spine. NaN where hidden, and everywhere without a torso."""
    ends = joints.spine(pose)
    if ends is None or not (torso := np.linalg.norm(ends[1] - ends[0])):
        return np.full((joints.JOINT_COUNT, 2), np.nan)
    return np.where(pose[:, 2:] > 0, (pose[:, :2] - (ends[0] + ends[1]) / 2) / torso, np.nan)
