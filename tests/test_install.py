"""What a user meets first: `make`, and a quiet first picture."""

import importlib.metadata
import os
import subprocess
import sys


def test_make_says_in_one_line_which_python_to_install(root, tmp_path):
    (tmp_path / ".python-version").symlink_to(root / ".python-version")
    result = subprocess.run(
        ["make", "--no-print-directory", f"--file={root}/Makefile", "PYTHON=absent", "demo"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env={"PATH": os.environ["PATH"]},
    )
    (line,) = result.stderr.splitlines()
    assert "needs Python {}.{}: install it".format(*sys.version_info) in line
    assert not (tmp_path / ".venv").exists()


def test_drawing_from_python_prints_nothing(python, exports):
    script = "import sys, tpsynth; tpsynth.load(sys.argv[1]).text_to_pose_to_image('A man.')"
    result = python("-c", script, exports / "person")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_the_cuda_extra_brings_tensorflows_own():
    assert 'tensorflow[and-cuda]; extra == "cuda"' in importlib.metadata.requires("tpsynth")
