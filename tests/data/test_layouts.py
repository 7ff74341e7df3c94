"""From each layout's files to its records."""

import csv
import json
import os
import random
import shutil
import signal
import tarfile
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.data import fixtures
from tests.data.fixtures import FACES, MOVENET, PEOPLE, SHARED, needs_movenet
from tests.training.test_remote import bucket  # noqa: F401
from tpsynth import storage
from tpsynth.body import estimator, joints
from tpsynth.data import images, pedes, preparation, shards, splits
from tpsynth.data.folder import LINK_OUT, Folder
from tpsynth.data.record import SPLITS, Record
from tpsynth.person import captions


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def prepare(command, source, tmp_path_factory, monkeypatch):
    """Runs the command on `source`. Returns records by name, and skipped names by reason."""
    monkeypatch.setattr(estimator, "_DEFAULT_URL", "offline.tflite")

    def run(*flags):
        out = tmp_path_factory.mktemp("prepared") / "data"
        command("prepare", f"--source={source}", f"--out={out}", *flags)
        records = [record for split in SPLITS for record in shards.read_records(out, split)]
        skipped = json.loads((out / "skipped.json").read_text())
        return {record.name: record for record in records}, skipped

    return run


def add_photo(source, name, photo, caption="A smiling face.", **options):
    (source / name).parent.mkdir(parents=True, exist_ok=True)
    photo.save(source / name, **options)
    (source / name).with_suffix(".txt").write_text(caption)


@pytest.mark.parametrize("write", [fixtures.celeba_official, fixtures.celeba_kaggle])
def test_each_copy_of_celeba_gives_the_same_faces(source, prepare, write):
    fixtures.celeba(source)
    expected, _ = prepare("--image_size=64")
    shutil.rmtree(source)
    write(source / "CelebA")
    records, skipped = prepare("--image_size=64")
    assert (list(records), skipped) == (list(expected), {})
    for name, record in records.items():
        assert (record.split, record.attributes) == (
            expected[name].split,
            expected[name].attributes,
        )
        difference = images.decode(record).astype(int) - images.decode(expected[name])
        assert np.abs(difference).mean() < 4


def test_text2face_captions_stand_alone_or_join_celeba(source, prepare, tmp_path):
    fixtures.text2face(source)
    records, skipped = prepare()
    assert (sorted(records), skipped) == (FACES, {})
    assert records[FACES[1]].captions == ("A face. She is number 2, too.",)
    assert [record.split for record in records.values()] == ["train"] * 8 + ["validation"]
    for table in fixtures.celeba(tmp_path / "celeba").glob("*.txt"):
        shutil.copy(table, source)
    record = prepare()[0][FACES[7]]
    assert (record.split, record.captions) == ("validation", ("A face. She is number 8.",))
    assert "Gray_Hair" in record.attributes


def test_celeba_without_a_partition_is_split_by_identity(source, prepare):
    (fixtures.celeba(source) / "list_eval_partition.txt").unlink()
    rows = (f"{name} {row // 3 + 1}\n" for row, name in enumerate(FACES))
    (source / "identity_CelebA.txt").write_text("".join(rows))
    held_out = [record for record in prepare()[0].values() if record.split == "validation"]
    assert len(held_out) == 3
    assert len({record.person for record in held_out}) == 1


@pytest.mark.parametrize("write", [fixtures.plain_csv, fixtures.plain_jsonl, fixtures.plain_texts])
def test_a_plain_folder_needs_only_captions(source, prepare, capsys, write):
    Image.new("RGB", (9, 9)).save(write(source) / "images" / "extra.png")
    records, skipped = prepare()
    assert {name: record.captions for name, record in records.items()} == {
        f"images/{name}": (fixtures.caption(name),) for name in FACES
    }
    assert {record.split for record in records.values()} == {"train", "validation"}
    assert skipped == {"no caption": ["images/extra.png"]}
    report = capsys.readouterr().out
    assert "in the folder layout, as face images of 128x128" in report
    assert "Skipped 1, such as 'images/extra.png': no caption." in report


def test_rstpreid_and_icfg(source, prepare):
    fixtures.rstpreid(source)
    record = prepare()[0]["0001_0.jpg"]
    assert (record.person, record.captions) == ("0", ("A man. He walks.",))
    shutil.rmtree(source)
    fixtures.icfg(source)
    records, skipped = prepare()
    record = records["test/0001_0.jpg"]
    assert (len(records), skipped, record.split, len(record.captions)) == (12, {}, "train", 1)


