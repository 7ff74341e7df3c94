"""The traits family and the reader from end to end, tiny."""

import dataclasses

import numpy as np
import tensorflow as tf

from tests.data import fixtures
from tpsynth.data import shards
from tpsynth.runtime import models
from tpsynth.training import weights
from tpsynth.training.folder import WEIGHTS
from tpsynth.training.trainer import Trainer


def test_one_flagfile_trains_every_stage_of_a_face_and_the_run_draws(command, root, data, tmp_path):
    flags = f"--flagfile={root}/configs/face_smoke.cfg", "--steps=2", "--batch_size=4"
    command("train", *flags, f"--data={data['face']}", f"--run={tmp_path}")
    stages = {path.stem for path in tmp_path.glob("checkpoints/*")}
    assert stages == {"text_head", "decoder", "face"}
    draw = models.restore(tmp_path).signatures(tf.Module())["text_to_face"]
    images = draw(tf.constant(["A man."] * 2), tf.constant([0, 1], tf.int64))["image"].numpy()
    assert images.shape == (2, 64, 64, 3)
    assert (images[0] != images[1]).any()


def test_the_shipped_face_is_fine_tuned_on_a_folder_of_photos(command, tmp_path):
    fixtures.plain_csv(tmp_path / "photos")
    data, run, init = tmp_path / "data", tmp_path / "run", models.SHIPPED["face"]
    command("prepare", f"--source={tmp_path}/photos", f"--out={data}", "--kind=face")
    command(
        "train", f"--init={init}", f"--data={data}", f"--run={run}", "--steps=2", "--batch_size=2"
    )
    before, after = (weights.read(each / WEIGHTS) for each in (init, run))
    for network, is_kept in (("text_head/", True), ("coder/", True), ("generator/", False)):
        names = [name for name in before if name.startswith(network)]
        assert all((before[name] == after[name]).all() for name in names) == is_kept


def test_a_reader_learns_a_trait_of_the_users_own_by_its_name(config_of, data):
    config = config_of("face_smoke", "--clause_count=3000", "--head_width=8", "--batch_size=16")
    records = [
        dataclasses.replace(each, traits={"Male": 1, "Has_Halo": (-1) ** row})
        for row, each in enumerate(shards.read_records(data["face"], "train"))
    ]
    model_class = models.model_class(config)
    model = model_class(config, model_class.fit_assets(config, records))
    trainer = Trainer(
        model.stages(records)[0].create_task(), config, 300, tf.distribute.get_strategy()
    )
    for _, batch in zip(range(300), trainer.batches(), strict=False):
        trainer.step(batch)
    read = model.statements(
        np.array(["a man with a halo", "a woman with no halo", "a face"], object)
    )
    np.testing.assert_equal(read.numpy(), [[1, 1], [-1, -1], [0, 0]])
