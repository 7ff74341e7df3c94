"""What earlier releases stored still opens. Add to stored/ for a new version; never remake it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

from tpsynth import models
from tpsynth.training import weights

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize(
    ("version", "name"), [(1, "face"), (1, "person"), (2, "person"), (3, "person")]
)
def test_a_stored_run_resumes_on_its_data_and_draws_what_it_drew(command, tmp_path, version, name):
    stored, data = STORED / f"version_{version}" / name, STORED / "version_1" / name / "data"
    run = shutil.copytree(stored / "run", tmp_path / "run")
    config = json.loads((run / "model.json").read_text())["config"]
    flags = [f"--{setting}={value}" for setting, value in config.items()]
    (run / "weights.safetensors").unlink()
    command("train", f"--model={name}", *flags, f"--data={data}", f"--run={run}")
    np.testing.assert_equal(
        *(weights.read(each / "weights.safetensors") for each in (run, stored / "run"))
    )

    draw = next(iter(models.restore(run).signatures(tf.Module()).values()))
    reference = {"image_bytes": tf.constant([b""])} if name == "person" else {}
    image = draw(
        text=tf.constant(["A man in a red shirt."]), seed=tf.constant([0], tf.int64), **reference
    )["image"]
    np.testing.assert_allclose(image[0], np.array(Image.open(stored / "drawn.png"), float), atol=1)
