import numpy as np
import pytest
from keras import ops

from tpsynth.networks import layers
from tpsynth.networks.augmentation import shift
from tpsynth.networks.recurrent import BidirectionalLSTM, SentenceLSTM


@pytest.mark.parametrize("seed", range(3))
def test_upsample_is_nearest_upsampling_then_a_convolution(seed):
    features, layer = (
        np.random.default_rng(seed).normal(size=(2, 5, 3, 4)).astype("float32"),
        layers.Upsample(6),
    )
    result = layer(features)
    expected = ops.conv(features.repeat(2, 1).repeat(2, 2), layer.kernel, padding="same")
    np.testing.assert_allclose(result, expected, atol=1e-5)
    layer.fold()
    np.testing.assert_allclose(layer(features), expected, atol=1e-5)


def test_spectral_convolution_divides_by_the_largest_singular_value_and_keeps_its_kernel():
    layer, identity = layers.SpectralConvolution(2, 1), np.eye(2, dtype="float32")[:, None, None]
    layer(identity)
    layer.kernel.assign([[[[5.0, 0.0], [0.0, 2.0]]]])
    for _ in range(20):
        layer.refresh()
    np.testing.assert_allclose(layer(identity)[:, 0, 0], 1.4 * np.diag([1, 0.4]), atol=1e-5)
    assert layer.kernel.numpy().max() == 5


@pytest.mark.parametrize("encoder", [SentenceLSTM, BidirectionalLSTM])
def test_padding_does_not_change_a_text(encoder):
    network = encoder(9, 8)
    alone = network(np.array([[5, 7, 2]])).numpy()[0]
    padded = network(np.array([[5, 7, 2, 0, 0], [3, 4, 5, 6, 2]])).numpy()[0]
    np.testing.assert_allclose(padded[: len(alone)], alone, atol=1e-6)


def test_the_backward_half_reads_what_follows_each_word():
    first, second = BidirectionalLSTM(9, 8)(np.array([[3, 7, 2], [4, 7, 2]])).numpy()
    np.testing.assert_allclose(first[1:, 4:], second[1:, 4:], atol=1e-6)
    assert np.abs(first[1, :4] - second[1, :4]).max() > 1e-4


def test_shift_moves_pixels_and_fills_with_zeros():
    image = np.arange(1, 7, dtype="float32").reshape(1, 2, 3, 1)
    assert shift(image, np.array([[1, 2]], "int32"), 1).numpy()[0, ..., 0].tolist() == [
        [2, 3, 0],
        [5, 6, 0],
    ]
