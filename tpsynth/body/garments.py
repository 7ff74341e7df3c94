"""Finds the two garments in a 128x64 photo from joints, mask and colour, and dyes them."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from tpsynth.body import joints
from tpsynth.body.heat_maps import HEIGHT, WIDTH

VERSION = 1  # Masks are cached: raise this when `find` changes.

_LUMA = np.array([0.3, 0.59, 0.11], "float32")
_OTHER_COST = 25  # Of being neither garment nor skin.
_UNKNOWN_COLOUR = 120


@dataclasses.dataclass(frozen=True)
class _Body:
    """The pixels of one person. The three parts are the upper garment, the lower one and skin."""

    inside: np.ndarray  # bool [HEIGHT, WIDTH]
    pixels: np.ndarray  # [N, 3]
    cores: np.ndarray  # bool [3, N]: where the part nearly always is.
    costs: np.ndarray  # [3, N]: how unlikely the part is there.


def find(
    photos: Sequence[np.ndarray], masks: Sequence[np.ndarray], poses: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """uint8 [HEIGHT, WIDTH, 2] for each photo of one person: the two garments' soft masks.

    A backpack can pass for a shirt in one photo, so the photos decide together, and for the
    upper garment those from the front.
    """
    bodies = list(map(_body, photos, masks, poses, strict=True))
    facing = [joints.direction(pose) == "front" for pose in poses]
    usual = []
    for part, trusted in enumerate(
        [list(itertools.compress(bodies, facing)) or bodies, bodies, bodies]
    ):
        cores = (body.pixels[body.cores[part]] for body in trusted)
        medians = [np.median(core, axis=0) for core in cores if len(core)]
        usual.append(np.median(medians or [np.full(3, _UNKNOWN_COLOUR)], axis=0).astype("float32"))
    return [_segment(body, mask, usual) for body, mask in zip(bodies, masks, strict=True)]


def mean_colours(photo: np.ndarray, garments: np.ndarray) -> np.ndarray:
    """[2, 3]. Cubing the masks leaves their doubtful edges out."""
    weights = (garments.reshape(-1, 2).T / np.float32(255)) ** 3
    return (weights @ photo.reshape(-1, 3) + 1e-3 * _UNKNOWN_COLOUR) / (
        weights.sum(axis=1, keepdims=True) + 1e-3
    )


def dyes_cleanly(old: np.ndarray, new: np.ndarray) -> bool:
    """Dark cloth hides its folds and its edge, so it cannot be made much lighter."""
    return bool(new @ _LUMA < 1.45 * (old @ _LUMA) + 22)


def dyed(pixels: Any, old: Any, new: Any, ops: Any = np) -> Any:
    """Pixels of cloth whose mean colour goes from `old` to `new`, with their shading kept.

    `ops` is NumPy, or keras.ops inside a graph.
    """
    light, before, after = (ops.matmul(each, _LUMA[:, None]) for each in (pixels, old, new))
    shading = (light - before) / (before + 25)
    # Made lighter, dark cloth's noise and its edge would glare.
    is_lighter = ops.where(after > before, ops.ones_like(after), 0)
    most, reach = 0.8 - 0.45 * is_lighter, 0.8 - 0.2 * is_lighter
    return new + (new + 25) * most * ops.tanh(shading / reach)


def dye(photo: np.ndarray, garment: np.ndarray, old: np.ndarray, new: np.ndarray) -> None:
    """Gives one garment a new colour in place."""
    inside = garment > 4
    pixels = photo[inside].astype("float32")
    change = garment[inside, None] / 255 * (dyed(pixels, old, new) - pixels)
    photo[inside] = np.clip(pixels + change + 0.5, 0, 255)


def _body(photo: np.ndarray, mask: np.ndarray, keypoints: np.ndarray) -> _Body:
    inside = mask > 40
    rows, columns = np.nonzero(inside)
    # Complex numbers are the plainest points of a plane.
    places = (columns + 1j * rows).astype("complex64")
    points = [complex(x, y) for x, y, _ in keypoints]
    ends = joints.spine(keypoints) or ((WIDTH / 2, HEIGHT * 0.2), (WIDTH / 2, HEIGHT * 0.5))
    neck, hip = (complex(*end) for end in ends)
    torso = max(abs(hip - neck), 12)

    def gap(start: complex, end: complex, first: float, last: float) -> np.ndarray:
        """To a stretch of a line, in torso lengths."""
        along = np.clip(((places - start) / (end - start + 1e-3)).real, first, last)
        return np.abs(places - start - along * (end - start)) / torso

    def limbs(pairs: Iterable[tuple[int, int]], first: float, last: float) -> np.ndarray:
        seen = [pair for pair in pairs if keypoints[pair, 2].all()]
        gaps = [gap(points[start], points[end], first, last) for start, end in seen]
        return np.min([np.full(len(places), 9, "float32"), *gaps], axis=0)

    def ramp(values: np.ndarray, start: float, width: float) -> np.ndarray:
        return np.clip((values - start) / width, 0, 1)

    face = joints.centre(keypoints, *joints.HEAD)
    head = np.abs(places - (neck - (hip - neck) / 3 if face is None else complex(*face))) / torso
    down = ((places - neck) * (hip - neck).conjugate()).real / torso**2
    is_clear = limbs(joints.FOREARMS, 0.3, 1.3) > 0.12
    cores = [
        ((gap(neck, hip, 0.2, 0.65) < 0.27) | (limbs(joints.UPPER_ARMS, 0, 0.25) < 0.1)) & is_clear,
        (limbs(joints.THIGHS, 0.15, 0.42) < 0.15) & is_clear,
        limbs(joints.FOREARMS, 0.6, 1) < 0.05,
    ]
    bare = [
        limbs(joints.FOREARMS, 0, 1.4),
        limbs(joints.UPPER_ARMS, 0.6, 1),
        limbs(joints.SHINS, 0, 1.2) - 0.1,
        limbs(joints.THIGHS, 0.6, 1) - 0.1,
        head - 0.25,
    ]
    feet = limbs(joints.SHINS, 1.15, 1.4)
    costs = [
        40 * (ramp(-down, 0.12, 0.1) + ramp(-head, -0.27, 0.1) + ramp(down, 1.2, 0.2))
        + 8 * ramp(down, 0.85, 0.3),
        40 * (ramp(-down, -0.75, 0.2) + ramp(-feet, -0.16, 0.1)) + 8 * ramp(-down, -1.1, 0.3),
        2 + 25 * ramp(np.min(bare, axis=0), 0.12, 0.15),
    ]
    is_sure = mask[inside] > 128
    return _Body(
        inside, photo[inside].astype("float32"), np.stack(cores) & is_sure, np.stack(costs)
    )


def _segment(body: _Body, mask: np.ndarray, usual: list[np.ndarray]) -> np.ndarray:
    energies = np.full((3, HEIGHT, WIDTH), _OTHER_COST, "float32")
    for part, colour in enumerate(usual):
        core = body.pixels[body.cores[part]]
        for reach in (55, 35, 30):  # Mean shift, to this photo's light.
            pull = np.exp(-0.5 * np.square(core - colour).sum(axis=1) / reach**2)
            colour = (pull @ core + 0.5 * colour) / (pull.sum() + 0.5)
        # Folds scale a cloth's colour, and glare adds grey to it.
        light = np.clip(body.pixels @ colour / (colour @ colour + 1), 0.62, 1.3)
        rest = body.pixels.T - colour[:, None] * light
        grey = rest.mean(axis=0)
        apart = np.sqrt(np.square(rest - grey).sum(axis=0) + 0.6 * grey**2)
        unlike = apart / (1 + colour.std() / 60) + 8 * np.abs(np.log(light))
        energies[part, body.inside] = (
            np.minimum(unlike, 45) + body.costs[part] - 5 * body.cores[part]
        )
    energies = 0.4 * energies + 0.6 * ndimage.uniform_filter(energies, (1, 3, 3))
    odds = np.exp((_OTHER_COST - energies) / 2.5)
    shares = odds[:2] / (odds.sum(axis=0) + 1) * np.clip(mask / np.float32(100) - 0.4, 0, 1)
    return (255 * shares.transpose(1, 2, 0) + 0.5).astype("uint8")
