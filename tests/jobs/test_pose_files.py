import json

import numpy as np
import pytest

from tpsynth.errors import UsageError
from tpsynth.jobs import pose_files

X = [32, 32, 22, 18, 0, 42, 46, 47, 26, 26, 26, 38, 38, 38, 30, 34, 27, 37]
Y = [13, 25, 25, 44, 0, 25, 44, 60, 63, 89, 113, 63, 89, 113, 10, 10, 11, 11]
POSE = np.c_[X, Y, np.array(X) > 0].astype("float32")
COCO = POSE[[0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10]] * (1, 1, 2)
BODY_25 = np.r_[POSE[:8], [[32, 63, 1]], POSE[8:], np.zeros((6, 3))] * (1, 1, 0.8)


def read(folder, content):
    (folder / "pose.json").write_text(json.dumps(content, default=np.ndarray.tolist))
    return pose_files.read(folder / "pose.json", 128)


@pytest.mark.parametrize(
    "content",
    [
        POSE,
        POSE[:, :2].ravel(),
        [[x, y] if x else [None, None] for x, y in zip(X, Y, strict=True)],
        {"outputs": {"keypoints": POSE[None], "orientation": ["front"]}},
        {"version": 1.3, "people": [{"pose_keypoints_2d": BODY_25.ravel()}]},
        {"annotations": [{"keypoints": COCO.ravel()}]},
    ],
)
def test_each_programs_file_gives_the_same_pose(tmp_path, content):
    np.testing.assert_array_equal(read(tmp_path, content), POSE)


def test_a_pose_in_a_photos_pixels_is_framed(tmp_path):
    framed = read(tmp_path, POSE * (7, 7, 1) + np.outer(POSE[:, 2], (900, 100, 0)))
    np.testing.assert_allclose(framed, POSE, atol=3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (POSE[:16], "has 48 numbers"),
        ([POSE, POSE], "must hold one pose"),
        ({"people": []}, "holds 0 poses"),
        ({"joints": POSE}, 'no list of "keypoints"'),
        ("standing", "must hold numbers"),
        (0 * POSE, "no shoulders and hips"),
        (POSE / (64, 128, 1), "give them in pixels"),
    ],
)
def test_what_is_not_one_pose_is_refused(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content)


def test_a_pickle_is_not_loaded(tmp_path):
    np.save(tmp_path / "pose.npy", POSE.astype(object))
    with pytest.raises(UsageError, match="must hold numbers"):
        pose_files.read(tmp_path / "pose.npy", 128)
