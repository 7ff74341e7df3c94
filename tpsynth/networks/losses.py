"""The losses that both papers share. Discriminators return logits."""

from collections.abc import Sequence

from keras import ops

from tpsynth.networks.layers import Tensor
from tpsynth.networks.synthesis import pool


def discriminator_loss(real_logits: Sequence[Tensor], fake_logits: Sequence[Tensor]) -> Tensor:
    """-E[log D(real)] - E[log(1 - D(fake))], summed over the discriminator's heads.

    Equation 1 of the face paper; equations 1 (one head) and 12 (three) of the person paper.
    """
    return sum(
        ops.mean(ops.softplus(-real)) + ops.mean(ops.softplus(fake))
        for real, fake in zip(real_logits, fake_logits, strict=True)
    )


def generator_loss(fake_logits: Sequence[Tensor]) -> Tensor:
    """-E[log D(fake)], summed over heads: equations 2 and 11 of the person paper."""
    return sum(ops.mean(ops.softplus(-fake)) for fake in fake_logits)


def saturating_generator_loss(fake_logits: Sequence[Tensor]) -> Tensor:
    """E[log(1 - D(fake))]: equation 2 of the face paper."""
    return -generator_loss([-fake for fake in fake_logits])


def smooth_distance(errors: Tensor, size: int) -> Tensor:
    """About the absolute errors of squares of this size, with no kink at zero."""
    return ops.sqrt(ops.square(pool(errors, size)) + 0.01)


def mask_loss(logits: Tensor, masks: Tensor) -> Tensor:
    """Cross-entropy against masks in [-1, 1]."""
    return ops.softplus(logits) - logits * (0.5 + 0.5 * masks)
