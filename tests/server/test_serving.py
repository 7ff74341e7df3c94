import grpc
import numpy as np
import pytest
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

import tpsynth_client
from tpsynth.errors import UsageError
from tpsynth.server import prediction
from tpsynth.server.process import served
from tpsynth_client import messages

TEXTS = ["A smiling woman in a red shirt.", "An old man, seen from behind."]


@pytest.fixture(scope="module")
def address(exports):
    with served(f"--models={exports}") as address:
        yield address


@pytest.fixture
def client(address):
    with tpsynth_client.Client(address) as client:
        yield client


@pytest.fixture
def predict(address):
    """Predict through the official stubs."""

    def call(spec=None, output_filter=(), **changes):
        inputs = {
            "text": tf.make_tensor_proto(TEXTS),
            "seed": tf.make_tensor_proto([1, 2], tf.int64),
        } | changes
        request = predict_pb2.PredictRequest(
            model_spec={"name": "face"} | (spec or {}), inputs=inputs, output_filter=output_filter
        )
        with grpc.insecure_channel(address) as channel:
            return prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(
                request, timeout=60
            )

    return call


def test_the_client_gets_what_load_gets_from_all_five_signatures(client, face, person):
    faces = client.text_to_face(TEXTS, 3)
    np.testing.assert_equal(faces, face.text_to_face(TEXTS, 3))
    assert client.face_to_text(faces) == face.face_to_text(faces)
    pose = client.text_to_pose(TEXTS, [1, 2])
    np.testing.assert_equal(pose, person.text_to_pose(TEXTS, [1, 2]))
    for method, arguments in (
        ("pose_to_image", (pose.keypoints, faces[0])),
        ("text_to_pose_to_image", ()),
    ):
        np.testing.assert_equal(
            getattr(client, method)(TEXTS, *arguments), getattr(person, method)(TEXTS, *arguments)
        )


def test_the_official_stubs_get_the_default_signature(predict, face, address):
    response = predict()
    assert address.startswith("127.0.0.1:")
    assert (response.model_spec.version.value, response.model_spec.signature_name) == (
        1,
        "serving_default",
    )
    np.testing.assert_equal(
        tf.make_ndarray(response.outputs["image"]), face.text_to_face(TEXTS, [1, 2])
    )
    assert list(
        predict({"name": "person", "signature_name": "text_to_pose"}, ["orientation"]).outputs
    ) == ["orientation"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ({"spec": {"name": "cat"}}, "NOT_FOUND", "Latest(cat)"),
        ({"spec": {"version": {"value": 2}}}, "NOT_FOUND", "Specific(face, 2)"),
        ({"spec": {"signature_name": "draw"}}, "FAILED_PRECONDITION", '"draw" not found'),
        ({"output_filter": ["sound"]}, "INVALID_ARGUMENT", "sound"),
        ({"size": tf.make_tensor_proto([1])}, "INVALID_ARGUMENT", "takes ['seed', 'text']"),
        ({"seed": tf.make_tensor_proto([1.0, 2.0])}, "INVALID_ARGUMENT", "seed must be int64"),
        (
            {"seed": tf.make_tensor_proto([1], tf.int64)},
            "INVALID_ARGUMENT",
            "differ in their number of rows",
        ),
        (
            {"seed": tf.make_tensor_proto(1, tf.int64, [10**12])},
            "INVALID_ARGUMENT",
            "1 to 256 rows",
        ),
        ({"text": tf.make_tensor_proto(["a man", ""])}, "INVALID_ARGUMENT", "the text is empty"),
    ],
)
def test_a_bad_request_gets_a_status_and_a_cause(predict, arguments, code, message):
    with pytest.raises(grpc.RpcError) as caught:
        predict(**arguments)
    assert caught.value.code().name == code
    assert message in caught.value.details()


def test_the_client_raises_readable_errors(client):
    with pytest.raises(tpsynth_client.InputError, match=r"^the text is empty"):
        client.text_to_face("")
    server, address = prediction.start({}, "127.0.0.1", 0)
    with pytest.raises(UsageError, match="the port is taken"):
        prediction.start({}, "127.0.0.1", int(address.split(":")[1]))
    server.stop(0).wait()
    with (
        tpsynth_client.Client(address) as alone,
        pytest.raises(tpsynth_client.ServerError, match="no server answers"),
    ):
        alone.text_to_face("a man")


def test_the_client_reads_values_listed_one_by_one_as_tensorflow_serving_sends_them():
    response = predict_pb2.PredictResponse()
    shape = {"dim": [{"size": 1}, {"size": 2}]}
    response.outputs["image"].MergeFrom(
        type(response.outputs["image"])(dtype="DT_UINT8", tensor_shape=shape, int_val=[0, 255])
    )
    (entry,) = messages.PredictResponse.FromString(response.SerializeToString()).outputs
    image = messages.read_tensor(entry.value)
    assert (entry.key, image.dtype, image.tolist()) == ("image", np.uint8, [[0, 255]])


def test_the_client_needs_neither_tensorflow_nor_tpsynth(python, address):
    script = f"""
import sys, tpsynth_client
print(tpsynth_client.Client({address!r}).text_to_face(["a man"]).shape)
print({{"tensorflow", "tpsynth"}} & set(sys.modules))
"""
    assert python("-c", script).stdout.splitlines() == ["(1, 64, 64, 3)", "set()"]
