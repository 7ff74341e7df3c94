"""What earlier releases stored still opens. Add to stored/ for a new version; never remake it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

from tpsynth.runtime import models
from tpsynth.server.servables import Repository
from tpsynth.training import weights
from tpsynth.training.folder import checkpoint

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize(
    ("version", "name"),
    [(1, "face"), (1, "person"), (2, "person"), (3, "person"), (4, "face"), (4, "person")],
)
def test_a_stored_run_resumes_on_its_data_and_draws_what_it_drew(command, tmp_path, version, name):
    stored = STORED / f"version_{version}" / name
    data = (stored if version >= 4 else STORED / "version_1" / name) / "data"
    run = shutil.copytree(stored / "run", tmp_path / "run")
    config = json.loads((run / "model.json").read_text())["config"]
    flags = [f"--{setting}={value}" for setting, value in config.items()]
    (run / "weights.safetensors").unlink()
    train = "train", f"--model={name}", *flags, f"--data={data}", f"--run={run}"
    command(*train)
    np.testing.assert_equal(
        *(weights.read(each / "weights.safetensors") for each in (run, stored / "run"))
    )

    draw = next(iter(models.restore(run).signatures(tf.Module()).values()))
    reference = {"image_bytes": tf.constant([b""])} if name == "person" else {}
    image = draw(
        text=tf.constant(["A man in a red shirt."]), seed=tf.constant([0], tf.int64), **reference
    )["image"]
    np.testing.assert_allclose(image[0], np.array(Image.open(stored / "drawn.png"), float), atol=1)

    command("train", f"--data={data}", f"--run={run}", f"--steps={config['steps'] + 2}")
    before, after = (weights.read(checkpoint(each, name)) for each in (stored / "run", run))
    assert (before["step"], after["step"]) == (2, 4)
    before, after = (weights.read(each / "weights.safetensors") for each in (stored / "run", run))
    moved = max(np.abs(after[key] - before[key]).max() for key in before if "generator/" in key)
    # Adam moves a weight by about its rate. New random weights would be much further away.
    assert 0 < moved < 10 * config["generator_learning_rate"]


def test_a_stored_export_draws_what_it_drew_and_is_served(command, tmp_path):
    """It is version 3's run as 0.3.0 exported it, but with a spelling list cut to save space."""
    stored = STORED / "version_3" / "person"
    command("export", f"--model={stored}/export", f"--out={tmp_path}")
    model = Repository(tmp_path).servables["person"].model
    text = "A man in a red shrit."
    image, keypoints = model.text_to_pose_to_image(text)
    np.testing.assert_allclose(image, np.array(Image.open(stored / "drawn.png"), float), atol=1)
    np.testing.assert_allclose(model.text_to_pose(text).keypoints, keypoints, atol=1e-3)
    assert (model.pose_to_image(text, keypoints, image) != image).any()
