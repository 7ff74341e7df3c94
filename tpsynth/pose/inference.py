"""Stage I as a whole: from words and a seed to a pose."""

import numpy as np
import tensorflow as tf

from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.body.joints import HEAD, JOINT_COUNT, scaled
from tpsynth.graph import seeds
from tpsynth.pose.basic_poses import BasicPoses
from tpsynth.pose.config import PoseConfig
from tpsynth.pose.networks import GENERATORS, NOISE_WIDTH, OrientationSelector

# A basic pose this much less likely than the best is one that the text rules out.
_LEAST_ODDS = 0.1
_LIMBS_VISIBLE = np.array([(0, 0, joint not in HEAD) for joint in range(JOINT_COUNT)], "float32")


class PoseInference:
    def __init__(
        self, config: PoseConfig, vocabulary_size: int, basic: BasicPoses, is_whole: bool
    ) -> None:
        """With `is_whole`, a limb is hidden only where most such poses hide it."""
        self.is_whole = is_whole
        self.basic, self.scale = basic, config.scale
        self.truncation = config.truncation * config.pose_truncation
        self.selector = OrientationSelector(
            vocabulary_size, config.pose_width // 4, config.basic_poses
        )
        self.generator = GENERATORS[config.pose_output](config.pose_width)
        self.networks = {"orientation": self.selector, "pose_generator": self.generator}
        sentence, _ = self.selector(np.ones((1, 2), "int32"))
        self.generator(basic.keypoints[:1], sentence, np.zeros((1, NOISE_WIDTH), "float32"))

    def from_seed(self, words: tf.Tensor, seed: tf.Tensor) -> dict[str, tf.Tensor]:
        choice = seeds.uniform(seed, len(self.basic.directions), stream=1)
        pose = self.from_noise(words, choice, seeds.normal(seed, NOISE_WIDTH, stream=2))
        orientation = tf.gather(self.basic.directions, pose["basic_pose"])
        return {"keypoints": pose["keypoints"], "orientation": orientation}

    def from_noise(
        self, words: tf.Tensor, choice: tf.Tensor, noise: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        """`choice` is uniform in (0, 1), and picks among the basic poses that the text allows."""
        sentence, logits = self.selector(words)
        is_allowed = logits - tf.reduce_max(logits, axis=1, keepdims=True) > np.log(_LEAST_ODDS)
        gumbel = -tf.math.log(-tf.math.log(choice))
        chosen = tf.argmax(tf.where(is_allowed, logits + gumbel, -np.inf), axis=1)
        basic = tf.gather(self.basic.keypoints, chosen)
        keypoints, _ = self.generator(basic, sentence, self.truncation * noise)
        if self.is_whole:  # The data's estimator misses many a wrist, and G1 learns that too.
            is_usual = tf.cast(basic > 0.5, tf.float32) * _LIMBS_VISIBLE
            keypoints = tf.maximum(keypoints, is_usual)
        inside = tf.clip_by_value(keypoints, 0, [WIDTH - 1, HEIGHT - 1, 1])
        return {"keypoints": scaled(inside * inside[..., 2:], self.scale), "basic_pose": chosen}

    def noise_specs(self) -> list[tf.TensorSpec]:
        widths = {"choice": len(self.basic.directions), "noise": NOISE_WIDTH}
        return [tf.TensorSpec([None, width], name=name) for name, width in widths.items()]
