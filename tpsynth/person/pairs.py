"""Stage II's training pairs: one person in two poses, and a caption of the second.

A reference of the same person already shows the clothes, so a generator could ignore its text.
Dyeing makes the two disagree: the text is right where it names a colour, the reference elsewhere.
"""

import collections
import functools
from random import Random

import numpy as np

from tpsynth.body import joints
from tpsynth.body.heat_maps import HEIGHT
from tpsynth.data import images
from tpsynth.data.sampling import Arrays
from tpsynth.person import captions, clothes, retelling
from tpsynth.person.captions import COLOURS, LOWER, UPPER
from tpsynth.person.config import PersonConfig
from tpsynth.pose.examples import Example

# A garment's label is its place in COLOURS, or one of these.
UNNAMED, OTHER_COLOUR = len(COLOURS), len(COLOURS) + 1
LABEL_COUNT = len(COLOURS) + 2

_NAMES = list(COLOURS)


class Pairs:
    def __init__(self, config: PersonConfig, examples: list[Example]) -> None:
        self.config, self.examples = config, examples
        self.by_person: dict[tuple[str, bool], list[Example]] = collections.defaultdict(list)
        for example in examples:
            self.by_person[example.record.person, example.is_mirrored].append(example)

    def partner(self, target: Example, chance: Random) -> Example | None:
        """Another photo of the same person, if there is one."""
        photos = self.by_person[target.record.person, target.is_mirrored]
        drawn = chance.sample(photos, min(2, len(photos)))
        return next((photo for photo in drawn if photo is not target), None)

    def sample(self, chance: Random) -> Arrays:
        target = chance.choice(self.examples)
        source = self.partner(target, chance)
        if chance.random() < self.config.reference_dropout:
            source = None
        has_reference = source is not None
        if self.config.infers_person:
            source = source or target  # For the noise encoder, which must not learn named colours.
        image = images.decode(target.record, target.is_mirrored)
        reference = (
            images.decode(source.record, source.is_mirrored) if source else np.zeros_like(image)
        )
        photo, whole = image.copy(), target.caption(chance)
        is_retold = retelling.is_retold(self.config.prompt_share, chance)
        caption = (retelling.shorten if is_retold else captions.vary)(whole, chance)
        caption, unsaid = self._disagree(caption, (image, target), (reference, source), chance)
        scale = self.config.scale
        pose = joints.scaled(target.keypoints, scale)
        mask = clothes.body_mask(pose, scale=scale)
        labels = _labels(caption)
        text = retelling.reword(caption, chance) if is_retold else caption
        row = {
            "text": np.array(target.orient(text, chance), object),
            "image": image,
            "keypoints": target.keypoints,
            "mask": mask,
            "surroundings": ~(mask | clothes.body_mask(pose, 0.17, scale)),
            "reference": reference,
            "has_reference": np.array(has_reference, "float32"),
            "colours": labels,
        }
        if self.config.transformer_weight:
            row["undyed"] = photo
        if self.config.variety_weight:
            row["named_shins"] = clothes.shin_mask(pose, scale) & (labels[LOWER] != UNNAMED)
        if self.config.colour_judge_weight:
            # Where the text is silent, a reference shows what the dye or the whole caption says.
            shown = np.where(unsaid == UNNAMED, _labels(whole), unsaid)
            row["worn"] = np.where((labels == UNNAMED) & has_reference, shown, labels)
            row["worn"][_layered(whole)] = OTHER_COLOUR
            row["garments"] = clothes.garment_masks(pose, scale)
        return row

    def _disagree(
        self,
        caption: str,
        target: tuple[np.ndarray, Example],
        source: tuple[np.ndarray, Example | None],
        chance: Random,
    ) -> tuple[str, np.ndarray]:
        """Dyes the two images in place.

        Returns the caption that then fits the target, and the labels of dyes that it leaves out.
        """
        named, unsaid = captions.garments(caption), np.full(2, UNNAMED)
        dye = functools.partial(_dye, most_shading=self.config.dye_shading)
        for garment in reversed(named):  # Last first, so that earlier offsets stay true.
            draw, colour = chance.random(), chance.choice(_NAMES)
            is_alone = sum(not set(other.parts).isdisjoint(garment.parts) for other in named) == 1
            if (
                draw < self.config.target_dye_share
                and is_alone
                and garment.plain_colour
                and dye(
                    *target, garment.parts, _shade(colour, chance), COLOURS[garment.plain_colour]
                )
            ):
                caption = captions.recolour(caption, garment, colour, chance)
            elif chance.random() < self.config.reference_dye_share:
                dye(*source, garment.parts, _shade(chance.choice(_NAMES), chance))
        # Clothes that the text leaves out take one colour in both, which only copying can match.
        for part in {UPPER, LOWER} - captions.mentioned_parts(caption):
            if source[1] and chance.random() < self.config.target_dye_share / 2:
                colour = chance.choice(_NAMES)
                shade = _shade(colour, chance)
                if dye(*target, (part,), shade):
                    is_shown = dye(*source, (part,), shade)
                    unsaid[part] = _NAMES.index(colour) if is_shown else OTHER_COLOUR
        return caption, unsaid


def _labels(caption: str) -> np.ndarray:
    labels = np.full(2, UNNAMED)
    for garment in reversed(captions.garments(caption)):
        name = garment.plain_colour
        labels[list(garment.parts)] = _NAMES.index(name) if name else OTHER_COLOUR
    return labels


def _layered(caption: str) -> list[int]:
    """The parts that wear several colours, as in "a white shirt under a black jacket"."""
    named = captions.garments(caption)
    return [
        part
        for part in (UPPER, LOWER)
        if len({garment.plain_colour for garment in named if part in garment.parts}) > 1
    ]


def _shade(name: str, chance: Random) -> np.ndarray:
    """The colour under some light."""
    light = chance.uniform(0.82, 1.1)
    return np.array([value * light + chance.gauss(0, 6) for value in COLOURS[name]], "float32")


def _dye(
    image: np.ndarray,
    example: Example | None,
    parts: tuple[int, ...],
    shade: np.ndarray,
    expected: tuple[int, int, int] | None = None,
    most_shading: float = 0,
) -> bool:
    """Dyes all the parts, or none if one is missing or, given its colour, would dye badly."""
    if example is None:
        return False
    pose = joints.scaled(example.keypoints, len(image) / HEIGHT)
    found = [clothes.find_cloth(image, pose, part) for part in parts]
    cloths = [cloth for cloth in found if cloth and (not expected or cloth.dyes_cleanly(expected))]
    if len(cloths) < len(parts):
        return False
    for cloth in cloths:
        cloth.dye(image, shade, most_shading)
    return True
