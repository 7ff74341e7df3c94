"""Noise inferred from a real image.

Both papers compare a generated image with the real one that its text describes. With random noise
the two share only what the text says, so that loss pulls toward a blurred mean. Given noise
inferred from the real image, as in a variational autoencoder, it teaches detail and variety.
"""

import keras
from keras import ops

from tpsynth.networks.layers import Tensor, activate, as_float, convolution, flatten


class NoiseEncoder(keras.Model):
    """Training only: an image to the mean and log variance of the noise that would draw it."""

    def __init__(self, width: int, noise_width: int) -> None:
        super().__init__()
        self.convolutions = [
            convolution(width, 4, 4),
            convolution(2 * width, 3, 2),
            convolution(4 * width, 3, 2),
        ]
        start = keras.initializers.VarianceScaling(0.1)
        self.projection = keras.layers.Dense(2 * noise_width, kernel_initializer=start)

    def call(self, images: Tensor) -> list[Tensor]:
        for layer in self.convolutions:
            images = activate(layer(images))
        return list(ops.split(as_float(self.projection(flatten(images) * 0.3)), 2, axis=1))


def infer_noise(
    encoder: NoiseEncoder, images: Tensor, noise: Tensor, is_inferred: Tensor
) -> tuple[Tensor, Tensor]:
    """Noise for each row, and its divergence from N(0, 1) in nats per dimension.

    Rows where `is_inferred` is 0 keep their random noise, as at inference.
    """
    mean, log_variance = (part * is_inferred[:, None] for part in encoder(images))
    divergence = ops.mean(ops.square(mean) + ops.exp(log_variance) - log_variance - 1) / 2
    return mean + noise * ops.exp(log_variance / 2), divergence


def perceptual_loss(real_maps: list[Tensor], fake_maps: list[Tensor], weights: Tensor) -> Tensor:
    """The L1 distance between backbone features, relative to their size. `weights` is [B]."""
    return sum(
        ops.mean(weights * _row_mean(ops.abs(real - fake)) / (_row_mean(ops.abs(real)) + 1e-3))
        for real, fake in zip(real_maps, fake_maps, strict=True)
    )


def _row_mean(features: Tensor) -> Tensor:
    return ops.mean(as_float(flatten(features)), axis=1)
