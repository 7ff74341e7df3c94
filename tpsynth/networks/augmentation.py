"""Differentiable augmentation of what a discriminator sees."""

import numpy as np
from keras import ops

from tpsynth.networks.layers import Tensor, as_float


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


def sample_jitter(random: np.random.Generator, count: int) -> np.ndarray:
    """Each row's chance for `distort`: a move, three changes of colour, and a hole."""
    return random.uniform(-1, 1, (count, 8)).astype("float32")


def moves(jitter: Tensor, width: int) -> Tensor:
    """[B, 2]: the whole pixels by which `distort` moves each image right and down."""
    return ops.round(jitter[:, :2] * width / 8)


def move(images: Tensor, jitter: Tensor) -> Tensor:
    """Moves each image by its `moves`, filling with zeros."""
    _, height, width, _ = images.shape
    steps = moves(jitter, width)
    for axis, size, equation in ((0, width, "bij,bhjc->bhic"), (1, height, "bij,bjwc->biwc")):
        places = np.arange(size, dtype="float32")
        is_source = ops.equal(places[:, None] - places, steps[:, axis, None, None])
        images = ops.einsum(equation, as_float(is_source), images)
    return images


def distort(images: Tensor, jitter: Tensor) -> Tensor:
    """Changes each image's colours and place, and cuts a hole in half of them.

    In a long run, a discriminator would otherwise learn the real images by heart.
    """
    _, height, width, _ = images.shape
    brightness, saturation, contrast = (jitter[:, index, None, None, None] for index in (2, 3, 4))
    images += 0.3 * saturation * (images - ops.mean(images, axis=3, keepdims=True))
    images += 0.2 * contrast * (images - ops.mean(images, axis=(1, 2, 3), keepdims=True))
    images += 0.15 * brightness

    inside = []
    for axis, size in enumerate((width, height)):
        middle = (jitter[:, 5 + axis, None] + 1) * size / 2
        inside.append(as_float(ops.abs(np.arange(size, dtype="float32") - middle) < size / 5))
    hole = inside[0][:, None] * inside[1][:, :, None] * as_float(jitter[:, 7, None, None] > 0)
    return move(images, jitter) * (1 - hole[..., None])
