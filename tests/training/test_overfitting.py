"""Every network learns a tiny set, with our losses and with the paper's."""

import keras
import pytest
import tensorflow as tf

from tpsynth.data import shards
from tpsynth.runtime import models
from tpsynth.training.trainer import Trainer

TINY = [
    "--width=8",
    "--batch_size=4",
    "--generator_learning_rate=3e-3",
    "--discriminator_learning_rate=3e-3",
    "--beta1=0.5",
    "--decay_share=0.2",
]
# Reconstruction outweighs the adversary, which on four cartoons would only add noise.
FACE = ["--captions_per_face=1", "--pixel_weight=200"]
PERSON = [
    "--pose_batch_size=8",
    "--pose_width=64",
    "--heat_map_weight=2",
    "--masked_weight=200",
    "--similarity_weight=2",
    "--colour_weight=10",
]


@pytest.mark.parametrize(
    ("name", "stage", "steps", "shares"),
    [
        pytest.param(
            "face_plain", 0, 150, {"decoder": 0.1, "text_head": 0.05}, marks=pytest.mark.thorough
        ),
        pytest.param("face_plain", 1, 160, {"pixel": 0.4}, marks=pytest.mark.thorough),
        pytest.param("face_paper", 1, 160, {"pixel": 0.4}, marks=pytest.mark.thorough),
        ("person", 0, 200, {"heat_map": 0.4, "orientation": 0.05}),
        pytest.param(
            "person_paper",
            0,
            300,
            {"heat_map": 0.4, "orientation": 0.05},
            marks=pytest.mark.thorough,
        ),
        ("person", 1, 140, {"masked": 0.4, "multimodal": 0.2, "colours": 0.2}),
        pytest.param("person_paper", 1, 220, {"masked": 0.4}, marks=pytest.mark.thorough),
    ],
)
def test_losses_fall_to_a_share_of_their_start(data, config_of, name, stage, steps, shares):
    config = config_of(name, *TINY, *(FACE if "face" in name else PERSON))
    records, model_class = (
        shards.read_records(data[config.model], "train"),
        models.model_class(config),
    )
    keras.utils.set_random_seed(0)
    model = model_class(config, model_class.fit_assets(config, records))
    trainer = Trainer(
        model.stages(records)[stage].create_task(), config, steps, tf.distribute.get_strategy()
    )
    batch = next(trainer.batches())
    if "discriminator" in trainer.task.players:  # Against a generator that stands still.
        start = {name: variable.numpy() for name, variable in trainer.state().items()}
        step = trainer.compile_step([["discriminator"]])
        losses = [float(step(batch)["discriminator"]) for _ in range(40 if stage else steps)]
        assert losses[-1] < 0.5 * losses[0]
        for key, variable in trainer.state().items():
            variable.assign(start[key])
    history = [trainer.step(batch) for _ in range(steps)]
    for loss, share in shares.items():
        assert float(history[-1][loss]) < share * float(history[0][loss]), loss
