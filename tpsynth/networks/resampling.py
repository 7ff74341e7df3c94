"""Linear resampling as matrix products, which are quick to differentiate."""

import numpy as np
from keras import ops

from tpsynth.networks.layers import Tensor


def interpolation(size: int, new_size: int) -> np.ndarray:
    """[new_size, size]: the weights of linear resampling."""
    sources = np.clip((np.arange(new_size) + 0.5) * size / new_size - 0.5, 0, size - 1)
    return np.asarray(np.maximum(1 - np.abs(sources[:, None] - np.arange(size)), 0), "float32")


def enlarge(images: Tensor) -> Tensor:
    """To twice the size, bilinearly: nearer to the scale that an ImageNet network knows."""
    for axis in (1, 2):
        blend = interpolation(images.shape[axis], 2 * images.shape[axis])
        images = ops.einsum(("ih,bhwc->biwc", "iw,bhwc->bhic")[axis - 1], blend, images)
    return images
