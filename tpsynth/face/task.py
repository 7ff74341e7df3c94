"""The second stage: the face GAN, with the frozen decoder closing the cycle."""

import keras
import numpy as np
from keras import ops

from tpsynth.data.sampling import Arrays, Batch, weighted_rows
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import FREE, caption_loss
from tpsynth.face.examples import Faces
from tpsynth.face.networks import NOISE_WIDTH, Discriminator, condition
from tpsynth.networks.augmentation import distort, sample_jitter, sample_offsets, shift
from tpsynth.networks.layers import Tensor, as_float
from tpsynth.networks.losses import discriminator_loss, generator_loss, saturating_generator_loss
from tpsynth.networks.posterior import NoiseEncoder, infer_noise, perceptual_loss
from tpsynth.networks.pretrained_heads import TransformerHeads
from tpsynth.networks.resampling import enlarge
from tpsynth.training.task import Task, Tokenizer, adversaries, weighted_terms

_CLASSIFIER_WEIGHT = 4.0
_PATCH_SIZE = 8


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
        tokenizer: Tokenizer,
        faces: Faces,
    ) -> None:
        self.config, self.backbone, self.tokenizer, self.faces = config, backbone, tokenizer, faces
        self.batch_size = config.batch_size
        self.generator, self.decoder = networks["generator"], networks["decoder"]
        self.head = networks.get("text_head")
        self.is_told_truth = config.true_statements and self.head is not None and faces.is_labelled
        self.discriminator = Discriminator(config)
        self.noise_encoder = NoiseEncoder(
            config.width * (1 + config.large_discriminator), NOISE_WIDTH
        )
        generators = {"generator": self.generator}
        if config.inferred_share:
            generators["noise_encoder"] = self.noise_encoder
        critics = {"discriminator": self.discriminator}
        if config.transformer_weight:
            self.transformer_heads = TransformerHeads(config.width, _PATCH_SIZE * config.scale)
            critics["transformer_heads"] = self.transformer_heads
        self.players = adversaries(config, generators, critics)

    def sample(self, random: np.random.Generator) -> Arrays:
        faces, count = self.faces, self.batch_size
        rows = weighted_rows(faces.cumulative_weights, count, random)
        batch = {
            "image": faces.images(rows, random),
            "offsets": sample_offsets(random, count, self.config.shift),
            "jitter": sample_jitter(random, count),
            "noise": random.standard_normal((count, NOISE_WIDTH), "float32"),
            "is_inferred": (random.random(count) < self.config.inferred_share).astype("float32"),
        }
        if faces.is_labelled:
            batch["attributes"] = np.where(faces.attributes[rows], 1, -1).astype("int8")
        captions = faces.new_captions if self.is_told_truth else faces.stored_captions
        return batch | captions(rows, random)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        config = self.config
        told = self._told(batch)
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
        if is_large := config.large_discriminator:
            seen = [distort(images, batch["jitter"]) for images in (batch["image"], faces)]
        else:
            seen = [shift(each, batch["offsets"], config.shift) for each in (batch["image"], faces)]
        real_maps, fake_maps = (self.backbone(enlarge(each) if is_large else each) for each in seen)
        real, fake = (
            self.discriminator(seen[0], told, real_maps),
            self.discriminator(seen[1], told, fake_maps),
        )
        logits = self.decoder(
            self.backbone(faces) if is_large else fake_maps,
            batch["words"],
            ops.zeros_like(batch["words"][:, 0]) + FREE,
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
        }
        critic = discriminator_loss(
            [real["logit"], *real["feature_logits"]], [fake["logit"], *fake["feature_logits"]]
        )
        if config.transformer_weight:
            real_logits, fake_logits = map(self.transformer_heads, seen)
            terms["transformer"] = config.transformer_weight, generator_loss(fake_logits)
            critic += discriminator_loss(real_logits, fake_logits)
        if config.attribute_weight and (self.faces.is_labelled or self.head):
            # With no labels, the head's reading of the caption stands in for them.
            asked, held = (
                batch.get(name, ops.round(told)) for name in ("statements", "attributes")
            )
            terms["attributes"] = config.attribute_weight, attribute_loss(fake["attributes"], asked)
            critic += _CLASSIFIER_WEIGHT * attribute_loss(real["attributes"], held)
        return weighted_terms(terms, "generator") | {"discriminator": critic}

    def draw(self, batch: Batch) -> list[Tensor]:
        """Real faces, and below each, three faces from its caption."""
        told = self._told(batch)
        noises = [
            self.config.truncation * ops.roll(batch["noise"], turn, axis=1) for turn in range(3)
        ]
        return [batch["image"], *(self.generator(told, noise) for noise in noises)]

    def _told(self, batch: Batch) -> Tensor:
        if self.is_told_truth or self.faces.read:
            return as_float(batch["statements"])
        return condition(self.head, batch["sentence"])
