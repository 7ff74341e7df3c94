"""Text Guided Person Image Synthesis as a whole: its networks, stages and signatures."""

import functools
from random import Random

import keras
import numpy as np
import tensorflow as tf

from tpsynth.body import joints
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.data.record import Record
from tpsynth.errors import UsageError
from tpsynth.graph import seeds
from tpsynth.graph.inputs import SPECS, to_pixels
from tpsynth.graph.photos import decode_photos
from tpsynth.networks.vision_transformer import transformer_tensors
from tpsynth.person import captions, retelling
from tpsynth.person.config import PersonConfig
from tpsynth.person.generator import NOISE_WIDTH, Generator
from tpsynth.person.pairs import Pairs
from tpsynth.person.task import PersonTask
from tpsynth.pose import basic_poses, phrases
from tpsynth.pose.examples import Example, examples
from tpsynth.pose.inference import PoseInference
from tpsynth.pose.task import PoseTask
from tpsynth.text.outfits import correct_outfits
from tpsynth.text.words import WordTokenizer, build_vocabulary
from tpsynth.training.model import Assets, Model, Outputs, Signature, Stage


class PersonModel(Model):
    config: PersonConfig

    def __init__(self, config: PersonConfig, assets: Assets) -> None:
        super().__init__(config, assets)
        words = len(assets["vocabulary"])
        self.tokenizer = WordTokenizer(assets["vocabulary"])
        basic = basic_poses.BasicPoses(
            np.array(assets["basic_poses"], "float32"), assets["directions"]
        )
        self.stage_one = PoseInference(config, words, basic)
        self.size = HEIGHT * config.scale, WIDTH * config.scale
        self.networks = self.stage_one.networks | self.create_networks()

    def create_networks(self) -> dict[str, keras.Layer]:
        """Stage II's, which differ between the families."""
        self.generator: keras.Model = Generator(self.config, len(self.assets["vocabulary"]))
        self.generator(
            np.ones((1, 2), "int32"),
            np.zeros((1, *self.size, 3), "float32"),
            np.ones(1, "float32"),
            self.stage_one.basic.keypoints[:1],
            np.zeros((1, NOISE_WIDTH), "float32"),
        )
        return {"generator": self.generator}

    @staticmethod
    def fit_assets(config: PersonConfig, records: list[Record]) -> Assets:
        posed = [example for example in examples(records, config.scale) if example.direction]
        if not posed:
            raise UsageError(
                "no training pose shows which way it faces: poses need shoulders and hips"
            )
        poses = np.stack([example.keypoints for example in posed])
        basic = basic_poses.fit(
            poses, [str(each.direction) for each in posed], config.basic_poses, config.seed
        )
        chance = Random(config.seed)
        texts = sorted({caption for record in records for caption in record.captions})
        # The words that training adds to the captions.
        texts += [phrases.with_orientation("a", name, chance) for name in joints.DIRECTIONS * 2000]
        texts += 2 * [
            captions.ADDED_WORDS,
            *([retelling.ADDED_WORDS] if config.prompt_share else []),
        ]
        return {
            "vocabulary": build_vocabulary(texts),
            "basic_poses": basic.keypoints.astype(float).round(2).tolist(),
            "directions": basic.directions,
        }

    def stages(self, records: list[Record]) -> list[Stage]:
        config, tokenizer = self.config, self.tokenizer
        posed = examples(records, config.scale)
        vary = functools.partial(retelling.vary, config.prompt_share)
        if config.transformer_weight:
            transformer_tensors()  # Fails before any stage if it cannot be downloaded.
        return [
            Stage(
                "pose",
                min(config.pose_steps, config.steps),
                lambda: PoseTask(config, self.stage_one, tokenizer, posed, vary),
            ),
            *self.picture_stages(posed),
        ]

    def picture_stages(self, posed: list[Example]) -> list[Stage]:
        def task() -> PersonTask:
            return PersonTask(
                self.config, self.generator, self.tokenizer, Pairs(self.config, posed)
            )

        return [Stage("person", self.config.steps, task)]

    def signatures(self, resources: tf.Module) -> dict[str, Signature]:
        resources.tokenizer = self.tokenizer

        def text_to_pose(text: tf.Tensor, seed: tf.Tensor) -> Outputs:
            return self.stage_one.from_seed(self.read(text)["words"], seed)

        def pose_to_image(
            text: tf.Tensor, image_bytes: tf.Tensor, keypoints: tf.Tensor, seed: tf.Tensor
        ) -> Outputs:
            return self.draw(self.read(text), image_bytes, keypoints, seed)

        def text_to_pose_to_image(
            text: tf.Tensor, image_bytes: tf.Tensor, seed: tf.Tensor
        ) -> Outputs:
            told = self.read(text)
            keypoints = self.stage_one.from_seed(told["words"], seed)["keypoints"]
            return self.draw(told, image_bytes, keypoints, seed) | {"keypoints": keypoints}

        return {
            "text_to_pose_to_image": text_to_pose_to_image,
            "text_to_pose": text_to_pose,
            "pose_to_image": pose_to_image,
        }

    def read(self, text: tf.Tensor) -> Outputs:
        """What the stages are told. It has `words`."""
        return {"words": self.tokenizer.encode(correct_outfits(text))}

    def draw(
        self, told: Outputs, image_bytes: tf.Tensor, keypoints: tf.Tensor, seed: tf.Tensor
    ) -> Outputs:
        noise = seeds.normal(seed, NOISE_WIDTH)
        return self._draw(told["words"], *self.reference(image_bytes), keypoints, noise)

    def reference(self, image_bytes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The photos, and 1 for each row that has one."""
        return decode_photos(image_bytes, *self.size), tf.cast(image_bytes != b"", tf.float32)

    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        words = tf.TensorSpec([None, None], tf.int32, "words")
        specs = [
            words,
            tf.TensorSpec([None, *self.size, 3], name="reference"),
            tf.TensorSpec([None], name="has_reference"),
            SPECS["keypoints"],
            tf.TensorSpec([None, NOISE_WIDTH], name="noise"),
        ]
        return {
            "stage_one": (self.stage_one.from_noise, [words, *self.stage_one.noise_specs()]),
            "stage_two": (self._draw, specs),
        }

    def _draw(
        self,
        words: tf.Tensor,
        reference: tf.Tensor,
        has_reference: tf.Tensor,
        keypoints: tf.Tensor,
        noise: tf.Tensor,
    ) -> Outputs:
        keypoints = joints.scaled(keypoints, 1 / self.config.scale)
        result = self.generator(
            words, reference, has_reference, keypoints, self.config.truncation * noise
        )
        return {"image": to_pixels(result["image"])}
