"""Stage II's training: equations 8 to 12."""

import keras
import numpy as np
from keras import ops

from tpsynth.body.heat_maps import WIDTH, pose_maps, skeletons
from tpsynth.data.sampling import Arrays, Batch, text_chance
from tpsynth.networks.augmentation import distort, move, moves, sample_jitter, sample_offsets, shift
from tpsynth.networks.backbones import ResNet18
from tpsynth.networks.layers import Tensor, as_float, flatten, tile_over
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.networks.posterior import NoiseEncoder, infer_noise, perceptual_loss
from tpsynth.networks.pretrained_heads import TransformerHeads, feature_heads
from tpsynth.networks.recurrent import word_mask
from tpsynth.networks.replicas import from_all_replicas
from tpsynth.networks.resampling import enlarge
from tpsynth.networks.structure import structure_loss
from tpsynth.person.attention import multimodal_loss, regions, visual_text_distance
from tpsynth.person.colour_judge import ColourJudge, colour_loss
from tpsynth.person.config import PersonConfig
from tpsynth.person.discriminator import Discriminator
from tpsynth.person.generator import NOISE_WIDTH, Generator
from tpsynth.person.pairs import LABEL_COUNT, Pairs
from tpsynth.person.variety import sameness_loss, shin_loss
from tpsynth.training.task import Player, Task, Tokenizer, adversaries, weighted_terms

# 10x5 patches, and a margin within which they are moved about.
_PATCH_SIZE, _REACH = 12, 2
_JUDGE_LEARNING_RATE = 3e-3
# Captioners disagree on colours, so the judge is never sure. Past this, more would be caricature.
_CLEAR_ENOUGH = 0.35


def masked_loss(generated: Tensor, real: Tensor, weights: Tensor) -> Tensor:
    """Equation 10, divided by the number of values: the L1 distance under a mask [B, H, W]."""
    return ops.mean(ops.abs(generated - real) * as_float(weights)[..., None])


def stage_two_terms(
    adversarial: Tensor, masked: Tensor, multimodal: Tensor, config: PersonConfig
) -> dict[str, tuple[float, Tensor]]:
    """Equation 9: each term with its weight."""
    return {
        "adversarial": (1.0, adversarial),
        "masked": (config.masked_weight, masked),
        "multimodal": (config.similarity_weight, multimodal),
    }


