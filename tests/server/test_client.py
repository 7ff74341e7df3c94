"""The client, against a stand-in server built from the official messages."""

import asyncio
import contextlib
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

import tpsynth_client
from tpsynth_client import messages


class StandIn(prediction_service_pb2_grpc.PredictionServiceServicer):
    """Fails with each of `codes` in turn, then lists values one by one, as Serving does."""

    def __init__(self, codes):
        self.codes, self.requests = list(codes), []

    def Predict(self, request, context):
        self.requests.append(request)
        if self.codes and self.codes[0] == "HANG":
            ended = threading.Event()
            context.add_callback(ended.set)
            ended.wait(30)
        elif self.codes and (code := self.codes.pop(0)) != "OK":
            context.abort(
                grpc.StatusCode[code],
                "assertion failed: [<<the cause>>] [[{{node Assert}}]]",
            )
        image = {
            "dtype": "DT_UINT8",
            "tensor_shape": {"dim": [{"size": 1}, {"size": 2}]},
            "int_val": [0, 255],
        }
        return predict_pb2.PredictResponse(outputs={"image": image})


@contextlib.contextmanager
def connected(*codes, **options):
    server, servicer = grpc.server(ThreadPoolExecutor(2)), StandIn(codes)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with tpsynth_client.Client(f"127.0.0.1:{port}", **options) as client:
            yield client, servicer.requests
    finally:
        server.stop(0).wait()


def test_its_messages_are_the_official_ones_on_the_wire():
    keypoints = np.arange(54, dtype="float32").reshape(18, 3)
    keypoints[:, 2] = 1
    with connected(names={"person": "mine"}) as (client, requests):
        image = client.pose_to_image("né", keypoints, seed=-5)
    assert (image.dtype, image.tolist()) == (np.uint8, [0, 255])
    assert (requests[0].model_spec.name, requests[0].model_spec.signature_name) == (
        "mine",
        "pose_to_image",
    )
    assert {
        name: tf.make_ndarray(tensor).tolist() for name, tensor in requests[0].inputs.items()
    } == {
        "text": ["né".encode()],
        "keypoints": [keypoints.tolist()],
        "image_bytes": [b""],
        "seed": [-5],
    }


def test_it_retries_unavailable_even_with_a_large_photo():
    photo = np.random.default_rng(0).integers(0, 255, (700, 700, 3), "uint8")
    with connected("UNAVAILABLE", "UNAVAILABLE") as (client, requests):
        assert client.pose_to_image("a man", np.zeros((18, 3)), photo).tolist() == [0, 255]
    assert len(requests) == 3


def test_it_raises_readable_errors_and_does_not_retry_them():
    with connected("INVALID_ARGUMENT", "NOT_FOUND") as (client, requests):
        with pytest.raises(tpsynth_client.InputError, match=r"^the cause$"):
            client.text_to_face("a man")
        with pytest.raises(tpsynth_client.ServerError) as caught:
            client.text_to_face("a man")
        with pytest.raises(tpsynth_client.InputError, match="the text is empty"):
            client.text_to_face(["a man", ""])
    assert (caught.value.code, len(requests)) == (grpc.StatusCode.NOT_FOUND, 2)


def test_it_names_the_row_at_fault():
    # The request for all four fails, and so do its first half and then the second row alone.
    codes = "INVALID_ARGUMENT", "INVALID_ARGUMENT", "OK", "INVALID_ARGUMENT"
    with connected(*codes) as (client, requests):
        with pytest.raises(tpsynth_client.InputError, match=r"^row 1: the cause$"):
            client.text_to_face("a man", [10, 11, 12, 13])
        with pytest.raises(tpsynth_client.InputError, match=r"^row 2: the text has emoji"):
            client.text_to_face(["a man", "a girl", "\U0001f467"])
        with pytest.raises(tpsynth_client.InputError, match=r"^row 1: a keypoint is NaN"):
            client.pose_to_image("a man", [np.zeros((18, 3)), np.full((18, 3), np.nan)])
        with pytest.raises(tpsynth_client.InputError, match=r"^row 0: the photo is empty"):
            client.face_to_text([None])
    seeds = [tf.make_ndarray(each.inputs["seed"]).tolist() for each in requests]
    assert seeds == [[10, 11, 12, 13], [10, 11], [10], [11]]


def test_it_refuses_a_name_for_a_model_that_it_does_not_have():
    with pytest.raises(tpsynth_client.InputError, match="face and person, not 'faces'"):
        tpsynth_client.Client(names={"faces": "portraits"})


def test_it_reads_strings_that_are_packed():
    texts = [b"front", b"", "é".encode() * 100, b"\0" * 20000]
    response = predict_pb2.PredictResponse()
    packed = response.outputs["text"]
    packed.dtype, packed.tensor_shape.dim.add().size = tf.string.as_datatype_enum, 4
    packed.tensor_content = b"\5\0\xc8\1\xa0\x9c\1" + b"".join(texts)
    assert tf.io.parse_tensor(packed.SerializeToString(), tf.string).numpy().tolist() == texts
    assert messages.read_response(response.SerializeToString())["text"].tolist() == texts


def test_it_gives_up_at_its_deadline():
    with (
        connected("HANG", timeout=0.2) as (client, _),
        pytest.raises(tpsynth_client.ServerError, match=r"no answer within 0\.2 seconds"),
    ):
        client.text_to_face("a man")


def test_its_methods_show_their_parameters():
    assert list(inspect.signature(tpsynth_client.AsyncClient.text_to_face).parameters) == [
        "self",
        "text",
        "seed",
        "strength",
    ]


def test_it_needs_neither_tensorflow_nor_tpsynth(python):
    script = "import sys, tpsynth_client; print({'tensorflow', 'tpsynth'} & set(sys.modules))"
    assert python("-c", script).stdout == "set()\n"


def test_it_reads_prompts_and_draws_from_traits_as_load_does(server, face):
    text, traits = ["A smiling man with a ukulele.", "no glasses"], {"Smiling": 0.5, "Male": -1}

    async def draw():
        async with tpsynth_client.AsyncClient(server[0]) as client:
            return await client.traits_to_face(traits, 3)

    with tpsynth_client.Client(server[0]) as client:
        assert client.read_text(text, "face") == face.read_text(text)
        with pytest.raises(tpsynth_client.InputError, match="say which model reads"):
            client.read_text(text)
        for image in (client.traits_to_face(traits, 3), asyncio.run(draw())):
            np.testing.assert_allclose(image, face.traits_to_face(traits, 3).astype(float), atol=1)
