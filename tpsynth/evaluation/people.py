"""The scores of a person model."""

import collections
import contextlib
import functools
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from tpsynth.body import joints
from tpsynth.body.estimator import NoPersonError, PoseEstimator
from tpsynth.data.record import Record
from tpsynth.errors import UsageError
from tpsynth.evaluation import person_prompts
from tpsynth.evaluation.misspelling import misspell
from tpsynth.evaluation.person_prompts import PARTS, Dressed
from tpsynth.evaluation.photos import pixels
from tpsynth.evaluation.protocol import Protocol
from tpsynth.evaluation.reading import caption_scores
from tpsynth.evaluation.results import (
    SHOWN,
    Results,
    Score,
    accuracy_score,
    comparison,
    mean_score,
    means,
    require,
)
from tpsynth.evaluation.stage_one import keypoints_of, stage_one_scores
from tpsynth.evaluation.trait_prompts import ask_for
from tpsynth.evaluation.traits import TraitProbe
from tpsynth.evaluation.wardrobe import Wardrobe, label, worn
from tpsynth.metrics import poses, similarity
from tpsynth.metrics.vqa import all_right
from tpsynth_client.calls import MOST_TEXT_BYTES

_MAIN_TRAITS = ("female", "long_hair", "long_lower", "backpack")


class Transfer(NamedTuple):
    texts: list[str]
    keypoints: np.ndarray
    references: np.ndarray
    targets: np.ndarray
    drawn: np.ndarray


