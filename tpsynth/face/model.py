"""Cycle Text2Face as a whole: its networks, stages and signatures."""

import copy
import functools

import numpy as np
import tensorflow as tf

from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.data.record import Record
from tpsynth.errors import UsageError
from tpsynth.face.captioning import caption_vocabulary, captioning
from tpsynth.face.captions import UNSTATED
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import Decoder
from tpsynth.face.decoder_task import DecoderTask
from tpsynth.face.examples import Faces, is_labelled
from tpsynth.face.head_task import HeadTask
from tpsynth.face.networks import NOISE_WIDTH, Generator, TextHead, condition
from tpsynth.face.reading import combine, read_clauses
from tpsynth.face.task import FaceTask
from tpsynth.graph import seeds
from tpsynth.graph.inputs import to_pixels
from tpsynth.networks.backbones import BACKBONES
from tpsynth.networks.vision_transformer import transformer_tensors
from tpsynth.text import clauses, sentences
from tpsynth.text.grammar import known_words
from tpsynth.text.words import WordTokenizer
from tpsynth.training.config import HEAD, Config
from tpsynth.training.model import Assets, Signature, Stage, Trained, Weights
from tpsynth.training.reading import ReadingModel


class FaceModel(ReadingModel):
    """It has a reader if --only_text_head gave it one, and else a head on sentence vectors."""

    config: FaceConfig

    def __init__(self, config: FaceConfig, assets: Assets) -> None:
        super().__init__(config, assets)
        self.has_reader = "concepts" in assets
        has_head = config.text_head and assets.get("is_labelled", True) and not self.has_reader
        self.reads_clauses = has_head and config.read_clauses
        self.tokenizer = WordTokenizer(assets["vocabulary"], punctuation=True)
        self.decoder = Decoder(len(assets["vocabulary"]), config.width)
        # A head learns from attribute labels. With captions alone, the generator reads the vector.
        self.head = TextHead(config.head_width or config.width) if has_head else None
        self.backbone, self.generator = BACKBONES[config.backbone](), Generator(config)
        self.networks = {"generator": self.generator, "decoder": self.decoder}
        told = condition(self.head, np.ones((1, assets["sentence_width"]), "float32"))
        if self.has_reader:
            self.networks[HEAD], told = self.create_tagger(), np.zeros((1, len(ATTRIBUTES)), "f")
        elif self.head:
            self.networks[HEAD] = self.head
        faces = self.generator(told, np.zeros((1, NOISE_WIDTH), "float32"))
        self.decoder(self.backbone(faces), np.ones((1, 2), "int32"), np.ones(1, "int32"))

    @staticmethod
    def fit_assets(config: FaceConfig, records: list[Record]) -> Assets:
        BACKBONES[config.backbone]()  # Fails now if it cannot be downloaded.
        return {
            "is_labelled": is_labelled(records),
            "sentence_width": sentences.encoder_width(config.sentence_encoder),
            "vocabulary": caption_vocabulary(records),
        }

    @classmethod
    def inherit(
        cls, config: Config, records: list[Record], init: Trained
    ) -> tuple[Assets, Weights]:
        if config.only_text_head:
            if not any(name.startswith(f"{HEAD}/") for name in init.weights):
                raise UsageError(f"--init={config.init} has no text head to replace")
            known = {"traits": list(ATTRIBUTES), "unsupported_traits": UNSTATED}
            init = copy.replace(init, assets=known | init.assets)
        return super().inherit(config, records, init)

    def exported_assets(self) -> Assets:
        if self.has_reader:
            return super().exported_assets()
        reading = {"prompt_words": known_words("en"), "clause_rules": clauses.RULES}
        return self.assets | reading if self.reads_clauses else self.assets

    def stages(self, records: list[Record]) -> list[Stage]:
        config = self.config
        sentences.load_encoder(config.sentence_encoder)  # Now, outside the strategy's scope.
        faces = Faces(config, records, self.read if self.reads_clauses or self.has_reader else None)
        parts = config, self.networks, self.backbone, self.tokenizer, faces
        stages = [
            Stage(
                "decoder",
                min(config.decoder_steps, config.steps),
                functools.partial(DecoderTask, *parts),
            ),
            Stage("face", config.steps, functools.partial(FaceTask, *parts)),
        ]
        if self.head and self.reads_clauses:
            task = functools.partial(HeadTask, config, self.head, faces)
            if config.only_text_head:
                return [Stage("text_head", config.steps, task)]
            if not config.init:  # An init's head has nothing to learn from new faces.
                stages.insert(1, Stage("text_head", min(config.head_steps, config.steps), task))
        if config.transformer_weight:
            transformer_tensors()  # Fails before any stage if it cannot be downloaded.
        return self.with_reading(stages) if self.has_reader else stages

    def signatures(self, resources: tf.Module) -> dict[str, Signature]:
        resources.tokenizer = self.tokenizer

        def text_to_face(text: tf.Tensor, seed: tf.Tensor) -> dict[str, tf.Tensor]:
            return self._draw(self.read(text), seeds.normal(seed, NOISE_WIDTH))

        def traits_to_face(traits: tf.Tensor, seed: tf.Tensor) -> dict[str, tf.Tensor]:
            return self._from_traits(traits, seeds.normal(seed, NOISE_WIDTH))

        face_to_text = captioning(self.config, self.backbone, self.decoder, self.tokenizer)
        signatures = {"text_to_face": text_to_face, "face_to_text": face_to_text}
        if not self.has_reader:
            resources.sentence_encoder = sentences.load_encoder(self.config.sentence_encoder)
            return signatures
        return signatures | {
            "read_text": self.read_text(resources),
            "traits_to_face": traits_to_face,
        }

    def read(self, text: tf.Tensor) -> tf.Tensor:
        """What the generator is told of each text."""
        if self.has_reader:
            return self.reader.read(tf.convert_to_tensor(text)).traits
        encode = sentences.load_encoder(self.config.sentence_encoder)  # Equation 3.
        if not self.reads_clauses:
            return condition(self.head, encode(text))
        texts = clauses.split_clauses(tf.convert_to_tensor(text))
        vectors = clauses.in_groups(encode, texts.values, self.assets["sentence_width"])
        readings = texts.with_values(read_clauses(self.head, vectors)).to_tensor()
        # A text of linking words has no clause.
        return combine(tf.pad(readings, [[0, 0], [0, 1], [0, 0]]))

    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        width = self.assets["sentence_width"]
        noise = tf.TensorSpec([None, NOISE_WIDTH], name="noise")
        if self.has_reader:
            traits = tf.TensorSpec([None, len(ATTRIBUTES)], name="traits")
            return {
                "reader": self.reader_graph(),
                "face_from_traits": (self._from_traits, [traits, noise]),
            }
        whole = tf.TensorSpec([None, width], name="sentence")
        split = tf.TensorSpec([None, None, width], name="clauses")
        return {"face_generator": (self._from_sentence, [whole, noise])} | (
            {"face_from_clauses": (self._from_clauses, [split, noise])}
            if self.reads_clauses
            else {}
        )

    def _from_traits(self, traits: tf.Tensor, noise: tf.Tensor) -> dict[str, tf.Tensor]:
        """A statement that the generator never heard would wreck the picture."""
        most = np.array([name not in UNSTATED for name in ATTRIBUTES], "float32")
        least = np.array([f"-{name}" not in UNSTATED for name in ATTRIBUTES], "float32")
        return self._draw(tf.minimum(tf.maximum(traits, -least), most), noise)

    def _from_sentence(self, sentence: tf.Tensor, noise: tf.Tensor) -> dict[str, tf.Tensor]:
        return self._draw(condition(self.head, sentence), noise)

    def _from_clauses(self, vectors: tf.Tensor, noise: tf.Tensor) -> dict[str, tf.Tensor]:
        """A vector of zeros is padding."""
        readings = read_clauses(self.head, tf.reshape(vectors, [-1, vectors.shape[-1]]))
        readings = tf.reshape(readings, [tf.shape(vectors)[0], -1, readings.shape[-1]])
        is_real = tf.reduce_max(tf.abs(vectors), axis=-1, keepdims=True) > 0
        return self._draw(combine(tf.where(is_real, readings, 0.0)), noise)

    def _draw(self, told: tf.Tensor, noise: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"image": to_pixels(self.generator(told, self.config.truncation * noise))}
