"""Data, runs and exports that only tf.io.gfile reaches. TensorFlow's ram:// stands for a bucket."""

import errno
import uuid

import numpy as np
import pytest
import tensorflow as tf
from etils.epath import gpath, register

import tpsynth
from tests.training import lines
from tpsynth import storage
from tpsynth.data import shards
from tpsynth.errors import UsageError
from tpsynth.runtime import catalogue
from tpsynth.training import locking, weights


@pytest.fixture
def bucket(monkeypatch):
    """A ram:// folder, which epath is taught to treat as it treats s3://."""
    monkeypatch.setattr(gpath, "_URI_PREFIXES", ("ram://",))
    monkeypatch.setattr(gpath, "_URI_SCHEMES", {"ram"})
    monkeypatch.setitem(gpath._URI_MAP_ROOT, "ram://", "/ram/")
    monkeypatch.setitem(gpath._PREFIX_TO_BACKEND, "ram", None)
    monkeypatch.setitem(register._URI_PREFIXES_TO_CLS, "ram://", gpath.PosixGPath)
    monkeypatch.setattr(locking, "_BEAT_SECONDS", 0.2)
    folder = storage.location(f"ram://{uuid.uuid4().hex}")
    folder.mkdir()
    yield folder
    tf.io.gfile.rmtree(str(folder))


def test_a_run_trains_and_resumes_in_a_bucket(command, data, bucket, capsys):
    with storage.new_folder(bucket / "data") as draft:
        shards.write(draft, shards.read_records(data["face"], "train"), "face", 64, 64)
    command("train", "--model=face", f"--data={bucket}/data", f"--run={bucket}/run", "--dry_run")
    assert "Ready to train face on 28 images" in capsys.readouterr().out
    trained = lines.train(bucket / "data", bucket / "run", steps=2)
    (bucket / "run" / "weights.safetensors").unlink()
    with pytest.raises(UsageError, match="was trained with --seed=0"):
        lines.train(bucket / "data", bucket / "run", seed=1)
    np.testing.assert_equal(lines.train(bucket / "data", bucket / "run", steps=2), trained)
    for folder in ("samples", "logs/second"):
        assert tf.io.gfile.listdir(f"{bucket}/run/{folder}")

    for steps in (2, 3):  # Each look at the model finds its newest weights.
        trained = lines.train(bucket / "data", bucket / "run", steps=steps)
        copy = catalogue.locate(f"{bucket}/run")
        np.testing.assert_equal(weights.read(copy / "weights.safetensors"), trained)


def test_a_model_is_exported_to_a_bucket_and_loaded_from_it(command, exports, person, bucket):
    command("export", f"--model={exports}/person", f"--out={bucket}")
    command("export", f"--model={bucket}/person/1", f"--out={bucket}")
    assert sorted(catalogue.versions(bucket / "person")) == [1, 2]
    np.testing.assert_equal(
        tpsynth.load(f"{bucket}/person").text_to_pose_to_image("a man").image,
        person.text_to_pose_to_image("a man").image,
    )


def test_an_upload_ends_with_the_manifest_and_is_undone_if_it_fails(bucket, monkeypatch):
    written, write = [], storage.write_file

    def fail_at_the_manifest(path, content):
        if path.name == "manifest.json":
            raise OSError(errno.ENOSPC, "full")
        written.append(path.name)
        write(path, content)

    monkeypatch.setattr(storage, "write_file", fail_at_the_manifest)
    with pytest.raises(OSError, match="full"), storage.new_folder(bucket / "data") as draft:
        for name in ("a", "manifest.json", "z"):
            (draft / name).write_text(name)
    assert sorted(written) == ["a", "z"]
    assert not list(storage.files(bucket))


def test_a_second_trainer_is_refused_and_a_dead_one_is_replaced(bucket):
    with locking.exclusive(bucket) as confirm:
        with pytest.raises(UsageError, match="another process"), locking.exclusive(bucket):
            pass
        confirm()
    assert not storage.entries(bucket)
    with locking.exclusive(bucket) as confirm:
        (bucket / ".lease").write_text("a trainer that took over, and was killed")
        with pytest.raises(UsageError, match="another process"):
            confirm()
    with locking.exclusive(bucket) as confirm:
        confirm()


def test_a_local_folder_named_like_a_scheme_stays_local():
    assert not storage.is_remote(storage.location("/s3/photos"))
