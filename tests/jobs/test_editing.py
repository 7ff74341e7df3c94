import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from tests.data.fixtures import walker
from tpsynth.body import photos
from tpsynth.body.frames import Frame
from tpsynth.jobs import editing
from tpsynth.text.colours import COLOURS
from tpsynth_client.calls import InputError

CHEST, THIGHS = np.s_[36:50, 27:37], np.s_[72:80, 24:40]


@pytest.fixture(scope="module")
def man(person):
    text = "A man in a red shirt and blue trousers, facing the camera."
    return Image.fromarray(person.text_to_pose_to_image(text, seed=1).image)


def scene(man, frame):
    """A large photo full of detail, with the man in this frame."""
    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (900, 1200, 3), "uint8"))
    photo.paste(man.resize(frame[2:], Image.Resampling.BICUBIC), frame[:2])
    return photo


def middle(image, part):
    return np.median(np.asarray(image)[part], axis=(0, 1))


def test_the_signature_dyes_only_the_garment_that_is_named(person, man):
    green, same = person.edit_photo(["A green top.", "A tall man."], man).image
    np.testing.assert_allclose(middle(green, CHEST), COLOURS["green"], atol=25)
    np.testing.assert_allclose(middle(green, THIGHS), middle(man, THIGHS), atol=3)
    np.testing.assert_allclose(same, np.asarray(man, float), atol=1)
    with pytest.raises(InputError, match="the photo is empty"):
        person.run("edit_photo", {"text": np.array([b"red top"]), "image_bytes": np.array([b""])})


@pytest.mark.parametrize("frame", [Frame(700, 150, 320, 640), Frame(-40, 300, 330, 660)])
def test_a_large_photo_changes_only_in_the_garments(person, man, frame, monkeypatch):
    photo, text = scene(man, frame), "A green top and white trousers."
    edited = editing.recolour(person, photo, frame, text, person.read_text(text))
    small = frame.cut(edited, 128, 64)
    np.testing.assert_allclose(middle(small, CHEST), COLOURS["green"], atol=25)
    np.testing.assert_allclose(middle(small, THIGHS), COLOURS["white"], atol=40)
    rows, columns = np.nonzero((np.asarray(edited) != photo).any(axis=-1))
    assert rows.min() > frame.top + frame.height / 12  # His head is as it was.
    assert frame.left <= columns.min() and columns.max() < frame.left + frame.width
    monkeypatch.setattr(editing, "_STRIP_PIXELS", 5000)
    in_strips = editing.recolour(person, photo, frame, text, person.read_text(text))
    np.testing.assert_allclose(np.asarray(in_strips, float), edited, atol=1)


def test_edit_keeps_a_phones_photo_but_for_the_clothes_and_its_notes(
    command, exports, man, tmp_path, monkeypatch, capsys
):
    frame, notes = Frame(700, 150, 320, 640), Image.Exif()
    notes.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "me"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    stored = scene(man, frame).transpose(Image.Transpose.ROTATE_90)
    stored.save(tmp_path / "me.jpg", exif=notes, icc_profile=profile)
    monkeypatch.setattr(photos, "person_frame", lambda *_: frame)
    flags = f"--model={exports}/person", f"--photo={tmp_path}/me.jpg", f"--out={tmp_path}/new.JPG"
    command("edit", *flags, "--text=A woman in a green top, with a ukulele.")
    assert "changed: green top; left alone: woman, ukulele" in capsys.readouterr().out
    before = Image.open(tmp_path / "me.jpg").transpose(Image.Transpose.ROTATE_270)
    after = Image.open(tmp_path / "new.JPG")
    assert (after.size, after.info["icc_profile"], dict(after.getexif())) == (
        before.size,
        profile,
        {},
    )
    gaps = np.abs(np.asarray(after, int) - before).max(axis=-1)
    assert (gaps[:, :700] <= 2).mean() >= 0.99
    np.testing.assert_allclose(middle(frame.cut(after, 128, 64), CHEST), COLOURS["green"], atol=25)


def test_a_text_with_no_garment_colour_is_told_what_can_be_edited(person):
    with pytest.raises(InputError, match="Only the colours of the top"):
        person.edit(walker(), "Make him smile, in a hat.")


def test_a_crop_needs_no_pose_estimator(person, man):
    edited = person.edit(man.resize((100, 240)), "A yellow top.", "absent.tflite")
    assert edited.size == (100, 240)
    np.testing.assert_allclose(middle(edited.resize(man.size), CHEST), COLOURS["yellow"], atol=25)


@pytest.mark.parametrize(("out", "message"), [("me.png", "overwrite"), ("new.gif", "must name a")])
def test_a_bad_out_is_refused(command, tmp_path, out, message):
    walker().save(tmp_path / "me.png")
    with pytest.raises(SystemExit, match=message):
        command("edit", f"--photo={tmp_path}/me.png", "--text=red top", f"--out={tmp_path}/{out}")
