"""Drawn data sets, and one small run and export of each model, shared by all tests."""

import copy
import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import filelock
import pytest

# Nothing in the user's cache may help or harm a test.
if "PYTEST_XDIST_WORKER" not in os.environ:  # Workers share their parent's, and so its exports.
    _CACHE = tempfile.TemporaryDirectory(prefix="tpsynth-tests-")
    os.environ["TPSYNTH_CACHE"] = _CACHE.name
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import tpsynth
from tpsynth import __main__, cli, train
from tpsynth.data import drawn, preparation
from tpsynth.runtime import catalogue, models
from tpsynth.training import weights
from tpsynth.training.folder import WEIGHTS, Description

ROOT = Path(__file__).parent.parent
MODELS = ("face", "person")


def flagfile_of(name):
    own = ROOT / "tests" / "configs" / f"{name}.cfg"
    return own if own.exists() else ROOT / "configs" / f"{name}.cfg"


def pytest_addoption(parser):
    parser.addoption(
        "--thorough",
        action="store_true",
        help="Add the slow tests of recipes that are not shipped, and replicas in each precision.",
    )
    parser.addoption(
        "--server",
        metavar="GRPC_ADDRESS,REST_URL",
        help="Run tests/server/test_protocol.py against a server that has the shipped models.",
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        for item in items:
            if item.get_closest_marker("thorough"):
                item.add_marker(pytest.mark.skip("needs --thorough"))
    # The longest first, so that no worker is left with one at the end.
    items.sort(key=lambda item: item.path.name not in ("test_replicas.py", "test_workers.py"))


def made_once(tmp_path_factory, name, fill):
    """A folder that all workers share."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not folder.with_suffix(".done").exists():
            fill(folder)
            folder.with_suffix(".done").touch()
    return folder


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def command():
    """Runs `tpsynth ARGUMENTS` in this process. A mistake raises SystemExit with its message."""

    def run(*arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["tpsynth", *map(str, arguments)])
            patch.setattr("tpsynth.silence.start_tensorflow", lambda: None)
            try:
                __main__.main()
            finally:
                for verb in __main__.VERBS:
                    if module := sys.modules.get(f"tpsynth.{verb}"):
                        module.FLAGS.unparse_flags()

    return run


@pytest.fixture(scope="session")
def python():
    """Runs Python in a new process, with the environment that a user has."""

    def run(*arguments, **options):
        environment = {
            key: value for key, value in os.environ.items() if key != "TF_CPP_MIN_LOG_LEVEL"
        }
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            capture_output=True,
            text=True,
            env=environment,
            timeout=600,
            **options,
        )

    return run


@pytest.fixture(scope="session")
def config_of():
    """The config of a file in configs/ or tests/configs/, with flags added."""

    def read(name, *flags):
        configs = []
        arguments = [f"--flagfile={flagfile_of(name)}", *flags]
        try:
            cli.run(
                lambda values: configs.append(train.read_config(values)), train.FLAGS, "", arguments
            )
            return configs[0]
        finally:
            train.FLAGS.unparse_flags()

    return read


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    small = preparation.Options(image_size="64")  # Most tests need no more.
    preparation.prepare(drawn.write_celeba(folder / "celeba", 32), folder / "face", small)
    preparation.prepare(folder / "celeba", folder / "large_face")
    preparation.prepare(drawn.write_pedes(folder / "pedes", 32), folder / "person")
    return {name: folder / name for name in (*MODELS, "large_face")}


@pytest.fixture(scope="session")
def runs(tmp_path_factory, data, command):
    """Of the papers' family, which trains fastest."""

    def fill(folder):
        for name in MODELS:
            flags = f"--flagfile={flagfile_of(f'{name}_small')}", f"--data={data[name]}"
            command("train", *flags, f"--run={folder / name}")

    folder = made_once(tmp_path_factory, "runs", fill)
    return {name: folder / name for name in MODELS}


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    """A models folder with the shipped models, and their ONNX graphs."""
    return made_once(
        tmp_path_factory,
        "models",
        lambda folder: [catalogue.export(name, folder, onnx=True) for name in MODELS],
    )


@pytest.fixture(scope="session")
def outfit_run(tmp_path_factory, data, command):
    """A tiny person model of the traits family, with the shipped reader."""

    def fill(run):
        flagfile = flagfile_of("person_traits_small")
        command("train", f"--flagfile={flagfile}", f"--data={data['person']}", f"--run={run}")
        shipped = weights.read(models.SHIPPED["person"] / WEIGHTS)
        reader = {name: each for name, each in shipped.items() if name.startswith("text_head/")}
        weights.save(run / WEIGHTS, weights.read(run / WEIGHTS) | reader)
        own, theirs = Description.read(run), Description.read(models.SHIPPED["person"])
        copy.replace(own, assets=own.assets | {"concepts": theirs.assets["concepts"]}).write(run)

    return made_once(tmp_path_factory, "outfit_run", fill)


@pytest.fixture(scope="session")
def outfit(outfit_run, tmp_path_factory):
    export = functools.partial(catalogue.export, outfit_run, onnx=True)
    return tpsynth.load(made_once(tmp_path_factory, "outfit", export) / "person")


@pytest.fixture(scope="session")
def face(exports):
    return tpsynth.load(exports / "face" / "1")


@pytest.fixture(scope="session")
def person(exports):
    return tpsynth.load(exports / "person" / "1")
