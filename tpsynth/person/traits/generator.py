"""G2: traits, colours, words, a reference and a pose to a person, in front of a scene."""

from typing import NamedTuple

import keras
from keras import ops

from tpsynth.body.heat_maps import pose_maps
from tpsynth.networks.layers import Tensor, Upsample, activate, as_float, convolution, flatten
from tpsynth.networks.recurrent import BidirectionalLSTM, word_mask
from tpsynth.networks.synthesis import (
    Grain,
    Level,
    Mapping,
    Painter,
    dense,
    doublings,
    pool,
    sides,
)
from tpsynth.person.attention import attend, regions
from tpsynth.person.finder import mean_colours

CODE_WIDTH = 48  # Of the person's code, and of the scene's.
GRAIN_WIDTH = 32 * 16
# These traits are the scene's. No other reaches it, so it cannot give the person away.
SCENERY = ("sharp", "busy_background")


class Request(NamedTuple):
    traits: Tensor  # [B, T]
    colours: Tensor  # [B, 2, 4]: in [-1, 1], and 1 unless the reference is to give the colour.
    words: Tensor
    reference: Tensor
    has_reference: Tensor
    keypoints: Tensor  # In the pixels of a 128x64 image, whatever the size of the result.
    person: Tensor  # The person's code, which counts only without a reference.
    scene: Tensor
    grain: Tensor


class Drawing(NamedTuple):
    image: Tensor  # In about [-1, 1].
    masks: Tensor  # Logits of the person, the upper garment and the lower one.
    reference_masks: Tensor  # Logits of the reference's garments, at 32x16.
    words: Tensor  # Their features, for the multimodal loss.


