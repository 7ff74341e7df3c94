"""The two stages that see pictures: first the judge, and then Stage II."""

import keras
import numpy as np
from keras import ops

from tpsynth.body.heat_maps import HEIGHT, WIDTH, heat_maps, pose_maps, skeletons
from tpsynth.body.joints import HEAD
from tpsynth.data.sampling import Arrays, Batch
from tpsynth.networks.codes import blurred
from tpsynth.networks.critics import PixelCritic
from tpsynth.networks.layers import Tensor, as_float, flatten
from tpsynth.networks.losses import mask_loss, smooth_distance
from tpsynth.networks.recurrent import word_mask
from tpsynth.networks.replicas import from_all_replicas
from tpsynth.networks.steering import Steering
from tpsynth.networks.structure import structure_loss
from tpsynth.networks.synthesis import pool, sides
from tpsynth.person.attention import multimodal_loss, regions, visual_text_distance
from tpsynth.person.config import PersonConfig
from tpsynth.person.traits.generator import CODE_WIDTH, GRAIN_WIDTH, Drawing, Request
from tpsynth.person.traits.pairs import Pairs
from tpsynth.training.drawing import CODE_KEPT, DrawingTask, Eye
from tpsynth.training.labels import TraitLessons
from tpsynth.training.task import Task, Tokenizer

PATCH_SIZE = 12  # 10x5 patches, with a margin of 4 rows and 2 columns.
_PIXEL_SHARE, _STRUCTURE_SHARE, _MASK_SHARE, _REFERENCE_MASK_SHARE = 0.35, 0.25, 0.3, 0.5
# A scene's features are a 16x8 thumbnail. A person's are 16 bands of colour, and 5 of two taps.
SCENE_FEATURES, PERSON_FEATURES = 16 * 8 * 3, 16 * 3 + 5 * 2 * 192
# Beside the traits, this much is known of a person: colours, pose, scene and move.
PERSON_KNOWN = 6 + 18 * 3 + CODE_WIDTH + 2


class LookingTask(Task):
    """On real photos, the judge learns to see traits."""

    def __init__(
        self, config: PersonConfig, networks: dict[str, keras.Layer], eye: Eye, pairs: Pairs
    ) -> None:
        self.eye, self.pairs, self.batch_size = eye, pairs, config.batch_size
        self.lessons = TraitLessons(pairs.labels, networks, config.rare_boost)
        self.players = self.lessons.players

    def sample(self, random: np.random.Generator) -> Arrays:
        count = self.batch_size
        return (
            self.pairs.sample_photos(random, count)
            | self.eye.sample(random, count)
            | self.lessons.sample(random, count)
        )

    def encode(self, batch: Batch) -> Batch:
        return batch

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.lessons.losses(batch, self.eye.taps(self.eye.moved(batch["image"], batch)))


