"""The runner, on a model small enough to train in a moment."""

import os
import signal

import filelock
import numpy as np
import pytest

from tests.training import lines
from tests.training.processes import before_step
from tpsynth.data.batches import batches
from tpsynth.errors import UsageError
from tpsynth.training import weights


@pytest.fixture
def train(data, tmp_path):
    return lambda name="run", **settings: lines.train(data["face"], tmp_path / name, **settings)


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


def test_a_setting_that_an_old_run_lacks_counts_as_its_default(train, tmp_path):
    train(steps=2)
    description = tmp_path / "run" / "model.json"
    description.write_text(description.read_text().replace('"seed": 0,', ""))
    with pytest.raises(UsageError, match="was trained with --seed=0, not 1"):
        train(steps=2, seed=1)
    train(steps=3)


def test_float16_skips_the_steps_that_overflow_and_resumes_in_any_precision(train, tmp_path):
    def state():
        return weights.read(tmp_path / "run" / "checkpoints" / "second.safetensors")

    train(steps=2, precision="float32")
    train(steps=300, precision="float16")
    assert state()["weights/second/kernel"].item() == pytest.approx(3, abs=0.02)
    assert state()["loss_scale"] > 1000
    with pytest.MonkeyPatch.context() as patch:
        before_step(patch, 1, lambda trainer: trainer.loss_scale.factor.assign(2.0**60))
        before = state()
        train(steps=301, precision="float16")
    assert state()["loss_scale"] == 2.0**59
    for name in ("weights/second/kernel", "adam_mean/second/kernel", "adam_square/second/bias"):
        assert state()[name] == before[name]
    train(steps=302, precision="float32")


def test_input_has_no_tuner_to_hold_up_an_exit():
    dataset = batches(lambda step: {"step": np.array([step])}, dict, first_step=3)
    assert dataset.options().autotune.enabled is False
    assert [int(batch["step"][0]) for batch in dataset.take(2)] == [3, 4]