class ReferenceEncoder(keras.layers.Layer):
    def __init__(self, width: int, scale: int) -> None:
        super().__init__()
        self.convolutions = [
            convolution(width, 4 * scale, 2 * scale),
            convolution(2 * width, 4, 2),
            convolution(4 * width, 3, 2),
            convolution(4 * width, 3, 2),
        ]
        self.places = self.add_weight((16, 8, 4 * width), "random_normal", name="places")
        self.context, self.summary = Upsample(4 * width), dense(4 * width)
        self.finder, self.garments = Upsample(2 * width), convolution(2)

    def call(self, reference: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A summary, 16x8 features that know their place in the body, and the garments' logits."""
        maps = [2 * reference]
        for layer in self.convolutions:
            maps.append(1.4 * activate(layer(maps[-1])))
        fine, middle, coarse = maps[2:]
        middle += activate(self.context(coarse) + 3 * self.places)
        garments = as_float(self.garments(activate(fine + self.finder(middle))))
        return self.summary(flatten(ops.mean(coarse, axis=2))), middle, garments


class Attention(keras.layers.Layer):
    """Each cell takes a mixture of some tokens: equation 4, when those are words."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = dense(width), dense(width), dense(width)

    def call(self, cells: Tensor, tokens: Tensor, is_token: Tensor = None) -> Tensor:
        keys = self.key(tokens) * (2 * self.key.units**-0.5)
        mixed = attend(regions(self.query(cells)), keys, self.value(tokens), is_token)
        return ops.reshape(mixed, (-1, *cells.shape[1:3], self.value.units))


class AttentionalUpsampling(keras.layers.Layer):
    """Equation 5, with the reference's parts beside the words, moved to where the pose has them."""

    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        self.enlarger, self.pose_reader = Upsample(channels), dense(channels)
        self.listener, self.borrower = Attention(width), Attention(2 * width)
        self.joiner, self.level = dense(channels), Level(channels, 2)

    def call(
        self,
        features: Tensor,
        pose: Tensor,
        words: Tensor,
        is_word: Tensor,
        parts: Tensor,
        style: Tensor,
    ) -> Tensor:
        features = self.enlarger(features) + self.pose_reader(pose)
        found = [self.listener(features, words, is_word), self.borrower(features, parts)]
        return self.level(features + self.joiner(ops.concatenate(found, axis=-1)), style)


class Scene(keras.layers.Layer):
    def __init__(self, width: int, scale: int) -> None:
        super().__init__()
        self.mapping, self.start = Mapping(3 * width), dense(8 * 4 * 2 * width)
        shapes = [(2 * width, 1), (width, 1), *[(width // 2, 0)] * (1 + len(doublings(scale)))]
        self.enlargers = [Upsample(channels) for channels, _ in shapes]
        self.levels = [Level(*shape) for shape in shapes]
        self.grain, self.painter = Grain(), Painter(3)

    def call(self, told: Tensor, grain: Tensor) -> Tensor:
        style = self.mapping(told)
        features = activate(ops.reshape(self.start(style), (-1, 8, 4, self.start.units // 32)))
        for index, (enlarger, level) in enumerate(zip(self.enlargers, self.levels, strict=True)):
            features = enlarger(features)
            features = level(self.grain(features, grain) if index == 1 else features, style)
        return self.painter(features)


class Generator(keras.Model):
    def __init__(self, width: int, scale: int, vocabulary_size: int, names: list[str]) -> None:
        super().__init__(autocast=False)  # bfloat16 would round keypoints to half a pixel.
        self.scenery = tuple(float(name in SCENERY) for name in names)
        self.text_encoder = BidirectionalLSTM(vocabulary_size, 2 * width)
        self.reference_encoder = ReferenceEncoder(width, scale)
        self.pose_encoders = [convolution(2 * width, 3, 2), convolution(4 * width, 3, 2)]
        self.colour_reader, self.mapping = dense(2 * width), Mapping(6 * width)
        self.start, self.joiner = dense(8 * 4 * 2 * width), convolution(8 * width, 1)
        self.first = Level(8 * width, 2)
        self.blocks = [AttentionalUpsampling(width, factor * width) for factor in (5, 3)]
        self.enlargers = [Upsample(width) for _ in doublings(2 * scale)]
        self.levels = [Level(width, 0) for _ in self.enlargers]
        self.grain, self.finisher, self.painter = Grain(), convolution(width), Painter(6)
        self.scene = Scene(width, scale)

    def call(self, request: Request) -> Drawing:
        has_reference, is_named = request.has_reference[:, None], request.colours[..., 3:]
        look, parts, shown = self.reference_encoder(request.reference)
        gate = ops.cast(has_reference, look.dtype)
        look, parts = look * gate, regions(parts) * gate[..., None]
        # Only their own loss teaches the reference's masks.
        cells = pool(request.reference, request.reference.shape[1] // shown.shape[1])
        worn = mean_colours(cells, ops.sigmoid(ops.stop_gradient(shown)))
        colours = ops.where(is_named > 0, request.colours[..., :3], worn)
        words = self.text_encoder(request.words)
        told = [
            2 * sides(request.traits),
            as_float(activate(self.colour_reader(3 * flatten(colours)))),
            2 * flatten(is_named),
            2 * has_reference,
            as_float(look),
            request.person * (1 - has_reference),
            0.5 * request.scene,  # For its light.
        ]
        style = self.mapping(ops.concatenate(told, axis=1))

        poses = [ops.cast(0.5 * pose_maps(request.keypoints, 4), style.dtype)]
        for layer in self.pose_encoders:
            poses.append(2 * activate(layer(poses[-1])))
        start = activate(ops.reshape(self.start(style), (-1, 8, 4, self.start.units // 32)))
        features = self.first(self.joiner(ops.concatenate([start, poses[2]], axis=-1)), style)
        for block, pose in zip(self.blocks, poses[1::-1], strict=True):
            features = block(features, pose, 2 * words, word_mask(request.words), parts, style)
        features = self.grain(features, request.grain)
        for enlarger, level in zip(self.enlargers, self.levels, strict=True):
            features = level(enlarger(features), style)
        person, masks = ops.split(self.painter(activate(self.finisher(features))), 2, axis=-1)
        masks *= 4
        shares = ops.reshape(ops.sigmoid(masks), (-1, person.shape[1] * person.shape[2], 3))
        # The garments' colours are laid on as they are told, so that any colour comes out true.
        person = regions(person) + ops.matmul(shares, ops.pad(colours, ((0, 0), (1, 0), (0, 0))))
        scenery = request.traits * ops.convert_to_tensor(self.scenery)
        scene = regions(self.scene(ops.concatenate([request.scene, scenery], 1), request.grain))
        cover = ops.matmul(shares, ops.convert_to_tensor([[1.0] * 3, [0] * 3, [0] * 3]))
        image = ops.reshape(scene + cover * (person - scene), (-1, *masks.shape[1:]))
        return Drawing(image, masks, shown, words)
