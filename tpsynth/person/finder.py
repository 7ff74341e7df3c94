"""Finds the two garments in a 128x64 photo, with no pose given, and recolours them."""

import keras
from keras import ops

from tpsynth.body.garments import dyed
from tpsynth.networks.layers import Tensor, Upsample, activate, as_float, convolution
from tpsynth.networks.synthesis import Painter, dense, pool
from tpsynth.person.attention import regions


class Finder(keras.Model):
    """Shape says roughly where a garment is, and then its mean colour says just where it ends."""

    def __init__(self, width: int) -> None:
        super().__init__()
        widths = [width // 2, width, 2 * width, 3 * width]
        self.reducers = [convolution(each, 4 if each <= width else 3, 2) for each in widths]
        self.places = self.add_weight((16, 8, 2 * width), "random_normal", name="places")
        self.mixers = [convolution(3 * width) for _ in range(2)]
        self.enlargers = [Upsample(each) for each in widths[2::-1]]
        self.guesser, self.likeness_reader = convolution(2), convolution(width // 2, 4, 2)
        self.finisher, self.painter, self.sharpener = convolution(width // 2), Painter(2), dense(2)

    def call(self, photos: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the upper garment and the lower one: at 128x64, and rough ones at 32x16."""
        maps = [2 * photos]
        for layer in self.reducers:
            features = layer(maps[-1])
            maps.append(1.4 * activate(features + 3 * self.places if len(maps) == 3 else features))
        features = maps.pop()
        for layer in self.mixers:
            features += activate(layer(features))
        for layer in self.enlargers[:2]:
            features = activate(layer(features) + maps.pop())
        rough = 2 * as_float(self.guesser(features))
        usual = mean_colours(pool(photos, 4), ops.sigmoid(ops.stop_gradient(rough)))
        likeness = _likeness(as_float(photos), usual)
        features = self.enlargers[2](features) + maps.pop() + self.likeness_reader(likeness)
        features = activate(self.finisher(activate(features)))
        return 6 * self.painter(features) + as_float(self.sharpener(likeness)), rough

    def masks(self, photos: Tensor) -> Tensor:
        """[B, 128, 64, 2], from 0 to 1. What is all but sure is made sure."""
        return ops.clip(1.4 * ops.sigmoid(self(photos)[0]) - 0.2, 0, 1)


def mean_colours(photos: Tensor, masks: Tensor) -> Tensor:
    """[B, 2, 3]. The fourth power leaves the masks' doubtful edges out."""
    weights = ops.transpose(regions(masks), (0, 2, 1)) ** 4 + 1e-9
    return ops.matmul(weights, regions(as_float(photos))) / ops.sum(weights, axis=2, keepdims=True)


def recoloured(photos: Tensor, masks: Tensor, colours: Tensor) -> Tensor:
    """Photos from 0 to 255, with each garment that `colours` [B, 2, 4] names dyed."""
    usual = mean_colours(photos, masks)[:, None, None]
    colours, result = colours[:, None, None], photos
    for part in range(2):
        wanted = dyed(photos, usual[..., part, :], colours[..., part, :3], ops)
        result += masks[..., part : part + 1] * colours[..., part, 3:] * (wanted - photos)
    return result


def _likeness(photos: Tensor, colours: Tensor) -> Tensor:
    """[B, H, W, 4]: how near each pixel is to each colour, in brightness and in hue."""
    maps = []
    for part in range(2):
        apart = photos - colours[:, None, None, part]
        grey = ops.mean(apart, axis=-1, keepdims=True)
        hue = ops.sum(ops.square(apart - grey), axis=-1, keepdims=True)
        maps += [2 / (1 + 16 * ops.square(grey)), 2 / (1 + 40 * hue)]
    return ops.concatenate(maps, axis=-1) - 1
