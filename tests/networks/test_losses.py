import math

import numpy as np
import pytest

from tpsynth.networks import losses, posterior


def logit(*chances):
    return np.log(np.array(chances) / (1 - np.array(chances))).astype("float32")


def test_minimax_equation_1_of_both_papers():
    expected = -(math.log(0.8) + math.log(0.5)) / 2 - math.log(1 - 0.25)
    assert float(losses.discriminator_loss([logit(0.8, 0.5)], [logit(0.25)])) == pytest.approx(
        expected
    )


def test_face_equation_2():
    assert float(losses.saturating_generator_loss([logit(0.25)])) == pytest.approx(math.log(0.75))


def test_person_equation_2():
    assert float(losses.generator_loss([logit(0.25)])) == pytest.approx(math.log(4))


def test_person_equations_11_and_12_sum_three_heads():
    real, fake = [logit(0.9), logit(0.8), logit(0.7)], [logit(0.1), logit(0.3), logit(0.5)]
    assert float(losses.generator_loss(fake)) == pytest.approx(-math.log(0.1 * 0.3 * 0.5))
    assert float(losses.discriminator_loss(real, fake)) == pytest.approx(
        -math.log(0.9 * 0.8 * 0.7 * 0.9 * 0.7 * 0.5)
    )


def test_only_marked_rows_get_inferred_noise():
    def encoder(_):
        return np.full((2, 1), 2, "float32"), np.full((2, 1), math.log(4), "float32")

    noise, divergence = posterior.infer_noise(
        encoder, None, np.ones((2, 1), "float32"), np.array([1, 0], "float32")
    )
    np.testing.assert_allclose(noise, [[2 + 2], [1]])
    assert float(divergence) == pytest.approx((4 + 4 - math.log(4) - 1) / 2 / 2)
