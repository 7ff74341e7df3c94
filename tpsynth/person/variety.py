"""Training only: a loss against drawing one person for every seed.

The real photo is one more answer to the same caption and pose. So two seeds' pictures should be
about as far from each other as from it.
"""

from keras import ops

from tpsynth.networks.layers import Tensor, as_float

# A generator is never exact, which adds to its distance from the photo.
_ENOUGH = 0.8
# Another background is the cheapest difference, and does not make another person.
_BACKGROUND_SHARE = 0.15
_SHIN_WEIGHT = 3.0


def sameness_loss(
    images: list[Tensor], maps: list[list[Tensor]], body: Tensor, weights: Tensor
) -> Tensor:
    """1 for twins, 0 for pictures that differ enough in coarse colour and in deepest features.

    `images` and their `maps` are the real, the drawn and another seed's. `body` is a mask
    [B, H, W, 1], and `weights` is [B].
    """
    colours = [_evenly_exposed(_pooled(each, 16)) for each in images]
    emphasis = ops.maximum(body, _BACKGROUND_SHARE)
    shortfalls = []
    for real, drawn, other in (colours, [each[-1] for each in maps]):
        cells = _pooled(emphasis, drawn.shape[1])
        apart, wanted = (
            ops.mean(cells * ops.abs(as_float(drawn - each)), axis=(1, 2, 3))
            for each in (other, real)
        )
        shortfalls.append(ops.relu(1 - apart / ops.stop_gradient(_ENOUGH * wanted + 1e-6)))
    return ops.mean(weights * ops.stack(shortfalls))


def shin_loss(image: Tensor, target: Tensor, shins: Tensor, weights: Tensor) -> Tensor:
    """The error in the shins' mean colour. Without it, seeds differ by baring trousered legs."""
    shins = as_float(shins)[..., None]
    errors = ops.sum((image - target) * shins, axis=(1, 2)) / (ops.sum(shins, axis=(1, 2)) + 1)
    return _SHIN_WEIGHT * ops.mean(weights[:, None] * ops.abs(errors))


def _evenly_exposed(images: Tensor) -> Tensor:
    """Or else the loss is met by glare and gloom."""
    mean, variance = ops.moments(images, [1, 2], keepdims=True)
    return (images - mean) * ops.rsqrt(variance + 1e-3)


def _pooled(images: Tensor, rows: int) -> Tensor:
    side = images.shape[1] // rows
    return ops.average_pool(images, side, side)
