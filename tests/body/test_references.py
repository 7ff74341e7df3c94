import numpy as np
import pytest
from PIL import Image

from tests.data.fixtures import MOVENET, needs_movenet, walker
from tpsynth.body import estimator, photos
from tpsynth.errors import UsageError


@pytest.fixture
def offline(monkeypatch):
    def load(place):
        raise UsageError("cannot download MoveNet")

    monkeypatch.setattr(photos, "_load_estimator", load)


@needs_movenet
@pytest.mark.parametrize(
    "size", [(1170, 2532), (1848, 4000), (1080, 2280), (720, 1650), (1200, 2670), (400, 800)]
)
def test_a_tall_photo_is_cut_to_where_its_person_is(size):
    photo, wide = Image.new("RGB", size, "gray"), size[0] // 3
    photo.paste(walker().resize((wide, 2 * wide)), (wide // 3, size[1] // 2))
    reference = photos.as_reference(photo, 128, str(MOVENET))
    shirt = np.s_[35:55, 26:38]
    np.testing.assert_allclose(
        reference[shirt].mean((0, 1)), np.array(walker())[shirt].mean((0, 1)), atol=25
    )


@pytest.mark.parametrize("size", [(64, 128), (200, 200), (500, 930)])
def test_a_small_crop_is_used_whole_offline(offline, size):
    photo = Image.new("RGB", size)
    assert photos.as_reference(photo, 128, estimator.DEFAULT) is photo


@pytest.mark.parametrize(
    ("size", "place"),
    [
        ((720, 1650), estimator.DEFAULT),
        ((400, 600), estimator.DEFAULT),
        ((500, 930), "mine.tflite"),
    ],
)
def test_no_other_photo_is_passed_off_as_a_crop(offline, size, place):
    with pytest.raises(UsageError, match="cannot download"):
        photos.as_reference(Image.new("RGB", size), 128, place)
