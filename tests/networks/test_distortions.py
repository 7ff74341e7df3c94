import numpy as np
import pytest
import tensorflow as tf
from skimage.metrics import structural_similarity

from tpsynth.networks.augmentation import distort, moves, sample_jitter
from tpsynth.networks.resampling import enlarge
from tpsynth.networks.structure import structure_loss

IMAGES = np.random.default_rng(0).uniform(-1, 1, (16, 32, 16, 3)).astype("float32")


def test_a_spot_goes_where_moves_says():
    jitter = sample_jitter(np.random.default_rng(0), 16)
    jitter[:, 7] = -1  # No hole.
    images = np.zeros_like(IMAGES)
    images[:, 20, 7] = 1
    for image, (right, down) in zip(distort(images, jitter), moves(jitter, 16), strict=True):
        assert np.unravel_index(np.argmax(image[..., 0]), (32, 16)) == (20 + down, 7 + right)


def test_no_jitter_changes_nothing_but_the_hole():
    jitter = np.zeros((16, 8), "float32")
    jitter[8:, 7] = 1
    result = distort(IMAGES, jitter).numpy()
    np.testing.assert_allclose(result[:8], IMAGES[:8], atol=1e-6)
    assert not result[8:, 10:23, 5:12].any()
    np.testing.assert_allclose(result[8:, :10], IMAGES[8:, :10], atol=1e-6)


def test_enlarging_is_bilinear():
    np.testing.assert_allclose(enlarge(IMAGES), tf.image.resize(IMAGES, (64, 32)), atol=1e-5)


def test_the_structure_loss_is_one_less_ssim():
    first, second = IMAGES[:1], 0.5 * IMAGES[:1] + 0.3 * IMAGES[1:2]
    expected = structural_similarity(
        first[0] + 1,
        second[0] + 1,
        data_range=2,
        channel_axis=-1,
        gaussian_weights=True,
        use_sample_covariance=False,
    )
    assert float(structure_loss(first, second, np.ones(1, "float32"))) == pytest.approx(
        1 - expected, abs=1e-4
    )
