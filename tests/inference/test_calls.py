import io

import numpy as np
import pytest
import tensorflow as tf
from PIL import ExifTags, Image

from tpsynth.inference.calls import InputError, on_white
from tpsynth.inference.photos import decode_photos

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
        (2, 64, 64, 3),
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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "WEBP"])
@pytest.mark.parametrize(
    ("mode", "size"), [("RGB", (9, 5)), ("RGB", (1300, 2100)), ("L", (70, 70))]
)
def test_the_graph_decodes_each_format_at_any_size(kind, mode, size):
    image = Image.new("RGB", size, (200, 40, 90)).convert(mode)
    decoded = decode_photos(tf.constant([encoded(image, kind)]), 128, 64)
    assert_same(
        (decoded[0] + 1) * 127.5, np.tile(image.convert("RGB").getpixel((0, 0)), (128, 64, 1)), 3
    )


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("PNG", "P"),
        ("BMP", "P"),
        ("PNG", "RGBA"),
        ("BMP", "RGBA"),
        ("PNG", "LA"),
        ("PNG", "1"),
        ("JPEG", "CMYK"),
    ],
)
def test_the_graph_decodes_palettes_alpha_and_ink(kind, mode):
    image = (
        Image.new("RGB", (7, 5), (250, 40, 90)).quantize().convert(mode, dither=Image.Dither.NONE)
    )
    decoded = decode_photos(tf.constant([encoded(image, kind)]), 2, 2)
    assert_same((decoded[0, 0, 0] + 1) * 127.5, image.convert("RGB").getpixel((0, 0)), 2)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {}),
        ("PNG", "RGB", {}),
        ("BMP", "RGB", {}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGB", {"lossless": True}),
        ("WEBP", "RGBA", {}),
    ],
)
def test_the_graph_counts_pixels_exactly_before_it_decodes(monkeypatch, kind, mode, options):
    content = tf.constant([encoded(Image.new(mode, (300, 259)), kind, **options)])
    monkeypatch.setattr("tpsynth.inference.photos.MOST_PIXELS", 300 * 259)
    assert decode_photos(content, 2, 2).shape == (1, 2, 2, 3)
    monkeypatch.setattr("tpsynth.inference.photos.MOST_PIXELS", 300 * 259 - 1)
    with pytest.raises(tf.errors.InvalidArgumentError, match="megapixels"):
        decode_photos(content, 2, 2)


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


def test_deep_and_transparent_images_keep_their_look():
    assert on_white(Image.new("I;16", (1, 1), 100 * 257)).getpixel((0, 0)) == (100, 100, 100)
    keyed = Image.open(io.BytesIO(encoded(Image.new("RGB", (1, 1)), transparency=(0, 0, 0))))
    assert on_white(keyed).getpixel((0, 0)) == (255, 255, 255)
