import inspect
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image
from tensorflow.core.protobuf import saved_model_pb2

import tpsynth
from tpsynth.graph import seeds
from tpsynth.runtime import catalogue, models

SIGNATURES = {
    "face": {"text_to_face": {"image"}, "face_to_text": {"text"}},
    "person": {
        "text_to_pose_to_image": {"image", "keypoints"},
        "text_to_pose": {"keypoints", "orientation"},
        "pose_to_image": {"image"},
    },
}


def test_exports_give_the_trained_models_answers_to_other_programs(runs, python, tmp_path):
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 255, (90, 50, 3), "uint8")).save(tmp_path / "photo.png")
    inputs = {
        "text": np.array(
            [b"A man in a red shirt.", b"A smiling woman with blond hair, facing left"]
        ),
        "seed": np.array([3, -4]),
        "keypoints": np.concatenate(
            [random.uniform(0, 63, (2, 18, 2)), np.ones((2, 18, 1))], 2, dtype="float32"
        ),
    }
    np.savez(tmp_path / "inputs.npz", **inputs)
    inputs["image_bytes"] = [(tmp_path / "photo.png").read_bytes()] * 2
    folders = [catalogue.export(run, tmp_path / "models") for run in runs.values()]
    result = python(Path(__file__).with_name("foreign.py"), tmp_path, *folders)
    assert result.returncode == 0, result.stderr[-3000:]

    found, compared = np.load(tmp_path / "outputs.npz"), set()
    for model, run in runs.items():
        trained = models.restore(run).signatures(tf.Module())
        assert list(trained) == list(SIGNATURES[model])
        for name, signature in [
            *trained.items(),
            ("serving_default", next(iter(trained.values()))),
        ]:
            expected = signature(
                *(tf.constant(inputs[key]) for key in inspect.signature(signature).parameters)
            )
            assert set(expected) == SIGNATURES[model][signature.__name__]
            for label, value in (
                (f"{mode} {model} {name} {key}", value)
                for key, value in expected.items()
                for mode in ("eager", "graph")
            ):
                compared.add(label)
                if value.dtype == tf.string:
                    assert found[label].tolist() == value.numpy().tolist()
                else:
                    tolerance = 1 if value.dtype == tf.uint8 else 1e-3
                    np.testing.assert_allclose(found[label].astype(float), value, atol=tolerance)
    assert compared == set(found)


def test_exports_are_numbered_and_never_overwritten(exports, tmp_path):
    (tmp_path / "person" / "7").mkdir(parents=True)
    assert catalogue.export(exports / "person" / "1", tmp_path) == tmp_path / "person" / "8"
    assert catalogue.export(exports / "person", tmp_path) == tmp_path / "person" / "9"
    assert sorted(path.name for path in (tmp_path / "person").iterdir()) == ["7", "8", "9"]


@pytest.mark.parametrize("model", SIGNATURES)
def test_graphs_hold_no_python_no_xla_and_no_half_precision(exports, model):
    (graph,) = saved_model_pb2.SavedModel.FromString(
        (exports / model / "1" / "saved_model.pb").read_bytes()
    ).meta_graphs
    functions = graph.graph_def.library.function
    nodes = [node for function in functions for node in function.node_def]
    assert not [node.op for node in nodes if "PyFunc" in node.op or node.op.startswith("Xla")]
    assert not any(function.attr["_XlaMustCompile"].b for function in functions)
    assert not {node.attr["T"].type for node in nodes} & {
        tf.bfloat16.as_datatype_enum,
        tf.float16.as_datatype_enum,
    }


def test_a_graph_traced_beside_a_gpu_holds_no_cudnn(root, monkeypatch):
    model = models.restore(root / "tests/stored/version_3/person/run")
    monkeypatch.setattr(tf.config, "list_logical_devices", lambda kind=None: ["GPU:0"])
    for graph, specs in model.numeric_graphs().values():
        traced = tf.function(graph, autograph=False).get_concrete_function(*specs)
        assert not {op.type for op in traced.graph.get_operations() if "Cudnn" in op.type}


@pytest.mark.parametrize(("name", "flags"), [("face", ["--captions_per_face=2"]), ("person", [])])
def test_paper_configs_train_and_draw(command, root, data, tmp_path, name, flags):
    flags = [
        f"--flagfile={root}/configs/{name}_paper.cfg",
        "--width=4",
        "--batch_size=4",
        "--steps=2",
        *flags,
    ]
    command("train", *flags, f"--data={data[name]}", f"--run={tmp_path}")
    model = tpsynth.load(tmp_path)
    image = (
        model.text_to_face("a man")
        if name == "face"
        else model.text_to_pose_to_image("a man").image
    )
    assert image.shape == {"face": (64, 64, 3), "person": (128, 64, 3)}[name]
    assert image.std() > 0


def test_noise_is_splitmix64_and_gaussian():
    # SplitMix64's first two outputs from the seed 0.
    expected = [((value >> 41) + 0.5) / 2**23 for value in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)]
    assert seeds.uniform(tf.constant([0], tf.int64), 2)[0].numpy().tolist() == expected
    values = seeds.normal(tf.range(-500, 500, dtype=tf.int64), 100).numpy()
    assert (values.mean(), values.std()) == pytest.approx((0, 1), abs=0.02)
    assert abs(np.corrcoef(values[1:].ravel(), values[:-1].ravel())[0, 1]) < 0.02