def test_market_is_captioned_from_its_attributes(source, prepare):
    fixtures.market(source)
    records, skipped = prepare()
    assert {
        reason: [name.split("/")[1] for name in names] for reason, names in skipped.items()
    } == {
        "junk or distractor image": ["-1_c1s1_000401_03.jpg", "0000_c1s1_000151_01.jpg"],
        "file is not in the annotations": ["Thumbs.db"],
        "no keypoints": [PEOPLE[1]],
    }
    assert {(record.person, record.split) for record in records.values()} == {
        ("1", "train"),
        ("2", "train"),
        ("3", "test"),
    }
    record = records[f"bounding_box_train/{PEOPLE[0]}.jpg"]
    assert joints.direction(record.keypoints) == "front"
    for caption in record.captions:
        worn = {each.parts: each.colour for each in captions.garments(caption.lower())}
        assert worn == {(captions.UPPER,): "red", (captions.LOWER,): "blue"}


def test_market_reads_its_authors_matlab_file(source, prepare):
    fixtures.market_matlab(source)
    assert {
        each.person: each.captions[0] for each in prepare()[0].values() if each.split == "train"
    } == {
        "1": "A man with short hair is wearing a red short-sleeved shirt and shorts. "
        "He is carrying a backpack.",
        "2": "A woman with long hair is wearing a long-sleeved shirt, a long blue skirt and a hat.",
    }


@pytest.mark.parametrize("seed", range(10))
def test_a_made_up_split_keeps_each_person_on_one_side(seed):
    chance = random.Random(seed)
    people = [str(chance.randrange(chance.choice([3, 40]))) for _ in range(200)]
    for named in (True, False):  # Or known only by their folders.
        records = [Record(f"{who}/{row}", "", person=who * named) for row, who in enumerate(people)]
        sides = {(each.name.split("/")[0], each.split) for each in splits.complete(records)}
        assert len(sides) == len(set(people))
        assert 10 <= sum((who, "validation") in sides for who in people) <= 20
        again = splits.complete(records[::-1])
        assert {(each.name.split("/")[0], each.split) for each in again} == sides


def test_folders_name_splits_or_people(source, prepare):
    for name in ("train/ann/1.png", "train/ann/2.png", "val/bob/1.png"):
        add_photo(source, name, Image.new("RGB", (64, 64)))
    assert [(each.split, each.person) for each in prepare("--folder_per_person")[0].values()] == [
        ("train", "ann"),
        ("train", "ann"),
        ("validation", "bob"),
    ]


def test_row_numbers_name_nobody_and_a_mask_gets_no_caption(source, prepare):
    for name in ("ann/1.png", "ann/2.png", "bob/3.png", "masks/4.png"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (64, 64)).save(source / name)
    (source / "train.csv").write_text("id,file,text\n1,ann/1.png,A\n2,ann/2.png,B\n3,4.jpg,C\n")
    (source / "val_captions.csv").write_text("id,file,text\n1,bob/3.png,D\n2,bob/3.png,E\n")
    records, skipped = prepare("--folder_per_person")
    found = [(each.split, each.person) for each in records.values()]
    assert found == [("train", "ann"), ("train", "ann"), ("validation", "bob")]
    assert skipped["image is missing"] == ["4.jpg"]


def test_nested_folders_never_put_a_person_on_both_sides(source, prepare):
    for person in range(10):
        for day in range(3):
            add_photo(source, f"all/p{person}/day{day}/1.png", Image.new("RGB", (64, 64)))
    with pytest.raises(SystemExit, match="cannot tell which folder"):
        prepare("--folder_per_person")
    sides = {(each.name.split("/")[1], each.split) for each in prepare()[0].values()}
    assert len(sides) == 10


def test_photos_of_any_mode_are_turned_and_cropped_not_stretched(source, prepare):
    photo = Image.new("RGB", (900, 300), "gray")
    photo.paste("black", (300, 0, 600, 300))
    photo.paste("white", (300, 0, 450, 150))
    for name, mode in (("a.jpg", "CMYK"), ("b.png", "L"), ("c.bmp", "P"), ("d.webp", "RGB")):
        add_photo(source, name, photo.convert(mode))
    clear = photo.convert("RGBA")
    clear.paste((0, 0, 0, 0), (300, 0, 450, 150))
    add_photo(source, "e.png", clear)
    add_photo(source, "f.png", Image.fromarray(np.array(photo.convert("L"), "uint16") * 257))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    add_photo(source, "g.jpg", photo.resize((6300, 2100)).rotate(90, expand=True), exif=exif)
    records, skipped = prepare("--image_size=128")
    expected = np.zeros((128, 128, 3))
    expected[:64, :64] = 255
    assert (len(records), skipped) == (7, {})
    for name, record in records.items():
        assert np.abs(images.decode(record) - expected).mean() < 3, name


