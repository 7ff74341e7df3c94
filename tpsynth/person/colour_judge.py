"""Training only: a classifier that names the colours of a picture's garments.

A pixel loss hardly minds a shirt between the reference's green and the text's white. This does.
"""

import keras
import numpy as np
from keras import ops

from tpsynth.networks.layers import Tensor, as_float
from tpsynth.person.captions import COLOURS

# Lightness, and two differences between channels, which are far smaller in street photos.
_OPPONENT = np.array([[0.7, 4, -2], [0.7, -4, -2], [0.7, 0, 4]], "float32")


class ColourJudge(keras.Model):
    """It sees each pixel's colour alone, so there is no pattern with which to fool it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = [keras.layers.Dense(2 * width, "silu") for _ in range(2)]
        self.pooled = keras.layers.Dense(2 * width, "silu")
        self.classifier = keras.layers.Dense(len(COLOURS))

    def call(self, images: Tensor, masks: Tensor) -> Tensor:
        """Images and masks [B, H, W, 2] to logits [B, 2, colours]."""
        side = images.shape[2] // 16
        features, masks = (
            ops.reshape(ops.average_pool(as_float(each), side, side), (-1, 32 * 16, each.shape[-1]))
            for each in (images, masks)
        )
        features = ops.matmul(features, _OPPONENT)
        for layer in self.hidden:
            features = layer(features)
        shares = ops.transpose(masks / (ops.sum(masks, axis=1, keepdims=True) + 1e-3), (0, 2, 1))
        features = ops.matmul(shares, as_float(features))
        # Blue means denim below, and something brighter above.
        parts = ops.ones_like(features[..., :1]) * np.array([[-1], [1]], "float32")
        return as_float(self.classifier(self.pooled(ops.concatenate([features, parts], axis=-1))))


def colour_loss(logits: Tensor, labels: Tensor, margin: float = 0.0) -> Tensor:
    """Cross-entropy above the margin. Labels [B, 2] that are not in COLOURS count as right."""
    is_label = as_float(ops.equal(labels[..., None], ops.arange(len(COLOURS), dtype=labels.dtype)))
    return ops.mean(ops.relu(-ops.sum(is_label * ops.log_softmax(logits), axis=-1) - margin))
