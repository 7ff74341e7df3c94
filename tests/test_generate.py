import io
import json
import pickle
import shlex

import numpy as np
import pytest
from PIL import ExifTags, Image

import tpsynth
from tests.data.fixtures import MOVENET, needs_movenet, phone_photo, walker
from tpsynth.body import estimator, joints, photos
from tpsynth_client import calls

TEXTS = ["A smiling woman.", "../Une femme âgée; $(x) 女", "A smiling woman."]


@pytest.fixture
def generate(command, face, person, tmp_path, monkeypatch):
    """Runs the command in an empty folder, with the models that are in memory already."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tpsynth.load", {face.folder: face, person.folder: person}.get)
    monkeypatch.setattr(estimator, "_DEFAULT_URL", "no-download-expected")
    photos._load_estimator.cache_clear()
    (tmp_path / "prompts.txt").write_text("\ufeff" + " \r\n\r\n".join(TEXTS), newline="")
    return lambda model, line: command("generate", f"--model={model.folder}", *shlex.split(line))


def test_each_prompt_gets_a_png_that_says_how_to_draw_it_again(generate, face, tmp_path, capsys):
    generate(face, "--prompts=prompts.txt --out=faces --seed=7 --count=2")
    paths = sorted((tmp_path / "faces").iterdir())
    assert paths[2].name == "0002-une-femme-agee-x-seed7.png"
    pictures = list(map(Image.open, paths))
    assert [each.text for each in pictures] == [
        {"prompt": text, "seed": seed} for text in TEXTS for seed in "78"
    ]
    for picture in pictures:
        again = face.text_to_face(picture.text["prompt"], int(picture.text["seed"]))
        np.testing.assert_allclose(np.array(picture, int), again, atol=1)
    assert "6/6" in capsys.readouterr().err


def test_a_stopped_folder_keeps_its_pictures_and_is_finished_later(
    generate, face, tmp_path, monkeypatch, capsys
):
    seeds, draw = [], face.text_to_face

    def stop_at_the_second_call(texts, some):
        seeds.append(some)
        if len(seeds) == 2:
            raise KeyboardInterrupt
        return draw(texts, some)

    monkeypatch.setattr(face, "text_to_face", stop_at_the_second_call)
    line = "--prompts=prompts.txt --out=faces --count=11"
    with pytest.raises(SystemExit, match="130"):
        generate(face, line)
    assert "the same command goes on" in capsys.readouterr().err
    assert len(list(tmp_path.glob("faces/*.png"))) == 32

    (tmp_path / "other.txt").write_text("A man.")
    for change in ("--seed=1", "--count=12", "--prompts=other.txt"):
        with pytest.raises(SystemExit, match=f"begun with another {change.partition('=')[0]}"):
            generate(face, f"{line} {change}")
    generate(face, line)
    assert seeds[2:] == [[10]]
    assert [path.suffix for path in tmp_path.glob("faces/*")] == [".png"] * 33
    with pytest.raises(SystemExit, match="already exists"):
        generate(face, line)


@pytest.mark.parametrize(("count", "is_shown"), [(1, False), (33, True)])
def test_a_large_count_shows_progress(generate, face, capsys, count, is_shown):
    generate(face, f"--text=man --count={count} --out=a.png")
    assert (f"{count}/{count}" in capsys.readouterr().err) == is_shown


def test_a_sheet_has_a_labelled_row_for_each_prompt(generate, face):
    generate(face, "--prompts=prompts.txt --out=sheet.png --count=2")
    sheet = Image.open("sheet.png")
    assert sheet.text == {"prompt": "\n".join(TEXTS), "seed": "0", "count": "2"}
    rows = np.array(sheet, int)[4:].reshape(3, face.height + 4, -1, 3)[:, :-4]
    for text, row in zip(TEXTS, rows, strict=True):
        np.testing.assert_allclose(
            row[:, 240:-4], np.hstack(face.text_to_face(text, [0, 1])), atol=1
        )
    first, second, third = rows[:, :, :240]
    assert (first == third).all()
    assert (first != second).any()


@pytest.mark.parametrize(("suffix", "kind"), [("jpg", "JPEG"), ("webp", "WEBP")])
def test_jpeg_and_webp_go_to_a_file_or_a_folder(generate, face, tmp_path, suffix, kind):
    generate(face, f"--text='A man, café.' --seed=1 --out=a.{suffix.upper()}")
    generate(face, f"--text='A man, café.' --count=2 --format={suffix} --out=men")
    names = [f"0001-a-man-cafe-seed{seed}.{suffix}" for seed in (0, 1)]
    assert sorted(path.name for path in tmp_path.glob("men/*")) == names
    for picture in map(Image.open, [f"a.{suffix.upper()}", f"men/{names[1]}"]):
        notes = json.loads(picture.getexif()[ExifTags.Base.ImageDescription])
        assert (picture.format, notes["prompt"], notes["seed"]) == (kind, "A man, café.", 1)
        assert np.abs(np.array(picture, int) - face.text_to_face("A man, café.", 1)).mean() < 4


def test_a_face_is_steered_into_a_strip_or_an_animation(generate, face):
    generate(face, "--text=man --strength=0.5 --out=weak.png")
    np.testing.assert_array_equal(Image.open("weak.png"), face.text_to_face("man", 0, 0.5))
    generate(face, "--text=man --sweep=Smiling --frames=3 --count=2 --out=strips.png")
    strips = [np.hstack(face.sweep("man", "Smiling", seed, 3)) for seed in (0, 1)]
    np.testing.assert_array_equal(Image.open("strips.png"), np.vstack(strips))
    last = face.text_to_face("woman")
    for name in ("film.gif", "film.webp"):
        generate(face, f"--text=man --to_text=woman --frames=3 --out={name}")
        film = Image.open(name)
        film.seek(2)
        assert (film.n_frames, film.info["loop"]) == (4, 0)
        assert np.abs(np.array(film.convert("RGB"), int) - last).mean() < 4


def test_a_file_of_keypoints_poses_a_reference_with_no_text(generate, person):
    keypoints = person.text_to_pose("A man facing left.").keypoints
    np.save("pose.npy", keypoints)
    walker().resize((64, 128)).save("me.png")
    generate(person, "--pose=pose.npy --reference=me.png --out=a.png")
    expected = person.pose_to_image("A person.", keypoints, "me.png")
    np.testing.assert_array_equal(Image.open("a.png"), expected)
    assert person.read_text("A person.").said == ""


def test_a_tight_reference_needs_no_estimator(generate, person):
    walker().resize((500, 930)).save("tight.jpg")
    generate(person, "--text='A man.' --reference=tight.jpg --out=a.png --seed=3")
    picture = Image.open("a.png")
    np.testing.assert_array_equal(
        picture, person.text_to_pose_to_image("A man.", "tight.jpg", 3).image
    )
    assert picture.text == {"prompt": "A man.", "seed": "3", "count": "1"}


@needs_movenet
def test_one_command_changes_the_clothes_in_a_phone_photo(generate, person):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    phone_photo().resize((4000, 3000)).rotate(90, expand=True).save("me.jpg", exif=exif)
    flags = f"--text='A man in a blue shirt.' --pose_estimator={MOVENET} --reference=me.jpg"
    generate(person, f"{flags} --pose=me.jpg --out=blue.png")
    before, after = (tpsynth.find_person(name, 128, MOVENET) for name in ("me.jpg", "blue.png"))
    seen = (before.keypoints[:, 2] * after.keypoints[:, 2]) > 0
    assert seen.sum() >= 12
    assert np.median(np.linalg.norm(before.keypoints - after.keypoints, axis=1)[seen]) < 5
    x, y = np.mean(joints.spine(before.keypoints), axis=0).astype(int)
    chests = (each.image[y - 6 : y + 6, x - 6 : x + 6].mean((0, 1)) for each in (before, after))
    assert [chest.argmax() for chest in chests] == [0, 2]

    generate(person, f"{flags} --out=moved.png")
    expected = person.text_to_pose_to_image("A man in a blue shirt.", before.image).image
    np.testing.assert_array_equal(Image.open("moved.png"), expected)
    Image.new("RGB", (640, 480)).save("wall.jpg")
    with pytest.raises(SystemExit, match=r"no person found in the photo wall\.jpg"):
        generate(person, f"{flags} --pose=wall.jpg --out=none.png")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--prompts=prompts.txt --text=man --out=a.png", "not both"),
        ("--prompts=prompts.txt --out=.", "already exists"),
        ("--prompts=prompts.txt --out=a.png --count=2000", "give --out a folder"),
        ("--prompts=bad.txt --out=new", r"bad\.txt, line 3: the text is empty"),
        ("--prompts=a.csv --out=new", "looks like a table"),
        ("--prompts=absent.txt --out=new", "No such file"),
        ("--text=man --out=a.jpg --format=png", "--format is for a folder"),
        ("--text=man --out=a.gif --frames=3", "--frames needs --sweep"),
        ("--text=man --out=a.gif --sweep=female --to_seed=0", "--sweep or --to_seed, not both"),
        ("--text=man --out=new --sweep=female", "writes one file"),
        ("--text=man --out=a.gif --to_seed=0", "--to_seed needs a face model"),
        ("--text=man --pose=a.png --out=a.png", "would overwrite the pose"),
        ("--text=man --pose=bad.txt --out=a.png", r"bad\.txt: it is not an image"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(generate, person, tmp_path, line, message):
    (tmp_path / "bad.txt").write_text("A man\n\n---\n")
    with pytest.raises(SystemExit, match=message):
        generate(person, line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.txt", "prompts.txt"]


def shown(result):
    return np.array(Image.open(io.BytesIO(result._repr_png_()[0])))


def test_results_show_in_a_notebook(face, person):
    faces, walking = face.text_to_face("A man.", [0, 1]), person.text_to_pose_to_image("A man.")
    np.testing.assert_array_equal(shown(faces), np.hstack(faces))
    np.testing.assert_array_equal(shown(faces[1]), faces[1])
    for result in (walking, walking.image):
        np.testing.assert_array_equal(shown(result), walking.image)
    assert shown(person.pose_to_image("A man.", walking.keypoints)).shape == (128, 64, 3)
    pose = person.text_to_pose("A man.")
    x, y, _ = pose.keypoints[joints.NECK].round().astype(int)
    assert shown(pose)[y, x].tolist() == [0, 0, 0]
    for other in (faces[0, 0], faces[..., 0], faces[:0], faces.astype(float)):
        assert other._repr_png_() is None


def test_results_are_still_arrays_and_named_tuples(person):
    image, _ = result = person.text_to_pose_to_image("A man.")
    assert isinstance(result, calls.Person)
    assert (result._fields, image.dtype) == (("image", "keypoints"), np.uint8)
    assert (type(image.max()), type(image.mean()), type(image / 2)) == (
        np.uint8,
        np.float64,
        np.ndarray,
    )
    assert repr(result).startswith("Person(image=array([[[")
    assert b"tpsynth" not in pickle.dumps(image)
