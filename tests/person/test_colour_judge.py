import numpy as np
import pytest

from tpsynth.person.captions import COLOURS
from tpsynth.person.colour_judge import ColourJudge, colour_loss
from tpsynth.person.pairs import OTHER_COLOUR, UNNAMED


def test_each_garment_is_judged_by_its_own_pixels_wherever_they_lie():
    image = np.random.default_rng(0).uniform(-1, 1, (128, 64, 3)).astype("float32")
    masks = np.zeros((128, 64, 2), bool)
    masks[32:64, 16:48, 0] = masks[64:96, 16:48, 1] = True
    changed, mirrored = image.copy(), image[:, ::-1]
    changed[64:] = 1
    logits = ColourJudge(4)(np.stack([image, changed, mirrored]), np.stack([masks] * 3)).numpy()
    np.testing.assert_allclose(logits[1, 0], logits[0, 0], atol=1e-5)
    assert np.abs(logits[1, 1] - logits[0, 1]).max() > 0.01
    np.testing.assert_allclose(logits[2], logits[0], atol=1e-5)


def test_only_listed_colours_cost_anything_and_only_above_the_margin():
    logits, guess = np.zeros((2, 2, len(COLOURS)), "float32"), np.log(len(COLOURS))
    labels = np.array([[3, UNNAMED], [OTHER_COLOUR, UNNAMED]], "int64")
    assert float(colour_loss(logits, labels)) == pytest.approx(guess / 4)
    assert float(colour_loss(logits, labels, 1.0)) == pytest.approx((guess - 1) / 4)
    assert float(colour_loss(logits, labels, 3.0)) == 0
