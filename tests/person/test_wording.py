import numpy as np
import tensorflow as tf

from tpsynth.data.traits import PERSON
from tpsynth.person.wording import worded
from tpsynth.runtime import models
from tpsynth.text.colours import COLOURS
from tpsynth.training.folder import Description

CASES = [
    ({}, None, None, "a person"),
    ({"female": -1, "backpack": 1}, "red", None, "a man wearing a red shirt"),
    ({"long_lower": -1}, None, "light blue", "a person wearing light blue shorts"),
    ({"skirt": 1, "long_lower": -1}, None, "red", "a person wearing red short skirt"),
    ({"female": 1, "dress": 1}, "tan", "tan", "a woman wearing a tan dress"),
    (
        {"female": 0.5, "long_hair": 1, "jeans": 1, "long_lower": 1},
        "white",
        None,
        "a woman with long hair wearing a white shirt and jeans",
    ),
]


def test_statements_become_a_caption_in_the_shipped_models_words():
    vocabulary = Description.read(models.SHIPPED["person"]).assets["vocabulary"]
    traits = [[stated.get(name, 0) for name in PERSON] for stated, *_ in CASES]
    colours = [[(*COLOURS[each], 1) if each else [0] * 4 for each in case[1:3]] for case in CASES]
    ids = worded(vocabulary, *(tf.constant(each, tf.float32) for each in (traits, colours)))
    for row, (*_, caption) in zip(np.array(vocabulary)[ids], CASES, strict=True):
        words = [*caption.split(), "<end>"]
        assert row.tolist() == words + ["<padding>"] * (len(row) - len(words))
