"""Discriminator heads on frozen ImageNet features, which know textures that pixels teach slowly."""

import keras
from keras import ops

from tpsynth.networks.layers import SpectralConvolution, Tensor, activate, as_float
from tpsynth.networks.vision_transformer import TAPS, VisionTransformer


class FeatureHeads(keras.layers.Layer):
    """A backbone's three feature maps to three maps of logits."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = [
            SpectralConvolution(width, 3, 2),
            SpectralConvolution(width, 3),
            SpectralConvolution(2 * width, 1),
        ]
        self.judges = [SpectralConvolution(1) for _ in self.hidden]

    def call(self, maps: list[Tensor], condition: Tensor) -> list[Tensor]:
        return [
            as_float(judge(activate(hidden(features))))
            for hidden, judge, features in zip(self.hidden, self.judges, maps, strict=True)
        ]


class LargeFeatureHeads(keras.layers.Layer):
    """Deeper heads, which see most of the image and judge it against its condition."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = [
            [
                *(SpectralConvolution(factor * width, 3, 2) for factor in (2, 4, 4)[first:]),
                SpectralConvolution(4 * width),
            ]
            for first in range(3)
        ]
        self.judges = [keras.layers.Conv2D(1, 1) for _ in self.hidden]
        self.projections = [
            keras.layers.Dense(4 * width, use_bias=False, kernel_initializer="zeros")
            for _ in self.hidden
        ]

    def call(self, maps: list[Tensor], condition: Tensor) -> list[Tensor]:
        logits = []
        for layers, judge, projection, features in zip(
            self.hidden, self.judges, self.projections, maps, strict=True
        ):
            for layer in layers:
                features = activate(layer(features))
            agreement = as_float(features * projection(condition)[:, None, None])
            logits.append(
                as_float(judge(features))[..., 0]
                + ops.sum(agreement, axis=-1) * features.shape[-1] ** -0.5
            )
        return logits


def feature_heads(width: int, is_large: bool) -> keras.Layer:
    return (LargeFeatureHeads if is_large else FeatureHeads)(2 * width)


class TransformerHeads(keras.layers.Layer):
    """Images to three maps of logits, through the frozen vision transformer."""

    def __init__(self, width: int, patch_size: int, outputs: int = 1) -> None:
        super().__init__()
        self.transformer = VisionTransformer(patch_size)
        self.hidden = [[SpectralConvolution(3 * width, size) for size in (1, 3)] for _ in TAPS]
        self.judges = [keras.layers.Conv2D(outputs, 1) for _ in self.hidden]

    def call(self, images: Tensor) -> list[Tensor]:
        logits = []
        for layers, judge, features in zip(
            self.hidden, self.judges, self.transformer(images), strict=True
        ):
            for layer in layers:
                features = activate(layer(features))
            logits.append(as_float(judge(features)))
        return logits
