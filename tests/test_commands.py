import dataclasses
import json

import numpy as np
import pytest
from PIL import Image

from tpsynth import __main__


def test_generate_draws_what_load_draws(command, exports, face, person, tmp_path):
    command(
        "generate",
        f"--model={exports}/face/1",
        "--text=a man",
        "--seed=4",
        "--count=2",
        f"--out={tmp_path}/a/face.png",
    )
    np.testing.assert_equal(
        np.array(Image.open(tmp_path / "a" / "face.png")),
        np.hstack(face.text_to_face("a man", [4, 5])),
    )
    reference = tmp_path / "a" / "face.png"
    command(
        "generate",
        "--model=person",
        "--text=a man",
        f"--reference={reference}",
        f"--out={tmp_path}/person.png",
    )
    np.testing.assert_equal(
        np.array(Image.open(tmp_path / "person.png")),
        person.text_to_pose_to_image("a man", reference).image,
    )


@pytest.mark.parametrize(
    ("name", "stages"), [("face", ["decoder", "face"]), ("person", ["person", "pose"])]
)
def test_a_run_holds_its_config_checkpoints_logs_and_sheets(runs, config_of, name, stages):
    description = json.loads((runs[name] / "model.json").read_text())
    assert (description["format_version"], description["config"]) == (
        4,
        dataclasses.asdict(config_of(f"{name}_small", "--batch_parts=1")),
    )
    assert sorted(path.stem for path in runs[name].glob("checkpoints/*")) == stages
    assert sorted(path.parent.name for path in runs[name].glob("logs/*/*")) == stages
    assert np.array(Image.open(runs[name] / "samples" / f"{name}-0000030.png")).std() > 0


def test_a_dry_run_writes_nothing(command, data, tmp_path, capsys):
    flagfile = tmp_path / "mine.cfg"
    flagfile.write_text(
        "\ufeff# Saved on Windows\r\n--flagfile=base.cfg\r\n\r\n  --steps=7 \r\n", newline=""
    )
    (tmp_path / "base.cfg").write_text("--model=person\n--steps=5\n")
    command(
        "train",
        "--flagfile",
        flagfile,
        f"--data={data['person']}",
        f"--run={tmp_path}/run",
        "--dry_run",
    )
    assert capsys.readouterr().out == "Ready to train person on 28 images for 7 steps.\n"
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("draw", "unknown verb 'draw'"),
        ("prepare --source={tmp}/absent --out={tmp}/out", "absent does not exist"),
        ("prepare --source={tmp} --out={tmp}/out", "has none of list_attr_celeba.txt"),
        ("prepare --source={tmp} --out={face}", "already exists"),
        ("prepare --source={tmp}", "--out is required"),
        ("train --flagfile={tmp}/absent.cfg", "absent.cfg does not exist"),
        ("train --model=face --data={tmp}/absent --run={tmp}/run", "absent does not exist"),
        ("train --model=face --data={tmp} --run={tmp}/run", "run `tpsynth prepare`"),
        ("train --model=face --data={face} --run={tmp}/run --stpes=3", "Did you mean: steps"),
        (
            "train --model=face --data={face} --run={tmp}/run --steps=0",
            "--steps must be at least 1",
        ),
        (
            "train --model=face --data={face} --run={tmp}/run --pixel_weight=nan",
            "--pixel_weight must be",
        ),
        (
            "train --model=face --data={face} --run={tmp}/run --basic_poses=4",
            "not a setting of the face model",
        ),
        (
            "train --model=face --data={face} --run={tmp}/run --sentence_encoder={tmp}/x",
            "cannot load the sentence encoder",
        ),
        ("export --model=face --out=nowhere://a", "'nowhere://' is no known file system"),
        ("export --model=cat --out={tmp}/out", "nor one of face, person"),
        ("export --model={face} --out={tmp}/out", "neither a tpsynth run nor a tpsynth export"),
        ("generate --model=person --text= --out={tmp}/a.png", "--text is required"),
        ("generate --model=person --text=a man --out={tmp}/a.png", "unexpected argument 'man'"),
        ("generate --model=person --text=man --out={tmp}/a.txt", "must name a .png"),
        (
            "generate --model=person --text=man --out={tmp}/a.png --reference={tmp}/a.png",
            "would overwrite the reference",
        ),
        ("serve --models={tmp}", "has no NAME/VERSION folder"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(command, data, tmp_path, line, message):
    with pytest.raises(SystemExit, match=message):
        command(*line.format(tmp=tmp_path, **data).split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "train --flagfile={root}/configs/face.cfg --data={person} --run=run",
            "the config is for face, but",
        ),
        ("generate --model={exports}/person --text=... --out=a.png", "the text is empty"),
        (
            "generate --model={exports}/person --text=man --reference={root}/setup.py --out=a.png",
            "it is not an image",
        ),
    ],
)
def test_an_error_is_one_line_with_no_tensorflow_noise(
    python, root, data, exports, tmp_path, line, message
):
    verb, *flags = line.format(root=root, exports=exports, **data).split()
    result = python("-m", f"tpsynth.{verb}", *flags, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    (only,) = result.stderr.splitlines()
    assert only.startswith("error: ")
    assert message in only


@pytest.mark.parametrize("verb", __main__.VERBS)
def test_help_does_not_wait_for_tensorflow(python, verb):
    result = python("-X", "importtime", "-m", "tpsynth", verb, "--help")
    assert f"usage: tpsynth {verb}" in result.stdout
    assert "tensorflow" not in result.stderr
    assert f"  {verb} " in __main__.__doc__


def test_a_run_named_like_a_shipped_model_is_not_mistaken_for_it(command, tmp_path, monkeypatch):
    (tmp_path / "face").mkdir()
    (tmp_path / "face" / "model.json").touch()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=r"say \./face for the run"):
        command("export", "--model=face", "--out=models")