class PersonTask(DrawingTask):
    def __init__(
        self,
        config: PersonConfig,
        networks: dict[str, keras.Layer],
        eye: Eye,
        tokenizer: Tokenizer,
        pairs: Pairs,
    ) -> None:
        self.tokenizer, self.pairs, self.generator = tokenizer, pairs, networks["generator"]
        self.scene_coder, self.person_coder = networks["scene_coder"], networks["person_coder"]
        self.similarity = config.similarity_weight, config.similarity_sharpness
        self.region_projection = keras.layers.Dense(2 * config.width, use_bias=False)
        generators = {name: networks[name] for name in ("generator", "scene_coder", "person_coder")}
        super().__init__(
            config,
            generators | {"region_projection": self.region_projection},
            networks["judge"],
            eye,
            PixelCritic(
                config.width, 2 * config.scale, is_posed=True, is_large=config.large_discriminator
            ),
            config.width,
            len(pairs.records),
        )

    def sample(self, random: np.random.Generator) -> Arrays:
        count = self.batch_size
        chance = {
            "noise": random.standard_normal((count, 2, CODE_WIDTH), "float32"),
            "grain": random.standard_normal((count, GRAIN_WIDTH), "float32"),
        }
        return chance | self.pairs.sample(random, count) | self.sample_contest(random)

    def described(self, batch: Batch, taps: Tensor) -> list[tuple[Tensor, Tensor]]:
        image, body, cell = batch["image"], _body(batch), batch["image"].shape[1] // 16
        traits = self.pairs.labels.of(batch, self.judge, taps)
        # Where the person hides the scene, the rest of that row of cells stands in for it.
        is_open = ops.relu(1 - 4 * body)
        sums, areas = pool(image * is_open, cell), pool(is_open, cell)
        rows = ops.sum(sums, 2, keepdims=True) / (ops.sum(areas, 2, keepdims=True) + 1e-3)
        scene = flatten((sums + 0.1 * rows) / (areas + 0.1))
        scene = scene, traits * ops.convert_to_tensor(self.generator.scenery)

        # Means over bands of the body say little of its pose.
        bands = [_band_means(pool(image * body, cell), pool(body, cell), 16)]
        patches = self._patches(body, batch)
        bands += [0.3 * _band_means(as_float(taps[:, tap]) * patches, patches, 5) for tap in (1, 2)]
        known = [
            sides(traits),
            flatten(batch["worn"]),
            flatten(batch["keypoints"] / np.array([WIDTH, HEIGHT, 1], "float32")),
            self.scene_coder(*scene),
            self.eye.moves(batch) / self.eye.reach,
        ]
        return [scene, (ops.concatenate(bands, axis=1), ops.concatenate(known, axis=1))]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        real, has_reference, taps = batch["image"], batch["has_reference"], self.real_taps(batch)
        traits = self.pairs.labels.of(batch, self.judge, taps)
        is_paired = ops.maximum(has_reference, batch["is_rebuilt"])
        likeness = is_paired * (1 - 0.5 * batch["is_stranger"])
        drawing = self._generate(batch, taps, CODE_KEPT * is_paired)
        body, scale = _body(batch), self.config.scale

        steering = Steering(drawing.image)
        steering.add(  # Equation 10, with the scene at a lower weight.
            "pixels",
            _PIXEL_SHARE * likeness,
            lambda seen: smooth_distance(seen - real, 2 * scale) * (0.5 + pool(body, 2 * scale)),
        )
        is_moved = has_reference - batch["is_stranger"]
        steering.add(
            "structure", _STRUCTURE_SHARE * is_moved, lambda seen: structure_loss(seen, real, 1.0)
        )

        def keypoints(moves: Tensor) -> Tensor:
            return batch["keypoints"] + ops.pad(
                moves[:, None, ::-1] / scale, ((0, 0), (0, 0), (0, 1))
            )

        # The person counts more than the scene, and the head most.
        heads = ops.take(heat_maps(keypoints(self.eye.moves(batch)), 2), HEAD, axis=-1)
        heads = _as_patches(ops.minimum(4 * ops.max(heads, axis=-1, keepdims=True), 1))
        losses = self.contest(
            batch,
            steering,
            taps,
            traits=traits,
            condition=ops.concatenate([traits, 2 * flatten(batch["worn"]), is_moved[:, None]], 1),
            likeness=likeness,
            patch_weights=(0.3 + self._patches(body, batch) + 1.5 * heads)[:, None],
            pose=lambda moves: pose_maps(keypoints(moves), 4),
            more={},
        )
        masks, multimodal = (
            self._mask_losses(batch, drawing, is_paired),
            self._multimodal_loss(batch, taps, drawing.words),
        )
        losses["generator"] += sum(each.total for each in masks) + self.similarity[0] * multimodal
        return losses | masks[0].logged | masks[1].logged | {"multimodal": multimodal}

    def draw(self, batch: Batch) -> list[Tensor]:
        """Reference, pose, target, result, and two people with the target's traits and colours."""
        taps, ones = self.real_taps(batch), ops.ones_like(batch["has_reference"])
        alone = batch | {
            "has_reference": 0 * ones,
            "is_said": ops.ones_like(batch["is_said"]),
            "colours": ops.pad(batch["worn"], ((0, 0), (0, 0), (0, 1)), constant_values=1),
        }
        noise = self.config.truncation * batch["noise"]
        others = (alone | {"noise": ops.roll(noise, turn, axis=2)} for turn in range(2))
        return [
            batch["reference"] * batch["has_reference"][:, None, None, None],
            ops.image.resize(skeletons(batch["keypoints"]), batch["image"].shape[1:3]),
            batch["image"],
            self._generate(batch, taps, ones).image,
            *(self._generate(rows, taps, 0 * ones).image for rows in others),
        ]

    def _generate(self, batch: Batch, taps: Tensor, kept: Tensor) -> Drawing:
        scene, person = (
            blurred(coder(*described), batch["noise"][:, index], kept)
            for index, (coder, described) in enumerate(
                zip(self.coders, self.described(batch, taps), strict=True)
            )
        )
        is_said = ops.maximum(batch["is_said"], ops.convert_to_tensor(self.generator.scenery))
        traits = self.pairs.labels.of(batch, self.judge, taps) * is_said
        given = {name: batch[name] for name in Request._fields if name in batch}
        return self.generator(Request(**given | {"traits": traits}, person=person, scene=scene))

    def _patches(self, body: Tensor, batch: Batch) -> Tensor:
        """How much of each of the transformer's patches is the person."""
        return _as_patches(pool(self.eye.moved(body, batch), 2 * self.config.scale))

    def _mask_losses(self, batch: Batch, drawing: Drawing, is_paired: Tensor) -> list[Steering]:
        drawn, shown = Steering(drawing.masks), Steering(drawing.reference_masks)
        # A mask from the joints alone is a start, but would coarsen a trained model's outline.
        is_known = batch["has_mask"] if self.config.init else 1.0
        drawn.add(
            "masks",
            _MASK_SHARE * is_paired * is_known,
            lambda logits: mask_loss(logits, batch["masks"]),
        )
        wanted = pool(batch["reference_masks"], 4 * self.config.scale)
        shown.add(
            "reference_masks", _REFERENCE_MASK_SHARE, lambda logits: mask_loss(logits, wanted)
        )
        return [drawn, shown]

    def _multimodal_loss(self, batch: Batch, taps: Tensor, words: Tensor) -> Tensor:
        """Equations 6 to 8, on the target's patches."""
        patches = regions(self.region_projection(ops.concatenate(ops.unstack(taps, axis=1), -1)))
        patches, words, is_word, has_words = (
            from_all_replicas(as_float(each))
            for each in (patches, words, word_mask(batch["words"]), batch["has_words"])
        )
        distances = visual_text_distance([patches], words, is_word > 0, self.similarity[1])
        return multimodal_loss(distances, has_words)


def _body(batch: Batch) -> Tensor:
    return 0.5 + 0.5 * batch["masks"][..., :1]


def _as_patches(cells: Tensor) -> Tensor:
    """Maps of 64x32 cells to the transformer's 10x5 patches."""
    return pool(cells[:, 2:-2, 1:-1], PATCH_SIZE // 2)


def _band_means(weighted: Tensor, weights: Tensor, count: int) -> Tensor:
    sums, areas = (
        ops.sum(
            ops.reshape(each, (-1, count, each.shape[1] * each.shape[2] // count, each.shape[3])), 2
        )
        for each in (weighted, weights)
    )
    return flatten(sums / (areas + 0.3))