@pytest.mark.parametrize("size", ["256", "256x128"])
def test_keypoints_grow_with_the_image(source, prepare, size):
    original = pedes.read(Folder(fixtures.cuhk(source))).records[0]
    record = prepare(f"--image_size={size}")[0][original.name]
    assert images.decode(record).shape == (256, 128, 3)
    np.testing.assert_allclose(record.keypoints, original.keypoints * [2, 2, 1])


def test_given_keypoints_frame_a_person_with_no_estimator(source, prepare, tmp_path):
    drawn = pedes.read(Folder(fixtures.cuhk(tmp_path / "drawn"))).records[0]
    photo = Image.new("RGB", (500, 300), (150, 150, 145))
    photo.paste(Image.open(tmp_path / "drawn" / "imgs" / drawn.name), (400, 20))
    x, y, _ = (drawn.keypoints + np.array([400, 20, 0])).T
    for name in ("my photo.png", "other.png"):
        add_photo(source, name, photo)
    rows = [f"{name}: {y.tolist()}: {x.tolist()}\n" for name in ("my photo.png", "other.png")]
    (source / "keypoints.csv").write_text("".join(rows))
    records, _ = prepare()
    np.testing.assert_allclose(records["my photo.png"].keypoints, drawn.keypoints, atol=4)
    assert {record.person for record in records.values()} == set(records)


@needs_movenet
def test_people_in_ordinary_photos_are_found_and_cropped(source, prepare):
    for name, photo in (("a.jpg", fixtures.phone_photo()), ("b.jpg", Image.new("L", (400, 300)))):
        add_photo(source, name, photo, "A man in a red shirt and black shorts.")
    shutil.copy(source / "a.jpg", source / "c.jpg")
    shutil.copy(source / "a.txt", source / "c.txt")
    records, skipped = prepare(f"--pose_estimator={MOVENET}")
    assert skipped == {"no person found": ["b.jpg"]}
    x, y = joints.centre(records["a.jpg"].keypoints, joints.NECK, joints.LEFT_HIP).astype(int)
    red, green, _ = images.decode(records["a.jpg"])[y, x].astype(int)
    assert (abs(x - 34) < 8, abs(y - 44) < 8, red > green + 40) == (True, True, True)


@needs_movenet
def test_gaps_in_keypoints_are_filled_when_an_estimator_is_named(source, prepare):
    name = f"bounding_box_train/{PEOPLE[1]}"
    fixtures.walker().save(fixtures.market(source) / name)
    records, skipped = prepare(f"--pose_estimator={MOVENET}")
    assert (joints.direction(records[name].keypoints), "no keypoints" in skipped) == (
        "front",
        False,
    )


@needs_movenet
def test_estimated_joints_agree_with_openpose_on_real_people(source, prepare, monkeypatch):
    archive = SHARED / "data" / "market-pedes.tar.xz"
    if not archive.exists():
        pytest.skip("needs market-pedes in ../shared/data")
    with tarfile.open(archive, "r|xz") as members:
        for member in members:
            if not member.name.endswith(".jpg") or zlib.crc32(member.name.encode()) % 64 == 0:
                members.extract(member, source, filter="data")
    known = {record.name: record.keypoints for record in pedes.read(Folder(source)).records}
    next(source.rglob("keypoints.csv")).unlink()
    monkeypatch.setattr(estimator, "_DEFAULT_URL", str(MOVENET))
    records, skipped = prepare()
    ours = np.stack([record.keypoints[1:14] for record in records.values()])
    theirs = np.stack([known[name][1:14] for name in records])
    is_near = (np.linalg.norm(ours - theirs, axis=2) <= 8) & (ours[..., 2] > 0)
    assert len(records) > 250
    assert len(skipped.get("no person found", [])) <= 2
    assert is_near[theirs[..., 2] > 0].mean() >= 0.9


