import io

import numpy as np
import pytest
import tensorflow as tf
import tensorflow_hub as hub
from PIL import ExifTags, Image
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from tpsynth.benchmarking.inference import PROMPTS
from tpsynth.graph.inputs import SPECS
from tpsynth.runtime import exporting
from tpsynth_client import calls
from tpsynth_client.calls import InputError

TEXTS = [
    "a man",
    "A smiling young woman with long blond hair, in a red shirt and blue jeans, facing left.",
]


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def assert_same(first, second, tolerance=1):
    np.testing.assert_allclose(np.asarray(first, float), second, atol=tolerance)


@pytest.fixture(scope="module")
def photo(person):
    return Image.fromarray(
        person.text_to_pose_to_image("a man in a green shirt and black pants").image
    )


def test_a_row_depends_on_that_row_alone(face, person, photo):
    faces = face.text_to_face(TEXTS, [1, 2])
    people = person.text_to_pose_to_image(TEXTS, [photo, None], [1, 2])
    assert (faces.shape, faces.dtype, people.image.shape) == (
        (2, face.height, face.height, 3),
        np.uint8,
        (2, 128, 64, 3),
    )
    for row, reference in enumerate([photo, None]):
        assert_same(face.text_to_face(TEXTS[row], row + 1), faces[row])
        alone = person.text_to_pose_to_image(TEXTS[row], reference, row + 1)
        assert_same(alone.image, people.image[row])
        assert_same(alone.keypoints, people.keypoints[row], 1e-3)
    assert face.face_to_text(faces) == [face.face_to_text(image) for image in faces]


def test_the_two_stages_compose(person, photo):
    both = person.text_to_pose_to_image(TEXTS, photo, 5)
    keypoints = person.text_to_pose(TEXTS, 5).keypoints
    assert_same(keypoints, both.keypoints, 1e-3)
    assert_same(person.pose_to_image(TEXTS, keypoints, photo, 5), both.image)


def test_keypoints_are_in_the_image_and_hidden_ones_are_zero(person):
    keypoints = person.text_to_pose("a man seen from behind", range(70)).keypoints
    assert keypoints.shape == (70, 18, 3)
    assert set(keypoints[..., 2].ravel()) == {0, 1}
    assert not keypoints[keypoints[..., 2] == 0].any()
    assert ((keypoints >= 0) & (keypoints <= [63, 127, 1])).all()


def test_tensors_and_bytes_serve_as_well_as_plain_values(face, person, photo):
    keypoints, content = person.text_to_pose(TEXTS).keypoints, encoded(photo)
    expected = person.pose_to_image(TEXTS, keypoints, photo, [1, 2])
    for given in (
        map(tf.constant, (TEXTS, keypoints, [content] * 2, [1, 2])),
        ([each.encode() for each in TEXTS], keypoints, bytearray(content), [tf.constant(1), 2]),
        (np.array(TEXTS), tf.Variable(keypoints), tf.constant(np.array(photo)), np.array([1, 2])),
    ):
        assert_same(person.pose_to_image(*given), expected)
    assert_same(
        face.text_to_face(tf.constant("a man"), tf.constant(3)), face.text_to_face("a man", 3)
    )
    assert_same(face.traits_to_face({"Male": tf.constant(1)}), face.text_to_face("a man"))


def test_hub_calls_an_export_with_or_without_seed_and_photo(person, tmp_path):
    """A real export takes eight seconds to load this way, so one that echoes stands in."""
    (graph,) = parse_saved_model(str(person.folder)).meta_graphs
    assert "__call__" in [each.local_name for each in graph.object_graph_def.nodes[0].children]

    @tf.function(autograph=False)
    def echo(*, text, image_bytes, seed):
        return {"image": text + tf.strings.as_string(seed) + image_bytes}

    module, specs = tf.Module(), {name: SPECS[name] for name in ("text", "image_bytes", "seed")}
    module.__call__ = exporting.as_callable(echo.get_concrete_function(**specs))
    tf.saved_model.save(module, str(tmp_path))
    draw = hub.load(str(tmp_path))
    assert draw(["a", "b"]).numpy().tolist() == [b"a0", b"b0"]
    assert draw(["a", "b"], seed=[1, 2**40], photo=b"p")[1] == b"b1099511627776p"
    assert draw(["a", "b"], tf.constant(3), [b"", b"q"]).numpy().tolist() == [b"a3", b"b3q"]


