import functools

import keras
import numpy as np
import pytest

from tpsynth.errors import UsageError
from tpsynth.networks.backbones import InceptionV3, ResNet18

IMAGE = np.sin(np.arange(64 * 64 * 3, dtype="float32") / 7).reshape(1, 64, 64, 3)


def test_resnet_matches_keras_hub():
    # The means and maxima of keras-hub's P2, P3 and P4 for the same weights and image.
    maps = [features.numpy() for features in ResNet18()(IMAGE)]
    assert [features.shape[1:] for features in maps] == [(16, 16, 64), (8, 8, 128), (4, 4, 256)]
    found = [[features.mean(), features.max()] for features in maps]
    np.testing.assert_allclose(
        found, [[2.8114, 26.5572], [2.13, 20.1503], [1.1732, 23.194]], rtol=1e-3
    )


def test_inception_gives_three_maps_and_stays_frozen(monkeypatch):
    untrained = functools.partial(keras.applications.InceptionV3, weights=None)
    monkeypatch.setattr(keras.applications, "InceptionV3", untrained)
    network = InceptionV3()
    assert [features.shape[1:] for features in network(IMAGE)] == [
        (15, 15, 288),
        (7, 7, 768),
        (3, 3, 2048),
    ]
    assert not network.trainable_weights


def test_a_failed_inception_download_names_the_way_out(monkeypatch):
    def fail(**_):
        raise Exception("URL fetch failure")

    monkeypatch.setattr(keras.applications, "InceptionV3", fail)
    with pytest.raises(UsageError, match="--backbone=resnet18"):
        InceptionV3()
