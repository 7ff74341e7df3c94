"""replicas.py MODEL FAMILY DATA PRECISION...: steps each task on two logical devices.

Prints how far its gradients are from those of one device in float32, and their relative size.
"""

import collections
import functools
import json
import sys
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf

from tpsynth.data import shards
from tpsynth.runtime import models
from tpsynth.training import devices
from tpsynth.training.trainer import Trainer


def avoid_ties(monkeypatch):
    """In flat pictures, rounding picks among equal pixels, and so where a gradient goes."""
    monkeypatch.setattr(keras.ops, "max_pool", keras.ops.average_pool)


def gradient_gaps(one, other):
    """Each network's relative gap between two states' Adam means, which follow the gradients."""
    squares = collections.defaultdict(lambda: np.zeros(2))
    for name, mean in one.items():
        if name.startswith("adam_mean/"):
            squares[name.split("/")[1]] += (
                np.square(other[name] - mean).sum(),
                np.square(mean).sum(),
            )
    return {name: float(np.sqrt(gap / (size or 1))) for name, (gap, size) in squares.items()}


def gradient_size(state):
    means = (each for name, each in state.items() if name.startswith("adam_mean/"))
    return np.sqrt(sum(np.square(each).sum() for each in means))


SETTINGS = {
    ("face", "paper"): {"captions_per_face": 2, "transformer_weight": 1.0},
    ("person", "paper"): {
        "transformer_weight": 1.0,
        "colour_judge_weight": 1.0,
        "variety_weight": 1.0,
    },
}
# These are the same task in another model, where they are run.
REPEATS = {("person", "traits", "text_head"), ("person", "traits", "pose")}


def first_steps(name, family, records, strategy, precision):
    settings = SETTINGS.get((name, family), {"clause_count": 100})
    settings = settings | ({"pose_batch_size": 4, "pose_width": 16} if name == "person" else {})
    config = models.CONFIGS[name](
        family=family, precision=precision, width=4, batch_size=4, **settings
    )
    model_class = models.model_class(config)
    assets = model_class.fit_assets(config, records)
    keras.utils.set_random_seed(0)
    with devices.precision(precision):
        with strategy.scope():
            model = model_class(config, assets)
        for stage in model.stages(records):
            if (name, family, stage.name) not in REPEATS:
                keras.utils.set_random_seed(1)
                with strategy.scope():
                    trainer = Trainer(stage.create_task(), config, 10, strategy)
                if trainer.loss_scale:  # At its usual start, the first steps overflow on purpose.
                    trainer.loss_scale.factor.assign(16)
                trainer.step(next(trainer.batches()))
                yield stage.name, {key: value.numpy() for key, value in trainer.state().items()}


def main():
    avoid_ties(pytest.MonkeyPatch())
    # Its rewrites round otherwise for each batch size.
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    (processor,) = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(
        processor, [tf.config.LogicalDeviceConfiguration()] * 2
    )
    one, two = (tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"][:count]) for count in (1, 2))
    name, family, folder, *precisions = sys.argv[1:]
    run = functools.partial(first_steps, name, family, shards.read_records(Path(folder), "train"))
    alone, gaps = dict(run(one, "float32")), {}
    for precision in precisions:
        gaps[precision] = {
            stage: {
                "gap": max(gradient_gaps(alone[stage], state).values()),
                "size": float(gradient_size(state) / gradient_size(alone[stage])),
            }
            for stage, state in run(two, precision)
        }
    print(json.dumps(gaps))


if __name__ == "__main__":
    main()
