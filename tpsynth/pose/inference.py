"""Stage I as a whole: from words and a seed to a pose."""

import numpy as np
import tensorflow as tf

from tpsynth.inference import noise
from tpsynth.pose.basic_poses import BasicPoses
from tpsynth.pose.config import PoseConfig
from tpsynth.pose.heat_maps import HEIGHT, WIDTH
from tpsynth.pose.networks import NOISE_WIDTH, HeatMapGenerator, JointGenerator, OrientationSelector

# A basic pose this much less likely than the best is one that the text rules out.
_LEAST_ODDS = 0.1


class PoseInference:
    def __init__(self, config: PoseConfig, vocabulary_size: int, basic: BasicPoses) -> None:
        self.basic, self.truncation = basic, config.truncation
        self.selector = OrientationSelector(
            vocabulary_size, config.pose_width // 4, config.basic_poses
        )
        generator_class = JointGenerator if config.pose_output == "joints" else HeatMapGenerator
        self.generator = generator_class(config.pose_width)
        self.networks = {"orientation": self.selector, "pose_generator": self.generator}
        sentence, _ = self.selector(np.ones((1, 2), "int32"))
        self.generator(basic.keypoints[:1], sentence, np.zeros((1, NOISE_WIDTH), "float32"))

    def infer(self, words: tf.Tensor, seeds: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Keypoints [B, 18, 3], and the direction that each pose faces."""
        sentence, logits = self.selector(words)
        # The seed picks among the basic poses that the text allows, by the Gumbel trick.
        gumbel = -tf.math.log(-tf.math.log(noise.uniform(seeds, logits.shape[1], stream=1)))
        is_allowed = logits - tf.reduce_max(logits, axis=1, keepdims=True) > np.log(_LEAST_ODDS)
        choice = tf.argmax(tf.where(is_allowed, logits + gumbel, -np.inf), axis=1)
        varied = self.truncation * noise.normal(seeds, NOISE_WIDTH, stream=2)
        keypoints, _ = self.generator(tf.gather(self.basic.keypoints, choice), sentence, varied)
        inside = tf.clip_by_value(keypoints, 0, [WIDTH - 1, HEIGHT - 1, 1])
        return inside * inside[..., 2:], tf.gather(self.basic.directions, choice)
