from random import Random

import numpy as np
import pytest

from tpsynth.body import heat_maps, joints
from tpsynth.data import shards
from tpsynth.pose import basic_poses, phrases
from tpsynth.pose.config import PoseConfig
from tpsynth.pose.examples import examples
from tpsynth.pose.task import heat_map_loss, orientation_loss, stage_one_loss, turn_loss

MIRRORED = {"front": "front", "back": "back", "left": "right", "right": "left", None: None}


def random_poses(seed, count=20):
    random = np.random.default_rng(seed)
    visible = random.random((count, 18, 1)) < 0.8
    positions = random.uniform(0, [63, 127], (count, 18, 2))
    return (np.concatenate([positions, np.ones((count, 18, 1))], axis=2) * visible).astype(
        "float32"
    )


def test_drawn_people_face_the_way_they_were_drawn(data):
    records = shards.read_records(data["person"], "train")
    assert [joints.direction(record.keypoints) for record in records] == [*joints.DIRECTIONS] * 7


@pytest.mark.parametrize("seed", range(5))
def test_mirroring_swaps_sides_and_undoes_itself(seed):
    for pose in random_poses(seed):
        mirrored = joints.mirror(pose, 64)
        np.testing.assert_allclose(joints.mirror(mirrored, 64), pose, atol=1e-5)
        assert joints.direction(mirrored) == MIRRORED[joints.direction(pose)]
        assert not mirrored[mirrored[:, 2] == 0].any()
        assert mirrored[joints.LEFT_WRIST, 1] == pose[joints.RIGHT_WRIST, 1]


@pytest.mark.parametrize("stride", [1, 2, 4])
def test_peaks_invert_heat_maps(stride):
    poses = random_poses(stride)
    np.testing.assert_allclose(
        heat_maps.peaks(heat_maps.heat_maps(poses, stride), stride), poses, atol=stride / 2 + 1e-3
    )


def test_a_limb_map_falls_with_the_distance_to_its_limb():
    poses = random_poses(0, 4)
    poses[0, joints.RIGHT_ELBOW] = poses[0, joints.RIGHT_SHOULDER] = 9, 9, 1
    pixels = np.stack(np.meshgrid(np.arange(64), np.arange(128)), axis=-1)
    for pose, maps in zip(poses, heat_maps.limb_maps(poses, 1).numpy(), strict=True):
        for index, (start, end) in enumerate(pose[list(limb)] for limb in joints.LIMBS):
            limb, offsets = end[:2] - start[:2], pixels - start[:2]
            nearest = np.clip(offsets @ limb / max(limb @ limb, 1e-9), 0, 1)[..., None] * limb
            expected = (
                np.maximum(1 - np.square(offsets - nearest).sum(-1) / 49, 0) * start[2] * end[2]
            )
            np.testing.assert_allclose(maps[..., index], expected, atol=0.01)


def test_k_means_finds_each_direction_at_each_place(data):
    posed = examples(shards.read_records(data["person"], "train"))
    poses = np.stack([example.keypoints for example in posed])
    poses = np.concatenate([poses, poses + np.array([0, 20, 0], "float32") * poses[..., 2:]])
    directions = [example.direction for example in posed] * 2
    basic = basic_poses.fit(poses, directions, 8)
    found = sorted(
        zip(basic.directions, (basic.keypoints[:, joints.NECK, 1] / 10).round(), strict=True)
    )
    assert found == [(name, height) for name in sorted(joints.DIRECTIONS) for height in (3, 5)]
    assert [basic.directions[cluster] for cluster in basic.nearest(poses, directions)] == directions


def test_orientation_phrases_are_many_and_never_shared():
    chance = Random(0)
    said = [
        {phrases.with_orientation("", name, chance) for _ in range(600)}
        for name in joints.DIRECTIONS
    ]
    assert min(map(len, said)) > 50
    assert len(set().union(*said)) == sum(map(len, said))


def test_a_captions_own_orientation_goes_and_its_sides_mirror():
    caption = phrases.without_orientation(
        "A man Seen from behind is walking to the left with a bag in his left hand"
    )
    assert phrases.mirror(caption).split() == "a man is with a bag in his right hand".split()


def test_equation_3():
    maps = np.array([[1, 0], [0.5, 0.5]], "float32").reshape(2, 1, 1, 2)
    assert float(heat_map_loss(maps, np.zeros_like(maps))) == pytest.approx((1 + 0.5) / 2)
    assert float(orientation_loss(np.log([[0.25, 0.75]]), np.array([0]))) == pytest.approx(
        np.log(4)
    )
    assert stage_one_loss(1, 2, 3, PoseConfig(heat_map_weight=10, orientation_weight=100)) == 321


def test_the_turn_loss_is_zero_only_for_shoulders_that_fit():
    pose = np.zeros((1, 18, 3), "float32")
    pose[0, [joints.LEFT_HIP, joints.RIGHT_HIP], 1] = 40
    for span, fits in ((30, 1), (-30, -1), (8, 0), (-8, 0)):
        pose[0, joints.LEFT_SHOULDER, 0] = span
        losses = {way: float(turn_loss(pose, np.full(1, way, "float32"))) for way in (1, -1, 0)}
        assert [way for way, loss in losses.items() if loss == 0] == [fits]
