import numpy as np
import pytest
import scipy.linalg
from skimage.metrics import structural_similarity

from tpsynth.body import joints
from tpsynth.errors import UsageError
from tpsynth.metrics import distances, neighbours, poses, probes, similarity, vqa

# Someone facing the camera. Their torso is 40 pixels long and their head's box is 12 by 16.
POSE = np.array(
    [
        [32, 32, 18, 15, 14, 46, 49, 50, 24, 23, 23, 40, 41, 41, 29, 35, 26, 38],
        [14, 26, 26, 44, 60, 26, 44, 60, 66, 90, 116, 66, 90, 116, 10, 10, 12, 12],
        [1] * 18,
    ],
    "float32",
).T


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(256, size=shape).astype("uint8")


def test_frechet_distance_of_known_gaussians():
    points = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) * 1.5**0.5  # Unit covariance.
    assert distances.frechet_distance(points, points) == pytest.approx(0, abs=1e-9)
    # |(3, 4)|^2 + (2 - 1)^2 + (5 - 1)^2
    assert distances.frechet_distance(points, points * [2, 5] + [3, 4]) == pytest.approx(42)


@pytest.mark.parametrize("count", [5, 200])  # With 5, a covariance is singular.
def test_frechet_distance_follows_equation_8(count):
    random = np.random.default_rng(0)
    real, drawn = (random.normal(size=(n, 12)) @ random.normal(size=(12, 12)) for n in (99, count))
    first, second = np.cov(real.T), np.cov(drawn.T)
    root = np.sqrt(scipy.linalg.eigvals(first @ second)).real.sum()
    expected = np.square(real.mean(0) - drawn.mean(0)).sum() + np.trace(first + second) - 2 * root
    assert distances.frechet_distance(real, drawn) == pytest.approx(expected, rel=1e-6)


def test_kernel_distance_by_hand_and_without_bias():
    # Within: (0 * 1 + 1)^3 and (1 * 2 + 1)^3. Across: the mean of 1, 1, 8 and 27.
    assert distances.kernel_distance(np.array([[0], [1]]), np.array([[1], [2]])) == 1 + 27 - 18.5
    first, second = np.random.default_rng(0).normal(size=(2, 1500, 8))  # Over one block.
    assert abs(distances.kernel_distance(first, second)) < 0.01
    assert distances.kernel_distance(first, second + 0.5) > 0.5


def test_inception_score_counts_confident_classes():
    assert distances.inception_score(np.tile(np.eye(4), (10, 1))) == pytest.approx(4)
    assert distances.inception_score(np.tile([0.9, 0.1], (40, 1))) == pytest.approx(1)
    unsure = np.array([[0.75, 0.25], [0.25, 0.75]])
    assert distances.inception_score(unsure, 1) == pytest.approx(1.5**0.75 * 0.5**0.25)


def test_mean_cosine_distance():
    assert distances.mean_cosine_distance(np.array([[2, 0], [0, 3], [-1, 0]])) == pytest.approx(
        4 / 3
    )


