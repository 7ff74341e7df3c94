import re

import pytest

from tpsynth.server.process import served


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(), re.DOTALL)


def test_links_lead_somewhere(root):
    for page in [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("export/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / (target or page.name)
            assert path.exists(), (page, target)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower(), (page, anchor)


@pytest.mark.parametrize(
    ("page", "name", "shape"),
    [("README.md", "faces", (2, 64, 64, 3)), ("docs/generating.md", "image", (128, 64, 3))],
)
def test_python_examples_run(root, face, person, monkeypatch, page, name, shape):
    monkeypatch.setattr("tpsynth.load", {"face": face, "person": person}.get)
    (example,), names = blocks(root / page, "python"), {}
    exec(example, names)
    assert names[name].shape == shape


def test_the_client_example_runs_against_the_default_server(root):
    (example,), names = blocks(root / "docs" / "serving.md", "python"), {}
    with served() as server:
        exec(example.replace("localhost:8500", server.address), names)
    assert (names["faces"].shape, names["image"].shape) == ((2, 64, 64, 3), (128, 64, 3))
