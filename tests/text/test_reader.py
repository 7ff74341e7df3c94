"""The shipped reader reads prompts truly, for faces and for people, and says what it read."""

import numpy as np
import pytest
from PIL import Image

import tpsynth
from tests.server.test_deployment import check_ops_and_warm_up
from tpsynth.text.colours import COLOURS, english
from tpsynth_client.calls import InputError

ORIGINS = """white Black Asian African Latina Indian Chinese Arab Irish Swedish Nigerian Jewish
Muslim Sikh Amish Kurdish Bolivian Zulu Jain Uzbek""".split()


def stated(reading):
    return {name: value for name, value in reading.traits.items() if value}


@pytest.mark.parametrize(
    ("text", "traits", "ignored"),
    [
        ("A young white man", {"Male": 1, "Young": 1}, "white"),
        ("a black woman with blond hair", {"Male": -1, "Blond_Hair": 1}, "black"),
        ("a dark-skinned man", {"Male": 1, "Dark_Skin": 1}, ""),
        ("a man with pale skin", {"Male": 1, "Pale_Skin": 1}, ""),
        ("non-smiling", {"Smiling": -1}, ""),
        ("w/o glasses", {"Eyeglasses": -1}, ""),
        ("glasses: no", {"Eyeglasses": -1}, ""),
        ("androgynous", {}, "androgynous"),
        ("hijab, turban, headphones, hijab", {}, "hijab turban headphones"),
        ("blue hair", {}, "blue"),
        ("no hat, tie or bangs", {"Wearing_Hat": -1, "Wearing_Necktie": -1, "Bangs": -1}, ""),
        ("a man next to his blond wife", {"Male": 1}, "blond wife"),
        ("Blond hair. Actually, make the hair black.", {"Black_Hair": 1}, ""),
    ],
)
def test_a_face_prompt_states_its_facts_and_no_others(face, text, traits, ignored):
    reading = face.read_text(text)
    assert (stated(reading), reading.ignored) == (traits, ignored.split())


@pytest.mark.parametrize(
    ("text", "upper", "lower"),
    [
        ("Change the red shirt to blue.", "blue", None),
        ("Change the trousers from black to light green.", None, "lightgreen"),
        ("a whit shirt and red pans", "white", "red"),
        ("a yellow top instead of a red one", "yellow", None),
        ("The shirt is not red but purple.", "purple", None),
        ("A woman in a pale pink dress.", "palepink", "palepink"),
        ("a navy suit and a white shirt", "navy", "navy"),
        ("a steelblue jacket over a red shirt, khaki shorts", "steelblue", "khaki"),
        ("A black man with a red umbrella, beside a green car.", None, None),
    ],
)
def test_colours_go_to_their_garments(person, text, upper, lower):
    reading = person.read_text(text)
    assert (reading.upper, reading.lower) == (english().get(upper), english().get(lower))


def test_a_colour_may_be_spelt_in_hexadecimal(person):
    reading = person.read_text("A #FFaa00 shirt and #0af trousers.")
    assert (reading.upper, reading.lower, reading.ignored) == ((255, 170, 0), (0, 170, 255), [])


def test_no_word_of_origin_or_faith_sets_a_trait(face, outfit):
    for model, sex in ((face, {"Male": -1}), (outfit, {"female": 1})):
        readings = model.read_text([f"A {word} woman." for word in ORIGINS])
        for word, reading in zip(ORIGINS, readings, strict=True):
            assert (stated(reading), reading.ignored, reading.upper) == (sex, [word.lower()], None)


def test_an_ignored_word_draws_as_if_it_were_absent(face, person, outfit):
    texts = ["A man in a red shirt.", "A Danish man in a red shirt, playing the ukulele."]
    assert str(outfit.read_text(texts[1])) == "drew: man, red top; ignored: danish playing ukulele"
    people = (model.text_to_pose_to_image(texts).image for model in (person, outfit))
    for images in (face.text_to_face(texts), *people):
        np.testing.assert_allclose(images[0].astype(float), images[1], atol=1)


def test_what_the_shipped_person_cannot_draw_is_reported_and_has_no_effect(person):
    texts = ["A man in a red shirt.", "A man in a striped red shirt, with a backpack and no hat."]
    assert str(person.read_text(texts[1])) == "drew: man, red top; ignored: striped backpack hat"
    images = person.text_to_pose_to_image(texts).image
    np.testing.assert_allclose(images[0].astype(float), images[1], atol=1)


