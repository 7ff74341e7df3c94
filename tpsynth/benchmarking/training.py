"""Each stage of the papers' family: its input alone, its training, and plain training."""

from collections.abc import Callable, Iterator
from pathlib import Path

import tensorflow as tf

from tpsynth.benchmarking.timing import Row, summarise, time_calls, time_in_turns
from tpsynth.data import shards
from tpsynth.data.sampling import Batch
from tpsynth.face.config import FaceConfig
from tpsynth.runtime import models
from tpsynth.text.sentences import load_encoder
from tpsynth.training import devices
from tpsynth.training.task import Task
from tpsynth.training.trainer import Trainer

_RECORDS = 1024  # A step costs the same on more, and their captions would take minutes to encode.
_BURST = 16


def measure(name: str, data: Path, seconds: float) -> Iterator[Row]:
    config = models.CONFIGS[name](image_size=shards.read_manifest(data).height)
    model_class = models.model_class(config)
    records = shards.read_records(data, "train", _RECORDS)
    assets, strategy = model_class.fit_assets(config, records), tf.distribute.MirroredStrategy()

    def make_trainer(index: int, precision: str) -> tuple[str, Trainer]:
        with devices.precision(precision):
            with strategy.scope():
                model = model_class(config, assets)
            stage = model.stages(records)[index]
            with strategy.scope():
                task = stage.create_task()
                if precision == "float32" and isinstance(config, FaceConfig):
                    _encode_at_every_step(task, config.sentence_encoder)
                return stage.name, Trainer(task, config, stage.steps, strategy)

    for index in range(2):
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


def _encode_at_every_step(task: Task, handle: str) -> None:
    encoder, tokenize = load_encoder(handle), task.encode

    def encode(batch: Batch) -> Batch:
        vectors = tf.ensure_shape(encoder(batch["text"]), batch["sentence"].shape)
        return tokenize(batch | {"sentence": vectors})

    task.encode = encode  # type: ignore[method-assign]
