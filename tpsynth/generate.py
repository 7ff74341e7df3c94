"""Draws pictures from a text, or from each line of a file.

usage: tpsynth generate --model=face --text="A smiling woman with blond hair." --out=face.png
"""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from absl import flags
from tqdm import tqdm

import tpsynth
from tpsynth import cli, silence, storage
from tpsynth.body import estimator, photos
from tpsynth.errors import UsageError
from tpsynth.jobs import prompts
from tpsynth.jobs.album import Album, Picture
from tpsynth.runtime import catalogue, sheets
from tpsynth_client import calls

if TYPE_CHECKING:
    from tpsynth.runtime.library import Model

_DRAWN = {
    "face": "sex, age, hair, expression, glasses or the like",
    "person": "sex, clothes, their colours or the way the person faces",
}
_MOST_ON_A_SHEET = 4096
_PER_CALL = 32

type Draw = Callable[[list[str], list[int]], np.ndarray]

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string("text", None, "What to draw. Or give --prompts.", flag_values=FLAGS)
flags.DEFINE_string("prompts", None, "A text file with a prompt on each line.", flag_values=FLAGS)
flags.DEFINE_string(
    "out",
    None,
    "The PNG file to write. With --prompts, a labelled sheet, or a folder for one PNG each.",
    flag_values=FLAGS,
)
flags.DEFINE_integer("seed", 0, "The first picture's seed; the others count up.", flag_values=FLAGS)
flags.DEFINE_integer(
    "count", 1, "How many pictures of each prompt.", 1, _MOST_ON_A_SHEET, flag_values=FLAGS
)
flags.DEFINE_string(
    "reference", None, "For a person model: a photo of the person.", flag_values=FLAGS
)
flags.DEFINE_string(
    "pose", None, "For a person model: a photo whose pose to take.", flag_values=FLAGS
)
flags.DEFINE_string("pose_estimator", estimator.DEFAULT, estimator.HELP, flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    cli.required(values, "model", "prompts" if values.prompts else "text", "out")
    if values.prompts and values.text:
        raise UsageError("give --text or --prompts, not both")
    out, folder = Path(values.out), catalogue.locate(values.model)
    texts = prompts.read(Path(values.prompts)) if values.prompts else [values.text]
    is_folder = bool(values.prompts) and (out.is_dir() or not out.suffix)
    if not is_folder:
        _check_sheet(out, len(texts) * values.count, values)
    seeds = range(values.seed, values.seed + values.count)
    wanted = [Picture(number, text, seed) for number, text in enumerate(texts, 1) for seed in seeds]
    album = Album(out, _recipe(folder, texts, values)) if is_folder else None
    silence.start_tensorflow()
    model = tpsynth.load(folder)
    readings = _read(model, texts, values)
    draw, is_quiet = _drawer(model, values), not values.prompts and len(wanted) <= _PER_CALL
    if album:
        with album:
            for picture, image in _drawn(draw, album.missing(wanted), len(wanted), is_quiet):
                album.add(picture, image)
    else:
        images = np.stack([image for _, image in _drawn(draw, wanted, len(wanted), is_quiet)])
        rows = list(zip(texts, np.split(images, len(texts)), strict=True))
        page = sheets.labelled(rows) if values.prompts else sheets.grid(images)
        notes = {"prompt": "\n".join(texts), "seed": values.seed, "count": values.count}
        storage.write_file(out, sheets.png(page, **notes))
    print(*readings, f"Wrote {out}", sep="\n")


def _read(model: Model, texts: list[str], values: flags.FlagValues) -> list[str]:
    """A line for each prompt, if the model can tell what it reads."""
    if "read_text" not in model.definitions:
        return []
    lines = []
    for number, reading in enumerate(model.read_text(texts), 1):
        place = f"prompt {number}: " if values.prompts else ""
        if reading.ignored and not reading.said:
            raise UsageError(
                f"{place}the model can draw nothing that the text says (ignored: "
                f"{' '.join(reading.ignored)}): describe {_DRAWN[model.name]}"
            )
        lines.append(f"{place}{reading}")
    return lines


def _check_sheet(out: Path, count: int, values: flags.FlagValues) -> None:
    if out.suffix.lower() != ".png" or out.is_dir():
        raise UsageError(f"--out must name a .png file, or with --prompts a folder, not {out}")
    if count > _MOST_ON_A_SHEET:
        raise UsageError(f"a sheet holds {_MOST_ON_A_SHEET} pictures: give --out a folder")
    for name in ("reference", "pose", "prompts"):
        if (given := values[name].value) and out.resolve() == Path(given).resolve():
            raise UsageError(f"--out would overwrite the {name} file {out}")


def _recipe(folder: Path, texts: list[str], values: flags.FlagValues) -> dict[str, object]:
    """What decides the pictures, by flag."""
    given = {name: values[name].value for name in ("reference", "pose")}
    return {
        "model": catalogue.fingerprint(folder),
        "prompts": storage.digest(*map(str.encode, texts)),
        **{name: storage.sha256(Path(path)) if path else None for name, path in given.items()},
        **{name: values[name].value for name in ("seed", "count", "pose_estimator")},
    }


def _drawer(model: Model, values: flags.FlagValues) -> Draw:
    if model.name != "person":
        if given := [name for name in ("reference", "pose") if values[name].value]:
            raise UsageError(f"--{given[0]} needs a person model, and this is a face model")
        return model.text_to_face

    def find(photo: str) -> calls.Person:
        return tpsynth.find_person(photo, model.height, values.pose_estimator)

    posed = find(values.pose) if values.pose else None
    reference = values.reference or None
    if posed and reference and Path(reference).resolve() == Path(values.pose).resolve():
        reference = posed.image
    elif reference:
        reference = photos.as_reference(reference, model.height, values.pose_estimator)
    if posed:
        return lambda texts, seeds: model.pose_to_image(texts, posed.keypoints, reference, seeds)
    return lambda texts, seeds: model.text_to_pose_to_image(texts, reference, seeds).image


def _drawn(
    draw: Draw, pictures: list[Picture], total: int, is_quiet: bool
) -> Iterator[tuple[Picture, np.ndarray]]:
    """Each with its pixels. Many share a call, which is much faster."""
    done = total - len(pictures)
    with tqdm(None, "generate", total, unit=" pictures", initial=done, disable=is_quiet) as bar:
        for some in itertools.batched(pictures, _PER_CALL, strict=False):
            images = draw([each.prompt for each in some], [each.seed for each in some])
            yield from zip(some, images, strict=True)
            bar.update(len(some))


if __name__ == "__main__":
    cli.run(main, FLAGS, __doc__)
