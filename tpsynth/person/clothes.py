"""Finds the body and its clothes from the joints, and dyes the clothes."""

import dataclasses
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from tpsynth.body import joints
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.person.captions import LOWER, UPPER

Stroke = tuple[np.ndarray, np.ndarray, float]  # Two ends, and a width in torso lengths.

# Widths of the limbs that each garment may cover.
_COVER = {
    UPPER: (
        (joints.UPPER_ARMS, 0.45),
        (joints.FOREARMS, 0.3),
        (joints.FLANKS, 0.5),
        (joints.GIRDLES[:1], 0.35),
    ),
    LOWER: ((joints.THIGHS, 0.62), (joints.SHINS, 0.45)),
}
_LUMA = np.array([0.3, 0.59, 0.11], "float32")
# Luma, red difference and blue difference. Folds change a cloth's luma but hardly its hue.
_OPPONENT = np.stack([0.45 * _LUMA, np.eye(3)[0] - _LUMA, np.eye(3)[2] - _LUMA], 1).astype(
    "float32"
)
_SAME_CLOTH, _OTHER_CLOTH = 20.0, 38.0


def body_mask(keypoints: np.ndarray, margin: float = 0.0, scale: int = 1) -> np.ndarray:
    """M of equation 10: true around the limbs, torso and head, at `scale` times 128x64."""
    strokes = [*_limbs(keypoints, joints.LIMBS, 0.42), *_trunk(keypoints, -0.75, 0, 0.55)]
    strokes += _trunk(keypoints, -margin, 1 + 2 * margin, 0.7 + 2 * margin)
    return _paint(
        keypoints, [(start, end, width + 2 * margin) for start, end, width in strokes], scale
    )


def garment_masks(keypoints: np.ndarray, scale: int = 1) -> np.ndarray:
    """[height, width, 2]: where nearly any upper and any lower garment would be."""
    thighs = [_stretch(*leg[:2], 0.05, 0.65, 0.3) for leg in _limbs(keypoints, joints.THIGHS, 0)]
    parts = _trunk(keypoints, 0.1, 0.85, 0.55), thighs
    return np.stack([_paint(keypoints, strokes, scale) for strokes in parts], axis=-1)


def shin_mask(keypoints: np.ndarray, scale: int = 1) -> np.ndarray:
    """Where trousers show cloth, and shorts skin."""
    shins = [_stretch(*leg[:2], 0.25, 0.85, 0.13) for leg in _limbs(keypoints, joints.SHINS, 0)]
    return _paint(keypoints, shins, scale)


@dataclasses.dataclass(frozen=True)
class Cloth:
    """The pixels of one garment."""

    region: np.ndarray  # bool [height, width]: where the garment can be.
    colour: np.ndarray  # The median of its middle.
    ground: np.ndarray  # The median of the image's lower edges.

    def dyes_cleanly(self, named: tuple[int, int, int]) -> bool:
        """False if the middle is something else, such as a backpack, or blends into the ground."""
        apart = np.linalg.norm((self.colour - np.array([named, self.ground])) @ _OPPONENT, axis=1)
        return bool(apart[0] < 60 and apart[1] > _SAME_CLOTH)

    def dye(self, image: np.ndarray, colour: np.ndarray, most_shading: float = 0) -> None:
        """Moves the pixels that look like this cloth to the colour, keeping their shading.

        Dark cloth pales at its edge, which with no limit on shading is dyed into a bright fringe.
        """
        pixels = image[self.region].astype("float32")
        offsets = pixels - self.colour
        apart = np.sqrt(np.square(offsets @ _OPPONENT) @ np.ones(3, "float32"))
        share = np.clip((_OTHER_CLOTH - apart) / (_OTHER_CLOTH - _SAME_CLOTH), 0, 1)[:, None]
        shading = offsets @ _LUMA
        if most_shading:
            shading = most_shading * np.tanh(shading / most_shading)
        dyed = colour + shading[:, None] * (0.5 + colour / 255)
        image[self.region] = np.clip(pixels + share * (dyed - pixels), 0, 255)


def find_cloth(image: np.ndarray, keypoints: np.ndarray, part: int) -> Cloth | None:
    strokes = [
        stroke for limbs, width in _COVER[part] for stroke in _limbs(keypoints, limbs, width)
    ]
    if part == UPPER:
        strokes += _trunk(keypoints, 0, 1, 0.85)
        middle = _trunk(keypoints, 0.25, 0.8, 0.35)
    else:
        strokes += _trunk(keypoints, 0.9, 1.3, 0.85)
        middle = [
            _stretch(*thigh[:2], 0.2, 0.5, 0.2) for thigh in _limbs(keypoints, joints.THIGHS, 0)
        ]
    scale = len(image) // HEIGHT
    pixels = image[_paint(keypoints, middle, scale)]
    if not len(pixels):
        return None
    edges = image[len(image) // 3 :, [0, -1]].reshape(-1, 3)
    return Cloth(_paint(keypoints, strokes, scale), _median(pixels), _median(edges))


def _median(pixels: np.ndarray) -> np.ndarray:
    return np.sort(pixels, axis=0)[len(pixels) // 2].astype("float32")


def _limbs(keypoints: np.ndarray, limbs: Iterable[tuple[int, int]], width: float) -> list[Stroke]:
    return [
        (keypoints[start, :2], keypoints[end, :2], width)
        for start, end in limbs
        if keypoints[start, 2] and keypoints[end, 2]
    ]


def _trunk(keypoints: np.ndarray, start: float, end: float, width: float) -> list[Stroke]:
    """A stretch of the spine, which runs from 0 at the shoulders to 1 at the hips."""
    ends = joints.spine(keypoints)
    return [] if ends is None else [_stretch(*ends, start, end, width)]


def _stretch(top: np.ndarray, bottom: np.ndarray, start: float, end: float, width: float) -> Stroke:
    return top + start * (bottom - top), top + end * (bottom - top), width


def _paint(keypoints: np.ndarray, strokes: Iterable[Stroke], scale: int) -> np.ndarray:
    ends = joints.spine(keypoints)
    torso = scale * HEIGHT / 3.3 if ends is None else float(np.hypot(*(ends[1] - ends[0])))
    canvas = Image.new("L", (scale * WIDTH, scale * HEIGHT))
    pen = ImageDraw.Draw(canvas)
    for start, end, width in strokes:
        pen.line([*start.tolist(), *end.tolist()], 1, round(width * torso))
    return np.asarray(canvas).view(bool)
