"""What makes each baseline that system."""

import numpy as np
import pytest
import tensorflow as tf

from tpsynth.data import shards
from tpsynth.data.batches import batches
from tpsynth.errors import UsageError
from tpsynth.face.baseline import Generator, matching_aware_loss
from tpsynth.person.baselines.pg2 import pose_mask_loss
from tpsynth.runtime import models
from tpsynth.training.weights import named_variables


@pytest.fixture
def built(data, config_of):
    """A tiny model, and the tasks of its stages after the first."""

    def build(name):
        config = config_of(f"baselines/{name}", "--width=4", "--batch_size=2")
        records, model_class = (
            shards.read_records(data[config.model], "train"),
            models.model_class(config),
        )
        model = model_class(config, model_class.fit_assets(config, records))
        return model, [stage.create_task() for stage in model.stages(records)[1:]]

    return build


def first_batch(task):
    return next(iter(batches(lambda step: task.sample(np.random.default_rng(step)), task.encode)))


def taught(task, generator):
    """The names of the generator's weights that the first player's loss moves."""
    batch = first_batch(task)
    with tf.GradientTape() as tape:
        losses = task.losses(batch)
    assert np.isfinite([float(loss) for loss in losses.values()]).all()
    name, player = next(iter(task.players.items()))
    own = {key: each for key, each in named_variables(player.networks).items() if each.trainable}
    found = tape.gradient(losses[name], {key: each.value for key, each in own.items()})
    moved = {key for key, gradient in found.items() if gradient is not None}
    return moved & named_variables({"generator": generator}).keys()


@pytest.mark.parametrize(
    ("name", "part"), [("person_mattngan", "text_encoder"), ("person_mpg2", "mover")]
)
def test_a_part_learns_first_and_is_then_left_alone(built, name, part):
    model, (first, last) = built(name)
    everything = named_variables({"generator": model.generator}).keys()
    early = {key for key in everything if key.startswith(f"generator/{part}/")}
    assert taught(first, model.generator) == early != set()
    assert taught(last, model.generator) == everything - early

    draw = model.signatures(tf.Module())["text_to_pose_to_image"]
    texts = tf.constant(["A man in a red shirt.", "A woman in a blue shirt."])
    images = draw(texts, tf.constant([b"", b""]), tf.zeros(2, "int64"))["image"].numpy()
    assert images.shape == (2, 128, 64, 3) and (images[0] != images[1]).any()


def test_text2facegan_mixes_rows_in_training_only(config_of):
    generator = Generator(config_of("baselines/face_text2facegan", "--width=4", "--image_size=128"))
    inputs = np.random.default_rng(0).standard_normal((2, 4, 100), "float32")
    for training in (True, False):
        whole, half = (generator(*inputs[:, :rows], training=training)[:2] for rows in (4, 2))
        assert whole.shape == (2, 128, 128, 3)
        assert np.allclose(whole, half, atol=1e-6) != training


def test_the_losses_are_the_papers():
    real, mismatched, fake = chances = np.array([[0.9], [0.4], [0.2]], "float32")
    loss = matching_aware_loss(*np.log(chances / (1 - chances)))
    assert float(loss) == pytest.approx(-np.log(real * (1 - mismatched) * (1 - fake))[0])
    errors = np.array([1, 10], "float32").reshape(1, 1, 2, 1)
    assert float(pose_mask_loss(errors, 0 * errors, np.array([[[True, False]]]))) == (2 + 10) / 2


def test_a_family_belongs_to_one_model(config_of):
    with pytest.raises(UsageError, match="one of paper, traits, text2facegan for face"):
        models.model_class(config_of("face_paper", "--family=mpg2"))