def test_pose_to_image_is_read_text_and_then_traits_to_person(person):
    text = "A woman with long hair, in a teal top and khaki shorts."
    reading, pose = person.read_text(text), person.text_to_pose(text).keypoints
    stated = person.traits_to_person(reading.traits, pose, reading.upper, reading.lower, seed=2)
    np.testing.assert_allclose(
        stated.astype(float), person.pose_to_image(text, pose, seed=2), atol=1
    )


def test_a_row_is_read_as_it_is_alone(face):
    texts = ["without", "glasses", "a zorbly man, no", "hat " * 399, "😀 smiling"]
    assert face.read_text(texts) == [face.read_text(text) for text in texts]


def test_text_to_face_is_read_text_and_then_traits_to_face(face):
    texts = ["An old man with glasses.", "A girl in a hat, not smiling."]
    traits = [reading.traits for reading in face.read_text(texts)]
    np.testing.assert_allclose(
        face.traits_to_face(traits, [3, 4]).astype(float), face.text_to_face(texts, [3, 4]), atol=1
    )


def test_a_weak_statement_goes_part_of_the_way(face):
    none, half, full = face.traits_to_face([{"Smiling": each} for each in (-1, 0.5, 1)]).astype(int)
    assert 0 < abs(full - half).mean() < abs(full - none).mean()


def test_a_person_is_drawn_from_statements_and_colours(outfit):
    pose = outfit.text_to_pose("facing the camera").keypoints
    red, blue = outfit.traits_to_person({"female": 1}, pose, ["#c02020", COLOURS["blue"]])
    change = (red.astype(float) - blue).mean((0, 1))
    assert change[0] > 5 and change[2] < -5


def test_the_onnx_example_and_serving_can_run_a_person_of_traits(outfit, python, root, tmp_path):
    text = "A Danish woman in a light blue dress and no hat, walking to the left."
    result = python(root / "export/onnx_example.py", outfit.folder, text, tmp_path / "out.png")
    assert result.returncode == 0, result.stderr[-2000:]
    drawn = np.array(Image.open(tmp_path / "out.png"), float)
    np.testing.assert_allclose(drawn, outfit.text_to_pose_to_image(text).image, atol=1)
    check_ops_and_warm_up(root, outfit.folder)


def test_a_model_without_traits_says_so(root):
    earlier = tpsynth.load(root / "tests/stored/version_3/person/export")
    with pytest.raises(InputError, match="this model has no traits"):
        earlier.read_text("A man.")
    with pytest.raises(InputError, match="this model cannot edit"):
        earlier.edit_photo("A red top.", np.zeros((128, 64, 3), "uint8"))


def test_one_flagfile_trains_every_stage_of_a_person(outfit_run):
    stages = {path.stem for path in outfit_run.glob("checkpoints/*")}
    assert stages == {"text_head", "pose", "judge", "finder", "person"}


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"smile": 1}, "no trait 'smile': did you mean Smiling"),
        ({"zzz": 1}, "it has 5_o_Clock_Shadow, "),
        ([{}, {"Male": 2}], "row 1: the trait Male must be a number from -1 to 1"),
        ({"Male": False}, "must be a number"),
        ({"Male": float("nan")}, "must be a number"),
        ("Male", "must be a dict"),
        ([], "not empty"),
    ],
)
def test_bad_traits_are_named(face, traits, message):
    with pytest.raises(InputError, match=message):
        face.traits_to_face(traits)


@pytest.mark.parametrize("colour", ["red", (1, 2), (0, 0, 256), 7])
def test_a_bad_colour_is_named(outfit, colour):
    with pytest.raises(InputError, match="a colour is"):
        outfit.traits_to_person({}, np.zeros((18, 3)), colour)


def test_generate_says_what_it_read_and_refuses_what_it_cannot(command, exports, tmp_path, capsys):
    generate = "generate", f"--model={exports}/face", f"--out={tmp_path}/a.png"
    with pytest.raises(SystemExit, match=r"can draw nothing that the text says \(ignored: ukulele"):
        command(*generate, "--text=a ukulele")
    assert not list(tmp_path.iterdir())
    with pytest.raises(SystemExit, match="describe sex, clothes"):
        command(*generate, f"--model={exports}/person", "--text=zorbly")
    command(*generate, "--text=A blond woman with a ukulele and no glasses")
    said = capsys.readouterr().out.splitlines()[0]
    assert said == "drew: woman, blond hair, no glasses; ignored: ukulele"
