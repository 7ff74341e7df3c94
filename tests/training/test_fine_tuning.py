"""train --init."""

import dataclasses
import json
import os
import shutil
import signal

import numpy as np
import pytest
import tensorflow as tf

from tests.training.processes import before_step
from tpsynth import storage
from tpsynth import train as train_verb
from tpsynth.data import shards
from tpsynth.errors import UsageError
from tpsynth.runtime import models
from tpsynth.training import plan, weights
from tpsynth.training.folder import Description

CAPTIONS = "A man in a red kimono.", "A woman in a blue kimono."


@pytest.fixture(scope="module")
def captioned(data, tmp_path_factory):
    """Each model's data, with captions that have a new word, and no labels."""
    folders = {}
    for name, folder in data.items():
        manifest = shards.read_manifest(folder)
        records = [
            dataclasses.replace(record, captions=CAPTIONS, attributes=())
            for record in shards.read_records(folder, "train")
        ]
        folders[name] = tmp_path_factory.mktemp("captioned")
        shards.write(folders[name], records, manifest.kind, manifest.height, manifest.width)
    return folders


def test_the_generator_waits_for_its_critic_and_the_run_outlives_its_init(
    command, runs, captioned, tmp_path, monkeypatch
):
    init, run = shutil.copytree(runs["face"], tmp_path / "init"), tmp_path / "run"
    start = weights.read(init / "weights.safetensors")
    flags = "--steps=8", "--decoder_steps=1", "--warm_up_steps=3", "--batch_size=4"
    train = "train", f"--init={init}", f"--data={captioned['face']}", f"--run={run}", *flags
    fresh = {}

    def stop(trainer):
        fresh.update({name: value.numpy() for name, value in trainer.variables.items()})
        os.kill(os.getpid(), signal.SIGTERM)

    def moved(before, after, prefix=""):
        same = (name for name in before if np.array_equal(before[name], after[prefix + name]))
        return {name.partition("/")[0] for name in before.keys() - set(same)}

    before_step(monkeypatch, 4, stop)
    with pytest.raises(SystemExit, match="130"):
        command(*train)
    saved = weights.read(run / "checkpoints" / "face.safetensors")
    assert moved(fresh, saved, "weights/") == {"discriminator", "noise_encoder"}
    assert moved(start, weights.read(run / "weights.safetensors")) == {"decoder"}

    shutil.rmtree(init)
    command(*train)
    # Without labels the text head is in no checkpoint, and must still be the init's.
    assert moved(start, weights.read(run / "weights.safetensors")) == {"decoder", "generator"}
    description = Description.read(run)
    assert (description.config["width"], description.assets["vocabulary"].count("kimono")) == (4, 1)


def test_a_new_word_gets_rows_of_its_own_and_at_first_changes_nothing(runs, captioned, tmp_path):
    old = models.restore(runs["person"])
    config, model_class = dataclasses.replace(old.config, init="given"), type(old)
    made = plan.make_plan(model_class, config, captioned["person"], tmp_path, runs["person"])
    new = model_class(config, made.description.assets)
    new.take(made.inherited)
    assert new.assets["basic_poses"] == old.assets["basic_poses"]
    text = tf.constant(CAPTIONS[:1])
    assert new.tokenizer.encode(text)[0, 5] >= len(old.assets["vocabulary"])
    others = tf.constant([b""]), tf.zeros(1, tf.int64)
    drawn = (
        model.signatures(tf.Module())["text_to_pose_to_image"](text, *others)
        for model in (old, new)
    )
    np.testing.assert_allclose(*(each["image"].numpy().astype(float) for each in drawn), atol=1)


def test_the_shipped_person_sheds_its_reader_to_hear_new_words(captioned, tmp_path):
    shipped = models.SHIPPED["person"]
    config = models.CONFIGS["person"](**Description.read(shipped).config)
    model_class = models.model_class(config)
    made = plan.make_plan(model_class, config, captioned["person"], tmp_path, shipped)
    model = model_class(config, made.description.assets)
    model.take(made.inherited)
    assert (
        model.assets["vocabulary"].index("kimono") in model.read(tf.constant(CAPTIONS))["words"][0]
    )


