import numpy as np
import onnxruntime
import pytest
import tensorflow as tf
from PIL import Image

from tpsynth.runtime import models

TEXT = "A bespectacled woman from the café, blond, in a red T-shirt, walking to the left."


@pytest.mark.parametrize("example", ["saved_model_example.py", "onnx_example.py"])
@pytest.mark.parametrize("name", ["face", "person"])
def test_examples_draw_what_load_draws(
    python, root, exports, face, person, tmp_path, example, name
):
    result = python(
        "-X",
        "importtime",
        root / "export" / example,
        exports / name / "1",
        TEXT,
        tmp_path / "out.png",
    )
    assert result.returncode == 0, result.stderr[-2000:]
    imported = {
        line.split()[-1] for line in result.stderr.splitlines() if line.startswith("import time")
    }
    assert imported & {"tpsynth", "tensorflow"} == (set() if "onnx" in example else {"tensorflow"})
    expected = (
        face.text_to_face(TEXT) if name == "face" else person.text_to_pose_to_image(TEXT).image
    )
    np.testing.assert_allclose(np.array(Image.open(tmp_path / "out.png"), float), expected, atol=1)


@pytest.mark.parametrize("name", ["face", "person"])
def test_onnx_graphs_agree_on_a_padded_batch_with_references(exports, name):
    random = np.random.default_rng(0)
    special = {
        "words": np.array([[5, 90, 300, 2], [40, 2, 0, 0], [7, 1, 2, 0]], "int32"),
        "has_reference": np.array([1, 0, 1], "float32"),
        "keypoints": np.concatenate(
            [random.uniform(0, 63, (3, 18, 2)), np.ones((3, 18, 1))], 2, dtype="float32"
        ),
    }
    for graph, (function, specs) in models.restore(models.SHIPPED[name]).numeric_graphs().items():
        inputs = {
            spec.name: special[spec.name]
            if spec.name in special
            else random.random((3, *(size or 2 for size in spec.shape[1:])), "float32")
            for spec in specs
        }
        expected = function(*map(tf.constant, inputs.values()))
        session = onnxruntime.InferenceSession(
            exports / name / "1" / "assets.extra" / f"{graph}.onnx"
        )
        for key, found in zip(expected, session.run(list(expected), inputs), strict=True):
            np.testing.assert_allclose(
                found.astype(float), expected[key], atol=1 if key == "image" else 1e-2
            )
