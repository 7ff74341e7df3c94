"""Each stage of the papers' family: its input alone, its training, and plain training."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tensorflow as tf

from tpsynth.benchmarking.timing import Row, summarise, time_calls, time_in_turns
from tpsynth.data import shards
from tpsynth.runtime import models
from tpsynth.training import devices
from tpsynth.training.folder import Description
from tpsynth.training.trainer import Trainer

_RECORDS = 1024  # A step costs the same on more, and their captions would take minutes to encode.
_BURST = 16


def measure(name: str, data: Path, seconds: float) -> Iterator[Row]:
    own: dict[str, Any] = {"init": "", "image_size": shards.read_manifest(data).height}
    config = models.CONFIGS[name](**Description.read(models.SHIPPED[name]).config | own)
    model_class = models.model_class(config)
    records = shards.read_records(data, "train", _RECORDS)
    assets, strategy = model_class.fit_assets(config, records), tf.distribute.MirroredStrategy()

    def make_trainer(index: int, precision: str) -> tuple[str, Trainer]:
        with devices.precision(precision):
            with strategy.scope():
                model = model_class(config, assets)
            stage = model.stages(records)[index]
            with strategy.scope():
                return stage.name, Trainer(stage.create_task(), config, stage.steps, strategy)

    for index in (-2, -1):
        stage, trainer = make_trainer(index, "auto")
        players, count = list(trainer.task.players), trainer.task.batch_size
        yield summarise(
            "training", f"{stage}, input alone", _time_input(trainer, seconds / 4), count
        )
        ways = {"training": _stepper(trainer, [players])}
        if "discriminator" in players:
            ways["plain training"] = _stepper(
                make_trainer(index, "float32")[1], [["discriminator"], ["generator"]]
            )
        for way, durations in time_in_turns(ways, seconds).items():
            yield summarise("training", f"{stage}, {way}", durations, count)


def _time_input(trainer: Trainer, seconds: float) -> list[float]:
    batches = trainer.batches()
    # Batches come in bursts, which a median of single ones would flatter.
    durations = time_calls(lambda: [next(batches) for _ in range(_BURST)], seconds)
    return [duration / _BURST for duration in durations]


def _stepper(trainer: Trainer, passes: list[list[str]]) -> Callable[[], object]:
    step, batches = trainer.compile_step(passes), trainer.batches()
    return lambda: [float(loss) for loss in step(next(batches)).values()]
