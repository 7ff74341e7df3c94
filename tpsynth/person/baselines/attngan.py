"""mAttnGAN: AttnGAN (Xu et al., 2018) with an image encoder and a pose encoder.

Equations have the person paper's numbers, unless they are called AttnGAN's.
"""

import copy

import keras
import numpy as np
from keras import ops

from tpsynth.body.heat_maps import pose_maps
from tpsynth.data.sampling import Arrays, Batch, text_chance
from tpsynth.networks.backbones import ResNet18
from tpsynth.networks.layers import (
    SpectralConvolution,
    Tensor,
    Upsample,
    activate,
    as_float,
    convolution,
    discriminator_trunk,
    tile_over,
)
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.networks.recurrent import BidirectionalLSTM, word_mask
from tpsynth.networks.replicas import from_all_replicas
from tpsynth.person.attention import multimodal_loss, regions, visual_text_distance
from tpsynth.person.config import PersonConfig
from tpsynth.person.generator import NOISE_WIDTH, AttentionalUpsampling, Encoder
from tpsynth.person.pairs import Pairs
from tpsynth.person.task import PersonTask
from tpsynth.training.task import Player, Task, Tokenizer, weighted_terms

_WORD_SHARPNESS, _MATCH_SHARPNESS = 5.0, 10.0  # AttnGAN's gamma 2 and gamma 3.
_MATCHER_LEARNING_RATE = 2e-3


def sentence_of(words: Tensor, is_word: Tensor) -> Tensor:
    return ops.max(ops.where(is_word[:, :, None], words, -1.0), axis=1)


