"""Faces are framed as the 128-pixel model's are."""

import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.data import fixtures
from tests.data.fixtures import MOVENET, needs_movenet, prepared
from tpsynth.body import estimator, face_frames, joints
from tpsynth.body.frames import Frame
from tpsynth.data import images
from tpsynth.errors import UsageError

# Where a crop has them, as shares of its side from its middle.
HEAD = {
    "red": (joints.RIGHT_EYE, -0.11, -0.015),
    "lime": (joints.LEFT_EYE, 0.11, -0.015),
    "blue": (joints.NOSE, 0, 0.09),
    "yellow": (joints.RIGHT_EAR, -0.27, 0.033),
    "cyan": (joints.LEFT_EAR, 0.27, 0.033),
}


def dotted(size, x, y, side, tilt=0):
    """A photo with a coloured dot for each part of a head."""
    photo = Image.new("RGB", size, "gray")
    for colour, (_, across, down) in HEAD.items():
        place = complex(x, y) + side * complex(across, down) * np.exp(1j * tilt)
        ImageDraw.Draw(photo).circle((place.real - 0.5, place.imag - 0.5), side / 25, colour)
    return photo


def dots(image):
    """x, y and 1 for each joint whose dot shows."""
    found, pixels = np.zeros((18, 3)), np.asarray(image, int)
    for colour, (joint, _, _) in HEAD.items():
        wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
        y, x = np.nonzero(np.abs(pixels - wanted).max(axis=2) < 80)
        if len(x):
            found[joint] = x.mean(), y.mean(), 1
    return found


class DotFinder:
    """Stands in for MoveNet, which also tells left from right by the picture."""

    def look(self, image, frame):
        found = dots(frame.cut(image, 128, 128, black=True))
        found[:, :2] = (found[:, :2] + 0.5) * frame.width / 128 + (frame.left, frame.top) - 0.5
        if found[joints.RIGHT_EYE, 0] > found[joints.LEFT_EYE, 0]:
            found[14:] = found[[15, 14, 17, 16]]
        return found


def photos(folder, **pictures):
    (folder / "train").mkdir(parents=True)
    for name, picture in pictures.items():
        picture.save(folder / "train" / f"{name}.png")
        (folder / "train" / f"{name}.txt").write_text("A smiling face.")
    return folder


def difference(record, expected):
    return np.abs(images.decode(record) - np.asarray(expected, float)).mean()


@pytest.mark.parametrize("seed", range(4))
def test_a_face_anywhere_is_cropped_and_levelled_with_its_mask(tmp_path, seed):
    random = np.random.default_rng(seed)
    x, y, side = *random.uniform(110, 190, 2), random.uniform(110, 200)
    photo = dotted((400, 300), x, y, side, random.choice([0, -0.3, 0.2]))
    source = photos(tmp_path / "source", a=photo)
    (source / "masks").mkdir()
    Image.fromarray((np.asarray(photo) != 128).any(axis=2)).save(source / "masks" / "a.png")
    (record,) = prepared(source, image_size="128", load_estimator=DotFinder)[0].values()
    picture = images.decode(record)
    np.testing.assert_allclose(dots(picture), dots(dotted((128, 128), 64, 64, 128)), atol=1.5)
    is_dot = np.abs(picture - 128.0).max(axis=2) > 64
    assert (is_dot != (images.decode_mask(record) > 127)).sum() < 0.1 * is_dot.sum()


def test_tight_squares_stay_whole_and_faceless_photos_keep_their_middle(tmp_path):
    tight, loose = dotted((300, 300), 140, 160, 270), dotted((300, 300), 140, 160, 150)
    blank = Image.linear_gradient("L").resize((300, 100)).convert("RGB")
    source, said = photos(tmp_path / "source", tight=tight, loose=loose, blank=blank), []
    records, _ = prepared(source, said.append, image_size="128", load_estimator=DotFinder)
    assert difference(records["train/tight.png"], tight.resize((128, 128))) < 0.5
    assert difference(records["train/loose.png"], dotted((128, 128), 64, 64, 128)) < 2
    assert difference(records["train/blank.png"], blank.resize((128, 128))) < 1
    assert said[-1] == (
        "Faces: 1 cropped to the middle, with no face found; 1 cropped to the face; 1 left whole."
    )


def test_faces_prepare_offline_but_a_named_estimator_has_to_load(tmp_path):
    def fail():
        raise UsageError("cannot download MoveNet")

    photo, said = dotted((400, 300), 100, 100, 150), []
    source = photos(tmp_path / "source", a=photo)
    (record,) = prepared(source, said.append, image_size="128", load_estimator=fail)[0].values()
    assert difference(record, photo.resize((128, 128), box=(50, 0, 350, 300))) < 0.5
    assert "cropped to its middle: cannot download MoveNet" in " ".join(said)
    with pytest.raises(UsageError, match="cannot download MoveNet"):
        prepared(source, image_size="128", load_estimator=fail, is_estimator_named=True)


@pytest.mark.parametrize(
    ("size", "box"), [(64, None), (128, (8, 34, 171, 197)), (256, (8, 34, 171, 197))]
)
def test_celebas_own_images_are_cropped_from_128_pixels_up(tmp_path, size, box):
    source = fixtures.celeba_official(tmp_path / "source")
    records, _ = prepared(source, image_size=str(size), load_estimator=pytest.fail)
    whole = Image.open(source / "Img" / "img_align_celeba_png" / "000001.png")
    assert difference(records["000001.jpg"], whole.resize((size, size), box=box)) < 1.5


@needs_movenet
@pytest.mark.parametrize(("corner", "side"), [((60, 200), 160), ((330, 40), 400)])
def test_movenet_finds_a_pasted_face(corner, side):
    face = Image.open(fixtures.FACE).convert("RGB").resize((178, 218), Image.Resampling.BICUBIC)
    photo, look = Image.new("RGB", (800, 600), "gray"), estimator.PoseEstimator(MOVENET).look
    assert face_frames.find(photo, look) is None
    photo.paste(Frame.around(89.5, 115.7, 163, 163).cut(face, side, side), corner)
    frame, tilt = face_frames.find(photo, look)
    middle = np.array([frame.left, frame.top]) + frame.width / 2
    assert np.abs(middle - corner - side / 2).max() < 0.06 * side
    assert abs(math.log(frame.width / side)) < 0.2
    assert abs(tilt) < math.radians(8)
