"""Differentiable augmentation of what a discriminator sees."""

import numpy as np
from keras import ops

from tpsynth.networks.layers import Tensor


def sample_offsets(random: np.random.Generator, count: int, reach: int) -> np.ndarray:
    """One shift for the whole batch, repeated so that every replica has it."""
    return np.tile(random.integers(0, 2 * reach + 1, 2, "int32"), (count, 1))


def shift(images: Tensor, offsets: Tensor, reach: int) -> Tensor:
    """Moves the images by `offsets - reach` pixels, filling with zeros."""
    if not reach:
        return images
    padded = ops.pad(images, ((0, 0), (reach, reach), (reach, reach), (0, 0)))
    start = ops.pad(offsets[0], ((1, 1),))
    return ops.reshape(ops.slice(padded, start, ops.shape(images)), ops.shape(images))