class PersonTask(Task):
    def __init__(
        self, config: PersonConfig, generator: Generator, tokenizer: Tokenizer, pairs: Pairs
    ) -> None:
        self.config, self.generator, self.tokenizer, self.pairs = (
            config,
            generator,
            tokenizer,
            pairs,
        )
        self.batch_size = config.batch_size
        self.discriminator, self.backbone = Discriminator(config), ResNet18()
        self.feature_heads = feature_heads(config.width, config.large_discriminator)
        encoder_width = 2 * config.width if config.infers_person else config.width // 2
        self.noise_encoder = NoiseEncoder(encoder_width, NOISE_WIDTH)
        self.colour_reader = keras.layers.Dense(2 * LABEL_COUNT)
        # U of equation 6, for each scale.
        self.region_projections = [
            keras.layers.Dense(4 * config.width, use_bias=False)
            for _ in range(config.attention_scales)
        ]
        generators = {
            "generator": generator,
            "noise_encoder": self.noise_encoder,
            "colour_reader": self.colour_reader,
            **{
                f"region_projection_{scale}": layer
                for scale, layer in enumerate(self.region_projections)
            },
        }
        critics = {"discriminator": self.discriminator, "feature_heads": self.feature_heads}
        if config.infers_person:
            # Rows that must match a target come out smooth. A discriminator that could not tell
            # them from the others would push those to make up for it with garish contrast.
            self.invented_heads = feature_heads(config.width, config.large_discriminator)
            critics["invented_heads"] = self.invented_heads
        if config.transformer_weight:
            self.transformer_heads = TransformerHeads(config.width, _PATCH_SIZE * config.scale, 2)
            critics["transformer_heads"] = self.transformer_heads
        self.players = adversaries(config, generators, critics)
        if config.colour_judge_weight:
            self.colour_judge = ColourJudge(config.width)
            self.players["judge"] = Player({"judge": self.colour_judge}, _JUDGE_LEARNING_RATE)

    def sample(self, random: np.random.Generator) -> Arrays:
        chance, count = text_chance(random), self.batch_size
        rows = [self.pairs.sample(chance) for _ in range(count)]
        return {name: np.stack([row[name] for row in rows]) for name in rows[0]} | {
            "noise": random.standard_normal((count, NOISE_WIDTH), "float32"),
            "jitter": sample_jitter(random, count),
            "is_inferred": (random.random(count) < self.config.inferred_share).astype("float32"),
            "offsets": sample_offsets(random, count, _REACH),
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        config, target, is_inferred = self.config, batch["image"], batch["is_inferred"]
        # `is_paired` marks the rows that have been told enough to match the whole target.
        if config.infers_person:
            is_inferred *= 1 - batch["has_reference"]
            is_paired, shown = is_inferred + batch["has_reference"], batch["reference"]
            mask = as_float(batch["mask"]) * is_paired[:, None, None]
        else:  # The encoder sees the surroundings only: clothes must come from text and reference.
            is_paired, shown = is_inferred, target * as_float(batch["surroundings"])[..., None]
            mask = batch["mask"]
        noise, extras = batch["noise"], {}
        if config.inferred_share:
            noise, divergence = infer_noise(self.noise_encoder, shown, noise, is_inferred)
            extras["divergence"] = config.divergence_weight, divergence
        result = self._generate(batch, noise)
        image, sentence = result["image"], ops.stop_gradient(result["sentence"])

        seen, keypoints = [target, image], batch["keypoints"]
        if config.variety_weight:  # The same rows from another seed.
            seen.append(ops.stop_gradient(self._generate(batch, batch["noise"][:, ::-1])["image"]))
        if is_large := config.large_discriminator:
            seen = [distort(images, batch["jitter"]) for images in seen]
            steps = moves(batch["jitter"], WIDTH * config.scale) / config.scale
            keypoints += ops.pad(steps, ((0, 0), (0, 1)))[:, None]
        pose = pose_maps(keypoints, 8)
        if config.infers_person:
            flag = batch["has_reference"][:, None]
            sentence = ops.concatenate([sentence, flag], axis=-1)
            pose = ops.concatenate([pose, tile_over(flag, pose)], axis=-1)
        real, fake = (self.discriminator(images, sentence, pose) for images in seen[:2])
        terms = stage_two_terms(
            generator_loss(fake),
            masked_loss(image, target, mask),
            self._multimodal_loss(target, result["words"], word_mask(batch["words"])),
            config,
        )
        extras["background"] = (
            config.background_weight,
            masked_loss(image, target, is_paired[:, None, None]),
        )
        if config.structure_weight:
            structure = structure_loss(image, target, batch["has_reference"])
            extras["structure"] = config.structure_weight, structure
        if config.colour_weight:
            logits = ops.reshape(
                as_float(self.colour_reader(result["sentence"])), (-1, 2, LABEL_COUNT)
            )
            errors = ops.sparse_categorical_crossentropy(batch["colours"], logits, from_logits=True)
            extras["colours"] = config.colour_weight, ops.mean(errors)
        if config.perceptual_weight or config.feature_head_weight or config.variety_weight:
            maps = [self.backbone(enlarge(each) if is_large else each) for each in seen]
            real_maps, fake_maps = maps[:2]
            if config.variety_weight:
                body = as_float(batch["mask"])[..., None]
                body = move(body, batch["jitter"]) if is_large else body
                is_free = (1 - batch["has_reference"]) * (1 - is_inferred)
                extras["variety"] = config.variety_weight, sameness_loss(seen, maps, body, is_free)
                shins = shin_loss(image, target, batch["named_shins"], is_free)
                extras["shins"] = config.variety_weight, shins
            extras["perceptual"] = (
                config.perceptual_weight,
                perceptual_loss(real_maps, fake_maps, is_paired),
            )
            judged = self._judge(fake_maps, sentence, batch)
            extras["feature_heads"] = config.feature_head_weight, generator_loss(judged)
            real, fake = [*real, *self._judge(real_maps, sentence, batch)], [*fake, *judged]
        if config.transformer_weight:
            # Photos that were not dyed, so that these heads push dyes toward real cloth.
            real_logits, fake_logits = (
                self._through_transformer(images, batch) for images in (batch["undyed"], image)
            )
            extras["transformer"] = config.transformer_weight, generator_loss(fake_logits)
            real, fake = [*real, *real_logits], [*fake, *fake_logits]
        critics = {"discriminator": discriminator_loss(real, fake)}
        if config.colour_judge_weight:
            taught, read = (self.colour_judge(each, batch["garments"]) for each in (target, image))
            critics["judge"] = colour_loss(taught, batch["worn"])
            unclear = colour_loss(read, batch["worn"], _CLEAR_ENOUGH)
            extras["worn"] = config.colour_judge_weight, unclear
        return weighted_terms(terms | extras, "generator") | critics

    def draw(self, batch: Batch) -> list[Tensor]:
        """Reference, pose, target, result, and result with no reference."""
        noise = self.config.truncation * batch["noise"]
        alone = batch | {"has_reference": 0 * batch["has_reference"]}
        results = [self._generate(rows, noise)["image"] for rows in (batch, alone)]
        reference = batch["reference"] * batch["has_reference"][:, None, None, None]
        pose = ops.image.resize(skeletons(batch["keypoints"]), batch["image"].shape[1:3])
        return [reference, pose, batch["image"], *results]

    def _judge(self, maps: list[Tensor], sentence: Tensor, batch: Batch) -> list[Tensor]:
        logits = self.feature_heads(maps, sentence)
        if not self.config.infers_person:
            return list(logits)
        has_reference = batch["has_reference"][:, None] > 0
        return [
            ops.where(has_reference, flatten(copied), flatten(invented))
            for copied, invented in zip(logits, self.invented_heads(maps, sentence), strict=True)
        ]

    def _through_transformer(self, images: Tensor, batch: Batch) -> list[Tensor]:
        """Rows with a reference have logits of their own, for the reason of `invented_heads`."""
        has_reference = batch["has_reference"][:, None, None] > 0
        return [
            ops.where(has_reference, logits[..., 0], logits[..., 1])
            for logits in self.transformer_heads(shift(images, batch["offsets"], _REACH))
        ]

    def _generate(self, batch: Batch, noise: Tensor) -> dict[str, Tensor]:
        fields = (batch[name] for name in ("words", "reference", "has_reference", "keypoints"))
        return dict(self.generator(*fields, noise))

    def _multimodal_loss(self, target: Tensor, words: Tensor, is_word: Tensor) -> Tensor:
        """On the target, which unlike the reference always fits its caption."""
        if not self.region_projections:
            return ops.zeros(())
        scales = []
        for features, projection in zip(
            self.generator.image_encoder(target), self.region_projections, strict=False
        ):
            if (factor := features.shape[1] // self.config.similarity_rows) > 1:
                features = ops.average_pool(features, factor, factor)
            scales.append(from_all_replicas(projection(regions(features))))
        words = from_all_replicas(ops.cast(words, scales[0].dtype))
        is_word = from_all_replicas(as_float(is_word)) > 0
        return multimodal_loss(
            visual_text_distance(scales, words, is_word, self.config.similarity_sharpness)
        )
