import math

import numpy as np
import pytest
import tensorflow as tf

from tpsynth.data import shards
from tpsynth.data.batches import batches
from tpsynth.face.decoder import caption_loss
from tpsynth.face.model import FaceModel
from tpsynth.face.task import attribute_loss, feature_matching_loss, pixel_loss

REAL = np.array([[1, 0], [0, 0]], "float32").reshape(2, 1, 1, 2)
FAKE = np.array([[0, 3], [1, 1]], "float32").reshape(2, 1, 1, 2)


def test_equation_4():
    assert float(pixel_loss(REAL, FAKE, np.ones(2, "float32"))) == pytest.approx(
        (1 + 3 + 1 + 1) / 4
    )
    assert float(pixel_loss(REAL, FAKE, np.array([0, 1], "float32"))) == pytest.approx((1 + 1) / 4)


def test_equation_5():
    assert float(feature_matching_loss(REAL, FAKE, np.ones(2, "float32"))) == pytest.approx(
        (1 + 9 + 1 + 1) / 4
    )


def test_equation_7_averages_over_words_and_ignores_padding():
    chances = np.array([[[0.1, 0.7, 0.2], [0.25, 0.25, 0.5], [0.3, 0.3, 0.4]]], "float32")
    expected = -(math.log(0.9 * 0.7 * 0.8) + math.log(0.75 * 0.75 * 0.5)) / 2
    assert float(caption_loss(np.log(chances), np.array([[1, 2, 0]]))) == pytest.approx(
        expected, rel=1e-4
    )


def test_the_attribute_loss_skips_what_is_unsaid():
    logits = np.array([[math.log(3), 50, math.log(3)]], "float32")
    expected = -(math.log(0.75) + math.log(0.25)) / 2
    assert float(attribute_loss(logits, np.array([[1, 0, -1]]))) == pytest.approx(expected)


def test_the_decoders_loss_reaches_every_weight_of_the_generator(data, config_of):
    config, records = config_of("face_small"), shards.read_records(data["face"], "train")
    model = FaceModel(config, FaceModel.fit_assets(config, records))
    task = model.stages(records)[1].create_task()
    with tf.GradientTape() as tape:
        cycle = task.losses(
            next(iter(batches(lambda step: task.sample(np.random.default_rng(step)), task.encode)))
        )["cycle"]
    assert all(
        np.abs(gradient).max() > 0
        for gradient in tape.gradient(cycle, model.generator.trainable_weights)
    )