def test_a_photo_is_the_same_in_any_form(person, photo, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo.save(tmp_path / "photo.bmp")
    forms = [
        np.array(photo),
        tmp_path / "photo.bmp",
        str(tmp_path / "photo.bmp"),
        encoded(photo.convert("RGBA")),
        encoded(photo.rotate(90, expand=True), exif=exif),
        encoded(photo.rotate(90, expand=True), "TIFF", exif=exif),
    ]
    expected = person.text_to_pose_to_image("a man", photo).image
    for image in person.text_to_pose_to_image("a man", forms).image:
        assert_same(image, expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": ""}, "the text is empty"),
        ({"text": ["a man", " ?\n"]}, "the text is empty"),
        ({"text": "man " * 501}, "over 2000 bytes"),
        ({"text": "a \udce9 man"}, "not UTF-8"),
        ({"text": b"a \xe9 man"}, "not UTF-8"),
        ({"text": []}, "not empty"),
        ({"text": None}, "must be a string"),
        ({"text": TEXTS, "seed": [1, 2, 3]}, "text has 2, seed has 3"),
        ({"seed": 1.5}, "whole number"),
        ({"seed": 2**63}, "fits 64 bits"),
        ({"reference": b"plain words"}, "not an image"),
        ({"reference": "absent.jpg"}, "absent.jpg: No such file"),
        (
            {"reference": encoded(Image.effect_noise((99, 99), 50), "JPEG")[:-2000]},
            "corrupt or cut short",
        ),
        ({"reference": encoded(Image.effect_noise((99, 99), 50))[:-2000]}, "cut short|truncated"),
        ({"reference": np.zeros((8, 8, 3))}, "must be uint8"),
        ({"keypoints": np.full((18, 3), np.nan)}, "NaN"),
        ({"keypoints": np.full((18, 3), 0.5)}, "must be 0 or 1"),
        ({"keypoints": np.zeros((17, 3))}, r"not \[17, 3\]"),
    ],
)
def test_bad_input_names_its_cause_in_one_line(person, arguments, message):
    with pytest.raises(InputError, match=message) as caught:
        person.pose_to_image(**{"text": "a man", "keypoints": np.zeros((18, 3))} | arguments)
    assert "\n" not in str(caught.value)


def test_the_wrong_model_or_no_face_is_refused(face):
    with pytest.raises(InputError, match="needs a person model"):
        face.text_to_pose("a man")
    with pytest.raises(InputError, match="the photo is empty"):
        face.face_to_text(b"")


def test_a_row_that_only_the_graph_can_fault_is_named(face):
    texts = ["a man"] * 5 + ["a," * 301, "a man"]
    with pytest.raises(InputError, match=r"^row 5: the text has over 600 words and marks$"):
        face.text_to_face(texts)
    with pytest.raises(InputError, match=r"^text_to_pose needs"):
        face.text_to_pose(texts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a " * 401, "over 400 words"),
        ("\u0130" * 401, "over 400 words"),  # Lower case makes each a word of its own.
        ("\U0001f600 \u2764\ufe0f", "emoji or symbols but no word"),
        ("?!", "the text is empty"),
    ],
    ids=["words", "split letters", "emoji", "marks"],
)
def test_the_graph_and_the_methods_refuse_a_text_alike(person, text, message):
    with pytest.raises(InputError, match=message):
        person.text_to_pose(text)
    inputs = {"text": np.array([text.encode()], object), "seed": np.array([0])}
    with pytest.raises(InputError, match=message):
        person.run("text_to_pose", inputs)


def test_the_longest_prose_is_within_the_limits(face, person):
    prose = (PROMPTS["60 words"] * 7)[:1990] + " \U0001f600"
    assert face.text_to_face(prose).shape[-1] == 3
    assert person.text_to_pose([prose, "a " * 400]).keypoints.shape == (2, 18, 3)


def test_requests_hold_no_more_pixels_than_a_call_may(monkeypatch):
    monkeypatch.setattr(calls, "MOST_CALL_PIXELS", 350)
    call = calls.face_to_text([encoded(Image.new("1", (10, 10)))] * 7)
    assert [len(each["image_bytes"]) for each in call.requests()] == [3, 3, 1]
