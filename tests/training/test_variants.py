"""Every kind of network takes a step that reaches all its weights, and draws at its size."""

import dataclasses
import inspect
import io

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

from tpsynth.body import joints
from tpsynth.data import shards
from tpsynth.runtime import models

TINY = ["--width=4", "--batch_size=4"]


def doubled(record):
    image, buffer = Image.open(io.BytesIO(record.image)), io.BytesIO()
    image.resize((2 * image.width, 2 * image.height)).save(buffer, "JPEG")
    pose = None if record.keypoints is None else joints.scaled(record.keypoints, 2)
    return dataclasses.replace(record, image=buffer.getvalue(), keypoints=pose)


def captioned(record):
    return dataclasses.replace(record, attributes=(), captions=("A cartoon face.",))


def alone(record):
    return dataclasses.replace(record, attributes=(), person=record.name)


@pytest.mark.parametrize(
    ("name", "flags", "change", "size"),
    [
        pytest.param(
            "face_large", ["--image_size=128"], doubled, (128, 128), marks=pytest.mark.thorough
        ),
        ("face_plain", [], captioned, (64, 64)),
        (
            "face_finish",
            ["--image_size=128", "--read_clauses", "--clause_count=50"],
            doubled,
            (128, 128),
        ),
        ("person_finish", ["--image_size=256", "--large_discriminator"], doubled, (256, 128)),
        pytest.param(
            "person_large", ["--image_size=256"], doubled, (256, 128), marks=pytest.mark.thorough
        ),
        ("person", ["--pose_output=regression"], alone, (128, 64)),
        ("ablations/person_msis", [], lambda record: record, (128, 64)),
    ],
)
def test_losses_reach_the_generator_and_it_draws(data, config_of, name, flags, change, size):
    config = config_of(name, *TINY, *flags)
    records = [change(record) for record in shards.read_records(data[config.model], "train")]
    model_class = models.model_class(config)
    model = model_class(config, model_class.fit_assets(config, records))
    for stage in model.stages(records):
        task = stage.create_task()
        rows = {
            key: tf.constant(value) for key, value in task.sample(np.random.default_rng(1)).items()
        }
        batch = {
            key: tf.cast(value, "float32") / 127.5 - 1 if value.dtype == "uint8" else value
            for key, value in task.encode(rows).items()
        }
        with tf.GradientTape() as tape:
            losses = task.losses(batch)
        assert np.isfinite([float(loss) for loss in losses.values()]).all()
        assert len({row.shape for row in task.draw(batch)}) <= 1
    gradients = tape.gradient(losses["generator"], model.generator.trainable_variables)
    if "msis" not in name:  # It leaves the finer image features unused.
        assert all(gradient is not None for gradient in gradients)

    draw = next(iter(model.signatures(tf.Module()).values()))
    inputs = {"text": ["A man."], "seed": np.zeros(1, "int64"), "image_bytes": [records[0].image]}
    drawn = draw(**{key: tf.constant(inputs[key]) for key in inspect.signature(draw).parameters})
    assert drawn["image"].shape == (1, *size, 3)
    if name == "person_large":
        assert 0.75 < drawn["keypoints"].numpy()[0, :, 1].max() / size[0] < 1
