"""The second stage: the face GAN, with the frozen decoder closing the cycle."""

import keras
import numpy as np
from keras import ops

from tpsynth.data.batches import Arrays, Batch, weighted_rows
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import FREE, caption_loss
from tpsynth.face.examples import Faces
from tpsynth.face.networks import NOISE_WIDTH, Discriminator, condition
from tpsynth.networks.augmentation import sample_offsets, shift
from tpsynth.networks.layers import Tensor, as_float
from tpsynth.networks.losses import discriminator_loss, generator_loss, saturating_generator_loss
from tpsynth.networks.posterior import NoiseEncoder, infer_noise, perceptual_loss
from tpsynth.text.words import WordTokenizer
from tpsynth.training.task import Task, adversaries, weighted_terms

_CLASSIFIER_WEIGHT = 4.0


def pixel_loss(real: Tensor, fake: Tensor, weights: Tensor) -> Tensor:
    """Equation 4: mean absolute error. `weights` is [B]."""
    return ops.mean(weights * ops.mean(ops.abs(real - fake), axis=(1, 2, 3)))


def feature_matching_loss(real: Tensor, fake: Tensor, weights: Tensor) -> Tensor:
    """Equation 5: mean squared error between the discriminator's activations. `weights` is [B]."""
    return ops.mean(weights * ops.mean(ops.square(real - fake), axis=(1, 2, 3)))


def attribute_loss(logits: Tensor, statements: Tensor) -> Tensor:
    """Binary cross-entropy over each row's attributes that are affirmed (1) or denied (-1)."""
    statements = as_float(statements)
    total = ops.sum(ops.softplus(-logits * statements) * ops.abs(statements), axis=1)
    return ops.mean(total / ops.maximum(ops.sum(ops.abs(statements), axis=1), 1))


class FaceTask(Task):
    def __init__(
        self,
        config: FaceConfig,
        networks: dict[str, keras.Layer],
        backbone: keras.Model,
        tokenizer: WordTokenizer,
        faces: Faces,
    ) -> None:
        self.config, self.backbone, self.tokenizer, self.faces = config, backbone, tokenizer, faces
        self.batch_size = config.batch_size
        self.generator, self.decoder = networks["generator"], networks["decoder"]
        self.head = networks.get("text_head")
        self.discriminator = Discriminator(config.width, config.feature_head_weight > 0)
        self.noise_encoder = NoiseEncoder(config.width, NOISE_WIDTH)
        generators = {"generator": self.generator}
        if config.inferred_share:
            generators["noise_encoder"] = self.noise_encoder
        self.players = adversaries(config, generators, {"discriminator": self.discriminator})

    def sample(self, random: np.random.Generator) -> Arrays:
        faces, count = self.faces, self.batch_size
        rows = weighted_rows(faces.cumulative_weights, count, random)
        captions = faces.pick_captions(rows, random)
        return {
            "image": faces.images(rows, random),
            "offsets": sample_offsets(random, count, self.config.shift),
            "attributes": np.where(faces.attributes[rows], 1, -1).astype("int8"),
            "text": faces.texts[captions],
            "sentence": faces.sentences[captions],
            "statements": faces.statements[captions],
            "noise": random.standard_normal((count, NOISE_WIDTH), "float32"),
            "is_inferred": (random.random(count) < self.config.inferred_share).astype("float32"),
        }

    def encode(self, batch: Batch) -> Batch:
        return self.tokenizer.encode_field(batch)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        config = self.config
        told = condition(self.head, batch["sentence"])
        # As in the paper, every face is compared with the real one, unless some are meant to match.
        noise, divergence, paired = (
            batch["noise"],
            ops.zeros(()),
            ops.ones_like(batch["is_inferred"]),
        )
        if config.inferred_share:
            paired = batch["is_inferred"]
            noise, divergence = infer_noise(self.noise_encoder, batch["image"], noise, paired)
        faces = self.generator(told, noise)
        seen = [shift(images, batch["offsets"], config.shift) for images in (batch["image"], faces)]
        real_maps, fake_maps = map(self.backbone, seen)
        real, fake = (
            self.discriminator(seen[0], told, real_maps),
            self.discriminator(seen[1], told, fake_maps),
        )
        logits = self.decoder(
            fake_maps, batch["words"], ops.zeros_like(batch["words"][:, 0]) + FREE
        )

        adversarial = saturating_generator_loss if config.saturating_loss else generator_loss
        terms = {
            "adversarial": (1.0, adversarial([fake["logit"]])),
            "pixel": (config.pixel_weight, pixel_loss(batch["image"], faces, paired)),
            "feature_matching": (
                config.feature_matching_weight,
                feature_matching_loss(real["activations"], fake["activations"], paired),
            ),
            "cycle": (config.cycle_weight, caption_loss(logits, batch["words"])),
            "divergence": (config.divergence_weight, divergence),
            "perceptual": (config.perceptual_weight, perceptual_loss(real_maps, fake_maps, paired)),
            "feature_heads": (config.feature_head_weight, generator_loss(fake["feature_logits"])),
            "attributes": (
                config.attribute_weight,
                attribute_loss(fake["attributes"], batch["statements"]),
            ),
        }
        critic = discriminator_loss(
            [real["logit"], *real["feature_logits"]], [fake["logit"], *fake["feature_logits"]]
        )
        if config.attribute_weight:
            critic += _CLASSIFIER_WEIGHT * attribute_loss(real["attributes"], batch["attributes"])
        return weighted_terms(terms, "generator") | {"discriminator": critic}

    def draw(self, batch: Batch) -> list[Tensor]:
        """Real faces, and below each, three faces from its caption."""
        told = condition(self.head, batch["sentence"])
        noises = [
            self.config.truncation * ops.roll(batch["noise"], turn, axis=1) for turn in range(3)
        ]
        return [batch["image"], *(self.generator(told, noise) for noise in noises)]
