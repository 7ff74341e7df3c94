"""Discriminator heads on frozen ImageNet features, which know textures that pixels teach slowly."""

import keras

from tpsynth.networks.layers import SpectralConvolution, Tensor, activate, as_float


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

    def call(self, maps: list[Tensor]) -> list[Tensor]:
        return [
            as_float(judge(activate(hidden(features))))
            for hidden, judge, features in zip(self.hidden, self.judges, maps, strict=True)
        ]
