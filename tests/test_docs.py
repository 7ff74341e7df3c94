"""Follows each page's sh and python blocks from top to bottom, in an empty folder.

A name in capitals, such as DATA, stands for something of the reader's, and gets a drawn stand-in.
What would take minutes or another machine is only checked: see `Reader.tpsynth` and `OTHER_TOOLS`.
"""

import contextlib
import functools
import importlib
import re
import shlex
import subprocess
import textwrap
from pathlib import Path

import pytest

import tpsynth
from tests.data import fixtures
from tpsynth import cli
from tpsynth.body import estimator
from tpsynth.runtime import catalogue
from tpsynth.server.process import served

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
SHELL_TOOLS = {"cat", "cp", "echo", "ls", "mkdir", "printf"}
OTHER_TOOLS = {"docker", "export", "kubectl", "pip", "pytest", "python", "tensorboard"}
# What the pages' comments say of their variables.
SHAPES = {
    "README.md": {"faces": (2, 128, 128, 3)},
    "docs/generating.md": {
        "images": (8, 128, 128, 3),
        "image": (128, 64, 3),
        "green": (128, 64, 3),
    },
    "docs/serving.md": {"faces": (2, 128, 128, 3), "image": (128, 64, 3)},
}


class Reader:
    def __init__(self, request, server):
        self.fixture, self.server, self.names = request.getfixturevalue, server, {}

    def python(self, code):
        exec(self.addressed(code), self.names)

    def sh(self, code):
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            settings = [word for word in words if re.match(r"[A-Z_]+=", word)]
            if not words[len(settings) :]:
                continue
            program, *arguments = words[len(settings) :]
            if program == "tpsynth":
                self.tpsynth(*arguments, is_elsewhere=bool(settings) or "://" in line)
            elif program == "make":
                assert f"\n{arguments[-1]}:" in (ROOT / "Makefile").read_text(), line
            elif program == "curl":
                line = self.addressed(line).replace("curl", "curl --fail --noproxy '*'", 1)
                subprocess.run(line, shell=True, check=True, capture_output=True)
            elif program in SHELL_TOOLS:
                subprocess.run(line, shell=True, check=True)
            else:
                assert Path(program).name in OTHER_TOOLS, f"teach this test to run: {line}"
                for path in re.findall(r"\b(?:configs|serving|tests|tools)/[\w./-]+", line):
                    assert (ROOT / path).exists(), line

    def tpsynth(self, verb, *arguments, is_elsewhere):
        flags = dict(argument.removeprefix("--").partition("=")[::2] for argument in arguments)
        if is_elsewhere or verb in ("benchmark", "evaluate", "serve"):
            values = importlib.import_module(f"tpsynth.{verb}").FLAGS
            cli.run(lambda _: None, values, "", arguments)
            values.unparse_flags()
            return
        kind = "person" if re.search("person|people", " ".join(arguments)) else "face"
        if "source" in flags and not Path(flags["source"]).exists():
            write_photos(Path(flags["source"]), kind)
        if "extras" in flags:
            Path(flags["extras"]).mkdir()
            name = next(Path(flags["source"]).glob("*.jpg")).name
            (Path(flags["extras"]) / "traits.csv").write_text(f"file_name,hat\n{name},1\n")
        for flag, stand_ins in (("data", "data"), ("model", "runs"), ("init", "runs")):
            if flags.get(flag, "").isupper() and not Path(flags[flag]).exists():
                Path(flags[flag]).symlink_to(self.fixture(stand_ins)[kind])
        if flags.get("data") == "DATA" and re.search("init=face|multilingual", " ".join(arguments)):
            arguments = [*arguments, f"--data={self.fixture('data')['large_face']}"]
        if verb == "train":  # Checks config and data. A smoke run then stands for the result.
            self.fixture("command")(verb, *arguments, "--dry_run")
            if not flags["run"].isupper() and not Path(flags["run"]).exists():
                Path(flags["run"]).parent.mkdir(parents=True, exist_ok=True)
                Path(flags["run"]).symlink_to(self.fixture("runs")[kind])
        else:
            self.fixture("command")(verb, *arguments)
            assert "out" not in flags or Path(flags["out"]).exists()

    def addressed(self, text):
        text = re.sub(r"(localhost|127\.0\.0\.1):8500", lambda _: self.server().address, text)
        return re.sub(r"(http://)?(localhost|127\.0\.0\.1):8501", lambda _: self.server().url, text)


def write_photos(folder, kind):
    if kind == "face":
        fixtures.plain_csv(folder)
        return
    folder.mkdir(parents=True)
    for number in range(3):
        fixtures.phone_photo(corner=(300 * number, 300)).save(folder / f"{number}.jpg")
        (folder / f"{number}.txt").write_text("A man in a red shirt and black shorts.")


@pytest.fixture(scope="module")
def server():
    """Starts the default server when it is first called."""
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda: stack.enter_context(served()))


@pytest.fixture(scope="module")
def load():
    """Loads each model once."""
    load_once = functools.cache(tpsynth.load)
    return lambda model: load_once(catalogue.locate(model).resolve())


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(request, server, load, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    Path("configs").symlink_to(ROOT / "configs")
    fixtures.phone_photo().save("me.jpg")
    monkeypatch.setattr("tpsynth.load", load)
    monkeypatch.setattr(estimator, "_DEFAULT_URL", str(fixtures.MOVENET))
    if not fixtures.MOVENET.exists():
        reason = "the page's remaining examples need MoveNet in ../shared/models"
        monkeypatch.setattr(estimator, "_open_movenet", lambda _: pytest.skip(reason))
    reader = Reader(request, server)
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text(), re.S):
        getattr(reader, language)(textwrap.dedent(code))
    shapes = SHAPES.get(page, {})
    assert {name: reader.names[name].shape for name in shapes} == shapes


def test_links_lead_somewhere(root):
    for page in [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("export/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / (target or page.name)
            assert path.exists(), (page, target)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower(), (page, anchor)