def test_no_path_or_link_leads_out_of_the_source(source, prepare, tmp_path):
    outside = tmp_path / "private"
    add_photo(outside, "secret.jpg", Image.new("RGB", (64, 64)), "A secret")
    for name in ("a.jpg", "b.jpg", "c.jpg"):
        add_photo(source, name, Image.new("RGB", (64, 64)))
    (source / "c.txt").unlink()
    links = {"link.jpg": outside / "secret.jpg", "away": outside, "c.txt": outside / "secret.txt"}
    links |= {"inside.jpg": source / "a.jpg", "loop": source, "self": source / "self"}
    for name, target in links.items():
        (source / name).symlink_to(target)
    os.mkfifo(source / "pipe.jpg")
    names = ["../private/secret.jpg", f"{outside}/secret.jpg", "..\\private\\secret.jpg"]
    names += ["link.jpg", "away/secret.jpg", "inside.jpg", "pipe.jpg"]
    with (source / "list.csv").open("w") as file:
        csv.writer(file).writerows([("file", "text"), *((name, "A face") for name in names)])
    records, skipped = prepare()
    assert sorted(records) == ["a.jpg", "b.jpg", "inside.jpg"]
    assert skipped == {
        "no caption": ["c.jpg"],
        "path leaves the image folder": names[:2],
        LINK_OUT: ["link.jpg", "away/secret.jpg", "away", "c.txt"],
        "image is missing": ["pipe.jpg"],
    }
    records, _ = prepare("--follow_links")
    assert set(records) == {"a.jpg", "b.jpg", "c.jpg", "inside.jpg", "link.jpg", "away/secret.jpg"}


def test_a_linked_image_folder_needs_the_users_word(source, prepare, tmp_path):
    (fixtures.cuhk(source) / "imgs").rename(tmp_path / "elsewhere")
    (source / "imgs").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(SystemExit, match="imgs: a link leads out of --source"):
        prepare()
    assert len(prepare("--follow_links")[0]) == len(PEOPLE)


def test_a_name_that_is_not_utf8_is_reported(source, prepare):
    name = os.fsdecode(b"caf\xe9.png")
    for each in (name, "b.png"):
        add_photo(source, each, Image.new("RGB", (64, 64)))
    assert prepare()[1] == {"name or caption is not UTF-8": [name]}


@pytest.mark.parametrize(
    ("write", "flag", "message"),
    [
        (fixtures.cuhk, "--image_size=64", r"must be 128 \(128x64\) or 256 \(256x128\), not 64"),
        (fixtures.celeba, "--image_size=256x128", "--image_size for face images must be"),
        (fixtures.celeba, "--kind=person", "is a face data set"),
        (fixtures.celeba, "--format=market", "has no market_attribute.mat or attributes.csv"),
        (fixtures.faces, "--kind=face", "no known layout: found no images with a .txt beside"),
        (fixtures.plain_csv, "--kind=person --pose_estimator=absent", "absent does not exist"),
        (lambda top: fixtures.plain_texts(top / "test"), "", "the rest in validation or test"),
        (lambda top: [fixtures.celeba(top / "a"), fixtures.cuhk(top / "b")], "", "one data set"),
        (
            lambda top: add_photo(top, "a.png", Image.new("L", (30, 40)), "Jo in a red coat"),
            "",
            "say --kind=face or --kind=person",
        ),
    ],
)
def test_a_mistake_is_named(source, prepare, write, flag, message):
    write(source)
    with pytest.raises(SystemExit, match=message):
        prepare(*flag.split())


def test_sigterm_leaves_nothing(command, source, tmp_path, monkeypatch):
    monkeypatch.setattr(preparation, "attach_image", lambda *_: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="130"):
        command("prepare", f"--source={fixtures.celeba(source)}", f"--out={tmp_path}/data")
    assert list(tmp_path.iterdir()) == [source]


def test_source_and_out_may_be_in_a_bucket(command, source, bucket, tmp_path):  # noqa: F811
    expected, _ = preparation.prepare(fixtures.celeba_official(source), tmp_path / "data")
    for file in storage.files(source):
        storage.write_file(bucket / "source" / file.relative_to(source), file.read_bytes())
    command("prepare", f"--source={bucket}/source", f"--out={bucket}/data")
    assert shards.read_manifest(bucket / "data") == expected


def test_a_missing_image_does_not_lend_its_caption_to_one_of_a_like_name(source, prepare):
    for name in ("train/1.png", "train/deep/2.png", "val/3.png", "val/4.png"):
        add_photo(source, name, Image.new("RGB", (64, 64)), "")
    (source / "train" / "a.csv").write_text(
        "file,text\n1.png,One\n1.jpg,Lost\n2.jpg,Two\n4.png,Lost"
    )
    (source / "val" / "a.csv").write_text("file,text\nval/3.png,Three")
    records, skipped = prepare()
    assert {name: record.captions for name, record in records.items()} == {
        "train/1.png": ("One",),
        "train/deep/2.png": ("Two",),
        "val/3.png": ("Three",),
    }
    assert skipped == {
        "image is missing": ["train/1.jpg", "train/4.png"],
        "no caption": ["val/4.png"],
    }