@pytest.mark.parametrize("size", [(128, 64), (256, 128), (11, 30)])
def test_ssim_matches_scikit_image(size):
    first = noise(0, *size, 3)
    for second in (first, first // 2 + noise(1, *size, 3) // 3, 255 - first, 0 * first):
        expected = structural_similarity(
            first,
            second,
            gaussian_weights=True,
            sigma=1.5,
            use_sample_covariance=False,
            channel_axis=2,
            data_range=255,
        )
        assert similarity.ssim(first, second) == pytest.approx(expected, abs=1e-9)


def test_mask_ssim_sees_the_body_only():
    first, mask = noise(0, 128, 64, 3), similarity.pose_mask(POSE, 128, 64)
    assert mask[26:66, 24:40].all() and not mask[70:, :10].any()
    assert similarity.pose_mask(POSE * [2, 2, 1], 256, 128).mean() == pytest.approx(
        mask.mean(), 0.05
    )
    elsewhere, within = (np.where(each[..., None], first, 9) for each in (mask, ~mask))
    assert similarity.mask_ssim(first, elsewhere, POSE) == pytest.approx(1)
    assert similarity.mask_ssim(first, within, POSE) < 0.4
    assert not similarity.pose_mask(0 * POSE, 128, 64).any()


def test_pckh_allows_half_a_head():
    found = POSE.copy()
    found[joints.LEFT_WRIST, 0] += 9.9
    found[joints.RIGHT_WRIST, 0] += 10.1
    found[joints.LEFT_KNEE, 2] = 0
    assert poses.pckh(POSE, found) == poses.pckh(POSE * [4, 4, 1], found * [4, 4, 1]) == 10 / 12
    truth = POSE.copy()
    truth[joints.LEFT_KNEE] = 0  # What the truth hides is not asked for.
    assert poses.pckh(truth, found) == 10 / 11
    truth[list(poses.HEAD)] = 0
    assert poses.pckh(truth, found) is None


def test_plausible_limbs():
    real = POSE + np.random.default_rng(0).normal(size=(500, 18, 3)) * [2, 2, 0]
    long, hidden = POSE.copy(), POSE.copy()
    long[joints.LEFT_ANKLE, 1] += 20
    hidden[joints.LEFT_ANKLE] = 0
    candidates = np.stack([POSE, POSE * [2, 2, 1], hidden, long, 0 * POSE])
    assert poses.plausible(candidates, real).tolist() == [True, True, True, False, False]


def test_pose_spread_ignores_place_and_size():
    assert poses.spread(np.stack([POSE, POSE * [2, 2, 1] + [5, 9, 0]])) == pytest.approx(
        0, abs=1e-6
    )
    waving = POSE.copy()
    waving[joints.LEFT_WRIST, 1] -= 40
    assert poses.spread(np.stack([POSE, waving])) == pytest.approx(1 / 18)


def test_a_probe_finds_the_best_boundary_for_its_balance():
    random = np.random.default_rng(0)
    labels = (random.random(20000) < 0.1).astype(int)
    # Unit Gaussians at 100 and 102, beside a feature that never varies.
    features = np.c_[random.normal(100 + 2 * labels), np.ones(len(labels))].astype("float32")
    for balance, boundary in ((1, 101), (0, 101 + np.log(9) / 2)):
        probe = probes.fit_probe(features, labels, 1e-4, balance)
        near = np.array([[boundary - 0.1, 1], [boundary + 0.1, 1]])
        assert probes.classify(probe, near).tolist() == [0, 1]


def test_balanced_accuracy_ignores_what_was_not_asked():
    asked = np.array([1, 1, -1, -1, -1, -1, 0, 0])
    assert probes.balanced_accuracy(np.array([1, 0, 0, 0, 0, 1, 1, 0]) > 0, asked)[0] == 0.625
    assert probes.balanced_accuracy(np.zeros(8, bool), asked)[0] == 0.5
    assert probes.balanced_accuracy(np.zeros(8, bool), abs(asked)) is None


def test_the_nearest_image_may_be_mirrored_and_in_any_batch():
    pool = np.kron(noise(0, 9, 8, 8, 3) // 2, np.ones((1, 8, 8, 1), "uint8"))
    queries = np.stack([pool[7], pool[4, :, ::-1], pool[0] + 5])
    gaps, numbers = neighbours.nearest(queries, [pool[:4], pool[4:8], pool[8:]])
    assert numbers.tolist() == [7, 4, 0]
    np.testing.assert_allclose(gaps, [0, 0, 5], atol=0.2)


def test_the_vqa_score_needs_every_answer_right():
    images, questions = noise(0, 2, 8, 8, 3), [[vqa.Question("?", "upper", ())] * 2] * 2
    answers = vqa.ask(lambda *_: [[" Grey.", "red"], ["gray", "blue"]], images, questions)
    assert vqa.all_right(answers, [["gray", "red"]] * 2).tolist() == [True, False]
    for wrong in (["red", "red"], [["red"], ["red", "red"]], None):
        with pytest.raises(UsageError, match="2 strings for each of 2 images"):
            vqa.ask(lambda *_, wrong=wrong: wrong, images, questions)
