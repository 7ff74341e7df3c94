import functools
import http.server
import itertools
import random
import threading

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.data.fixtures import MOVENET, needs_movenet, phone_photo, walker
from tpsynth.body import estimator, frames, joints
from tpsynth.errors import UsageError


@pytest.fixture
def site(tmp_path):
    """A folder that is served on loopback, and its address."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield tmp_path, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("seed", range(20))
def test_a_keypoint_stays_on_its_pixel_in_any_frame(seed):
    chance = random.Random(seed)
    image = Image.new("RGB", (chance.randint(60, 300), chance.randint(60, 300)))
    x, y = (chance.randint(10, side - 10) for side in image.size)
    image.paste("white", (x - 4, y - 4, x + 5, y + 5))
    wide = chance.uniform(50, 200)
    frame = frames.Frame.around(
        x + chance.uniform(-9, 9), y + chance.uniform(-9, 9), wide, 2 * wide
    )
    light = np.array(frame.cut(image, 128, 64), float)[..., 0]
    centre = (np.indices(light.shape)[::-1] * light).sum(axis=(1, 2)) / light.sum()
    moved = frame.move(np.array([[x, y, 1], [x, y, 0], [x + 999, y, 1]]), 128, 64)
    np.testing.assert_allclose(moved, [[*centre, 1], [0, 0, 0], [0, 0, 0]], atol=0.2)


@needs_movenet
def test_joints_are_in_openpose_order():
    pose = estimator.PoseEstimator(MOVENET).estimate(walker())
    assert (pose.shape, pose.dtype, joints.direction(pose)) == ((18, 3), "float32", "front")
    downward = [joints.NOSE, joints.NECK, joints.LEFT_HIP, joints.LEFT_KNEE, joints.LEFT_ANKLE]
    assert all(pose[low, 1] > pose[high, 1] + 6 for high, low in itertools.pairwise(downward))


@pytest.mark.parametrize(("size", "corner"), [((1200, 900), (850, 300)), ((700, 1500), (9, 950))])
@needs_movenet
def test_a_turned_phone_photo_is_cropped_to_its_person(size, corner):
    finder, photo = estimator.PoseEstimator(MOVENET), phone_photo(size, corner)
    photo = photo.transpose(Image.Transpose.ROTATE_90)
    photo.getexif()[ExifTags.Base.Orientation] = 6
    picture, pose = finder.crop(photo, 256, 128)
    assert picture.size == (128, 256)
    torso = [joints.NECK, joints.LEFT_HIP, joints.RIGHT_HIP]
    np.testing.assert_allclose(pose[torso], finder.estimate(picture)[torso], atol=10)
    np.testing.assert_allclose(pose[torso, :2] / 2, finder.estimate(walker())[torso, :2], atol=9)


@needs_movenet
def test_a_tight_crop_is_left_as_it_is():
    picture, _ = estimator.PoseEstimator(MOVENET).crop(walker(), 128, 64)
    np.testing.assert_array_equal(picture, walker())


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (64, 128), (800, 600)])
@needs_movenet
def test_a_photo_of_nobody_is_refused(size):
    with pytest.raises(estimator.NoPersonError, match="no person found"):
        estimator.PoseEstimator(MOVENET).crop(Image.new("LA", size, (90, 200)), 128, 64)


@needs_movenet
def test_the_default_is_downloaded_once_and_quietly(site, monkeypatch, capfd):
    folder, address = site
    monkeypatch.setattr(estimator, "_DEFAULT_URL", f"{address}/4?lite-format=tflite")
    with pytest.raises(UsageError, match=r"cannot download .* 404"):
        estimator.PoseEstimator()
    (folder / "4").write_text("<html>Please sign in</html>")
    with pytest.raises(UsageError, match="is not a MoveNet"):
        estimator.PoseEstimator()
    (folder / "4").write_bytes(MOVENET.read_bytes() + b"another release")
    with pytest.raises(UsageError, match="SHA256"):
        estimator.PoseEstimator()
    (folder / "4").write_bytes(MOVENET.read_bytes())
    estimator.PoseEstimator()
    (folder / "4").unlink()
    capfd.readouterr()
    estimator.PoseEstimator()
    assert capfd.readouterr().err == ""


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"absent\.tflite does not exist"):
        estimator.PoseEstimator(tmp_path / "absent.tflite")