def test_a_new_reader_brings_a_finder_only_to_a_person_who_has_none(data, runs, tmp_path):
    for init, stages in ((runs["person"], ["finder"]), (models.SHIPPED["person"], [])):
        settings = Description.read(init).config | {"init": "given", "only_text_head": True}
        config = models.CONFIGS["person"](**settings)
        model_class = models.model_class(config)
        made = plan.make_plan(model_class, config, data["person"], tmp_path, init)
        model = model_class(config, made.description.assets)
        assert [stage.name for stage in model.stages(made.records)] == [*stages, "text_head"]
        assert ("jeans" in model.assets["unsupported_traits"]) == bool(stages)


def test_the_image_size_is_the_datas(command, data, runs, tmp_path):
    larger = shutil.copytree(data["person"], tmp_path / "data")
    manifest = json.loads((larger / "manifest.json").read_text()) | {"height": 256, "width": 128}
    storage.write_file(larger / "manifest.json", json.dumps(manifest).encode())
    config = models.CONFIGS["person"]
    model_class = models.model_class(config())
    for folder, given, stored in [(larger, 0, 256), (data["person"], 128, 0)]:
        made = plan.make_plan(model_class, config(image_size=given), folder, tmp_path / "run")
        assert made.config.image_size == stored
    with pytest.raises(SystemExit, match="draws images 128 pixels high, and the data's are 256"):
        command("train", f"--init={runs['person']}", f"--data={larger}", f"--run={tmp_path}/run")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--init={face} --width=3", r"the weights of --init=\S+ need --width=\d+, not 3"),
        ("--init=person --model=face", "--init=person is a person model, not face"),
        ("--init=person", "the config is for person, but"),
        ("--init={exports}/face", "face is an export"),
        ("--init=face", "prepare the data with --image_size=128"),
        ("--init=cat", "nor one of face, person"),
        ("--model=face --image_size=128", "--image_size is 128, but the images in .* are 64"),
        ("--init=face --run={face}", "was trained with --init=, not face"),
    ],
)
def test_a_conflict_is_refused_with_its_reason(
    command, data, runs, exports, tmp_path, flags, message
):
    flags = flags.format(exports=exports, **runs).split()
    with pytest.raises(SystemExit, match=message):
        command("train", f"--data={data['face']}", f"--run={tmp_path}/run", *flags)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["face", "person"])
def test_a_transformer_that_cannot_be_had_stops_the_run_before_its_first_stage(
    command, data, runs, tmp_path, monkeypatch, name
):
    def fail():
        raise UsageError("cannot download")

    monkeypatch.setattr(f"tpsynth.{name}.model.transformer_tensors", fail)
    flags = f"--init={runs[name]}", f"--data={data[name]}", f"--run={tmp_path}/run"
    with pytest.raises(SystemExit, match="cannot download"):
        command("train", *flags, "--transformer_weight=1")
    assert not (tmp_path / "run" / "checkpoints").exists()


def test_a_fine_tune_keeps_the_inits_recipe_but_not_its_batch():
    base = Description.read(models.SHIPPED["person"])
    train_verb.FLAGS(["test", "--init=person", "--masked_weight=3"])
    try:
        config = train_verb.read_config(train_verb.FLAGS, base)
    finally:
        train_verb.FLAGS.unparse_flags()
    assert (config.infers_person, config.structure_weight) == (
        True,
        base.config["structure_weight"],
    )
    assert (config.masked_weight, config.batch_size) == (3, 24)


def test_captions_are_read_in_training_as_they_are_when_serving(captioned):
    model = models.restore(models.SHIPPED["face"])
    records = shards.read_records(captioned["large_face"], "train")
    records = [dataclasses.replace(each, traits={}, captions=CAPTIONS[:1]) for each in records]
    traits = model.stages(records)[-1].create_task().sample(np.random.default_rng(0))["traits"]
    stated = {model.assets["traits"][column] for column in np.nonzero(traits)[1]}
    assert stated == {"Male"}
    np.testing.assert_equal(traits[:1], model.statements(np.array(CAPTIONS[:1], object)).numpy())
