"""An export replaces only a model of its own origin. A description stands in for each graph."""

import copy
import shutil

import pytest

from tpsynth import storage
from tpsynth.runtime import DESCRIPTION, catalogue, models
from tpsynth.training.folder import WEIGHTS, Description

STOCK = Description.read(models.SHIPPED["face"])


def write_export(folder, config):
    storage.write_description(folder / DESCRIPTION, "export", {"model": "face", "config": config})
    return folder


def write_run(folder, data, **settings):
    copy.replace(STOCK, data=data, config=STOCK.config | {"init": "face"} | settings).write(folder)
    (folder / WEIGHTS).touch()
    return folder


@pytest.fixture
def export(command, tmp_path, monkeypatch, capsys):
    """Runs the command, and gives the NAME/N that it wrote."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        catalogue,
        "saved_model",
        lambda folder: write_export(tmp_path / "cached", Description.read(folder).config),
    )

    def run(model, *flags):
        command("export", f"--model={model}", "--out=models", *flags)
        return capsys.readouterr().out.strip().removeprefix("Wrote models/")

    return run


def test_a_run_does_not_replace_the_stock_model_unless_told_to(export, tmp_path):
    run = write_run(tmp_path / "my portraits", "ours")
    assert [export(model) for model in ("face", run, "face", run)] == [
        *("face/1", "my-portraits/1", "face/2", "my-portraits/2")
    ]
    assert export(run, "--name=face") == "face/3"
    with pytest.raises(SystemExit, match="models/face holds a model of another origin"):
        export("face")


def test_a_run_keeps_its_name_when_moved_or_trained_anew(export, tmp_path):
    run = write_run(tmp_path / "a" / "run", "ours")
    assert export(run) == "face/1"
    assert export(write_run(run, "more of ours")) == "face/2"
    assert export(write_run(tmp_path / "moved", "more of ours", steps=99)) == "face/3"
    assert export(write_run(tmp_path / "b" / "run", "theirs")) == "run/1"
    for name in ("run", "face"):
        with pytest.raises(SystemExit, match=f"replace that one with --name={name}"):
            export(write_run(tmp_path / "c" / name, "a third party's"))


def test_exports_that_record_no_origin_are_told_apart_by_their_settings(export, tmp_path):
    run, first = write_run(tmp_path / "run", "ours"), tmp_path / "models" / "face" / "1"
    write_export(first, {"init": "sharpened", "steps": 4500})  # The shipped face of 0.3.0.
    assert (export(run), export("face")) == ("run/1", "face/2")
    shutil.rmtree(tmp_path / "models")
    write_export(first, Description.read(run).config)
    with pytest.raises(SystemExit, match="another origin"):
        export("face")
    assert export(write_run(tmp_path / "other", "ours", seed=77)) == "other/1"
    assert export(run) == "face/2"


@pytest.mark.parametrize("name", ["", "../up", "a:predict", ".hidden"])
def test_a_name_that_cannot_be_served_is_refused(export, name):
    with pytest.raises(SystemExit, match="--name takes letters"):
        export("face", f"--name={name}")


def test_a_damaged_export_is_not_passed_on(command, root, tmp_path):
    damaged = shutil.copytree(root / "tests/stored/version_3/person/export", tmp_path / "damaged")
    next(damaged.glob("variables/*.data-*")).write_bytes(b"cut")
    with pytest.raises(SystemExit, match="is damaged"):
        command("export", f"--model={damaged}", f"--out={tmp_path}/models")
    assert not (tmp_path / "models").exists()
