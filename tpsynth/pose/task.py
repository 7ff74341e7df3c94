"""Stage I's training: equations 1 to 3."""

from collections.abc import Callable
from random import Random

import numpy as np
from keras import ops

from tpsynth.body import joints
from tpsynth.body.heat_maps import heat_maps, skeletons
from tpsynth.data.sampling import Arrays, Batch, text_chance, weighted_rows
from tpsynth.networks.layers import Tensor
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.pose.config import PoseConfig
from tpsynth.pose.examples import Example
from tpsynth.pose.inference import PoseInference
from tpsynth.pose.networks import NOISE_WIDTH, STRIDE, PoseDiscriminator
from tpsynth.training.task import Task, Tokenizer, adversaries

_TURN_MARGIN = 0.05


def heat_map_loss(generated: Tensor, real: Tensor) -> Tensor:
    """L_mse of equation 3: the squared distance between two poses' heat maps."""
    return ops.mean(ops.sum(ops.square(generated - real), axis=(1, 2, 3)))


def regression_loss(generated: Tensor, real: Tensor) -> Tensor:
    """The baseline's loss: squared error of visible joints, in tens of pixels, and visibility."""
    errors = ops.square(generated - real)
    return ops.mean(ops.sum(errors[..., :2], axis=-1) * real[..., 2] / 100 + errors[..., 2])


def turn_loss(keypoints: Tensor, squareness: Tensor) -> Tensor:
    """How far the shoulders are from fitting `squareness` [B]: 1 front, -1 back, 0 in profile."""
    span = keypoints[:, joints.LEFT_SHOULDER, 0] - keypoints[:, joints.RIGHT_SHOULDER, 0]
    hips = (keypoints[:, joints.LEFT_HIP, 1] + keypoints[:, joints.RIGHT_HIP, 1]) / 2
    span /= ops.stop_gradient(ops.maximum(hips - keypoints[:, joints.NECK, 1], 1))
    excess = ops.where(
        squareness == 0,
        ops.abs(span) - joints.PROFILE_WIDTH,
        joints.PROFILE_WIDTH - squareness * span,
    )
    return ops.mean(ops.relu(excess + _TURN_MARGIN))


def orientation_loss(logits: Tensor, clusters: Tensor) -> Tensor:
    """L_cls of equation 3: cross-entropy of the chosen basic pose."""
    return ops.mean(ops.sparse_categorical_crossentropy(clusters, logits, from_logits=True))


def stage_one_loss(
    adversarial: Tensor, heat_map: Tensor, orientation: Tensor, config: PoseConfig
) -> Tensor:
    """Equation 3."""
    return adversarial + config.heat_map_weight * heat_map + config.orientation_weight * orientation


class PoseTask(Task):
    def __init__(
        self,
        config: PoseConfig,
        stage: PoseInference,
        tokenizer: Tokenizer,
        examples: list[Example],
        vary: Callable[[str, Random], str],
    ) -> None:
        """`vary` shortens or rewords a caption."""
        self.config, self.tokenizer, self.basic, self.vary = config, tokenizer, stage.basic, vary
        self.batch_size = config.pose_batch_size
        self.selector, self.generator = stage.selector, stage.generator
        self.discriminator = PoseDiscriminator(config.pose_width, config.pose_output == "heat_maps")
        self.players = adversaries(config, stage.networks, {"discriminator": self.discriminator})
        if config.pose_output == "regression":
            del self.players["discriminator"]
        self.examples = [example for example in examples if example.direction]
        directions = [str(example.direction) for example in self.examples]
        self.poses = np.stack([example.keypoints for example in self.examples])
        self.clusters = self.basic.nearest(self.poses, directions)
        self.squareness = np.array(
            [{"front": 1, "back": -1}.get(name, 0) for name in directions], "float32"
        )
        # Profiles are rare, and are asked for as often as any other direction.
        _, labels, counts = np.unique(directions, return_inverse=True, return_counts=True)
        self.cumulative_weights = np.cumsum(counts[labels] ** -0.5)

    def sample(self, random: np.random.Generator) -> Arrays:
        chance = text_chance(random)
        rows = weighted_rows(self.cumulative_weights, self.batch_size, random)
        chosen = [self.examples[row] for row in rows]
        texts = [each.orient(self.vary(each.caption(chance), chance), chance) for each in chosen]
        return {
            "text": np.array(texts, object),
            "keypoints": self.poses[rows],
            "squareness": self.squareness[rows],
            "cluster": self.clusters[rows],
            "basic": self.basic.keypoints[self.clusters[rows]],
            "noise": random.standard_normal((self.batch_size, NOISE_WIDTH), "float32"),
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        sentence, logits = self.selector(batch["words"])
        keypoints, maps = self.generator(batch["basic"], sentence, batch["noise"])
        if "discriminator" not in self.players:
            regression = regression_loss(keypoints, batch["keypoints"])
            return {"generator": regression + orientation_loss(logits, batch["cluster"])}
        real_maps = heat_maps(batch["keypoints"], STRIDE)
        condition = batch["basic"], ops.stop_gradient(sentence)
        real = self.discriminator(batch["keypoints"], real_maps, *condition)
        fake = self.discriminator(keypoints, maps, *condition)
        terms = {
            "adversarial": generator_loss([fake]),
            "heat_map": heat_map_loss(maps, real_maps),
            "orientation": orientation_loss(logits, batch["cluster"]),
        }
        turn = self.config.turn_weight * turn_loss(keypoints, batch["squareness"])
        return terms | {
            "generator": stage_one_loss(**terms, config=self.config) + turn,
            "discriminator": discriminator_loss([real], [fake]),
        }

    def draw(self, batch: Batch) -> list[Tensor]:
        """Basic, generated and real poses."""
        sentence, _ = self.selector(batch["words"])
        keypoints, _ = self.generator(batch["basic"], sentence, batch["noise"])
        return [
            skeletons(pose) for pose in (ops.round(batch["basic"]), keypoints, batch["keypoints"])
        ]
