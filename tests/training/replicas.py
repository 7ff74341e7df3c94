"""Prints, for each task, how far a step on two logical devices is from the same step on one."""

import json
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from tpsynth import models
from tpsynth.data import shards
from tpsynth.training.trainer import Trainer

(processor,) = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(processor, [tf.config.LogicalDeviceConfiguration()] * 2)


def first_steps(name, folder, strategy):
    settings = (
        {"captions_per_face": 2} if name == "face" else {"pose_batch_size": 4, "pose_width": 16}
    )
    config, model_class = (
        models.CONFIGS[name](width=4, batch_size=4, **settings),
        models.model_class(name),
    )
    records = shards.read_records(folder, "train")
    assets = model_class.fit_assets(config, records)
    keras.utils.set_random_seed(0)
    with strategy.scope():
        model = model_class(config, assets)
    for stage in model.stages(records):
        with strategy.scope():
            trainer = Trainer(stage.create_task(), config, 10, strategy)
        trainer.step(next(trainer.batches()))
        # After one step Adam's means are the gradients, to scale.
        yield stage.name, np.concatenate([mean.numpy().ravel() for mean in trainer.means.values()])


one, two = (tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"][:count]) for count in (1, 2))
gaps = {}
for name, folder in zip(models.CONFIGS, map(Path, sys.argv[1:]), strict=True):
    alone = dict(first_steps(name, folder, one))
    for stage, gradient in first_steps(name, folder, two):
        gaps[stage] = float(np.linalg.norm(gradient - alone[stage]) / np.linalg.norm(alone[stage]))
print(json.dumps(gaps))
