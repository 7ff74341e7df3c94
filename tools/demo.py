"""Exports the shipped models, serves them, and draws two sheets through the client.

usage: python tools/demo.py FOLDER
"""

import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import tpsynth_client
from tpsynth.server.process import served

FACES = [
    "A smiling woman with blond hair.",
    "A man with a beard and black hair.",
    "An old man with grey hair and glasses.",
    "A young woman with dark hair and bangs, not smiling.",
    "A cheerful bald man with dark skin, against a blue background.",
]
PEOPLE = [
    "A man in a red shirt and black shorts, facing the camera.",
    "A man in a blue shirt and black shorts, facing the camera.",
    "A woman in a yellow top and blue jeans, walking to the left.",
    "A man in a white shirt and black trousers, seen from behind.",
]
SEEDS = range(8)
MARGIN, LABEL_WIDTH = 4, 230


def sheet(prompts: list[str], draw: Callable[[str], np.ndarray], zoom: int) -> Image.Image:
    """A row for each prompt, and a column for each seed."""
    rows = [draw(prompt) for prompt in prompts]
    height, width = (zoom * side for side in rows[0].shape[1:3])
    size = LABEL_WIDTH + len(SEEDS) * (width + MARGIN), MARGIN + len(rows) * (height + MARGIN)
    page = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(17)
    for index, (prompt, images) in enumerate(zip(prompts, rows, strict=True)):
        top = MARGIN + index * (height + MARGIN)
        pen.text((12, top + height / 2), textwrap.fill(prompt, 24), "black", font, anchor="lm")
        for column, image in enumerate(images):
            enlarged = Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC)
            page.paste(enlarged, (LABEL_WIDTH + column * (width + MARGIN), top))
    return page


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as models:
        for name in ("face", "person"):
            command = [sys.executable, "-m", "tpsynth.export", f"--model={name}", f"--out={models}"]
            if subprocess.run(command, check=False).returncode:
                sys.exit(1)  # It has said why.
        with (
            served(f"--models={models}") as server,
            tpsynth_client.Client(server.address) as client,
        ):
            faces = sheet(FACES, lambda text: client.text_to_face(text, SEEDS), 1)
            people = sheet(
                PEOPLE, lambda text: client.text_to_pose_to_image(text, seed=SEEDS).image, 2
            )
    for name, page in (("faces", faces), ("people", people)):
        page.save(out / f"{name}.png")
        print(f"Wrote {out / name}.png")
    print("Now draw your own: run `make playground`, and open http://127.0.0.1:8501/")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
