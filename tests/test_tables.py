"""`make tables`: which systems it finds, the budget, and the tables that it writes."""

import json

import numpy as np
import pytest

from tools import tables as tool
from tpsynth import cli
from tpsynth.benchmarking import budget, tables
from tpsynth.data import shards
from tpsynth.face.baseline import Text2FaceGAN
from tpsynth.metrics import inception
from tpsynth.metrics.resizing import resize
from tpsynth.runtime import models
from tpsynth.training import weights
from tpsynth.training.folder import WEIGHTS, checkpoint


def call(function, *arguments):
    try:
        cli.run(function, tool.FLAGS, "", [str(each) for each in arguments])
    finally:
        tool.FLAGS.unparse_flags()


def jobs(data, *arguments):
    found = []
    call(lambda values: found.extend(tool.jobs_on(data, values)), "--minutes=1", *arguments)
    return {job.name: job for job in found}


def test_every_published_system_has_a_flagfile(data):
    for kind, titled in tables._TABLES.items():
        published = {
            name for each in titled.values() for column in each for name in column.published
        }
        assert published < jobs(data[kind]).keys()
    assert {"person", "shipped"} < jobs(data["person"]).keys()


def test_only_the_traits_family_trains_on_larger_faces(data, tmp_path):
    (tmp_path / "face.cfg").write_text("--model=face\n--family=traits")
    (tmp_path / "face_paper.cfg").write_text("--model=face")
    (large := tmp_path / "large").mkdir()
    shards.write(large, shards.read_records(data["face"], "train"), "face", 128, 128)
    small, larger = (jobs(each, f"--configs={tmp_path}") for each in (data["face"], large))
    assert small.keys() - {"shipped"} == {"face", "face_paper"}
    assert larger.keys() - {"shipped"} == {"face"}
    assert ("shipped" in small) != ("shipped" in larger)
    longer = jobs(data["face"], f"--configs={tmp_path}", "--minutes=2")
    assert len({each["face"].folder for each in (small, larger, longer)}) == 3


def test_all_stages_share_the_budget():
    stages = [(100, 1.0), (10**9, 2.0)]
    assert [budget.steps_within(seconds, stages) for seconds in (1, 31, 300, 500)] == [
        1,
        10,
        100,
        200,
    ]


def test_a_ranking_is_set_against_the_published_one():
    def row(name, value):
        score = {"value": value, "real": 0.5, "standard_error": 0.01}
        return tables.Row(name, {"scores": {"vqa_probe_1k": score}, "not_measured": {}})

    rows = [row("person_sau", 0.3), row("person_msis", 0.2), tables.Row("person_mpg2", {})]
    page = tables.markdown("person", rows)
    assert "| `person_sau` | 0.205 | 0.300 ± 0.010 |" in page
    assert "| `person_mpg2` | 0.110 |  |" in page and "| Real pictures |  | 0.500 |" in page
    assert "Published: `person_msis` > `person_sau`. Here: `person_sau` > `person_msis`." in page
    assert "`person_mpg2` has no scores" in page
    tied = tables.markdown("person", [row("person_msis", 0.2001), row("person_sau", 0.2)])
    assert "Here: `person_msis` = `person_sau`." in tied


def test_the_shipped_reader_is_taken_and_costs_nothing(data, config_of, tmp_path, monkeypatch):
    stages = models.model_class(config := config_of("face_smoke", "--head_width=32")).stages
    monkeypatch.setattr(models.model_class(config), "stages", lambda *given: stages(*given)[:1])
    monkeypatch.setattr(budget, "steps_within", lambda seconds, timed: 7 + len(timed))
    assert budget._begin(1, config, data["face"], tmp_path).steps == 7
    saved = weights.read(checkpoint(tmp_path, "text_head"))
    shipped = weights.read(models.SHIPPED["face"] / WEIGHTS)
    names = [name.removeprefix("average/") for name in saved if name.startswith("average/")]
    assert names and saved["step"] == 1
    assert all(np.array_equal(saved[f"average/{name}"], shipped[name]) for name in names)


def test_a_system_is_trained_and_scored_once(root, data, tmp_path, monkeypatch):
    def thumbnails(images):
        return resize(images, 3, 3).reshape(len(images), -1).astype("float32") / 255

    started, stages = [], Text2FaceGAN.stages
    monkeypatch.setattr(Text2FaceGAN, "stages", lambda *given: stages(*given)[1:])  # For speed.

    def start(job):
        started.append(job.name)
        tool.work(job, 0.001)

    monkeypatch.setattr(tool, "start", start)
    monkeypatch.setattr("tpsynth.silence.start_tensorflow", lambda: None)
    monkeypatch.setattr(tables, "GROUPS", {"face": ("inception",)})
    monkeypatch.setattr(inception, "NAME", "thumbnails")  # Their cache must not be Inception's.
    monkeypatch.setattr(inception, "Inception", lambda: thumbnails)
    monkeypatch.setattr(inception, "FEATURES", 3)
    monkeypatch.setattr(
        tables, "_TABLES", {"face": {"Tiny": [tables.Column("FID", "fid_thumbnails", 3)]}}
    )
    (tmp_path / "face.cfg").write_text(
        f"--flagfile={root}/configs/baselines/face_text2facegan.cfg\n"
        "--width=4\n--batch_size=4\n--captions_per_face=1"
    )
    usual = (
        "--minutes=0.001",
        f"--data={data['face']}",
        f"--configs={tmp_path}",
        f"--out={tmp_path}",
    )
    for _ in range(2):
        call(tool.main, *usual, "--only=face", "--count=8")
    assert started == ["face"]
    (scores,) = tmp_path.glob("face-*/report-8/scores.json")
    value = json.loads(scores.read_text())["scores"]["fid_thumbnails_8"]["value"]
    assert f"| `face` | {value:,.3f} |" in (tmp_path / "tables.md").read_text()
    with pytest.raises(SystemExit, match="--only has person_sau: for this data, choose from face"):
        call(tool.main, *usual, "--only=person_sau")
