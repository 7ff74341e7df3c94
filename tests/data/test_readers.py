import json
import random
import re

import numpy as np
import pytest

from tpsynth.data import celeba, drawn, encoding, pedes
from tpsynth.errors import UsageError


def contents(source):
    return sorted(encoding.serialize(record) + record.split.encode() for record in source.records)


def resave(text, chance):
    """The table as some spreadsheet or person might save it."""
    lines = text.splitlines()
    if chance.random() < 0.5:
        lines.insert(chance.randrange(len(lines)), chance.choice(["", "  ", ",,,", ";;"]))
    if chance.random() < 0.5:
        lines[:0] = ["My data set, 2 March", ""]
    if chance.random() < 0.5:
        lines = [line if ".jpg" in line else line.upper() for line in lines]
    return chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n", "\r"]).join(lines)


def test_celeba_rows_keep_their_own_values(tmp_path):
    drawn.write_celeba(tmp_path, 1)
    values = ["1" if name in ("Bald", "Young") else "-1" for name in reversed(celeba.ATTRIBUTES)]
    (tmp_path / "list_attr_celeba.txt").write_text(
        f"image_id,{','.join(reversed(celeba.ATTRIBUTES))}\n000001.jpg,{','.join(values)}\n"
    )
    (tmp_path / "list_eval_partition.txt").write_text("image_id,partition\n000001.jpg,2\n")
    (record,) = celeba.read(tmp_path).records
    assert (record.name, record.split, record.attributes) == (
        "000001.jpg",
        "test",
        ("Bald", "Young"),
    )


@pytest.mark.parametrize("seed", range(12))
def test_celeba_reads_the_same_however_it_was_saved(tmp_path, seed):
    chance, clean = random.Random(seed), contents(celeba.read(drawn.write_celeba(tmp_path, 9)))
    for path in tmp_path.glob("*.txt"):
        separated = re.sub(" +", chance.choice([",", ";", "\t", " , "]), path.read_text())
        path.write_text(resave(separated, chance), newline="")
    assert contents(celeba.read(tmp_path)) == clean


@pytest.mark.parametrize("seed", range(12))
def test_pedes_reads_the_same_however_it_was_saved(tmp_path, seed):
    chance, clean = random.Random(seed), contents(pedes.read(drawn.write_pedes(tmp_path, 9)))
    for name, separator in (("keypoints.csv", ":"), ("attributes.csv", ",")):
        path = tmp_path / name
        separated = path.read_text().replace(separator, chance.choice([",", ";", "\t"]))
        path.write_text(resave(separated, chance), newline="")
    path = tmp_path / "reid_raw.json"
    path.write_text(path.read_text(), chance.choice(["utf-8-sig", "utf-16"]))
    assert contents(pedes.read(tmp_path)) == clean


def test_keypoints_become_x_y_visible(tmp_path):
    drawn.write_pedes(tmp_path, 1)
    (tmp_path / "keypoints.csv").write_text(
        f"0001_0.jpg: {[7, -1] + [0] * 16}: {[3, -1] + [0] * 16}"
    )
    (record,) = pedes.read(tmp_path).records
    np.testing.assert_array_equal(record.keypoints[:3], [[3, 7, 1], [0, 0, 0], [0, 0, 1]])
    assert record.attributes == ("lower_color=blue", "upper_color=red")
    path = tmp_path / "keypoints.csv"
    path.write_text("name:keypoints_x:keypoints_y\n" + path.read_text())
    np.testing.assert_array_equal(pedes.read(tmp_path).records[0].keypoints[0], [7, 3, 1])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "list_attr_celeba.txt",
            "000002.jpg",
            "000002.jpg 1",
            "line 4: expected a file name and 40",
        ),
        ("list_attr_celeba.txt", "000002.jpg", "000001.jpg", "000001.jpg is listed twice"),
        ("list_attr_celeba.txt", "Bald", "Bold", "no header with the column Bald"),
        (
            "list_eval_partition.txt",
            "000002.jpg 0",
            "000002.jpg 5",
            "line 2: expected .* 0, 1 or 2",
        ),
        ("keypoints.csv", "0001_1.jpg: [", "0001_1.jpg: [5, ", "line 3: .* two lists of 18"),
        ("reid_raw.json", '"split"', '"part"', "entry 1: expected file_path"),
        ("reid_raw.json", '1.jpg", "id": 1', '0.jpg", "id": 9', "0001_0.jpg is listed twice"),
        ("reid_raw.json", "}]", "}", "not valid JSON"),
        ("attributes.csv", "1,red", "1,red,pink", "line 2: the row does not fit"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, name, old, new, message):
    reader, write = (
        (celeba, drawn.write_celeba) if name.startswith("list") else (pedes, drawn.write_pedes)
    )
    path = write(tmp_path, 4) / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        reader.read(tmp_path)


def test_a_person_in_two_splits_is_refused(tmp_path):
    path = drawn.write_pedes(tmp_path, 4) / "reid_raw.json"
    entries = json.loads(path.read_text())
    entries[2]["split"] = "val"
    path.write_text(json.dumps(entries))
    with pytest.raises(UsageError, match="person 1 is in both train and validation"):
        pedes.read(tmp_path)


def test_a_bare_file_name_finds_its_keypoints_only_if_no_other_folder_has_it(tmp_path):
    path = drawn.write_pedes(tmp_path, 3) / "reid_raw.json"
    path.write_text(path.read_text().replace("0001_1", "a/0001_0").replace("0001_2", "b/0001_2"))
    source = pedes.read(tmp_path)
    assert [record.name for record in source.records] == ["0001_0.jpg", "b/0001_2.jpg"]
    assert source.skipped == [("a/0001_0.jpg", "no keypoints")]
