"""Training rows: a photo to draw, what is said of it, and perhaps a reference.

A reference of the same person already shows the clothes and the traits, so a generator could
ignore what is said. Dyes and strangers make the two disagree: what is said is right, and else the
reference.
"""

import collections
import dataclasses
from random import Random

import numpy as np

from tpsynth.body import garments
from tpsynth.data import images
from tpsynth.data.sampling import Arrays, text_chance, weighted_rows
from tpsynth.person import captions
from tpsynth.person.captions import COLOURS, LOWER, UPPER
from tpsynth.person.masks import find_masks
from tpsynth.pose.examples import Example
from tpsynth.training.labels import Labels

# The reference is nobody, the same person, the same photo mirrored, or a stranger of like traits.
_KINDS = {"none": 0.45, "same": 0.37, "mirrored": 0.06, "stranger": 0.12}
_STRANGERS_TRIED = 24
_WORDS_SHARE, _NAMED_SHARE = 0.7, 0.55
# Few wear a bright colour below, and few of those garments are light enough to take a dye.
_DYED_SHARES, _DISGUISED_SHARE = (0.25, 0.5), 0.5
_LEAST_PIXELS = 120  # Less of a garment than this, at 128x64, says little of its colour.
_NAMES, _PALETTE = list(COLOURS), np.array(list(COLOURS.values()), "float32")


@dataclasses.dataclass
class _Photo:
    image: np.ndarray
    masks: np.ndarray  # The person, the upper garment and the lower one.
    colours: np.ndarray
    is_found: np.ndarray

    def dye(self, parts: tuple[int, ...], colour: np.ndarray) -> None:
        for part in parts:
            garments.dye(self.image, self.masks[..., 1 + part], self.colours[part], colour)
            self.colours[part] = colour

    def dyes_cleanly(self, parts: tuple[int, ...], colour: np.ndarray) -> bool:
        return all(
            self.is_found[part] and garments.dyes_cleanly(self.colours[part], colour)
            for part in parts
        )