class Generator(keras.Model):
    """AttnGAN's equations 1 and 2: a sketch from the sentence, then two steps that attend to words.

    The reference and the pose join the sketch, and no later step.
    """

    def __init__(self, config: PersonConfig, vocabulary_size: int) -> None:
        super().__init__(autocast=False)  # bfloat16 would round keypoints to half a pixel.
        width, scale = config.width, config.scale
        self.text_encoder = BidirectionalLSTM(vocabulary_size, 4 * width)
        widths = [3 * width // 2, 3 * width]
        self.image_encoder = Encoder(convolution(width // 2, 4 * scale, 2 * scale), widths)
        self.pose_encoder = Encoder(convolution(width // 2, 1), widths)
        self.augmenter = keras.layers.Dense(NOISE_WIDTH, dtype="float32")
        self.canvas, self.enlarger = keras.layers.Dense(8 * 4 * 2 * width), Upsample(3 * width)
        self.blocks = [
            AttentionalUpsampling(0, 5 * width, 2 * width, False, False),
            AttentionalUpsampling(2 * width, 2 * width, width, True, False, 1),
            AttentionalUpsampling(width, width, width // 2, True, False, 1),
        ]
        self.painters = [convolution(3), convolution(3), convolution(3)]
        self.enlargers = [Upsample(width // 2) for _ in range(scale.bit_length() - 1)]

    def call(
        self,
        words: Tensor,
        reference: Tensor,
        has_reference: Tensor,
        keypoints: Tensor,
        noise: Tensor,
    ) -> dict[str, Tensor]:
        """As the default generator's, with the pictures at 32x16 and 64x32 too."""
        is_word = word_mask(words)
        features = ops.stop_gradient(self.text_encoder(words))  # The matcher's stage trains it.
        sentence = sentence_of(features, is_word)
        # Conditioning augmentation: half of the noise blurs the sentence.
        mean, log_variance = ops.split(self.augmenter(sentence), 2, axis=1)
        blur, free = ops.split(as_float(noise), 2, axis=1)
        told = ops.concatenate([mean + ops.exp(log_variance / 2) * blur, free], axis=1)
        canvas = ops.reshape(self.canvas(told), (-1, 8, 4, self.canvas.units // 32))
        inputs = [
            activate(self.enlarger(activate(canvas))),
            self.image_encoder(reference * has_reference[:, None, None, None])[0],
            self.pose_encoder(pose_maps(keypoints, 2))[0],
        ]
        states = []
        for block in self.blocks:
            inputs = [block(features, is_word, inputs[0], inputs, ops.zeros_like(noise[:, :1]))]
            states += inputs
        for layer in self.enlargers:
            states[-1] = activate(layer(states[-1]))
        *sketches, image = (
            ops.tanh(as_float(painter(state)))
            for painter, state in zip(self.painters, states, strict=True)
        )
        return {
            "image": image,
            "sketches": sketches,
            "words": features,
            "sentence": sentence,
            "divergence": ops.mean(ops.square(mean) + ops.exp(log_variance) - 1 - log_variance) / 2,
        }


class Matcher(keras.Model):
    """DAMSM, AttnGAN's equation 14: equations 6 to 8 on a frozen CNN, and 8 for whole sentences.

    The CNN is ResNet-18. The paper's is Inception-v3, which judges the result here.
    """

    def __init__(self, width: int) -> None:
        super().__init__(autocast=False)
        self.backbone = ResNet18()
        self.projections = [keras.layers.Dense(4 * width, dtype="float32") for _ in range(2)]

    def call(self, images: Tensor, words: Tensor, is_word: Tensor) -> Tensor:
        """The loss. Each row is set against all the others, as equation 8 needs."""
        seen = regions(self.backbone(images)[-1])
        parts, whole = self.projections[0](seen), self.projections[1](ops.mean(seen, axis=1))
        parts, whole, words = map(from_all_replicas, (parts, whole, words))
        is_word = from_all_replicas(as_float(is_word)) > 0
        by_word = visual_text_distance([parts], words, is_word, _WORD_SHARPNESS) / _WORD_SHARPNESS
        sentences = ops.normalize(sentence_of(words, is_word))
        by_sentence = ops.matmul(ops.normalize(whole), ops.transpose(sentences))
        return sum(multimodal_loss(_MATCH_SHARPNESS * each) for each in (by_word, by_sentence))


class MatchingTask(Task):
    """The matcher and the text encoder learn from real pictures, and are then left as they are."""

    def __init__(
        self, generator: Generator, matcher: Matcher, tokenizer: Tokenizer, pairs: Pairs
    ) -> None:
        self.text_encoder, self.matcher = generator.text_encoder, matcher
        self.tokenizer, self.pairs, self.batch_size = tokenizer, pairs, pairs.config.batch_size
        networks = {"generator/text_encoder": self.text_encoder, "matcher": matcher}
        self.players = {"matcher": Player(networks, _MATCHER_LEARNING_RATE)}

    def sample(self, random: np.random.Generator) -> Arrays:
        chance = text_chance(random)
        rows = [self.pairs.sample(chance) for _ in range(self.batch_size)]
        return {name: np.stack([row[name] for row in rows]) for name in ("text", "image")}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        words = batch["words"]
        return {"matcher": self.matcher(batch["image"], self.text_encoder(words), word_mask(words))}


class SketchDiscriminator(keras.Model):
    """The two heads of AttnGAN's equations 4 and 5: one without the sentence, and one with it."""

    def __init__(self, widths: list[int]) -> None:
        super().__init__()
        self.convolutions = discriminator_trunk(widths, False, 1)
        self.joiner = SpectralConvolution(widths[-1])
        self.judges = [SpectralConvolution(1, 1) for _ in range(2)]

    def call(self, images: Tensor, sentence: Tensor) -> list[Tensor]:
        features = images
        for layer in self.convolutions:
            features = activate(layer(features))
        joint = self.joiner(ops.concatenate([features, tile_over(sentence, features)], axis=-1))
        return [as_float(self.judges[0](features)), as_float(self.judges[1](activate(joint)))]


class StackTask(PersonTask):
    """AttnGAN's equation 3. The last picture has Stage II's losses, with DAMSM for equation 8."""

    def __init__(
        self, generator: Generator, matcher: Matcher, tokenizer: Tokenizer, pairs: Pairs
    ) -> None:
        config = pairs.config
        shared = copy.replace(config, attention_scales=0, similarity_weight=0, colour_weight=0)
        super().__init__(shared, generator, tokenizer, pairs)
        self.matcher, self.matcher_weight = matcher, config.similarity_weight
        widths = [config.width * factor for factor in (1, 2, 4, 4)]
        self.critics = [SketchDiscriminator(widths[:depth]) for depth in (3, 4)]
        for index, critic in enumerate(self.critics):
            self.players["discriminator"].networks[f"sketch_discriminator_{index}"] = critic

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        results: list[dict[str, Tensor]] = []
        losses = super().losses(batch | {"results": results})
        result, real, fake = results[0], [], []
        for critic, sketch in zip(self.critics, result["sketches"], strict=True):
            factor = batch["image"].shape[1] // sketch.shape[1]
            real += critic(ops.average_pool(batch["image"], factor, factor), result["sentence"])
            fake += critic(sketch, result["sentence"])
        matching = self.matcher(result["image"], result["words"], word_mask(batch["words"]))
        terms = {
            "last_picture": (1.0, losses["generator"]),
            "sketches": (1.0, generator_loss(fake)),
            "matching": (self.matcher_weight, matching),
            "augmentation": (1.0, result["divergence"]),
        }
        losses["discriminator"] += discriminator_loss(real, fake)
        return losses | weighted_terms(terms, "generator")

    def _generate(self, batch: Batch, noise: Tensor) -> dict[str, Tensor]:
        """Leaves the result in the batch for `losses`, which saves a second pass."""
        result = super()._generate(batch, noise)
        batch.get("results", []).append(result)
        return result
