import numpy as np
import pytest

from tpsynth.person.variety import sameness_loss, shin_loss

BODY = np.zeros((1, 128, 64, 1), "float32")
BODY[:, :, 16:48] = 1
REAL, DRAWN = np.random.default_rng(0).uniform(-1, 1, (2, 1, 128, 64, 3)).astype("float32")


def sameness(other, features=None, weight=1.0):
    """The features are the pictures' own pixels, unless the other seed's are given."""
    maps = [
        [each[:, ::16, ::16]] for each in (REAL, DRAWN, other if features is None else features)
    ]
    return float(sameness_loss([REAL, DRAWN, other], maps, BODY, np.array([weight], "float32")))


def test_twins_cost_one_and_a_picture_as_far_as_the_photo_nothing():
    assert sameness(DRAWN) == pytest.approx(1)
    assert sameness(REAL) == 0
    assert sameness(DRAWN, weight=0) == 0


def test_brightness_is_no_difference():
    assert sameness(DRAWN + 0.5, features=DRAWN) == pytest.approx(1, abs=1e-3)


def test_another_body_counts_for_more_than_another_background():
    body, background = (np.where(part, REAL, DRAWN) for part in (BODY, 1 - BODY))
    assert sameness(body) < 0.1
    assert sameness(background) > 0.7


def test_shins_must_have_the_targets_mean_colour_and_may_have_any_pattern():
    shins, weights = np.zeros((1, 128, 64), bool), np.ones(1, "float32")
    assert float(shin_loss(DRAWN, REAL, shins, weights)) == 0
    shins[:, 96:] = True
    mirrored = np.concatenate([DRAWN[:, :96], REAL[:, 96:, ::-1]], axis=1)
    assert float(shin_loss(mirrored, REAL, shins, weights)) == pytest.approx(0, abs=1e-5)
    assert float(shin_loss(REAL + 0.5, REAL, shins, weights)) == pytest.approx(1.5, abs=0.01)
