"""mPG2: PG2 (Ma et al., 2017) moves the person, and a second network then edits by the text."""

import copy

import keras
import numpy as np
from keras import ops

from tpsynth.body.heat_maps import pose_maps
from tpsynth.data.sampling import Arrays, Batch, text_chance
from tpsynth.networks.layers import (
    Modulation,
    SpectralConvolution,
    Tensor,
    Upsample,
    activate,
    as_float,
    convolution,
    discriminator_trunk,
    flatten,
)
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.networks.recurrent import SentenceLSTM
from tpsynth.person.config import PersonConfig
from tpsynth.person.generator import Encoder
from tpsynth.person.pairs import Pairs
from tpsynth.person.task import masked_loss
from tpsynth.pose.examples import Example
from tpsynth.training.task import Task, adversaries, weighted_terms


class UNet(keras.layers.Layer):
    """Images to an image, before its tanh. A dense middle lets a detail move anywhere."""

    def __init__(self, config: PersonConfig, has_dense_middle: bool = False) -> None:
        super().__init__()
        width, scale = config.width, config.scale
        widths = [width // 2, 3 * width // 2, 3 * width, 4 * width]
        self.stem = convolution(widths[0], 4 * scale, 2 * scale)
        self.encoder = Encoder(convolution(widths[0], 1), widths[1:])
        sizes = (2 * width, 8 * 4 * widths[-1]) if has_dense_middle else ()
        self.middle = [keras.layers.Dense(size) for size in sizes]
        self.decoder = [Upsample(each) for each in widths[-2::-1]]
        self.modulations = [Modulation() for _ in self.decoder]
        self.enlargers = [Upsample(widths[0]) for _ in range(scale.bit_length())]
        self.painter = convolution(3)

    def call(
        self, images: Tensor, pose: Tensor | None = None, sentence: Tensor | None = None
    ) -> Tensor:
        features = activate(self.stem(images))
        if pose is not None:
            features = ops.concatenate([features, pose], axis=-1)
        features, *skipped = self.encoder(features)
        if self.middle:
            spread = self.middle[1](self.middle[0](flatten(features)))
            features += ops.reshape(spread, (-1, *features.shape[1:]))
        style = ops.zeros_like(features[:, 0, 0, :1]) if sentence is None else sentence
        for layer, modulation, skip in zip(self.decoder, self.modulations, skipped, strict=True):
            features = ops.concatenate([modulation(layer(features), style), skip], axis=-1)
        for layer in self.enlargers:
            features = activate(layer(features))
        return as_float(self.painter(features))


class Mover(keras.Model):
    """PG2: its G1 draws a coarse picture in the new pose, and its G2 adds a difference map."""

    def __init__(self, config: PersonConfig) -> None:
        super().__init__(autocast=False)  # bfloat16 would round keypoints to half a pixel.
        self.drafter, self.refiner = UNet(config, has_dense_middle=True), UNet(config)

    def call(self, reference: Tensor, keypoints: Tensor) -> list[Tensor]:
        """Both pictures, before their tanh."""
        coarse = self.drafter(reference, pose=pose_maps(keypoints, 2))
        held = ops.stop_gradient(coarse)  # The coarse picture answers to its L1 loss alone.
        return [coarse, held + self.refiner(ops.concatenate([reference, ops.tanh(held)], axis=-1))]


class Generator(keras.Model):
    """The mover never sees the text, and the editor sees only the moved picture and the text."""

    def __init__(self, config: PersonConfig, vocabulary_size: int) -> None:
        super().__init__(autocast=False)
        self.mover, self.editor = Mover(config), UNet(config)
        self.text_encoder = SentenceLSTM(vocabulary_size, 4 * config.width)

    def call(
        self,
        words: Tensor,
        reference: Tensor,
        has_reference: Tensor,
        keypoints: Tensor,
        noise: Tensor,
    ) -> dict[str, Tensor]:
        """As the default generator's, though it uses no noise, and its one word is the sentence."""
        _, moved = self.mover(reference * has_reference[:, None, None, None], keypoints)
        moved, sentence = ops.stop_gradient(moved), self.text_encoder(words)
        image = ops.tanh(moved + self.editor(ops.tanh(moved), sentence=sentence))
        return {"image": image, "words": sentence[:, None], "sentence": sentence}


class PairDiscriminator(keras.Model):
    """It sees the reference too, so that a copy of it does not pass."""

    def __init__(self, config: PersonConfig) -> None:
        super().__init__()
        widths = [config.width * factor for factor in (1, 2, 4, 4)]
        self.convolutions = discriminator_trunk(widths, False, config.scale)
        self.judge = SpectralConvolution(1, 1)

    def call(self, reference: Tensor, images: Tensor) -> Tensor:
        features = ops.concatenate([reference, images], axis=-1)
        for layer in self.convolutions:
            features = activate(layer(features))
        return as_float(self.judge(features))


def pose_mask_loss(generated: Tensor, real: Tensor, mask: Tensor) -> Tensor:
    """PG2's equation 1: the person paper's equation 10 under 1 + M, so the background counts."""
    return masked_loss(generated, real, 1 + as_float(mask))


class MovingTask(Task):
    """PG2's equations 1 to 4. No garment is dyed: with no text, a dye could not be foreseen."""

    def __init__(self, config: PersonConfig, mover: Mover, posed: list[Example]) -> None:
        self.config, self.mover, self.batch_size = config, mover, config.batch_size
        self.pairs = Pairs(copy.replace(config, reference_dye_share=0, target_dye_share=0), posed)
        self.discriminator = PairDiscriminator(config)
        self.players = adversaries(
            config, {"generator/mover": mover}, {"discriminator": self.discriminator}
        )

    def sample(self, random: np.random.Generator) -> Arrays:
        chance = text_chance(random)
        rows = [self.pairs.sample(chance) for _ in range(self.batch_size)]
        names = "image", "mask", "reference", "has_reference", "keypoints"
        return {name: np.stack([row[name] for row in rows]) for name in names}

    def encode(self, batch: Batch) -> Batch:
        return batch

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        reference, target, coarse, refined = self.draw(batch)
        real, fake = (self.discriminator(reference, each) for each in (target, refined))
        weight, mask = self.config.masked_weight, batch["mask"]
        terms = {
            "coarse": (weight, pose_mask_loss(coarse, target, mask)),
            "refined": (weight, pose_mask_loss(refined, target, mask)),
            "adversarial": (1.0, generator_loss([fake])),
        }
        critic = discriminator_loss([real], [fake])
        return weighted_terms(terms, "generator") | {"discriminator": critic}

    def draw(self, batch: Batch) -> list[Tensor]:
        """Reference, target, coarse result and refined result."""
        reference = batch["reference"] * batch["has_reference"][:, None, None, None]
        moved = self.mover(reference, batch["keypoints"])
        return [reference, batch["image"], *map(ops.tanh, moved)]
