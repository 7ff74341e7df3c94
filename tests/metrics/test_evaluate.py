"""The verb, on the shipped models and the real DINOv2. Nothing else is downloaded."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from tpsynth.data import shards
from tpsynth.errors import UsageError
from tpsynth.evaluation import GROUPS, protocol
from tpsynth.evaluation.report import Report
from tpsynth.evaluation.results import Detail, Score, Sheet
from tpsynth.evaluation.running import usual_groups


@pytest.fixture
def evaluate(command, exports, data, face, person, monkeypatch, tmp_path):
    def fail(repository):
        raise UsageError(f"cannot download {repository}")

    monkeypatch.setattr("tpsynth.metrics.inception.download_tensors", fail)
    monkeypatch.setattr("tpsynth.load", lambda folder: face if folder == face.folder else person)
    monkeypatch.chdir(tmp_path)

    def run(name, *flags):
        usual = (
            f"--model={exports / name}",
            f"--data={data['large_face' if name == 'face' else name]}",
            "--pose_estimator=absent.tflite",
        )
        command("evaluate", *usual, "--count=8", *flags)

    return run


def read(folder):
    return json.loads((folder / "scores.json").read_text())


@pytest.mark.parametrize(
    ("name", "missing", "sheet"),
    [
        ("face", {"inception"}, (1280, 768)),
        ("person", {"inception", "pckh", "traits", "attributes"}, (960, 512)),
    ],
)
def test_every_group_is_scored_or_explained(evaluate, tmp_path, capsys, name, missing, sheet):
    evaluate(name)
    folder, printed = tmp_path / "evaluation-1", capsys.readouterr().out
    document, page = read(folder), (folder / "report.html").read_text()
    assert document["not_measured"].keys() == missing
    assert "inception: not measured: cannot download timm/inception_v3.tv_in1k" in printed
    groups = {score["group"] for score in document["scores"].values()}
    assert groups == set(GROUPS[name]) - missing - {"languages"}
    for key, score in document["scores"].items():
        assert np.isfinite(score["value"]) and key in page and key in printed
    assert Image.open(folder / "samples.png").size == sheet
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) > 3 and all(each.startswith("data:image/png") for each in sources)
    assert base64.b64decode(sources[0].partition(",")[2]) == (folder / "samples.png").read_bytes()


def test_a_report_repeats_and_replaces_only_a_report(evaluate, tmp_path):
    for flags in (["--out=a", "--scores=copies"], ["--out=a", "--seed=1"], ["--seed=1"], []):
        evaluate("person", "--scores=Poses,fd", "--skip=FD", *flags)
        assert (tmp_path / "a/copies.png").exists() == ("--scores=copies" in flags)
    for name in ("scores.json", "report.html", "samples.png", "seeds.png"):
        replaced, first, second = (
            (tmp_path / each / name).read_bytes() for each in ("a", "evaluation-1", "evaluation-2")
        )
        assert replaced == first != second
    (tmp_path / "samples.png").write_text("mine")
    with pytest.raises(SystemExit, match=r"samples\.png is not from an evaluation"):
        evaluate("person", "--out=.")
    assert (tmp_path / "samples.png").read_text() == "mine"


def test_the_documented_answerer_runs(evaluate, root, tmp_path, monkeypatch):
    page = (root / "docs" / "evaluating.md").read_text()
    (tmp_path / "answers.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.syspath_prepend(tmp_path)
    evaluate("person", "--scores=vqa", "--answerer=answers:answer")
    assert read(tmp_path / "evaluation-1")["scores"]["vqa_custom_8"]["real"] == 1


def test_dinov2_is_tried_once_and_the_rest_still_runs(evaluate, tmp_path, monkeypatch):
    tries = []

    def fail(size):
        tries.append(size)
        raise UsageError("cannot download it")

    monkeypatch.setattr(protocol, "Dinov2", fail)
    evaluate("person", "--scores=fd,vqa,poses")
    document = read(tmp_path / "evaluation-1")
    assert document["not_measured"] == dict.fromkeys(["fd", "vqa"], "cannot download it")
    assert len(document["scores"]) == 3 and len(tries) == 1


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--scores=fd,prose", "--scores has 'prose': for person data, choose from fd, transfer"),
        ("--skip=prose", "--skip has 'prose': for person data"),
        ("--scores=inception", "no score could be measured"),
        ("--count=1", "count"),
        ("--data=nowhere", "the data folder nowhere does not exist"),
        ("--data={face}", "is a person model, and .* holds face data"),
        ("--data=larger", "draws 128x64 pixels, and larger holds 256x128"),
        ("--data=unsplit", "unsplit needs at least 2 validation images, and has 0"),
        ("--out=unsplit/manifest.json", "is a file"),
        ("--out=unsplit/manifest.json/deeper", "is a file"),
        ("--answerer=no_such:answer", "cannot import --answerer"),
        ("--answerer=json", "is not a function"),
    ],
)
def test_mistakes_are_named(evaluate, data, tmp_path, flag, message):
    train, held_out = (
        shards.read_records(data["person"], each) for each in ("train", "validation")
    )
    for name, records, height in (("larger", train + held_out, 256), ("unsplit", train, 128)):
        (tmp_path / name).mkdir()
        shards.write(tmp_path / name, records, "person", height, height // 2)
    with pytest.raises(SystemExit, match=message):
        evaluate("person", flag.format(**data))


def test_text_stays_text_in_the_page_and_sheets_keep_their_order():
    text = '"><script>&'
    images = np.arange(6, dtype="uint8")[:, None, None, None] * np.ones((1, 1, 3), "uint8")
    score = Score(text, 1, None, text, details={text: Detail(1)})
    sheet = Sheet(text, text, images, 3, [text] * 6)
    page = Report({"model": text}, {}, [sheet], [score], {"fd": text}).page()
    assert "<script" not in page and page.count("&quot;&gt;&lt;script&gt;&amp;") > 12
    picture = Image.open(io.BytesIO(base64.b64decode(re.search(r"base64,([^\"]*)", page)[1])))
    assert np.array(picture)[..., 0].tolist() == [[0, 1, 2], [3, 4, 5]]


def test_a_multilingual_model_is_asked_in_other_languages_too():
    config = {"sentence_encoder": "distiluse-base-multilingual-cased-v2"}
    assert usual_groups("face", config) == list(GROUPS["face"])
