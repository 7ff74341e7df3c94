"""The scores of Stage I, which are read from its keypoints."""

from collections.abc import Sequence

import numpy as np

from tpsynth.body import joints
from tpsynth.data.record import Record
from tpsynth.evaluation import person_prompts
from tpsynth.evaluation.photos import PROBE_IMAGES
from tpsynth.evaluation.protocol import Protocol
from tpsynth.evaluation.results import Results, mean_score, means
from tpsynth.evaluation.wardrobe import label
from tpsynth.metrics import poses

_VARIETY_PROMPTS, _VARIETY_SEEDS = 32, 8


def stage_one_scores(protocol: Protocol) -> Results:
    chance, validation = protocol.chance("poses"), protocol.photos.validation
    asked = np.resize(joints.DIRECTIONS, protocol.count)
    texts = []
    for record, direction in zip(
        protocol.pick("poses", validation, len(asked)), asked, strict=True
    ):
        text = person_prompts.undescribed(label(record, "gender"), direction, chance)
        # Half have a sentence about clothes too, before or after, which must not distract.
        parts = [text, *[protocol.own_prompt(record, chance)] * (chance.random() < 0.5)]
        texts.append(" ".join(chance.sample(parts, len(parts))))
    drawn = protocol.model.text_to_pose(texts, protocol.seeds("poses", len(texts))).keypoints
    is_right = _directions(drawn) == asked

    real, known = keypoints_of(validation), keypoints_of(protocol.photos.train[:PROBE_IMAGES])
    real_directions, spreads, real_spreads = _directions(real), [], []
    for number, (text, direction) in enumerate(zip(texts[:_VARIETY_PROMPTS], asked, strict=False)):
        seeds = protocol.seeds(f"poses {number}", _VARIETY_SEEDS)
        spreads.append(poses.spread(protocol.model.text_to_pose(text, seeds).keypoints))
        if len(rows := np.flatnonzero(real_directions == direction).tolist()) > 1:
            real_spreads.append(poses.spread(real[chance.sample(rows, min(len(rows), len(seeds)))]))
    return [
        mean_score(
            f"direction_accuracy_joints_{protocol.size}",
            is_right,
            (),
            "Share of Stage I's poses whose joints face as asked. The same rule labels real poses, "
            "so they have no score.",
            {str(name): means(is_right[asked == name]) for name in np.unique(asked)},
        ),
        mean_score(
            f"plausible_limbs_99_{protocol.size}",
            poses.plausible(drawn, known),
            poses.plausible(real, known),
            "Share of poses in which every limb, measured in torsos, is within the middle 99% of "
            "training poses. Real: validation poses.",
        ),
        mean_score(
            f"pose_variety_torsos_{len(spreads)}x{_VARIETY_SEEDS}",
            spreads,
            real_spreads,
            "Mean distance in torsos between the joints of one prompt's poses across seeds. "
            "Real: between poses that face the same way.",
        ),
    ]


def keypoints_of(records: Sequence[Record]) -> np.ndarray:
    """float32 [N, 18, 3]. Every record of person data has a pose."""
    return np.array([record.keypoints for record in records], "float32")


def _directions(keypoints: np.ndarray) -> np.ndarray:
    return np.array([joints.direction(pose) or "" for pose in keypoints])
