"""Text2FaceGAN (Nasir et al., 2019), the face paper's baseline: `--family=text2facegan`.

It is a DC-GAN, so it alone has batch normalisation, which mixes a batch's rows in training. The
statistics are those of all replicas. At inference they are fixed, and each row stands alone.
"""

import copy
import functools

import keras
import numpy as np
from keras import ops

from tpsynth.data.record import Record
from tpsynth.data.sampling import Arrays, Batch, weighted_rows
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder_task import DecoderTask
from tpsynth.face.examples import Faces
from tpsynth.face.model import FaceModel
from tpsynth.face.networks import NOISE_WIDTH, standardise
from tpsynth.networks.layers import Tensor, activate, as_float, flatten, tile_over
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.text import sentences
from tpsynth.training.model import Assets, Stage
from tpsynth.training.task import Task, adversaries


def _layer(kind: type[keras.Layer], *sizes: int, **options: str) -> keras.Layer:
    return kind(*sizes, kernel_initializer=keras.initializers.RandomNormal(stddev=0.02), **options)


def _norm() -> keras.Layer:
    return keras.layers.BatchNormalization(momentum=0.9, epsilon=1e-5, synchronized=True)


def _widths(config: FaceConfig) -> list[int]:
    """From half the image's size down to 4x4."""
    return [config.width * factor for factor in (*[1] * config.scale.bit_length(), 2, 4, 8)]


class Generator(keras.Model):
    """Sentence vector and noise to a face in [-1, 1]."""

    def __init__(self, config: FaceConfig) -> None:
        super().__init__()
        first, *widths = *_widths(config)[::-1], 3
        self.reducer = _layer(keras.layers.Dense, 4 * config.width)
        self.start = _layer(keras.layers.Dense, 16 * first)
        self.norms = [_norm() for _ in widths]
        self.enlargers = [
            _layer(keras.layers.Conv2DTranspose, width, 4, 2, padding="same") for width in widths
        ]

    def call(self, sentence: Tensor, noise: Tensor, training: bool = False) -> Tensor:
        features = self.start(ops.concatenate([noise, activate(self.reducer(sentence))], axis=1))
        features = ops.reshape(features, (-1, 4, 4, self.start.units // 16))
        for norm, enlarger in zip(self.norms, self.enlargers, strict=True):
            features = enlarger(ops.relu(norm(features, training=training)))
        return ops.tanh(as_float(features))


class Discriminator(keras.Model):
    def __init__(self, config: FaceConfig) -> None:
        super().__init__()
        widths = _widths(config)
        self.convolutions = [
            _layer(keras.layers.Conv2D, width, 4, 2, padding="same") for width in widths
        ]
        self.norms = [_norm() for _ in widths[1:]]
        self.reducer = _layer(keras.layers.Dense, 4 * config.width)
        self.joiner, self.joint_norm = _layer(keras.layers.Conv2D, widths[-1], 1), _norm()
        self.judge = _layer(keras.layers.Dense, 1)

    def call(self, images: Tensor, texts: list[Tensor]) -> list[Tensor]:
        """The images' logits against each batch of sentence vectors."""
        features, logits = activate(self.convolutions[0](images)), []
        for layer, norm in zip(self.convolutions[1:], self.norms, strict=True):
            features = activate(norm(layer(features), training=True))
        for sentence in texts:
            text = tile_over(activate(self.reducer(sentence)), features)
            joint = self.joiner(ops.concatenate([features, text], axis=-1))
            joint = activate(self.joint_norm(joint, training=True))
            logits.append(as_float(self.judge(flatten(joint)))[:, 0])
        return logits


def matching_aware_loss(real: Tensor, mismatched: Tensor, fake: Tensor) -> Tensor:
    """GAN-CLS: the face paper's equation 1, in which a real face with a wrong text is fake too."""
    return discriminator_loss([real], [fake]) + ops.mean(ops.softplus(mismatched))


class MatchingAwareTask(Task):
    def __init__(self, config: FaceConfig, generator: Generator, faces: Faces) -> None:
        self.config, self.generator, self.faces = config, generator, faces
        self.batch_size, self.discriminator = config.batch_size, Discriminator(config)
        self.players = adversaries(
            config, {"generator": generator}, {"discriminator": self.discriminator}
        )

    def sample(self, random: np.random.Generator) -> Arrays:
        faces, count = self.faces, self.batch_size
        rows, others = (weighted_rows(faces.cumulative_weights, count, random) for _ in range(2))
        return {
            "image": faces.images(rows, random),
            "sentence": faces.sentences[faces.pick_captions(rows, random)],
            "wrong_sentence": faces.sentences[faces.pick_captions(others, random)],
            "noise": random.standard_normal((count, NOISE_WIDTH), "float32"),
        }

    def encode(self, batch: Batch) -> Batch:
        return batch

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        right, wrong = standardise(batch["sentence"]), standardise(batch["wrong_sentence"])
        real, mismatched = self.discriminator(batch["image"], [right, wrong])
        (fake,) = self.discriminator(self.generator(right, batch["noise"], training=True), [right])
        return {
            "generator": generator_loss([fake]),
            "discriminator": matching_aware_loss(real, mismatched, fake),
        }

    def draw(self, batch: Batch) -> list[Tensor]:
        """Real faces, and below each, three faces from its caption."""
        told, noise = standardise(batch["sentence"]), self.config.truncation * batch["noise"]
        drawn = (self.generator(told, ops.roll(noise, turn, axis=1)) for turn in range(3))
        return [batch["image"], *drawn]


class Text2FaceGAN(FaceModel):
    """Its decoder is there for `face_to_text` alone: the generator never meets it."""

    def __init__(self, config: FaceConfig, assets: Assets) -> None:
        super().__init__(copy.replace(config, text_head=False), assets)
        self.generator = self.networks["generator"] = Generator(config)
        self.generator(
            *(np.ones((1, width), "float32") for width in (assets["sentence_width"], NOISE_WIDTH))
        )

    def stages(self, records: list[Record]) -> list[Stage]:
        config, faces = self.config, Faces(self.config, records)
        sentences.load_encoder(config.sentence_encoder)  # Now, outside the strategy's scope.
        parts = config, self.networks, self.backbone, self.tokenizer, faces
        decoding = min(config.decoder_steps, config.steps)
        return [
            Stage("decoder", decoding, functools.partial(DecoderTask, *parts)),
            Stage("face", config.steps, lambda: MatchingAwareTask(config, self.generator, faces)),
        ]
