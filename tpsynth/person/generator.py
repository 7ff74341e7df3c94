"""G2: the encoders and attentional upsampling of Stage II."""

from collections.abc import Sequence

import keras
from keras import ops

from tpsynth.body.heat_maps import pose_maps
from tpsynth.networks.layers import (
    Modulation,
    Refinement,
    Tensor,
    Upsample,
    activate,
    as_float,
    convolution,
    flatten,
    tile_over,
)
from tpsynth.networks.recurrent import BidirectionalLSTM, word_mask
from tpsynth.person.attention import attend, regions, text_to_visual
from tpsynth.person.config import PersonConfig

NOISE_WIDTH = 48


class Encoder(keras.layers.Layer):
    """Feature maps at 16x8, 32x16 and 64x32: coarsest first, as the paper numbers them."""

    def __init__(self, first: keras.Layer, widths: Sequence[int], is_deep: bool = False) -> None:
        super().__init__()
        self.convolutions = [first, *(convolution(width, 4, 2) for width in widths)]
        # For each scale, residual steps that let a cell tell which part of the body it shows.
        self.steps = [
            [convolution(layer.filters) for _ in range(depth * is_deep)]
            for depth, layer in enumerate(self.convolutions)
        ]

    def call(self, features: Tensor) -> list[Tensor]:
        scales = []
        for layer, steps in zip(self.convolutions, self.steps, strict=True):
            features = activate(layer(features))
            for step in steps:
                features += activate(step(features))
            scales.append(features)
        return scales[::-1]


class AttentionalUpsampling(keras.layers.Layer):
    """Equation 5: joins attended words z, pose features s and the last result u; upsamples."""

    def __init__(
        self,
        image_width: int,
        width: int,
        out_width: int,
        attends: bool,
        styled: bool,
        refinements: int = 0,
    ) -> None:
        super().__init__()
        self.word_projection = keras.layers.Dense(image_width, use_bias=False) if attends else None
        # The reference stands otherwise than the result will, so the result's own pixels ask too.
        self.query = convolution(image_width, 1) if attends and styled else None
        self.convolutions = [convolution(width, 1), convolution(width)]
        self.upsample = Upsample(out_width)
        self.modulations = [Modulation() for _ in range(2)]
        self.refinements = [Refinement(width) for _ in range(refinements)]

    def call(
        self, words: Tensor, is_word: Tensor, image: Tensor, others: list[Tensor], style: Tensor
    ) -> Tensor:
        features = ops.concatenate(others, axis=-1)
        if self.word_projection:
            queries = image + self.query(features) if self.query else image
            attended = text_to_visual(self.word_projection(words), is_word, queries)
            features = ops.concatenate([attended, features], axis=-1)
        for layer, modulation in zip(self.convolutions, self.modulations, strict=True):
            features = modulation(layer(features), style)
        for refinement in self.refinements:
            features = refinement(features, style)
        return activate(self.upsample(features))


class Borrower(keras.layers.Layer):
    """Moves the reference's details to the new pose: each cell of the result picks its own."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key = convolution(width, 1), convolution(width, 1)
        self.places = self.add_weight((32, 16, width), "zeros", name="places")

    def call(self, asking: list[Tensor], image: Tensor, coarse: Tensor) -> Tensor:
        """`coarse` is the reference at half of `image`'s size."""
        context = ops.repeat(ops.repeat(coarse, 2, axis=1), 2, axis=2)
        keys = self.key(ops.concatenate([image, context], axis=-1)) + self.places
        queries = self.query(ops.concatenate(asking, axis=-1)) * keys.shape[-1] ** -0.5
        moved = attend(regions(queries), regions(keys), regions(image))
        return ops.reshape(moved, (-1, *image.shape[1:]))


