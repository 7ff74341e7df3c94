"""export/browser_example, set up as it says, in headless Chromium."""

import base64
import functools
import http.server
import io
import shutil
import subprocess
import threading

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tools.browser import CHROMIUM, chromium

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and shutil.which("npm")), reason="needs chromium and npm on PATH"
)
expect.set_options(timeout=30_000)


@pytest.fixture
def url(root, tmp_path):
    local = shutil.ignore_patterns("models", "node_modules", "package-lock.json")
    shutil.copytree(root / "export/browser_example", tmp_path, ignore=local, dirs_exist_ok=True)
    flags = "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"
    subprocess.run(["npm", "install", *flags], cwd=tmp_path, check=True, timeout=300)
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
    shutil.rmtree(tmp_path / "node_modules")  # 150 MB, which pytest would keep.


def test_it_draws_the_face_that_load_draws(url, exports, face, tmp_path):
    with chromium() as browser:
        page = browser.new_page()
        message = page.get_by_role("status")
        page.goto(url)
        expect(message).to_contain_text("tpsynth.json is missing: export the face")

        (tmp_path / "models").symlink_to(exports)
        page.reload()
        expect(message).to_have_text("Seed 0")
        page.get_by_label("Seed").fill("1.5")
        expect(message).to_have_text("A seed must be a whole number.")
        for trait in ("Smiling", "Eyeglasses"):
            page.get_by_label(trait, exact=True).check()
        page.get_by_label("Seed").fill(str(seed := -(2**53) - 1))
        expect(message).to_have_text(f"Seed {seed}")
        drawn = page.locator("canvas").evaluate("canvas => canvas.toDataURL().split(',')[1]")

    found = np.asarray(Image.open(io.BytesIO(base64.b64decode(drawn))).convert("RGB"), int)
    expected = face.traits_to_face({"Smiling": 1, "Eyeglasses": 1}, seed)
    np.testing.assert_allclose(found, expected, atol=1)
