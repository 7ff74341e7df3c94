import csv
import json
import shutil
from collections import Counter
from random import Random

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from tpsynth.data import preparation, shards, traits
from tpsynth.data.record import SPLITS
from tpsynth.jobs import casting, coco, lighting
from tpsynth.jobs.face_sets import FaceSet
from tpsynth.text.colours import COLOURS

PROMPTS = ["A woman in a red top and blue jeans, facing left.", '=1+1, "a man" in a green shirt']


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}


def prepared(source, out, height):
    _, skipped = preparation.prepare(source, out, preparation.Options(image_size=str(height)))
    assert not [name for names in skipped.values() for name in names if name.endswith(".jpg")]
    return [record for split in SPLITS for record in shards.read_records(out, split)]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def watch(monkeypatch, model, method):
    """The arguments of each call."""
    asked, draw = [], getattr(model, method)
    monkeypatch.setattr(model, method, lambda *given: asked.append(given) or draw(*given))
    return asked


@pytest.fixture
def dataset(command, face, person, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tpsynth.load", {"face": face, "person": person}.get)
    return lambda line: command("dataset", *line.split())


def test_faces_are_balanced_labelled_as_stated_and_read_back(dataset, face, tmp_path, monkeypatch):
    monkeypatch.setattr(face, "unsupported_traits", {"Bangs", "-Wearing_Hat"})
    asked = watch(monkeypatch, face, "traits_to_face")
    dataset("--model=face --count=12 --balance=Male,Eyeglasses --out=set")
    ((stated, _),) = asked
    records = sorted(prepared(tmp_path / "set", tmp_path / "data", face.height), key=repr)
    assert [record.name for record in records] == [f"{n:06d}.jpg" for n in range(1, 13)]
    assert tuple({k: v for k, v in each.traits.items() if v} for each in records) == stated
    assert list(Counter((each["Male"], each["Eyeglasses"]) for each in stated).values()) == [3] * 4
    assert not any("Bangs" in each or each.get("Wearing_Hat") == -1 for each in stated)
    card = (tmp_path / "set" / "README.md").read_text()
    assert "is synthetic" in card and "non-commercial research" in card


def test_people_come_as_market_does_and_are_read_back(dataset, person, tmp_path, monkeypatch):
    asked, out = watch(monkeypatch, person, "traits_to_person"), tmp_path / "set"
    (tmp_path / "prompts.txt").write_text("\n".join(PROMPTS))
    dataset("--model=person --identities=4 --views=3 --prompts=prompts.txt --out=set")
    assert sorted(path.name for path in out.glob("query/*")) == [
        "0002_c2s1_000001_00.jpg",
        "0003_c3s1_000001_00.jpg",
    ]
    assert [len(list(out.glob(f"bounding_box_{side}/*"))) for side in ("train", "test")] == [6, 4]
    stated, poses, _, _, references, seeds = asked[-1]
    assert (len(set(references)), len(set(seeds))) == (4, 12)

    records = prepared(out, tmp_path / "data", person.height)
    records.sort(key=lambda record: record.name.split("/")[1])
    assert tuple({k: v for k, v in each.traits.items() if v} for each in records) == tuple(stated)
    assert all(person.unsupported_traits.isdisjoint(each) for each in stated)
    np.testing.assert_allclose([each.keypoints for each in records], poses, atol=0.06)
    table = rows(out / "attributes.csv")
    assert [(row["gender"], row["upper_color"]) for row in table] == 2 * [
        ("female", "red"),
        ("male", "green"),
    ]
    assert {row["lower_color"] for row in table} <= set(COLOURS)
    captions = list(map(json.loads, (out / "captions.jsonl").read_text().splitlines()))
    assert [each["prompt"] for each in captions[::3]] == 2 * PROMPTS
    assert [tuple(each["caption"]) for each in captions] == [each.captions for each in records]

    loaded = COCO(out / "person_keypoints.json")
    for number, record in enumerate(records, 1):
        (annotation,) = loaded.imgToAnns[number]
        assert loaded.imgs[number]["file_name"] == record.name
        points = np.reshape(annotation["keypoints"], (17, 3)) / (1, 1, 2)
        np.testing.assert_allclose(coco.as_openpose(points)[2:], record.keypoints[2:], atol=0.01)
    assert loaded.cats[1]["keypoints"][:3] == ["nose", "left_eye", "right_eye"]

    x, y = records[0].keypoints[[1, 8, 11], :2].mean(axis=0).astype(int)
    chest = np.array(Image.open(out / records[0].name))[y - 12 : y, x - 3 : x + 3]
    assert chest.mean(axis=(0, 1)).argmax() == 0


def test_shards_and_a_stopped_command_give_the_same_files(
    dataset, face, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(FaceSet, "members_per_batch", 2)
    face.write_dataset("whole", count=5, seed=-3)
    line, whole = "--model=face --count=5 --seed=-3", contents(tmp_path / "whole")
    for part in "21":
        dataset(f"{line} --shard={part}/2 --out=part{part}")
        shutil.copytree(f"part{part}", "joined", dirs_exist_ok=True)
    assert len(contents(tmp_path / "part2")) == 3
    assert contents(tmp_path / "joined") == whole

    draw = FaceSet.draw

    def stop_at_the_last(self, members):
        if members.start == 4:
            raise KeyboardInterrupt
        return draw(self, members)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(FaceSet, "draw", stop_at_the_last)
        dataset(f"{line} --out=stopped")
    assert "the same command goes on" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="begun with another --seed"):
        dataset(f"{line} --seed=1 --out=stopped")
    asked = watch(monkeypatch, face, "traits_to_face")
    dataset(f"{line} --out=stopped")
    assert [len(seeds) for _, seeds in asked] == [1]
    assert contents(tmp_path / "stopped") == whole

    (tmp_path / "stopped" / "traits.csv").write_text("mine")
    (tmp_path / "stopped" / "README.md").unlink()
    dataset(f"{line} --out=stopped")
    assert contents(tmp_path / "stopped") == whole | {"traits.csv": b"mine"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--model=face", "say how many"),
        ("--model=face --identities=2", "--identities needs a person model"),
        ("--model=person --identities=2 --balance=female", "--balance needs a face model"),
        ("--model=person --identities=2 --views=101", "--views must be a whole number from 2"),
        ("--model=face --count=2 --balance=male", "did you mean Male"),
        ("--model=face --count=2 --balance=Male,Male", "each once"),
        ("--model=face --count=2 --balance=Bald", "cannot deny Bald"),
        ("--model=face --count=2 --balance=Male --prompts=prompts.txt", "not both"),
        ("--model=face --count=2 --prompts=prompts.txt", "prompt 2: the model can draw nothing"),
        ("--model=face --count=2 --shard=0/2", "--shard must be I/N"),
        ("--model=face --count=2 --out=.", "already exists"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(
    dataset, face, tmp_path, monkeypatch, line, message
):
    monkeypatch.setattr(face, "unsupported_traits", {"-Bald"})
    (tmp_path / "prompts.txt").write_text("A man.\nA ukulele.")
    with pytest.raises(SystemExit, match=message):
        dataset(f"--out=set {line}")
    assert [path.name for path in tmp_path.iterdir()] == ["prompts.txt"]


@pytest.mark.parametrize(
    ("population", "names"), [(casting.FACES, traits.FACE), (casting.PEOPLE, traits.PERSON)]
)
def test_statements_vary_and_never_clash(population, names):
    cast = casting.Casting(population, names, ())
    drawn = [cast.draw(Random(seed), {}) for seed in range(500)]
    facts = [{"-" * (sign < 0) + name for name, sign in each.items()} for each in drawn]
    for rivals in map(str.split, population.rivals):
        assert {each.removeprefix("-") for each in rivals} <= set(names)
        assert max(len(each.intersection(rivals)) for each in facts) <= 1
    for name in population.chances:
        assert {each[name] for each in drawn} == {1, -1}


def test_what_is_given_holds_and_the_rest_follows():
    cast = casting.Casting(casting.FACES, traits.FACE, ())
    for seed in range(20):
        stated = cast.draw(Random(seed), {"Goatee": 1, "Bald": 1})
        assert [stated[name] for name in ("Male", "No_Beard", "Bangs")] == [1, -1, -1]
        odd = cast.draw(Random(seed), {"Male": -1, "Bald": 1})
        assert (odd["Male"], odd["Bald"]) == (-1, 1)
    assert {"Male": -1, "Goatee": 1} not in (ways := cast.combinations(["Male", "Goatee"]))
    assert len(ways) == 3


def test_the_light_forgets_the_background_and_keeps_the_person():
    body = np.pad(np.ones((96, 32), bool), 16)
    red, blue = (
        np.where(body[..., None], 100, tint).astype("uint8") for tint in ([99, 0, 0], [0, 0, 99])
    )
    lit = np.array([lighting.relit(red, body, seed) for seed in range(20)], float)
    np.testing.assert_allclose(lit[:, 64, 32], 100, atol=15)
    assert lit[:, 0, 0].std(axis=0).min() > 15
    np.testing.assert_allclose(lighting.relit(blue, body, 0)[0, 0], lit[0, 0, 0], atol=12)
