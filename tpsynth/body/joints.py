"""OpenPose's 18 joints. A keypoint is (x, y, visible) in pixels, and all zeros when hidden."""

from typing import Any

import numpy as np

(
    NOSE, NECK,
    RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST, LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST,
    RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE, LEFT_HIP, LEFT_KNEE, LEFT_ANKLE,
    RIGHT_EYE, LEFT_EYE, RIGHT_EAR, LEFT_EAR,
) = range(18)  # fmt: skip
JOINT_COUNT = 18

HEAD = NOSE, RIGHT_EYE, LEFT_EYE, RIGHT_EAR, LEFT_EAR
UPPER_ARMS = ((RIGHT_SHOULDER, RIGHT_ELBOW), (LEFT_SHOULDER, LEFT_ELBOW))
FOREARMS = ((RIGHT_ELBOW, RIGHT_WRIST), (LEFT_ELBOW, LEFT_WRIST))
THIGHS = ((RIGHT_HIP, RIGHT_KNEE), (LEFT_HIP, LEFT_KNEE))
SHINS = ((RIGHT_KNEE, RIGHT_ANKLE), (LEFT_KNEE, LEFT_ANKLE))
FLANKS = ((RIGHT_SHOULDER, RIGHT_HIP), (LEFT_SHOULDER, LEFT_HIP))
GIRDLES = ((RIGHT_SHOULDER, LEFT_SHOULDER), (RIGHT_HIP, LEFT_HIP))
LIMBS = UPPER_ARMS + FOREARMS + THIGHS + SHINS + FLANKS + GIRDLES

# Where the person faces. Left and right are the viewer's.
DIRECTIONS = ("front", "back", "left", "right")

_OPPOSITES = [0, 1, 5, 6, 7, 2, 3, 4, 11, 12, 13, 8, 9, 10, 15, 14, 17, 16]
# Seen square on, shoulders are about 0.8 torsos apart. Half that is a turn of 60 degrees.
PROFILE_WIDTH = 0.42


def mirror(keypoints: np.ndarray, width: int) -> np.ndarray:
    """The pose of the mirrored image, in which left joints are right joints."""
    mirrored = keypoints[..., _OPPOSITES, :].copy()
    mirrored[..., 0] = (width - 1 - mirrored[..., 0]) * mirrored[..., 2]
    return mirrored


def scaled(keypoints: Any, factor: float) -> Any:
    """The pose in an image `factor` times as large. It takes arrays and tensors."""
    return keypoints * np.array([factor, factor, 1], "float32")


def centre(keypoints: np.ndarray, *joints: int) -> np.ndarray | None:
    """The mean position of those of the joints that are visible."""
    seen = [keypoints[joint, :2] for joint in joints if keypoints[joint, 2]]
    return np.asarray(sum(seen) / len(seen)) if seen else None


def spine(keypoints: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The middle of the shoulders and the middle of the hips."""
    top = centre(keypoints, NECK, RIGHT_SHOULDER, LEFT_SHOULDER)
    bottom = centre(keypoints, RIGHT_HIP, LEFT_HIP)
    return None if top is None or bottom is None else (top, bottom)


def direction(keypoints: np.ndarray) -> str | None:
    """Where the person faces, or None if the visible joints do not tell."""
    ends = spine(keypoints)
    if ends is None:
        return None
    torso = max(float(np.linalg.norm(ends[1] - ends[0])), 1.0)
    x, visible = keypoints[:, 0], keypoints[:, 2]
    if visible[LEFT_SHOULDER] and visible[RIGHT_SHOULDER]:
        span = (x[LEFT_SHOULDER] - x[RIGHT_SHOULDER]) / torso
        if abs(span) > PROFILE_WIDTH:
            return "front" if span > 0 else "back"
    # In profile the face is ahead of the ears, and someone facing right shows their right ear.
    face, ears = (
        centre(keypoints, NOSE, RIGHT_EYE, LEFT_EYE),
        centre(keypoints, RIGHT_EAR, LEFT_EAR),
    )
    if face is not None:
        ahead = face[0] - (ends[0] if ears is None else ears)[0]
    else:
        ahead = visible[RIGHT_EAR] - visible[LEFT_EAR]
    return None if ahead == 0 else "right" if ahead > 0 else "left"