class PersonProtocol(Protocol):
    kind, dinov2_size, sheet_columns = "person", (140, 70), 15
    one_prompt = "A man in a red shirt and black trousers."

    def draw(self, texts: Sequence[str], seeds: Sequence[int]) -> np.ndarray:
        return self.model.text_to_pose_to_image(texts, None, seeds).image

    def draw_traits(self, traits: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        inputs = {
            "traits": traits,
            "colours": np.zeros((len(seeds), 2, 4), "float32"),
            "image_bytes": np.full(len(seeds), b"", object),
            "keypoints": self.model.text_to_pose("A person.", seeds.tolist()).keypoints,
            "seed": seeds,
        }
        return self.model.run("traits_to_person", inputs)["image"]

    def own_prompt(self, record: Record, chance: Random) -> str:
        return person_prompts.dressed(label(record, "gender"), worn(record), chance).text

    def likeness(self, record: Record) -> Hashable:
        return label(record, "gender"), worn(record)

    def fd(self) -> Results:
        about = "people drawn from validation captions alone"
        return self.distances(f"text_{self.size}", self.dinov2(self.invented), about)

    def transfer(self) -> Results:
        """SSIM rewards blur, so it never comes without the FD of the same pictures."""
        texts, keypoints, references, targets, drawn = self._transfer
        task = "Another photo of the person, with the target's pose and caption."

        def score(name: str, title: str, measure: Callable[..., float], *more: np.ndarray) -> Score:
            ours, theirs = (
                list(map(measure, each, targets, *more, strict=True))
                for each in (drawn, references)
            )
            about = f"{title} to the target. {task} Real: that other photo, unchanged."
            return mean_score(f"{name}_gaussian_transfer_{self.size}", ours, theirs, about)

        return [
            *self.distances(f"transfer_{self.size}", self.dinov2(drawn), "pose transfers"),
            score("ssim", "SSIM", similarity.ssim),
            score("mask_ssim", "SSIM, black outside the body,", similarity.mask_ssim, keypoints),
            comparison("transfer", task, texts, reference=references, target=targets, drawn=drawn),
        ]

    def vqa(self) -> Results:
        references, prompts = self._changes
        about = "The text gives other colours than the reference wears."
        return [
            self._vqa_score("vqa", self._changed, about),
            comparison(
                "vqa",
                about,
                [prompt.text for prompt in prompts],
                reference=pixels(references[:SHOWN]),
                drawn=self._changed[0],
            ),
        ]

    def misspelt(self) -> Results:
        chance = self.chance("misspelt")
        texts = [misspell(prompt.text, chance) for prompt in self._changes[1]]
        about = "The VQA score's references and seeds, with one long word in three misspelt."
        changed = self._change(texts)
        score = self._vqa_score("vqa_misspelt", changed, about)
        return [
            score.beside_clean(self._vqa_score("", self._changed, "")),
            comparison("misspelt", about, texts, clean=self._changed[0], misspelt=changed[0]),
        ]

    def kept(self) -> Results:
        wardrobe, chance = self._wardrobe, self.chance("kept")
        rows = self.pick("kept", range(len(wardrobe.records)), self.count)
        references = [wardrobe.records[row] for row in rows]
        texts = [
            person_prompts.undescribed(
                label(record, "gender"), chance.choice(joints.DIRECTIONS), chance
            )
            for record in references
        ]
        drawn = self._edit("kept", texts, references)
        answers, real = wardrobe.ask(drawn), wardrobe.real_answers[rows]
        truths = [worn(record) for record in references]
        details = {
            part: means(ours, theirs)
            for part, ours, theirs in zip(
                PARTS, (answers == truths).T, (real == truths).T, strict=True
            )
        } | {"same answers as the reference gets": means(all_right(answers, real.tolist()))}
        task = "The text gives a direction and names no clothes."
        return [
            mean_score(
                f"kept_colours_{wardrobe.name}_{self.size}",
                all_right(answers, truths),
                all_right(real, truths),
                f"Share of pictures with both of the reference's labelled colours. {task} "
                "Real: the references themselves.",
                details,
            ),
            comparison("kept", task, texts, reference=pixels(references[:SHOWN]), drawn=drawn),
        ]

    def attributes(self) -> Results:
        probes, chance = [TraitProbe(self, name, {}) for name in _MAIN_TRAITS], self.chance("asked")
        rows = self.pick("asked", range(len(self.photos.validation)), self.count)
        records = [self.photos.validation[row] for row in rows]
        texts = [
            ask_for(
                {name: side for name in _MAIN_TRAITS if (side := record.traits.get(name))},
                chance,
                [f"whose top is {colour}" for colour in worn(record)[:1] if colour],
            )
            for record in records
        ]
        drawn = self.draw(texts, self.seeds("asked", self.count))
        features, ours, theirs = self.dinov2(drawn), {}, {}
        for probe in probes:
            found, asked = (each[rows] for each in probe.on_real())
            ours[probe.name], theirs[probe.name] = (probe(features), asked), (found, asked)
        about = (
            "Balanced accuracy of sex, hair length, shorts and backpack, by linear probes on "
            "DINOv2, when one prompt gives them all. Real: the photos described."
        )
        task = "People drawn for the attributes of real ones."
        return [
            accuracy_score(f"attribute_accuracy_probe_{self.size}", ours, theirs, about),
            comparison("attributes", task, texts, real=pixels(records[:SHOWN]), drawn=drawn),
        ]

    def reading(self) -> Results:
        results = super().reading()
        labelled = [
            (caption, label(record, "gender"), worn(record)[0])
            for record in self.photos.validation
            for caption in record.captions
            if len(caption.encode()) <= MOST_TEXT_BYTES // 2 and any(map(str.isalnum, caption))
        ]
        return results + caption_scores(self.model, sorted(set(labelled)))

    def poses(self) -> Results:
        return stage_one_scores(self)

    def pckh(self) -> Results:
        estimator = PoseEstimator(self.options.pose_estimator)

        def shares(images: np.ndarray) -> list[float]:
            found = (_estimate(estimator, image) for image in images)
            values = map(poses.pckh, self._transfer.keypoints, found, strict=True)
            return [value for value in values if value is not None]

        values = shares(self._transfer.drawn)
        require(values, "no validation pose has a head to measure by")
        about = (
            "Share of the asked-for body joints that MoveNet finds within half a head of their "
            "place, in the pose transfers. Real: in the target photos."
        )
        name = f"pckh_movenet_transfer_{self.size}"
        return [mean_score(name, values, shares(self._transfer.targets), about)]

    def inception(self) -> Results:
        sets = {f"text_{self.size}": lambda: self.invented}
        if self._albums:
            sets[f"transfer_{self.size}"] = lambda: self._transfer.drawn
        with contextlib.suppress(UsageError):  # The data has no colours to change.
            changed = self._changed[0]
            sets[f"attribute_transfer_{self.size}"] = lambda: changed
        return self.inception_scores(sets)

    @functools.cached_property
    def invented(self) -> np.ndarray:
        chance, records = self.chance("text"), self.pick("text", self.photos.validation, self.count)
        texts = [self.caption(record, chance) for record in records]
        return self.draw(texts, self.seeds("text", self.count))

    @functools.cached_property
    def _albums(self) -> dict[str, list[Record]]:
        """The validation photos of each person who has several."""
        albums = collections.defaultdict(list)
        for record in self.photos.validation:
            albums[record.person].append(record)
        return {person: album for person, album in albums.items() if person and len(album) > 1}

    @functools.cached_property
    def _transfer(self) -> Transfer:
        require(self._albums, "no person has two validation photos")
        chance = self.chance("transfer")
        paired = [record for album in self._albums.values() for record in album]
        targets = self.pick("transfer", paired, self.count)
        references = [
            next(
                each for each in chance.sample(self._albums[target.person], 2) if each is not target
            )
            for target in targets
        ]
        texts = [self.caption(target, chance) for target in targets]
        keypoints, seeds = keypoints_of(targets), self.seeds("transfer", self.count)
        drawn = self.model.pose_to_image(
            texts, keypoints, [each.image for each in references], seeds
        )
        return Transfer(texts, keypoints, pixels(references), pixels(targets), drawn)

    @functools.cached_property
    def _wardrobe(self) -> Wardrobe:
        return Wardrobe(self)

    @functools.cached_property
    def _changes(self) -> tuple[list[Record], list[Dressed]]:
        """References, and prompts that give each garment any other colour with equal chance."""
        chance, prompts = self.chance("vqa"), []
        references = self.pick("vqa", self._wardrobe.records, self.count)
        for record in references:
            colours = [
                chance.choice([colour for colour in choices if colour != own])
                for choices, own in zip(self._wardrobe.choices, worn(record), strict=True)
            ]
            prompts.append(person_prompts.dressed(label(record, "gender"), colours, chance))
        return references, prompts

    @functools.cached_property
    def _changed(self) -> tuple[np.ndarray, np.ndarray]:
        return self._change([prompt.text for prompt in self._changes[1]])

    def _change(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The pictures for one wording of `_changes`, and the answers about them."""
        references, prompts = self._changes
        images = self._edit("vqa", texts, references)
        return images, self._wardrobe.ask(images, [prompt.nouns for prompt in prompts])

    def _edit(self, purpose: str, texts: list[str], references: list[Record]) -> np.ndarray:
        photos, seeds = [record.image for record in references], self.seeds(purpose, len(texts))
        return self.model.text_to_pose_to_image(texts, photos, seeds).image

    def _vqa_score(self, name: str, changed: tuple[np.ndarray, np.ndarray], task: str) -> Score:
        wardrobe, answers, details = self._wardrobe, changed[1], {}
        asked = np.array([prompt.colours for prompt in self._changes[1]])
        real, labels = wardrobe.real_answers, np.array(list(map(worn, wardrobe.records)))
        for column, part in enumerate(PARTS):
            for colour in np.unique(asked[:, column]):
                details[f"{part} {colour}"] = means(
                    answers[asked[:, column] == colour, column] == colour,
                    real[labels[:, column] == colour, column] == colour,
                )
        judge = (
            "The answerer is a probe on DINOv2 and colour histograms, not the paper's VQA model."
            if wardrobe.name == "probe"
            else "The answerer is the one given by --answerer."
        )
        return mean_score(
            f"{name}_{wardrobe.name}_{self.size}",
            all_right(answers, asked.tolist()),
            all_right(real, labels.tolist()),
            f"Share of pictures with both garments' colours answered as asked. {task} {judge} "
            "Real: validation photos against their labels.",
            details,
        )


def _estimate(estimator: PoseEstimator, image: np.ndarray) -> np.ndarray:
    try:
        return estimator.estimate(Image.fromarray(image))
    except NoPersonError:
        return np.zeros((joints.JOINT_COUNT, 3), "float32")
