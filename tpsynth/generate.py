"""Draws pictures from a text, side by side in one PNG.

usage: tpsynth generate --model=face --text="A smiling woman with blond hair." --out=face.png
"""

import io
from pathlib import Path

import numpy as np
from absl import flags
from PIL import Image

import tpsynth
from tpsynth import cli, storage
from tpsynth.errors import UsageError
from tpsynth.inference import catalogue

_COLUMNS = 8

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string("text", None, "What to draw, in English.", flag_values=FLAGS)
flags.DEFINE_string("out", None, "The PNG file to write.", flag_values=FLAGS)
flags.DEFINE_integer("seed", 0, "The first picture's seed; the others count up.", flag_values=FLAGS)
flags.DEFINE_integer("count", 1, "How many pictures.", 1, 4096, flag_values=FLAGS)
flags.DEFINE_string(
    "reference", None, "For a person model: a photo of the person.", flag_values=FLAGS
)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "text", "out")
    out, folder = Path(values.out), catalogue.locate(values.model)
    if out.suffix.lower() != ".png" or out.is_dir():
        raise UsageError(f"--out must name a .png file, not {out}")
    if values.reference and out.resolve() == Path(values.reference).resolve():
        raise UsageError(f"--out would overwrite the reference photo {out}")
    cli.start_tensorflow()
    model, seeds = tpsynth.load(folder), range(values.seed, values.seed + values.count)
    if model.name == "person":
        images = model.text_to_pose_to_image(values.text, values.reference or None, seeds).image
    elif values.reference:
        raise UsageError("--reference needs a person model, and this is a face model")
    else:
        images = model.text_to_face(values.text, seeds)
    buffer = io.BytesIO()
    _grid(images).save(buffer, "PNG")
    storage.write_file(out, buffer.getvalue())
    print(f"Wrote {out}")


def _grid(images: np.ndarray) -> Image.Image:
    count, height, width, _ = images.shape
    grid = Image.new("RGB", (min(count, _COLUMNS) * width, -(-count // _COLUMNS) * height), "white")
    for index, image in enumerate(images):
        grid.paste(Image.fromarray(image), (index % _COLUMNS * width, index // _COLUMNS * height))
    return grid


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
