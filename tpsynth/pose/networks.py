"""Stage I's networks: the orientation selector, G1 and D1."""

import keras
import numpy as np
from keras import ops

from tpsynth.body.heat_maps import heat_maps, peaks
from tpsynth.body.joints import JOINT_COUNT, LIMBS
from tpsynth.networks.layers import (
    SpectralConvolution,
    Tensor,
    Upsample,
    activate,
    as_float,
    convolution,
    flatten,
    tile_over,
)
from tpsynth.networks.recurrent import SentenceLSTM

NOISE_WIDTH = 32
STRIDE = 4  # Of Stage I's heat maps.

_SPREAD = 6.0  # Pixels by which a joint typically strays from its basic pose.
_MIDDLE = np.array([32, 64, 0.5], "float32")


class OrientationSelector(keras.Model):
    """Words to the sentence vector and to logits over the K basic poses (the paper's F-ori)."""

    def __init__(self, vocabulary_size: int, width: int, count: int) -> None:
        super().__init__()
        self.encoder = SentenceLSTM(vocabulary_size, width)
        self.hidden, self.classifier = keras.layers.Dense(width, "relu"), keras.layers.Dense(count)

    def call(self, words: Tensor) -> tuple[Tensor, Tensor]:
        sentence = self.encoder(words)
        return sentence, as_float(self.classifier(self.hidden(sentence)))


class JointGenerator(keras.Model):
    """G1 that moves a basic pose's joints, and so always draws one peak for each."""

    def __init__(self, width: int) -> None:
        super().__init__(dtype="float32")
        self.hidden = [keras.layers.Dense(width, "silu") for _ in range(3)]
        self.outputs_layer = keras.layers.Dense(3 * JOINT_COUNT)

    def call(self, basic: Tensor, sentence: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        """Keypoints [B, 18, 3] and their heat maps."""
        features = ops.concatenate([_summary(basic), sentence, noise], axis=1)
        for layer in self.hidden:
            features = layer(features)
        changes = ops.reshape(as_float(self.outputs_layer(features)), (-1, JOINT_COUNT, 3))
        # A joint is shown or hidden outright; the gradient passes as if the choice were soft.
        logits = changes[..., 2:] + 4 * (basic[..., 2:] - 0.5)
        soft = ops.sigmoid(logits)
        visible = ops.stop_gradient(as_float(logits > 0)) + (soft - ops.stop_gradient(soft))
        positions = basic[..., :2] + _SPREAD * changes[..., :2]
        keypoints = ops.concatenate([positions, visible], axis=-1)
        return keypoints, heat_maps(keypoints, STRIDE)


class HeatMapGenerator(keras.Model):
    """G1 as in the paper: from the basic pose's heat maps to new heat maps."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder = [convolution(width // 8, 4, 2), convolution(width // 4, 4, 2)]
        self.decoder = [convolution(width // 4), Upsample(width // 8), Upsample(width // 8)]
        self.painter = convolution(JOINT_COUNT)

    def call(self, basic: Tensor, sentence: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        start = heat_maps(basic, STRIDE)
        features = start
        for layer in self.encoder:
            features = activate(layer(features))
        condition = tile_over(ops.concatenate([sentence, noise], axis=1), features)
        features = ops.concatenate([features, condition], axis=-1)
        for layer in self.decoder:
            features = activate(layer(features))
        maps = ops.sigmoid(as_float(self.painter(features)) + 6 * as_float(start) - 4)
        return peaks(maps, STRIDE), maps


class JointRegressor(JointGenerator):
    """The paper's baseline: coordinates straight from the sentence, with no basic pose or noise."""

    def call(self, basic: Tensor, sentence: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        return super().call(0 * basic + _MIDDLE, sentence, 0 * noise)


GENERATORS: dict[str, type[keras.Model]] = {
    "joints": JointGenerator,
    "heat_maps": HeatMapGenerator,
    "regression": JointRegressor,
}


class PoseDiscriminator(keras.Model):
    """D1: whether a pose is real, given the sentence and the basic pose."""

    def __init__(self, width: int, reads_maps: bool) -> None:
        super().__init__(dtype="float32")
        self.encoder = [
            SpectralConvolution(width // share, 4, 2) for share in (8, 4, 4) if reads_maps
        ]
        self.hidden = [SpectralConvolution(width, 1) for _ in range(3)]
        self.judge = keras.layers.Dense(1)

    def call(self, keypoints: Tensor, maps: Tensor, basic: Tensor, sentence: Tensor) -> Tensor:
        for layer in self.encoder:
            maps = activate(layer(maps))
        pose = as_float(flatten(maps)) if self.encoder else _geometry(keypoints, basic)
        features = ops.concatenate([pose, _summary(basic), sentence], axis=1)[:, None, None]
        for layer in self.hidden:
            features = ops.silu(layer(features))
        return as_float(self.judge(flatten(features)))


def _summary(basic: Tensor) -> Tensor:
    return flatten((basic - _MIDDLE) / np.array([16, 64, 1], "float32"))


def _geometry(keypoints: Tensor, basic: Tensor) -> Tensor:
    """Visible joints and limbs, measured from the basic pose."""
    visible = keypoints[..., 2:]
    offsets = (keypoints[..., :2] - basic[..., :2]) / _SPREAD
    starts, ends = (np.eye(JOINT_COUNT, dtype="float32")[joints] for joints in np.array(LIMBS).T)
    limbs = (
        ops.matmul(ends - starts, offsets) * ops.matmul(starts, visible) * ops.matmul(ends, visible)
    )
    return ops.concatenate([flatten(offsets * visible), flatten(visible), flatten(limbs)], axis=1)
