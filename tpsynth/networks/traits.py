"""Two small networks about traits: one sees them in a picture, and one makes up those unsaid."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import ops

from tpsynth.networks.layers import Tensor, activate, as_float, flatten

# A picture shows a trait clearly enough at this logit. More would be caricature.
_MARGIN = 1.5


class Judge(keras.Model):
    """The transformer's taps to a logit for each trait, as if half of all pictures had it."""

    def __init__(self, traits: int, width: int) -> None:
        super().__init__()
        self.narrower = keras.layers.Dense(width)
        self.hidden = keras.layers.Dense(4 * width)
        self.classifier = keras.layers.Dense(traits, kernel_initializer="zeros")

    def call(self, taps: Tensor) -> Tensor:
        features = activate(self.narrower(ops.concatenate(ops.unstack(taps, axis=1)[1:], axis=-1)))
        return as_float(self.classifier(activate(self.hidden(0.5 * flatten(features)))))


def disobedience(logits: Tensor, traits: Tensor) -> Tensor:
    """[B]: by how much the traits that are affirmed or denied fall short of being clear."""
    return ops.mean(ops.abs(traits) * ops.relu(_MARGIN - ops.sign(traits) * logits), axis=1)


class Completer(keras.layers.Layer):
    """Draws the unsaid traits one by one, each given all before it (Uria et al., 2014).

    A trait is denied, unknown or affirmed as a logistic variable falls below, between or above two
    thresholds. The seed fixes each variable's noise, so a changed statement flips few others.
    """

    def __init__(self, order: Sequence[int], width: int) -> None:
        super().__init__(dtype="float32")
        self.order, count = list(order), len(order)
        start = keras.initializers.RandomNormal(stddev=0.1)
        self.inputs = self.add_weight((count, 3, width), start, name="inputs")
        self.start = self.add_weight((width,), start, name="start")
        self.outputs = self.add_weight((width, count), "zeros", name="outputs")
        self.means = self.add_weight((count,), "zeros", name="means")
        self.gaps = self.add_weight((count,), "zeros", name="gaps")
        self.built = True

    def loss(self, traits: Tensor, is_given: Tensor) -> Tensor:
        """The negative log likelihood of the traits [N, T] that are not given."""
        steps = as_float(traits[..., None] > np.array([-2, -1, 0], "float32"))
        centres = ops.matmul(ops.relu(self._hear(steps * is_given[..., None])), self.outputs)
        above = ops.sigmoid(centres[..., None] - self._thresholds()[:, 1:])
        chances = ops.where(
            traits > 0,
            above[..., 1],
            ops.where(traits < 0, 1 - above[..., 0], above[..., 0] - above[..., 1]),
        )
        return -ops.mean((1 - is_given) * ops.log(chances + 1e-6))

    def call(self, statements: Tensor, noise: Tensor) -> Tensor:
        """Each trait as the seed has it, given the statements. `noise` [B, T] is unit normal."""
        said, affirmed = ops.abs(statements), ops.relu(statements)
        hidden = self._hear(ops.stack([said, affirmed, affirmed], axis=-1))
        spread = ops.clip(ops.erf(noise * 0.5**0.5), -0.999999, 0.999999)
        bars = self._thresholds() - ops.log((1 + spread) / (1 - spread))[..., None]
        bars, unsaid, inputs, outputs = (
            ops.unstack(each, axis=axis)
            for each, axis in (
                (bars, 1),
                (1 - said[..., None], 1),
                (self.inputs, 0),
                (ops.expand_dims(self.outputs, -1), 1),
            )
        )
        steps = {}
        for trait in self.order:
            steps[trait] = as_float(ops.matmul(ops.relu(hidden), outputs[trait]) > bars[trait])
            hidden += ops.matmul(steps[trait] * unsaid[trait], inputs[trait])
        return ops.sum(ops.stack([steps[trait] for trait in sorted(steps)], axis=1), axis=-1) - 2

    def _hear(self, steps: Tensor) -> Tensor:
        inputs = ops.reshape(self.inputs, (-1, self.inputs.shape[-1]))
        return self.start + ops.matmul(flatten(steps), inputs)

    def _thresholds(self) -> Tensor:
        """[T, 3]. The first is always passed: it marks a trait as drawn."""
        gaps = ops.exp(4 * self.gaps)  # The factors let a few thousand steps take these far.
        return ops.stack([gaps - 1e9, -gaps, gaps], axis=-1) - 4 * self.means[:, None]


def telling_order(traits: np.ndarray) -> list[int]:
    """The columns of [N, T], first those that tell most of the others."""
    centred = traits - traits.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0) + 1e-6
    ties = np.square(centred.T @ centred).sum(axis=0).round(3)
    return np.argsort(-ties, kind="stable").tolist()


def completed(statements: Tensor, drawn: Tensor, emphasis: float) -> Tensor:
    """What a generator is told. Half a smile is half a smile at every seed."""
    return ops.where(ops.equal(statements, 0), drawn, emphasis * statements)
