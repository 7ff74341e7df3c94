"""What the server adds for the playground, without a browser."""

import asyncio
import io
import json
import threading
import urllib.error
import urllib.request

import numpy as np
import pytest
from PIL import Image

from tpsynth.body import estimator
from tpsynth.errors import UsageError
from tpsynth.server import framing


def post(url, body, **headers):
    try:
        reply = urllib.request.urlopen(urllib.request.Request(url, body, headers))
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read()


def encoded(size, kind):
    buffer = io.BytesIO()
    Image.effect_noise(size, 50).save(buffer, kind)
    return buffer.getvalue()


def test_predict_answers_with_a_png_when_asked(server, person):
    def draw(signature, **inputs):
        inputs |= {"text": ["A man.", "A girl."], "seed": [1, 2]}
        body = json.dumps({"signature_name": signature, "inputs": inputs}).encode()
        return post(f"{server[1]}/v1/models/person:predict", body, Accept="image/png")

    _, content = draw("text_to_pose_to_image", image_bytes=["", ""])
    expected = person.text_to_pose_to_image(["A man.", "A girl."], seed=[1, 2]).image
    found = np.asarray(Image.open(io.BytesIO(content), formats=["PNG"]), int)
    np.testing.assert_allclose(found, np.hstack(expected), atol=1)
    status, content = draw("text_to_pose")
    assert (status, b"draws no picture" in content) == (400, True)


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("width=4&height=8", b"words"),
        ("width=4&height=8", encoded((8, 8), "JPEG")),
        ("width=4&height=8", encoded((64, 64), "PNG")[:-999]),
        ("width=4&height=8", encoded((2049, 1), "PNG")),
        ("width=4&height=0", encoded((8, 8), "PNG")),
        ("width=4", encoded((8, 8), "PNG")),
    ],
    ids=["text", "JPEG", "cut short", "too wide", "no height", "height left out"],
)
def test_framing_refuses_what_the_page_would_not_send(server, query, body):
    status, content = post(f"{server[1]}/playground/reference?{query}", body)
    assert (status, json.loads(content)["error"][:14]) == (400, "expected a PNG")


@pytest.mark.parametrize(
    ("changes", "photo", "message"),
    [
        ({"suffix": ".exe"}, b"", "expected a model, a text and the suffix"),
        ({"model": "cat"}, b"", "Servable not found"),
        ({"model": "face"}, b"", '"edit_photo" not found'),
        ({}, b"words", "cannot read the photo"),
        ({}, b"P5 8000 8000 255 ", "over 52 megapixels"),
        ({"text": "..."}, encoded((32, 64), "PNG"), "the text"),
        ({}, encoded((300, 300), "PNG"), "this server has no pose estimator"),
    ],
    ids=["suffix", "no model", "cannot edit", "no photo", "huge", "no words", "no estimator"],
)
def test_an_edit_says_what_is_wrong(server, changes, photo, message):
    wish = {"model": "person", "text": "A green top.", "suffix": ".png"} | changes
    status, content = post(f"{server[1]}/playground/edit", f"{json.dumps(wish)}\n".encode() + photo)
    assert status in (400, 404)
    assert message in json.loads(content)["error"]


def test_a_photo_is_framed_whatever_becomes_of_the_estimators_download(monkeypatch):
    attempts, arrived = [], threading.Event()

    class Estimator:
        def __init__(self, place):
            attempts.append(place)
            if len(attempts) == 1:
                raise UsageError("cannot download a private address")
            arrived.wait(60)

        def crop(self, photo, height, width):
            if photo.getpixel((0, 0)) == (0, 0, 0):
                raise estimator.NoPersonError("no person found")
            return Image.new("RGB", (width, height)), np.ones((18, 3))

    async def frame(framer, patience, colour="red"):
        monkeypatch.setattr(framing, "_PATIENCE_SECONDS", patience)
        picture, keypoints, reason = await framer.frame(Image.new("RGB", (90, 60), colour), 8, 4)
        assert (picture.size, keypoints is None) == ((4, 8), bool(reason))
        return reason

    async def life():
        framer = framing.Framer(estimator.DEFAULT)
        assert not attempts
        assert await frame(framer, 60) == "the pose estimator could not be downloaded"
        assert await frame(framer, 0.01) == "the pose estimator is still downloading"
        arrived.set()
        assert await frame(framer, 60) == ""
        assert await frame(framer, 60, "black") == "no person found"

    monkeypatch.setattr(estimator, "PoseEstimator", Estimator)
    asyncio.run(life())
    assert attempts == [estimator.DEFAULT] * 2
