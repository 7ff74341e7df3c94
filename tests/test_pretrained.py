"""The shipped weights obey their text."""

import numpy as np
import pytest

from tpsynth.body import joints
from tpsynth.person.clothes import find_cloth, shin_mask
from tpsynth.runtime import models

SEEDS = range(16)


def shirts(people):
    return np.array(
        [find_cloth(image, pose, 0).colour for image, pose in zip(*people, strict=True)]
    )


@pytest.mark.parametrize("name", models.SHIPPED)
def test_shipped_models_are_small(name):
    assert sum(path.stat().st_size for path in models.SHIPPED[name].iterdir()) < 15e6


def test_blond_hair_is_brighter_than_black(face):
    blond, black = (
        face.text_to_face(f"A woman with {colour} hair.", range(64))
        for colour in ("blond", "black")
    )
    crown = np.s_[:, 10:22, 48:80]
    assert (
        blond[crown].mean(axis=(1, 2, 3)) > black[crown].mean(axis=(1, 2, 3)) + 20
    ).mean() >= 0.9


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A smiling woman with blond hair.", [" woman", "a smile", "blond hair"]),
        ("A bearded man who is not smiling.", [" man", "a serious look", "a beard"]),
    ],
)
def test_the_cycle_closes(face, text, words):
    captions = face.face_to_text(face.text_to_face(text, SEEDS))
    for word in words:
        assert np.mean([word in caption for caption in captions]) >= 0.7, (word, captions)


@pytest.mark.parametrize(("colour", "channel"), [("red", 0), ("green", 1), ("blue", 2)])
def test_shirts_take_the_texts_colour_over_the_references(person, colour, channel):
    yellow = person.text_to_pose_to_image("A man in a yellow shirt, facing the camera.").image
    for reference in (None, yellow):
        people = person.text_to_pose_to_image(f"A man in a {colour} shirt.", reference, SEEDS)
        colours = shirts(people)
        lead = colours[:, channel] - np.delete(colours, channel, axis=1).max(axis=1)
        assert (lead > 10).mean() >= 0.8


@pytest.mark.parametrize("colour", ["lavender", "olive", "teal", "#ff8800"])
def test_a_shirt_has_the_very_shade_that_is_asked_for(person, colour):
    text = f"A man in a {colour} shirt, facing the camera."
    found = np.median(shirts(person.text_to_pose_to_image(text, None, SEEDS)), axis=0)
    np.testing.assert_allclose(found, person.read_text(text).upper, atol=20)


def test_a_silent_text_keeps_the_references_shirt(person):
    red, blue = person.text_to_pose_to_image(
        [f"A man in a {colour} shirt, facing the camera." for colour in ("red", "blue")]
    ).image
    for reference, sign in ((red, 1), (blue, -1)):
        colours = shirts(person.text_to_pose_to_image("A man facing the camera.", reference, SEEDS))
        assert (sign * (colours[:, 0] - colours[:, 2]) > 10).mean() >= 0.8


@pytest.mark.parametrize(
    ("phrase", "direction"),
    [
        ("facing the camera", "front"),
        ("seen from behind", "back"),
        ("walking to the left", "left"),
        ("facing right", "right"),
    ],
)
def test_poses_face_as_asked(person, phrase, direction):
    pose = person.text_to_pose(f"A woman in a white dress, {phrase}.", range(64))
    assert set(pose.orientation) == {direction}
    assert np.mean([joints.direction(each) == direction for each in pose.keypoints]) >= 0.85


@pytest.mark.parametrize(
    ("phrase", "hidden"),
    [("facing the camera", ()), ("facing left", (joints.RIGHT_ELBOW, joints.RIGHT_WRIST))],
)
def test_bodies_are_whole_but_for_the_far_arm(person, phrase, hidden):
    is_visible = person.text_to_pose(f"A man {phrase}.", range(32)).keypoints[..., 2]
    assert np.delete(is_visible, [*joints.HEAD, *hidden], axis=1).all()


def test_with_no_direction_the_seed_picks_one(person):
    assert len(set(person.text_to_pose("A woman in a white dress.", range(64)).orientation)) >= 3


def test_trousers_cover_the_shins_and_shorts_do_not(person):
    def brightness(cut):
        text = f"A man in a red shirt and black {cut}, facing the camera."
        people = person.text_to_pose_to_image(text, None, range(48))
        shins = (image[shin_mask(pose)] for image, pose in zip(*people, strict=True))
        return np.array([pixels.mean() for pixels in shins if pixels.size])

    trousers, shorts = brightness("trousers"), brightness("shorts")
    assert min((trousers < 65).mean(), (shorts > 65).mean()) >= 0.85
