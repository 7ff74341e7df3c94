"""Drawn data sets in each layout that users have, and MoveNet."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from PIL import Image

from tpsynth.data import drawn, preparation, shards

SHARED = Path(__file__).parents[3] / "shared"
MOVENET = SHARED / "models" / "movenet_lightning.tflite"
needs_movenet = pytest.mark.skipif(not MOVENET.exists(), reason="needs MoveNet in ../shared/models")

FACES = [f"{number:06d}.jpg" for number in range(1, 10)]
PEOPLE = [f"{person:04d}_c{turn + 1}s1_000100_01.jpg" for person in (1, 2, 3) for turn in range(4)]
FACE = Path(__file__).with_name("face.png")  # Invented by the 64-pixel face model.


def prepared(source, say=str, splits=("train",), **options):
    """The records of these splits by name, and the skipped names by reason."""
    out = source.with_name(f"data{len(list(source.parent.iterdir()))}")
    _, skipped = preparation.prepare(source, out, preparation.Options(**options), say)
    records = (record for split in splits for record in shards.read_records(out, split))
    return {record.name: record for record in records}, skipped


def walker():
    """A man in red who faces the camera, invented by the person model."""
    return Image.open(Path(__file__).parents[1] / "body" / "walker.png").convert("RGB")


def phone_photo(size=(1200, 900), corner=(850, 300)):
    photo = Image.new("RGB", size, "gray")
    photo.paste(walker().resize((256, 512)), corner)
    return photo


def caption(name):
    return f'A smiling face, number {int(name[:6])}; "café" hair.'


def celeba(folder):
    return drawn.write_celeba(folder, len(FACES))


def celeba_official(folder):
    """Folders as on its authors' drive, with PNG images of their size."""
    celeba(folder)
    images = folder / "Img" / "img_align_celeba_png"
    images.mkdir(parents=True)
    for name in FACES:
        face = Image.open(folder / "img_align_celeba" / name).resize((178, 218))
        face.save((images / name).with_suffix(".png"))
    shutil.rmtree(folder / "img_align_celeba")
    for place, name in (("Anno", "list_attr_celeba.txt"), ("Eval", "list_eval_partition.txt")):
        (folder / place).mkdir()
        (folder / place / name).write_text((folder / name).read_text(), newline="\r\n")
        (folder / name).unlink()
    return folder


def celeba_kaggle(folder):
    celeba(folder)
    for name, skip, header in (("attr_celeba", 1, ""), ("eval_partition", 0, "partition\n")):
        path = folder / f"list_{name}.txt"
        lines = path.read_text().splitlines()[skip:]
        rows = "".join(",".join(line.split()) + "\n" for line in lines)
        path.with_suffix(".csv").write_text(f"image_id,{header}{rows}")
        path.unlink()
    (folder / "img_align_celeba").rename(folder / "inner")
    (folder / "img_align_celeba").mkdir()
    (folder / "inner").rename(folder / "img_align_celeba" / "img_align_celeba")
    return folder


def faces(folder):
    """Nothing but images/."""
    (celeba(folder) / "img_align_celeba").rename(folder / "images")
    for path in folder.glob("*.txt"):
        path.unlink()
    return folder


def text2face(folder):
    rows = (
        f"{name}\tA face.|She is number {name[5]}{', too' * (name[5] == '2')}.\n" for name in FACES
    )
    (faces(folder) / "caps.txt").write_text("".join(rows))
    return folder


def plain_csv(folder):
    with (faces(folder) / "captions.csv").open("w", newline="") as file:
        rows = [(f"images/{name}", caption(name), row // 3) for row, name in enumerate(FACES)]
        csv.writer(file, lineterminator="\n").writerows([("file_name", "caption", "person"), *rows])
    return folder


def plain_jsonl(folder):
    rows = (json.dumps({"file_name": name, "text": caption(name)}) + "\n" for name in FACES)
    (faces(folder) / "images" / "metadata.jsonl").write_text("".join(rows))
    return folder


def plain_texts(folder):
    faces(folder)
    for name in FACES:
        (folder / "images" / name).with_suffix(".txt").write_text(caption(name) + "\n")
    return folder


def cuhk(folder):
    return drawn.write_pedes(folder, len(PEOPLE))


def _relative(folder, name, change):
    entries = json.loads((cuhk(folder) / "reid_raw.json").read_text())
    for path in ("reid_raw.json", "attributes.csv"):
        (folder / path).unlink()
    (folder / name).write_text(json.dumps([change(**entry) for entry in entries], indent=1))
    return folder


def rstpreid(folder):
    def change(file_path, id, split, captions):
        return {
            "id": id - 1,
            "img_path": file_path,
            "captions": ["A man.He walks."],
            "split": split,
        }

    return _relative(folder, "data_captions.json", change)


def icfg(folder):
    def change(file_path, id, split, captions):
        (folder / "imgs" / "test").mkdir(exist_ok=True)
        (folder / "imgs" / file_path).rename(folder / "imgs" / "test" / file_path)
        return {
            "split": split,
            "file_path": f"test/{file_path}",
            "id": id,
            "captions": captions[:1],
        }

    return _relative(folder, "ICFG-PEDES.json", change)


def market(folder):
    """People 1 and 2 are for training. The first image has two suffixes, the second no pose."""
    drawn_images = sorted((cuhk(folder) / "imgs").iterdir())
    header, *poses = (folder / "keypoints.csv").read_text().splitlines()
    poses[1] = f": {[-1] * 18}: {[-1] * 18}"
    for side, rows in (("train", range(8)), ("test", range(8, 12))):
        images = folder / f"bounding_box_{side}"
        images.mkdir()
        for row in rows:
            shutil.copy(drawn_images[row], images / (PEOPLE[row] + ".jpg" * (row == 0)))
        lines = [header, *(f"{PEOPLE[row]}:{poses[row].partition(':')[2]}" for row in rows)]
        (folder / f"market-annotation-{side}.csv").write_text("\n".join(lines) + "\n")
    for name in ("-1_c1s1_000401_03.jpg", "0000_c1s1_000151_01.jpg", "Thumbs.db"):
        shutil.copy(drawn_images[0], folder / "bounding_box_test" / name)
    shutil.rmtree(folder / "imgs")
    for name in ("reid_raw.json", "keypoints.csv"):
        (folder / name).unlink()
    return folder


def market_matlab(folder):
    (market(folder) / "attributes.csv").unlink()
    codes = {"gender": [1, 2], "hair": [1, 2], "up": [2, 1], "down": [2, 1], "clothes": [2, 1]}
    codes |= {"upred": [2, 1], "downblue": [1, 2], "backpack": [2, 1], "hat": [1, 2]}
    halves = {
        side: codes | {"image_index": np.array(people, object)}
        for side, people in (("test", ["0003", "0004"]), ("train", ["0001", "0002"]))
    }
    (folder / "attribute").mkdir()
    scipy.io.savemat(folder / "attribute" / "market_attribute.mat", {"market_attribute": halves})
    return folder
