"""Text Guided Person Image Synthesis as a whole: its networks, stages and signatures."""

import copy
import functools
from random import Random

import keras
import numpy as np
import tensorflow as tf

from tpsynth.body import joints
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.data.record import Record
from tpsynth.data.traits import PERSON
from tpsynth.errors import UsageError
from tpsynth.graph import seeds
from tpsynth.graph.inputs import require, to_pixels
from tpsynth.graph.photos import decode_photos
from tpsynth.networks.synthesis import pool
from tpsynth.networks.vision_transformer import transformer_tensors
from tpsynth.person import captions, finder_task, retelling, wording
from tpsynth.person.attention import regions
from tpsynth.person.config import PersonConfig
from tpsynth.person.finder import Finder, mean_colours, recoloured
from tpsynth.person.generator import NOISE_WIDTH, Generator
from tpsynth.person.pairs import Pairs
from tpsynth.person.task import PersonTask
from tpsynth.pose import basic_poses, phrases
from tpsynth.pose.examples import Example, examples
from tpsynth.pose.inference import PoseInference
from tpsynth.pose.task import PoseTask
from tpsynth.text import MINILM
from tpsynth.text.marks import END
from tpsynth.text.outfits import correct_outfits
from tpsynth.text.words import WordTokenizer, build_vocabulary
from tpsynth.training.config import HEAD, Config
from tpsynth.training.model import Assets, Outputs, Signature, Stage, Trained, Weights
from tpsynth.training.reading import ReadingModel

_OWN_ASSETS = "vocabulary", "basic_poses", "directions", "has_whole_poses"


