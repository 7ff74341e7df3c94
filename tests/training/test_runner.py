"""The runner, on a model small enough to train in a moment."""

import dataclasses
import os
import signal
from typing import ClassVar

import filelock
import keras
import numpy as np
import pytest
from keras import ops

from tpsynth.errors import UsageError
from tpsynth.training import runner, weights
from tpsynth.training.config import Config
from tpsynth.training.model import Model, Stage
from tpsynth.training.task import Player, Task


@dataclasses.dataclass(frozen=True)
class LineConfig(Config):
    model: ClassVar[str] = "face"


class LineTask(Task):
    """Fits y = 3x."""

    batch_size = 8

    def __init__(self, name, network):
        self.network, self.players = network, {"error": Player({name: network}, 0.3)}

    def sample(self, random):
        return {"x": random.normal(size=(8, 1)).astype("float32")}

    def losses(self, batch):
        return {"error": ops.mean(ops.square(self.network(batch["x"]) - 3 * batch["x"]))}


class Lines(Model):
    def __init__(self, config, assets):
        super().__init__(config, assets)
        self.networks = {name: keras.layers.Dense(1) for name in ("first", "second")}
        for network in self.networks.values():
            network.build((None, 1))

    @staticmethod
    def fit_assets(config, records):
        return {}

    def stages(self, records):
        return [
            Stage(name, self.config.steps, lambda name=name: LineTask(name, self.networks[name]))
            for name in self.networks
        ]

    signatures = numeric_graphs = None


@pytest.fixture
def train(data, tmp_path):
    def run(name="run", checkpoint_seconds=60, **settings):
        config = LineConfig(**{"steps": 80, "precision": "float32"} | settings)
        runner.train(Lines, config, data["face"], tmp_path / name, checkpoint_seconds)
        return weights.read(tmp_path / name / "weights.safetensors")

    return run


def before_step(monkeypatch, number, action):
    """Calls `action(trainer)` before the run's step of this number, counted over both stages."""
    original, count = runner.Trainer.batches, iter(range(1, 10**6))

    def batches(trainer):
        for batch in original(trainer):
            if next(count) == number:
                action(trainer)
            yield batch

    monkeypatch.setattr(runner.Trainer, "batches", batches)


def test_each_stage_learns_and_is_logged(train, tmp_path):
    result = train(steps=300)
    assert [result[f"{name}/kernel"].item() for name in ("first", "second")] == pytest.approx(
        [3, 3], abs=0.02
    )
    assert len(list(tmp_path.glob("run/logs/*/events.out.tfevents.*"))) == 2


@pytest.mark.parametrize(("step", "number"), [(7, signal.SIGINT), (95, signal.SIGTERM)])
def test_a_stopped_run_resumes_to_the_same_weights(train, monkeypatch, step, number):
    straight = train("straight")
    before_step(monkeypatch, step, lambda _: os.kill(os.getpid(), number))
    with pytest.raises(KeyboardInterrupt, match=f"step {step % 80}; the same command resumes"):
        train()
    np.testing.assert_equal(train(), straight)
    np.testing.assert_equal(train(), straight)  # A finished run stays as it is.


def test_more_steps_extend_only_the_last_stage(train, capsys):
    before, after = train(steps=10), train(steps=20)
    assert before["first/kernel"] == after["first/kernel"]
    assert before["second/kernel"] != after["second/kernel"]
    assert "the first stage stays at its 10 steps" in capsys.readouterr().err


def test_nan_stops_the_run_and_keeps_the_last_good_checkpoint(train, monkeypatch, tmp_path):
    before_step(monkeypatch, 5, lambda trainer: trainer.task.network.bias.assign([np.nan]))
    with pytest.raises(
        UsageError, match=r"became NaN or infinite at first step 5; .* keeps the last good"
    ):
        train(checkpoint_seconds=0)
    checkpoint = weights.read(tmp_path / "run" / "checkpoints" / "first.safetensors")
    assert checkpoint["step"] == 4
    assert not (tmp_path / "run" / "weights.safetensors").exists()  # The last stage never began.
    assert all(np.isfinite(array).all() for array in checkpoint.values())


def test_nothing_overwrites_a_run(train, tmp_path):
    train(steps=2)
    with pytest.raises(UsageError, match="was trained with --seed=0, not 1"):
        train(seed=1)
    with (
        filelock.FileLock(tmp_path / "run" / ".lock"),
        pytest.raises(UsageError, match="another process"),
    ):
        train()
    description = tmp_path / "run" / "model.json"
    description.write_text(description.read_text().replace('"data": "', '"data": "other'))
    with pytest.raises(UsageError, match="was trained on other data"):
        train()
    description.unlink()
    with pytest.raises(UsageError, match="exists and is not a run folder"):
        train()


def test_a_run_that_never_saved_may_start_again_with_other_settings(train, monkeypatch):
    before_step(monkeypatch, 1, lambda trainer: trainer.task.network.bias.assign([np.nan]))
    with pytest.raises(UsageError, match=r"at first step 1$"):
        train(steps=2)
    assert np.isfinite(train(steps=2, seed=1)["first/bias"]).all()


def test_a_missing_early_checkpoint_does_not_cost_the_weights(train, tmp_path):
    before = train(steps=2)
    (tmp_path / "run" / "checkpoints" / "first.safetensors").unlink()
    with pytest.raises(UsageError, match=r"first\.safetensors is missing"):
        train(steps=2)
    np.testing.assert_equal(weights.read(tmp_path / "run" / "weights.safetensors"), before)
