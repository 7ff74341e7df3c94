"""Building blocks of the generators and discriminators.

None of them mixes the rows of a batch, so a step gives the same result on any number of replicas.
"""

from collections.abc import Callable, Iterable
from typing import Any

import keras
import numpy as np
from keras import ops

# keras.ops works on the tensors of whichever backend is in use.
type Tensor = Any

# Row i lists the taps of a 3-tap kernel that reach one source pixel after nearest upsampling.
_NEAREST_TAPS = np.array([[0, 0, 1], [0, 1, 1], [1, 1, 0], [1, 0, 0]], "float32")
# Makes up for what the activation takes away, so that features keep their size with depth.
_GAIN = 1.4


def activate(features: Tensor) -> Tensor:
    return ops.leaky_relu(features, 0.2)


def as_float(values: Tensor) -> Tensor:
    return ops.cast(values, "float32")


def flatten(features: Tensor) -> Tensor:
    return ops.reshape(features, (-1, int(np.prod(features.shape[1:]))))


def tile_over(vectors: Tensor, features: Tensor) -> Tensor:
    """[B, C] repeated at every pixel of the features."""
    vectors = ops.cast(vectors, features.dtype)[:, None, None, :]
    return ops.tile(vectors, (1, features.shape[1], features.shape[2], 1))


def layers_of[Kind](kind: type[Kind], networks: Iterable[keras.Layer]) -> list[Kind]:
    """The built layers of this kind, at any depth."""
    layers = (layer for network in networks for layer in network._flatten_layers())
    return [layer for layer in layers if layer.built and isinstance(layer, kind)]


def convolution(filters: int, size: int = 3, stride: int = 1) -> keras.layers.Conv2D:
    return keras.layers.Conv2D(filters, size, stride, "same", kernel_initializer="lecun_normal")


class Upsample(keras.layers.Layer):
    """Nearest upsampling then a 3x3 convolution, computed as one 4x4 transposed convolution."""

    def __init__(self, filters: int) -> None:
        super().__init__()
        self.filters = filters
        self.folded: Callable[[], keras.Variable] | None = None

    def build(self, shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight(
            (3, 3, shape[-1], self.filters), "lecun_normal", name="kernel"
        )

    def call(self, features: Tensor) -> Tensor:
        kernel = self._expanded() if self.folded is None else ops.convert_to_tensor(self.folded())
        return ops.conv_transpose(features, kernel, 2, "same")

    def fold(self) -> None:
        """Expands the kernel once and for all, for inference."""
        kernel = keras.Variable(self._expanded(), trainable=False)
        self.folded = lambda: kernel  # As an attribute, it would count among the layer's weights.

    def _expanded(self) -> Tensor:
        taps = ops.cast(np.kron(_NEAREST_TAPS, _NEAREST_TAPS), self.compute_dtype)
        kernel = ops.matmul(taps, ops.reshape(self.kernel, (9, -1)))
        return ops.transpose(ops.reshape(kernel, (4, 4, -1, self.filters)), (0, 1, 3, 2))


class Modulation(keras.layers.Layer):
    """Normalises each pixel's channels, scales and shifts them by a style vector, and activates."""

    def build(self, features_shape: tuple[int, ...], style_shape: tuple[int, ...]) -> None:
        start = keras.initializers.VarianceScaling(0.1)
        self.affine = keras.layers.Dense(2 * features_shape[-1], kernel_initializer=start)
        self.affine.build(style_shape)

    def call(self, features: Tensor, style: Tensor) -> Tensor:
        scale, shift = ops.split(self.affine(style)[:, None, None, :], 2, axis=-1)
        power = ops.mean(ops.square(features), axis=-1, keepdims=True)
        return activate(features * ops.rsqrt(power + 1e-4) * (1 + scale) + shift)


class SpectralConvolution(keras.layers.Layer):
    """A convolution whose kernel is divided by its largest singular value.

    Keras's SpectralNormalization overwrites the kernel instead, which hides the norm from the
    gradient. The direction estimate advances only in `refresh`, so `call` changes no state.
    """

    def __init__(self, filters: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.filters, self.size, self.stride = filters, size, stride

    def build(self, shape: tuple[int, ...]) -> None:
        kernel_shape = (self.size, self.size, shape[-1], self.filters)
        self.kernel = self.add_weight(kernel_shape, "orthogonal", name="kernel", autocast=False)
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")
        start = keras.initializers.Constant(self.filters**-0.5)
        self.direction = self.add_weight(
            (self.filters, 1), start, name="direction", trainable=False, autocast=False
        )

    def refresh(self) -> None:
        """One step of power iteration."""
        matrix = ops.reshape(self.kernel, (-1, self.filters))
        direction = ops.matmul(ops.transpose(ops.matmul(matrix, self.direction)), matrix)
        self.direction.assign(ops.transpose(direction) / ops.sqrt(ops.sum(ops.square(direction))))

    def call(self, features: Tensor) -> Tensor:
        stretched = ops.matmul(ops.reshape(self.kernel, (-1, self.filters)), self.direction)
        kernel = self.kernel * (_GAIN * ops.rsqrt(ops.sum(ops.square(stretched))))
        kernel = ops.cast(kernel, self.compute_dtype)
        return ops.conv(features, kernel, self.stride, "same") + self.bias


class Refinement(keras.layers.Layer):
    """A residual step at one resolution, which the deep generators add to the plain ones."""

    def __init__(self, filters: int) -> None:
        super().__init__()
        self.convolution, self.modulation = convolution(filters), Modulation()

    def call(self, features: Tensor, style: Tensor) -> Tensor:
        return features + self.modulation(self.convolution(features), style)


class ResidualDownsample(keras.layers.Layer):
    def __init__(self, filters: int) -> None:
        super().__init__()
        self.inner = SpectralConvolution(filters // 2)
        self.reducer = SpectralConvolution(filters, 4, 2)
        self.shortcut = SpectralConvolution(filters, 2, 2)

    def call(self, features: Tensor) -> Tensor:
        return 0.8 * (self.reducer(activate(self.inner(features))) + self.shortcut(features))


def discriminator_trunk(widths: list[int], is_large: bool, scale: int) -> list[keras.Layer]:
    """Layers that halve an image once for each width, after bringing it down by `scale`."""
    if is_large:
        first = SpectralConvolution(widths[0], 3 * scale, scale)
        return [first, *(ResidualDownsample(min(2 * width, 8 * widths[0])) for width in widths)]
    first = SpectralConvolution(widths[0], 4 * scale, 2 * scale)
    return [first, *(SpectralConvolution(width, 4, 2) for width in widths[1:])]