class Styler(keras.layers.Layer):
    """The default's addition to the paper, in which the reference only picks among words.

    It gives a style vector for every layer, and a first feature map that holds the reference's
    regions moved to the new pose.
    """

    def __init__(self, width: int, is_deep: bool) -> None:
        super().__init__()
        self.refinements = [Refinement(5 * width) for _ in range(2 * is_deep)]
        self.reducers = [convolution(4 * width, 3, 2), convolution(4 * width, 3, 2)]
        self.appearance = keras.layers.Dense(4 * width, "silu")
        self.mapping = [keras.layers.Dense(8 * width, "silu"), keras.layers.Dense(4 * width)]
        self.canvas = keras.layers.Dense(8 * 4 * 2 * width)
        self.pose_reducer, self.context = convolution(3 * width, 3, 2), convolution(5 * width)
        self.modulation, self.upsample = Modulation(), Upsample(3 * width)
        self.query, self.key = convolution(width, 1), convolution(width, 1)
        self.places = self.add_weight((16, 8, width), "zeros", name="places")

    def call(
        self, sentence: Tensor, image: Tensor, pose: Tensor, noise: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        reduced = image
        for layer in self.reducers:
            reduced = activate(layer(reduced))
        style = ops.concatenate([sentence, self.appearance(flatten(reduced))], axis=1)
        for layer in self.mapping:
            style = layer(style)
        style = ops.concatenate([style, noise], axis=1)

        canvas = ops.reshape(self.canvas(style), (-1, 8, 4, self.canvas.units // 32))
        canvas = self.context(ops.concatenate([canvas, activate(self.pose_reducer(pose))], axis=-1))
        canvas = self.modulation(canvas, style)
        for refinement in self.refinements:
            canvas = refinement(canvas, style)
        canvas = activate(self.upsample(canvas))
        queries = self.query(ops.concatenate([canvas, pose], axis=-1))
        moved = attend(regions(queries), regions(self.key(image) + self.places), regions(image))
        return style, [canvas, ops.reshape(moved, (-1, *image.shape[1:]))]


class Generator(keras.Model):
    """Words, reference, pose and noise to a person in [-1, 1]."""

    def __init__(self, config: PersonConfig, vocabulary_size: int) -> None:
        super().__init__(autocast=False)  # bfloat16 would round keypoints to half a pixel.
        width, scale, is_deep = config.width, config.scale, config.deep_generator
        self.text_encoder = BidirectionalLSTM(vocabulary_size, 4 * width)
        widths = [3 * width // 2, 3 * width]
        self.image_encoder = Encoder(convolution(width // 2, 4 * scale, 2 * scale), widths, is_deep)
        self.pose_encoder = Encoder(convolution(width // 2, 1), widths)
        self.styler = Styler(width, is_deep) if config.styled else None
        self.borrower = Borrower(width) if config.styled and is_deep else None
        # For each block, in half widths: the reference's features, its own, and its result's.
        shapes = (
            [(6, 12, 8), (3, 8, 4), (1, 4, 2)] if is_deep else [(6, 10, 6), (3, 6, 2), (1, 2, 1)]
        )
        self.blocks = [
            AttentionalUpsampling(
                image * width // 2,
                own * width // 2,
                result * width // 2,
                index < config.attention_scales,
                config.styled,
                (2 - index) * is_deep,
            )
            for index, (image, own, result) in enumerate(shapes)
        ]
        self.enlargers = [Upsample(width // 2) for _ in range(scale.bit_length() - 1)]
        self.painter = convolution(3)

    def call(
        self,
        words: Tensor,
        reference: Tensor,
        has_reference: Tensor,
        keypoints: Tensor,
        noise: Tensor,
    ) -> dict[str, Tensor]:
        """Also returns the word features and the sentence vector, which the losses need.

        Keypoints are in the pixels of a 128x64 image, whatever the size of the result.
        """
        is_word = word_mask(words)
        features = self.text_encoder(words)
        sentence = ops.max(ops.where(is_word[:, :, None], features, -1.0), axis=1)
        images = self.image_encoder(reference * has_reference[:, None, None, None])
        poses = self.pose_encoder(pose_maps(keypoints, 2))
        style, previous = ops.zeros_like(noise[:, :1]), []
        if self.styler:
            style, previous = self.styler(sentence, images[0], poses[0], noise)
        elif not self.blocks[0].word_projection:  # mSIS: the sentence joins the reference whole.
            previous = [images[0], tile_over(sentence, images[0])]
        for index, (block, image, pose) in enumerate(zip(self.blocks, images, poses, strict=True)):
            if self.borrower and index == 1:
                previous.append(self.borrower([pose, *previous], image, images[0]))
            previous = [block(features, is_word, image, [pose, *previous], style)]
        for layer in self.enlargers:
            previous = [activate(layer(previous[0]))]
        return {
            "image": ops.tanh(as_float(self.painter(previous[0]))),
            "words": features,
            "sentence": sentence,
        }
