"""Text heads that read clause by clause."""

import numpy as np
import pytest
import tensorflow as tf

from tpsynth.data import shards
from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.errors import UsageError
from tpsynth.face.config import FaceConfig
from tpsynth.face.phrasing import make_clauses
from tpsynth.face.reading import combine
from tpsynth.graph import seeds
from tpsynth.runtime import models
from tpsynth.text import MINILM, sentences
from tpsynth.training import weights
from tpsynth.training.folder import Description


def test_clauses_are_labelled_with_what_they_say():
    texts, statements = make_clauses(["en"], 20000)
    said = dict(zip(texts, statements[:, ATTRIBUTES.index("Eyeglasses")], strict=True))
    assert (said["glasses"], said["no glasses"], said["man"]) == (1, -1, 0)
    assert statements[texts.index("woman"), ATTRIBUTES.index("Male")] == -1


def test_the_surest_clause_decides_and_of_equals_the_first():
    readings = np.array([[[0.3, -1, 0, 0], [-0.9, 1, 0, 0], [0, 1, 1, 0]]], "float32")
    np.testing.assert_allclose(combine(readings), [[-0.9, -1, 1, 0]])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"read_clauses": True, "languages": "en,it"}, "--languages must be some of en,fr,de,es"),
        ({"languages": "fr"}, "--languages needs --read_clauses"),
        ({"read_clauses": True, "text_head": False}, "need --text_head"),
        ({"only_text_head": True}, "--only_text_head needs --init"),
    ],
)
def test_settings_that_do_not_fit_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        FaceConfig(**settings)


def test_a_reader_trains_alone_and_takes_the_place_of_the_head(command, data, runs, tmp_path):
    train = "train", f"--init={runs['face']}", f"--data={data['face']}", f"--run={tmp_path}"
    with pytest.raises(SystemExit, match="a change of --read_clauses needs --only_text_head"):
        command(*train, "--read_clauses")
    command(*train, "--only_text_head", "--clause_count=600", "--head_width=8", "--steps=150")
    before, after = (weights.read(run / "weights.safetensors") for run in (runs["face"], tmp_path))
    changed = {name for name in before if not np.array_equal(before[name], after.get(name))}
    assert changed == {name for name in before if name.startswith("text_head/")}
    model = models.restore(tmp_path)
    stated = np.zeros((2, len(ATTRIBUTES)), "float32")
    stated[1, ATTRIBUTES.index("Goatee")] = -1  # A denial that this generator never heard.
    draw = model.signatures(tf.Module())["traits_to_face"]
    np.testing.assert_allclose(*draw(stated, tf.zeros(2, tf.int64))["image"].numpy() / 1, atol=1)
    told = model.read(tf.constant(["A man, with a hat.", "a woman", "and"]))
    assert told.numpy()[:, ATTRIBUTES.index("Male")].tolist() == [1, -1, 0]


def test_a_head_of_clauses_reads_each_row_as_its_onnx_graph_does(runs):
    config = FaceConfig(width=4, read_clauses=True)
    model = models.model_class(config)(config, Description.read(runs["face"]).assets)
    for weight in model.head.weights:  # So that it states something.
        weight.assign(np.random.default_rng(0).standard_normal(weight.shape))
    texts, seed = tf.constant(["A man, with a hat.", "a woman", "and"]), tf.range(3, dtype=tf.int64)
    assert model.read(texts).numpy().any(axis=1).tolist() == [True, True, False]
    vectors = np.zeros((3, 2, 384), "float32")
    vectors[[0, 0, 1], [0, 1, 0]] = sentences.load_encoder(MINILM)(["A man", "a hat", "a woman"])
    from_clauses, _ = model.numeric_graphs()["face_from_clauses"]
    np.testing.assert_allclose(
        from_clauses(tf.constant(vectors), seeds.normal(seed, 100))["image"].numpy().astype(float),
        model.signatures(tf.Module())["text_to_face"](texts, seed)["image"],
        atol=1,
    )


@pytest.mark.parametrize(
    ("init", "names"), [("", ["decoder", "text_head", "face"]), ("face", ["decoder", "face"])]
)
def test_a_new_model_learns_to_read_and_fine_tuning_keeps_the_head(data, runs, init, names):
    config = FaceConfig(width=4, read_clauses=True, captions_per_face=2, init=init)
    model = models.model_class(config)(config, Description.read(runs["face"]).assets)
    stages = model.stages(shards.read_records(data["face"], "train"))
    assert [stage.name for stage in stages] == names
    assert list(stages[0].create_task().players) == ["decoder"]
