import asyncio

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

from tpsynth.graph import seeds
from tpsynth.runtime import models
from tpsynth_client import calls


def assert_same(first, second):
    np.testing.assert_allclose(np.asarray(first, float), second, atol=1)


def test_strength_scales_what_the_text_states(face):
    weak = face.traits_to_face([{"Male": each, "Smiling": each} for each in (0, 0.5, 1)], 3)
    assert_same(face.text_to_face("A smiling man.", 3, [0, 0.5, 1]), weak)
    assert_same(face.text_to_face("A smiling man.", 3, 0.5), weak[1])
    assert_same(face.text_to_face(["A smiling man."] * 2, 3, 0.5), weak[[1, 1]])


def test_a_sweep_moves_one_trait_as_far_as_the_model_can(face, monkeypatch):
    wanted = face.traits_to_face([{"Male": 1, "Smiling": each} for each in (-1, 1e-6, 1)], 2)
    assert_same(face.sweep("A smiling man.", "Smiling", 2, frames=3), wanted)
    monkeypatch.setattr(face, "unsupported_traits", {"-Smiling", "Bald"})
    ends = face.text_to_face(["A man.", "A smiling man."], 2)
    assert_same(face.sweep("A man.", "Smiling", 2, frames=2), ends)
    with pytest.raises(calls.InputError, match="cannot draw Bald"):
        face.sweep("A man.", "Bald")


def test_an_interpolation_joins_two_texts_and_can_be_saved(face, tmp_path):
    faces = face.interpolate("A man.", "A smiling woman.", seed=2, frames=3)
    assert_same(faces[::2], face.text_to_face(["A man.", "A smiling woman."], 2))
    assert_same(faces[1], face.traits_to_face({"Male": 1e-6, "Smiling": 0.5}, 2))
    for name in ("strip.png", "film.gif"):
        faces.save(tmp_path / name)
    np.testing.assert_array_equal(Image.open(tmp_path / "strip.png"), np.hstack(faces))
    assert Image.open(tmp_path / "film.gif").n_frames == 4


def test_the_asyncio_client_steers_alike(face):
    class Client(calls.AsyncCalls):
        async def _predict(self, call, inputs):
            return face.run(call.signature, inputs)

    for method, given in {
        "text_to_face": ("A man.", 1, 0.5),
        "sweep": ("A man.", "Smiling", 1, 2),
        "interpolate": ("A man.", "A woman.", 1, None, 2),
    }.items():
        assert_same(asyncio.run(getattr(Client(), method)(*given)), getattr(face, method)(*given))


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("text_to_face", ("A man.", 0, 1.5), "a strength must be a number from 0 to 1"),
        ("text_to_face", (["A man."] * 2, 0, [0, 0.5, 1]), "equally long"),
        ("sweep", ("A man.", "smiling"), "did you mean Smiling"),
        ("sweep", (["A man."], "Smiling"), "one text"),
        ("interpolate", ("A man.", "A woman.", 0, None, 1), "frames must be"),
        ("blend_faces", ({}, 0, 1, float("nan")), "a share must be"),
    ],
)
def test_a_mistake_is_named(face, method, given, message):
    with pytest.raises(calls.InputError, match=message):
        getattr(face, method)(*given)


def test_blended_noise_keeps_its_ends_and_its_spread():
    first, second = (
        seeds.normal(tf.constant(each, tf.int64), 999) for each in ([1] * 4, [2, 2, 2, 1])
    )
    blended = seeds.blend(first, second, tf.constant([0, 1, 0.5, 0.5])).numpy()
    np.testing.assert_allclose(blended[[0, 1, 3]], [first[0], second[0], first[0]], atol=1e-4)
    assert blended[2].std() == pytest.approx(1, abs=0.06)
    with pytest.raises(tf.errors.InvalidArgumentError, match="a share must be"):
        seeds.blend(first, second, tf.constant([0, 1, 0.5, 1.5]))


def test_a_face_of_the_traits_family_moves_between_two_seeds(root):
    signatures = models.restore(root / "tests/stored/version_4/face/run").signatures(tf.Module())

    class Model(calls.Calls):
        def _predict(self, call, inputs):
            outputs = signatures[call.signature](**tf.nest.map_structure(tf.constant, inputs))
            return {name: each.numpy() for name, each in outputs.items()}

    faces = Model().interpolate("A man.", seed=1, to_seed=2, frames=3).astype(float)
    assert_same(Model().text_to_face("A man.", [1, 2]), faces[::2])
    first, second, whole = (np.abs(faces[a] - faces[b]).mean() for a, b in ((0, 1), (1, 2), (0, 2)))
    assert min(first, second) > 0 and max(first, second) < whole
