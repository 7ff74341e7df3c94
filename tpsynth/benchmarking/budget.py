"""Training for a given time. Rates fall over a known number of steps, so a trial finds that."""

import bisect
import copy
import dataclasses
import itertools
import time
from pathlib import Path

import numpy as np
import tensorflow as tf

from tpsynth.runtime import models
from tpsynth.training import devices, runner, weights
from tpsynth.training.config import HEAD, Config
from tpsynth.training.folder import WEIGHTS, Description, checkpoint, saved_run
from tpsynth.training.model import Weights
from tpsynth.training.plan import Plan, make_plan
from tpsynth.training.trainer import Trainer

_MOST_STEPS = 10**9
_TRIAL_SHARE = 0.01  # Of the budget, for each stage.
_LEAST_TRIAL_STEPS = 4  # And as many before them, which trace the step and use up the prefetch.


def train_for(seconds: float, config: Config, data: Path, run: Path) -> None:
    """Trains with the --steps at which all stages together take this long, or resumes that."""
    if earlier := saved_run(run):
        config = type(config)(**earlier.config)
    else:
        config = _begin(seconds, config, data, run)
    runner.train(models.model_class(config), config, data, run)


def steps_within(seconds: float, stages: list[tuple[int, float]]) -> int:
    """The largest --steps that fits, given each stage's own limit and its seconds for a step."""

    def cost(steps: int) -> float:
        return sum(min(steps, limit) * pace for limit, pace in stages)

    return max(bisect.bisect(range(1, _MOST_STEPS), seconds, key=cost), 1)


def seconds_spent(run: Path) -> float:
    """By the logged losses, which leave out the first 20 steps of each stage and sitting."""
    total = 0.0
    for log in run.glob("logs/*/*"):
        records = tf.data.TFRecordDataset(str(log)).ignore_errors()  # A kill may cut the last.
        events = map(tf.compat.v1.Event.FromString, records.as_numpy_iterator())
        times = [
            event.wall_time
            for event in events
            if any(not value.tag.endswith("/samples") for value in event.summary.value)
        ]
        total += max(times, default=0) - min(times, default=0)
    return total


def _begin(seconds: float, config: Config, data: Path, run: Path) -> Config:
    """Times each stage. A reader that the shipped one can replace is saved as finished instead."""
    model_class, strategy = models.model_class(config), tf.distribute.MirroredStrategy()
    plan = make_plan(model_class, copy.replace(config, steps=_MOST_STEPS), data, run)
    reader = _shipped_reader(plan)
    # A borrowed reader's stage is over before it begins, but its task is still made.
    config = copy.replace(plan.config, head_steps=1, clause_count=100) if reader else plan.config
    paces, finished = [], None
    with devices.precision(config.precision):
        with strategy.scope():
            model = model_class(config, plan.description.assets)
        for stage in model.stages(plan.records):
            with strategy.scope():
                trainer = Trainer(stage.create_task(), config, stage.steps, strategy)
            if reader and stage.name == HEAD:
                finished = {
                    name: np.asarray(each.numpy()) for name, each in trainer.state().items()
                }
                for group, (name, array) in itertools.product(
                    ("weights", "average"), reader.items()
                ):
                    finished[f"{group}/{name}"] = array.astype("float32")
                finished["step"] += stage.steps
            else:
                paces.append((stage.steps, _pace(trainer, _TRIAL_SHARE * seconds)))
    config = copy.replace(config, steps=steps_within(seconds, paces))
    if finished:
        copy.replace(plan.description, config=dataclasses.asdict(config)).write(run)
        weights.save(checkpoint(run, HEAD), finished)
    return config


def _shipped_reader(plan: Plan) -> Weights:
    """Its weights if it is the network that this run would train, and else none."""

    def shape(config: Config, assets: dict[str, object]) -> tuple[object, ...]:
        width = config.head_width or vars(config)["width"]
        return config.sentence_encoder, config.languages, width, assets.get("concepts")

    folder = models.SHIPPED["face"]  # It reads prompts about people too.
    shipped = Description.read(folder)
    theirs = shape(models.CONFIGS["face"](**shipped.config), shipped.assets)
    if theirs != shape(plan.config, plan.description.assets):
        return {}
    arrays = weights.read(folder / WEIGHTS)
    return {name: array for name, array in arrays.items() if name.startswith(f"{HEAD}/")}


def _pace(trainer: Trainer, seconds: float) -> float:
    batches = trainer.batches()

    def step() -> list[float]:
        return [float(loss) for loss in trainer.step(next(batches)).values()]

    for _ in range(_LEAST_TRIAL_STEPS):
        step()
    start, count = time.monotonic(), 0
    while count < _LEAST_TRIAL_STEPS or time.monotonic() - start < seconds:
        step()
        count += 1
    return (time.monotonic() - start) / count
