"""Cycle Text2Face as a whole: its networks, stages and signatures."""

import functools

import numpy as np
import tensorflow as tf

from tpsynth.data.record import Record
from tpsynth.face.captions import plain_caption
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import Decoder
from tpsynth.face.decoder_task import DecoderTask
from tpsynth.face.examples import Faces, make_captions
from tpsynth.face.networks import NOISE_WIDTH, SIZE, Generator, TextHead, condition
from tpsynth.face.task import FaceTask
from tpsynth.inference import seeds
from tpsynth.inference.inputs import require, to_pixels
from tpsynth.inference.photos import decode_photos
from tpsynth.networks.backbones import BACKBONES
from tpsynth.text import sentences
from tpsynth.text.words import WordTokenizer, build_vocabulary
from tpsynth.training.model import Assets, Model, Signature, Stage

_VOCABULARY_FACES = 20000


class FaceModel(Model):
    config: FaceConfig

    def __init__(self, config: FaceConfig, assets: Assets) -> None:
        super().__init__(config, assets)
        self.tokenizer = WordTokenizer(assets["vocabulary"], punctuation=True)
        self.backbone = BACKBONES[config.backbone]()
        self.decoder = Decoder(len(assets["vocabulary"]), config.width)
        self.generator = Generator(config.width)
        self.head = TextHead(config.width) if config.text_head else None
        self.networks = {"generator": self.generator, "decoder": self.decoder}
        if self.head:
            self.networks["text_head"] = self.head

        told = condition(self.head, np.ones((1, assets["sentence_width"]), "float32"))
        faces = self.generator(told, np.zeros((1, NOISE_WIDTH), "float32"))
        self.decoder(self.backbone(faces), np.ones((1, 2), "int32"), np.ones(1, "int32"))

    @staticmethod
    def fit_assets(config: FaceConfig, records: list[Record]) -> Assets:
        BACKBONES[config.backbone]()  # Fails now if it cannot be downloaded.
        some = records[:_VOCABULARY_FACES]
        texts = [
            *make_captions(some, 2)[0].ravel(),
            *(plain_caption(each.attributes) for each in some),
        ]
        return {
            "sentence_width": sentences.encoder_width(config.sentence_encoder),
            "vocabulary": build_vocabulary(texts, punctuation=True),
        }

    def stages(self, records: list[Record]) -> list[Stage]:
        config = self.config
        parts = config, self.networks, self.backbone, self.tokenizer, Faces(config, records)
        return [
            Stage(
                "decoder",
                min(config.decoder_steps, config.steps),
                functools.partial(DecoderTask, *parts),
            ),
            Stage("face", config.steps, functools.partial(FaceTask, *parts)),
        ]

    def signatures(self, resources: tf.Module) -> dict[str, Signature]:
        resources.tokenizer = self.tokenizer
        resources.sentence_encoder = encode = sentences.load_encoder(self.config.sentence_encoder)

        def text_to_face(text: tf.Tensor, seed: tf.Tensor) -> dict[str, tf.Tensor]:
            return self._draw(encode(text), seeds.normal(seed, NOISE_WIDTH))  # Equation 3.

        def face_to_text(image_bytes: tf.Tensor) -> dict[str, tf.Tensor]:
            with tf.control_dependencies([require(image_bytes != b"", "the photo is empty")]):
                faces = decode_photos(tf.identity(image_bytes), SIZE, SIZE)  # Equation 6.
            return {"text": self.tokenizer.decode(self.decoder.describe(self.backbone(faces)))}

        return {"text_to_face": text_to_face, "face_to_text": face_to_text}

    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        widths = {"sentence": self.assets["sentence_width"], "noise": NOISE_WIDTH}
        specs = [tf.TensorSpec([None, width], name=name) for name, width in widths.items()]
        return {"face_generator": (self._draw, specs)}

    def _draw(self, sentence: tf.Tensor, noise: tf.Tensor) -> dict[str, tf.Tensor]:
        faces = self.generator(condition(self.head, sentence), self.config.truncation * noise)
        return {"image": to_pixels(faces)}