class Pairs:
    def __init__(
        self, examples: list[Example], names: list[str], labels: Labels, scale: int, boost: float
    ) -> None:
        """`examples` has each record as it is and then mirrored, and `labels` has it once."""
        self.examples, self.labels, self.scale = examples, labels, scale
        self.records = [example.record for example in examples[::2]]
        self.masks, self.colours = find_masks(self.records, scale)
        self.weights = labels.cumulative_weights(boost)
        self.is_dress = (labels.traits[:, np.array(names) == "dress"] > 0).any(axis=1)
        self.albums = collections.defaultdict(list)
        for row, record in enumerate(self.records):
            self.albums[record.person].append(row)

    def sample_photos(self, random: np.random.Generator, count: int) -> Arrays:
        """Undyed photos with their traits."""
        rows = weighted_rows(self.weights, count, random)
        photos = [images.decode(self.records[row], random.random() < 0.5) for row in rows]
        return {"image": np.stack(photos)} | self.labels.fields(rows)

    def sample(self, random: np.random.Generator, count: int) -> Arrays:
        rows, chance = weighted_rows(self.weights, count, random), text_chance(random)
        drawn = [self._row(row, random, chance) for row in rows]
        stacked = {name: np.stack([row[name] for row in drawn]) for name in drawn[0]}
        return stacked | self.labels.fields(rows)

    def _row(self, row: int, random: np.random.Generator, chance: Random) -> Arrays:
        (kind,) = chance.choices(list(_KINDS), list(_KINDS.values()))
        is_mirrored, traits = chance.random() < 0.5, self.labels.traits[row]
        others = [each for each in self.albums[self.records[row].person] if each != row]
        source = row  # With one photo of a person, the mirrored one stands in for another.
        if kind == "stranger":
            tried = random.integers(len(self.records), size=_STRANGERS_TRIED)
            source = tried[(self.labels.traits[tried] != traits).sum(axis=1).argmin()]
        elif kind == "same" and others:
            source = chance.choice(others)
        example = self.examples[2 * row + is_mirrored]
        target, reference = (
            self._photo(row, is_mirrored),
            self._photo(source, is_mirrored ^ (source == row)),
        )

        has_words = bool(example.record.captions) and chance.random() < _WORDS_SHARE
        caption = captions.vary(example.caption(chance), chance) if has_words else ""
        is_named = random.random(2) < _NAMED_SHARE
        if has_words:
            named = {part for garment in captions.garments(caption) for part in garment.parts}
            is_named = np.isin([UPPER, LOWER], list(named))
        is_named |= (kind in ("none", "stranger")) | ~reference.is_found
        told = np.empty((2, 3), "float32")
        for parts in [(UPPER, LOWER)] if self.is_dress[row] else [(UPPER,), (LOWER,)]:
            is_named[list(parts)] = is_named[parts[0]]
            caption, told[list(parts)] = _dress(
                parts, caption, target, reference, is_named[parts[0]], kind, chance
            )

        is_said = random.random(len(traits)) < chance.choice([0, 0, 0.1, 0.3, 0.6])
        is_said |= (self.labels.traits[source] != traits) & (kind == "stranger")
        # Stage I's poses are rougher than a photo's own, and now and then lack a joint.
        pose = example.keypoints + np.pad(random.normal(0, 0.5, (18, 2)), ((0, 0), (0, 1)))
        pose *= example.keypoints[:, 2:] * (random.random((18, 1)) > 0.015)
        return {
            "text": np.array(example.orient(caption, chance) if has_words else "", object),
            "image": target.image,
            "masks": target.masks,
            "reference": reference.image,
            "reference_masks": reference.masks[..., 1:],
        } | {
            name: np.asarray(value, "float32")
            for name, value in {
                "keypoints": pose,
                "worn": target.colours / 127.5 - 1,
                "colours": np.c_[told / 127.5 - 1, is_named],
                "is_said": is_said | (kind == "none"),
                "has_words": has_words,
                "has_mask": bool(example.record.mask),
                "has_reference": kind != "none",
                "is_stranger": kind == "stranger",
            }.items()
        }

    def _photo(self, row: int, is_mirrored: bool) -> _Photo:
        masks = self.masks[row, :, :: -1 if is_mirrored else 1]
        is_found = np.array([(masks[..., part] > 127).sum() >= _LEAST_PIXELS for part in (1, 2)])
        if self.scale > 1:
            masks = masks.repeat(self.scale, axis=0).repeat(self.scale, axis=1)
        image = images.decode(self.records[row], is_mirrored)
        return _Photo(image, masks, self.colours[row].copy(), is_found)


def _dress(
    parts: tuple[int, ...],
    caption: str,
    target: _Photo,
    reference: _Photo,
    is_named: bool,
    kind: str,
    chance: Random,
) -> tuple[str, np.ndarray]:
    """Perhaps dyes one garment in either photo. Returns the caption that fits, and its colours."""
    colour = _any_colour(chance)
    worded = [each for each in captions.garments(caption) if set(each.parts) & set(parts)]
    photos = [target] if is_named else [target, reference]
    if (
        chance.random() < _DYED_SHARES[parts[0]]
        and [each.parts for each in worded] in ([], [parts])
        and all(photo.dyes_cleanly(parts, colour) for photo in photos)
    ):
        for photo in photos:
            photo.dye(parts, colour)
        name = _NAMES[np.square(_PALETTE - colour).sum(axis=1).argmin()]
        caption = captions.recolour(caption, worded[0], name, chance) if worded else caption
    elif is_named and kind in ("same", "mirrored"):
        if chance.random() < _DISGUISED_SHARE:
            reference.dye(parts, _any_colour(chance))
        elif worded and worded[0].plain_colour:  # A name is rough: the reference has the shade.
            return caption, np.array(COLOURS[worded[0].plain_colour])
    return caption, target.colours[list(parts)]


def _any_colour(chance: Random) -> np.ndarray:
    """Mostly a named one, under some light."""
    if chance.random() < 0.25:
        return np.array([chance.uniform(20, 235) for _ in range(3)], "float32")
    light = chance.uniform(0.8, 1.12)
    shade = [value * light + chance.gauss(0, 7) for value in chance.choice(_PALETTE)]
    return np.clip(shade, 10, 245).astype("float32")
