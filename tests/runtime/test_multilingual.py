"""The shipped multilingual models."""

import numpy as np
import pytest
import tensorflow as tf

import tpsynth_client
from tpsynth.runtime import catalogue, models
from tpsynth.server.process import served
from tpsynth.training import weights
from tpsynth.training.folder import WEIGHTS, Description

SAME = [
    "A smiling woman with blond hair and no glasses or hat.",
    "Une femme souriante aux cheveux blonds, sans lunettes ni chapeau.",
    "EINE LÄCHELNDE FRAU MIT BLONDEN HAAREN, OHNE BRILLE UND HUT",
    "una mujer sonriente de pelo rubio sin gafas, sin sombrero",
    "a smilling wmoan with blnd hair and no glases, no hat",
]


@pytest.mark.parametrize("name", models.MULTILINGUAL)
def test_only_the_reader_is_its_own(name):
    own, face = models.SHIPPED[name], models.SHIPPED[models.MULTILINGUAL[name]]
    whole = catalogue.locate(name)
    head = weights.read(own / WEIGHTS)
    assert {name.partition("/")[0] for name in head} == {"text_head"}
    np.testing.assert_equal(weights.read(whole / WEIGHTS), weights.read(face / WEIGHTS) | head)
    assert Description.read(whole).config["steps"] == Description.read(face).config["steps"]


def test_one_person_is_drawn_in_any_language():
    texts = [
        "A woman in a red shirt and black trousers, seen from behind.",
        "Une femme en chemise rouge et pantalon noir, vue de dos.",
        "Eine Frau in einem roten Hemd und schwarzer Hose, von hinten.",
        "Una mujer con camisa roja y pantalones negros, de espaldas.",
    ]
    told = models.restore(models.SHIPPED["person-multilingual"]).reader.read(tf.constant(texts))
    for field in (told.traits, told.colours):
        np.testing.assert_equal(field.numpy(), field.numpy()[[0] * 4])
    assert all(each.endswith(b"facing away") for each in told.said.numpy())
    assert told.said[0] == "woman, covered legs, red top, black below, facing away"


def test_it_is_exported_and_served_under_its_name_and_draws_one_face_in_any_language(tmp_path):
    assert catalogue.export("face-multilingual", tmp_path) == tmp_path / "face-multilingual" / "1"
    with (
        served(f"--models={tmp_path}") as server,
        tpsynth_client.Client(server.address, names={"face": "face-multilingual"}) as client,
    ):
        *same, other = client.text_to_face([*SAME, "Un vieil homme à lunettes."]).astype(float)
    assert abs(np.array(same) - same[0]).max() <= 1
    assert abs(other - same[0]).mean() > 10
