import math

import numpy as np
import pytest

from tpsynth.person import attention
from tpsynth.person.config import PersonConfig
from tpsynth.person.generator import AttentionalUpsampling
from tpsynth.person.task import masked_loss, stage_two_terms
from tpsynth.training.task import weighted_terms


def floats(values):
    return np.array(values, "float32")


def test_equation_4_ignores_padding():
    words, pixels = floats([[[1, 0], [0, 1], [9, 9]]]), floats([[[[math.log(3), 0], [0, 0]]]])
    attended = attention.text_to_visual(words, np.array([[True, True, False]]), pixels)
    np.testing.assert_allclose(attended[0, 0], [[0.75, 0.25], [0.5, 0.5]], atol=1e-6)


def test_equation_5_doubles_the_size_and_depends_on_each_input():
    random, block = (
        np.random.default_rng(0),
        AttentionalUpsampling(4, 6, 3, attends=True, styled=False),
    )
    inputs = [floats(random.normal(size=shape)) for shape in ((1, 3, 5), *[(1, 4, 2, 4)] * 3)]

    def upsample(words, image, pose, previous):
        return block(words, np.ones((1, 3), bool), image, [pose, previous], floats([[0]])).numpy()

    result = upsample(*inputs)
    assert result.shape == (1, 8, 4, 3)
    for changed in range(4):
        others = [-each if index == changed else each for index, each in enumerate(inputs)]
        assert np.abs(upsample(*others) - result).max() > 1e-3


def test_equation_6():
    contexts = attention.visual_to_text(floats([[[1, 0], [0, 1]]]), floats([[[math.log(4), 0]]]))
    np.testing.assert_allclose(contexts, [[[0.8, 0.2]]], atol=1e-6)


def test_equation_7_sums_over_scales_and_ignores_padding():
    # With one region, each word's context is that region.
    images = floats([[[2, 0]], [[0, 1]]])
    words = floats([[[1, 0], [3, 4]], [[0, 2], [7, 7]]])
    distances = attention.visual_text_distance(
        [images, images], words, np.array([[True, True], [True, False]])
    )
    one_scale = [[math.log(math.exp(1) + math.exp(0.6)), 0], [math.log(1 + math.exp(0.8)), 1]]
    np.testing.assert_allclose(distances, 2 * np.array(one_scale), atol=1e-5)


def test_equation_8():
    expected = -math.log(3 / 4 * 4 / 6) - math.log(3 / 5 * 4 / 5)
    assert float(attention.multimodal_loss(np.log(floats([[3, 1], [2, 4]])))) == pytest.approx(
        expected / 2
    )


def test_equation_9():
    terms = stage_two_terms(1, 2, 3, PersonConfig(masked_weight=10, similarity_weight=100))
    assert weighted_terms(terms, "generator")["generator"] == 321


def test_equation_10():
    generated = floats([[[[1, -1, 1], [5, 5, 5]]]])
    assert float(
        masked_loss(generated, 0 * generated, np.array([[[True, False]]]))
    ) == pytest.approx(3 / 6)