class PersonModel(ReadingModel):
    """The paper's family has a reader and a finder only if --only_text_head gave it them."""

    config: PersonConfig
    reads_outfits = True
    generator_class: type[keras.Model] = Generator

    def __init__(self, config: PersonConfig, assets: Assets) -> None:
        super().__init__(config, assets)
        words = len(assets["vocabulary"])
        self.tokenizer = WordTokenizer(assets["vocabulary"])
        basic = basic_poses.BasicPoses(
            np.array(assets["basic_poses"], "float32"), assets["directions"]
        )
        self.stage_one = PoseInference(config, words, basic, assets.get("has_whole_poses", False))
        self.size = HEIGHT * config.scale, WIDTH * config.scale
        self.has_reader, self.noise_width = "concepts" in assets, NOISE_WIDTH
        self.networks = self.stage_one.networks | self.create_networks()
        if self.has_reader:
            self.networks[HEAD] = self.create_tagger()
        if assets.get("finds_garments"):
            self.networks["finder"] = Finder(config.width)
            self.networks["finder"](np.zeros((1, HEIGHT, WIDTH, 3), "float32"))

    def create_networks(self) -> dict[str, keras.Layer]:
        """Stage II's, which differ between the families."""
        self.generator = self.generator_class(self.config, len(self.assets["vocabulary"]))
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
            # The other kinds of G1 know no place for a joint that they hide.
            "has_whole_poses": config.pose_output == "joints",
        }

    @classmethod
    def inherit(
        cls, config: Config, records: list[Record], init: Trained
    ) -> tuple[Assets, Weights]:
        if config.only_text_head:
            words = {"dress", "skirt", "jeans"} - set(init.assets["vocabulary"])
            first = {
                "traits": list(PERSON),
                "unsupported_traits": [*wording.UNWORDED, *sorted(words)],
            }
            # A few photos of a user's own would only make a trained finder worse.
            finder = {"finds_garments": True, "is_finder_new": "finds_garments" not in init.assets}
            own = init.assets if "traits" in init.assets else first | init.assets
            init = copy.replace(init, assets=own | finder)
        elif config.family == "paper" and config.sentence_encoder == MINILM:
            # A reader would keep the data's own words from this Stage II, which can learn them.
            assets = {name: each for name, each in init.assets.items() if name in _OWN_ASSETS}
            parts = f"{HEAD}/", "finder/"
            kept = {name: each for name, each in init.weights.items() if not name.startswith(parts)}
            init = Trained(init.config, assets, kept)
        return super().inherit(config, records, init)

    def exported_assets(self) -> Assets:
        return super().exported_assets() if self.has_reader else self.assets

    def stages(self, records: list[Record]) -> list[Stage]:
        config, tokenizer = self.config, self.tokenizer
        posed = examples(records, config.scale)
        vary = functools.partial(retelling.vary, config.prompt_share)
        if config.transformer_weight:
            transformer_tensors()  # Fails before any stage if it cannot be downloaded.
        stages = [
            Stage(
                "pose",
                min(config.pose_steps, config.steps),
                lambda: PoseTask(config, self.stage_one, tokenizer, posed, vary),
            ),
            *self.picture_stages(posed),
        ]
        stages = self.with_reading(stages) if self.has_reader else stages
        is_new = self.assets.get("is_finder_new") if config.only_text_head else not config.init
        if "finder" in self.networks and is_new:
            parts = config, self.networks["finder"], [each.record for each in posed[::2]]
            task = functools.partial(finder_task.FinderTask, *parts)
            stages.insert(-1, Stage("finder", min(finder_task.STEPS, config.steps), task))
        return stages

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

        def traits_to_person(
            traits: tf.Tensor,
            colours: tf.Tensor,
            image_bytes: tf.Tensor,
            keypoints: tf.Tensor,
            seed: tf.Tensor,
        ) -> Outputs:
            # With padding, as Keras warns of a softmax over one word.
            words = tf.tile([[END, 0]], [tf.shape(seed)[0], 1])
            told = {"traits": traits, "colours": colours, "words": words}
            return self.draw(told, image_bytes, keypoints, seed)

        def edit_photo(text: tf.Tensor, image_bytes: tf.Tensor) -> Outputs:
            with tf.control_dependencies([require(image_bytes != b"", "the photo is empty")]):
                photos = decode_photos(tf.identity(image_bytes), HEIGHT, WIDTH)
            masks = self.networks["finder"].masks(photos)
            edited = recoloured(127.5 * (photos + 1), masks, self.reader.read(text).colours)
            return {"image": to_pixels(edited / 127.5 - 1), "garments": masks}

        signatures: list[Signature] = [text_to_pose_to_image, text_to_pose, pose_to_image]
        if self.has_reader:
            signatures += [self.read_text(resources), traits_to_person]
        if "finder" in self.networks:
            signatures.append(edit_photo)
        return {each.__name__: each for each in signatures}

    def read(self, text: tf.Tensor) -> Outputs:
        """What the stages are told. It has `words`."""
        if not self.has_reader:
            return {"words": self.tokenizer.encode(correct_outfits(text))}
        reading = self.reader.read(text)
        words = self.tokenizer.encode(reading.caption)
        return {"traits": reading.traits, "colours": reading.colours, "words": words}

    def draw(
        self, told: Outputs, image_bytes: tf.Tensor, keypoints: tf.Tensor, seed: tf.Tensor
    ) -> Outputs:
        noise = seeds.normal(seed, self.noise_width)
        paint: Signature = self.paint if self.has_reader else self._from_words
        return paint(*told.values(), *self.reference(image_bytes), keypoints, noise)

    def reference(self, image_bytes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The photos, and 1 for each row that has one."""
        return decode_photos(image_bytes, *self.size), tf.cast(image_bytes != b"", tf.float32)

    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        specs = self.paint_specs()
        graphs: dict[str, tuple[Signature, list[tf.TensorSpec]]] = {
            "stage_one": (self.stage_one.from_noise, [specs[2], *self.stage_one.noise_specs()])
        }
        if not self.has_reader:
            return graphs | {"stage_two": (self._from_words, specs[2:])}
        return graphs | {"reader": self.reader_graph(), "stage_two": (self.paint, specs)}

    def paint_specs(self) -> list[tf.TensorSpec]:
        shapes: dict[str, list[int | None]] = {
            "traits": [len(self.assets.get("traits", ()))],
            "colours": [2, 4],
            "words": [None],
            "reference": [*self.size, 3],
            "has_reference": [],
            "keypoints": [joints.JOINT_COUNT, 3],
            "noise": [self.noise_width],
        }
        return [
            tf.TensorSpec([None, *shape], tf.int32 if name == "words" else tf.float32, name)
            for name, shape in shapes.items()
        ]

    def paint(
        self,
        traits: tf.Tensor,
        colours: tf.Tensor,
        words: tf.Tensor,
        reference: tf.Tensor,
        has_reference: tf.Tensor,
        keypoints: tf.Tensor,
        noise: tf.Tensor,
    ) -> Outputs:
        """Stage II, behind a reader. The prompt's own words may be in any language or order."""
        plain = wording.worded(self.assets["vocabulary"], traits, colours)
        drawn = self._drawn(plain, reference, has_reference, keypoints, noise)
        small = pool(drawn, self.config.scale)
        masks, wanted = self.networks["finder"].masks(small), colours[..., :3] / 127.5 - 1
        errors = wording.unworded_shares(colours) * (wanted - mean_colours(small, masks))
        if self.config.scale > 1:
            masks = tf.image.resize(masks, self.size)
        mended = regions(drawn) + tf.matmul(regions(masks), errors)
        return {"image": to_pixels(tf.reshape(mended, [-1, *self.size, 3]))}

    def _from_words(self, *inputs: tf.Tensor) -> Outputs:
        return {"image": to_pixels(self._drawn(*inputs))}

    def _drawn(
        self,
        words: tf.Tensor,
        reference: tf.Tensor,
        has_reference: tf.Tensor,
        keypoints: tf.Tensor,
        noise: tf.Tensor,
    ) -> tf.Tensor:
        keypoints = joints.scaled(keypoints, 1 / self.config.scale)
        noise *= self.config.truncation
        return self.generator(words, reference, has_reference, keypoints, noise)["image"]
