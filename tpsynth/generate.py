"""Draws pictures from a text, or from each line of a file.

usage: tpsynth generate --model=face --text="A smiling woman with blond hair." --out=face.png
"""

import functools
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
from tpsynth.jobs import pose_files, prompts
from tpsynth.jobs.album import Album, Picture
from tpsynth.runtime import catalogue, sheets
from tpsynth_client import calls

if TYPE_CHECKING:
    from tpsynth.runtime.library import Model

_MOST_ON_A_SHEET, _MOST_IN_A_FOLDER = 4096, 1_000_000
_PER_CALL = 32
_SERIES = ("sweep", "to_text", "to_seed")
_ONLY_FOR = {"face": ("strength", *_SERIES), "person": ("reference", "pose")}
# Each flag cannot go with any of these.
_CLASHES = {
    "text": ("prompts",),
    "prompts": _SERIES,
    "strength": _SERIES,
    "sweep": ("to_text", "to_seed"),
}

type Draw = Callable[[list[str], list[int]], np.ndarray]

FLAGS = flags.FlagValues()
flags.DEFINE_string("model", None, cli.MODEL_HELP, flag_values=FLAGS)
flags.DEFINE_string("text", None, "What to draw. Or give --prompts.", flag_values=FLAGS)
flags.DEFINE_string("prompts", None, "A text file with a prompt on each line.", flag_values=FLAGS)
flags.DEFINE_string(
    "out",
    None,
    "The .png, .jpg, .webp or .gif file to write, or a folder for a file of each picture.",
    flag_values=FLAGS,
)
flags.DEFINE_enum(
    "format", None, ["png", "jpg", "jpeg", "webp"], "Of a folder's files, if not png.", FLAGS
)
flags.DEFINE_integer("seed", 0, "The first picture's seed; the others count up.", flag_values=FLAGS)
flags.DEFINE_integer(
    "count", 1, "How many pictures of each prompt.", 1, _MOST_IN_A_FOLDER, flag_values=FLAGS
)
flags.DEFINE_float(
    "strength", None, "For a face: how firmly the text holds, from 0 to 1.", 0, 1, FLAGS
)
flags.DEFINE_string(
    "sweep", None, "For a face: a trait to take from denied to affirmed, such as Smiling.", FLAGS
)
flags.DEFINE_string("to_text", None, "For a face: a second text to move to.", FLAGS)
flags.DEFINE_integer("to_seed", None, "For a face: a second seed to move to.", flag_values=FLAGS)
flags.DEFINE_integer(
    "frames",
    calls.FRAMES,
    "The steps of --sweep, --to_text or --to_seed. A .gif or .webp plays them.",
    2,
    calls.MOST_FRAMES,
    FLAGS,
)
flags.DEFINE_string(
    "reference", None, "For a person model: a photo of the person.", flag_values=FLAGS
)
flags.DEFINE_string(
    "pose",
    None,
    "For a person model: a photo whose pose to take, or keypoints as .json or .npy.",
    flag_values=FLAGS,
)
flags.DEFINE_string("pose_estimator", estimator.DEFAULT, estimator.HELP, flag_values=FLAGS)


def main(values: flags.FlagValues) -> None:
    needs_text = not _given(values, "prompts", "reference", "pose")
    cli.required(values, "model", *["text"] * needs_text, "out")
    out, folder = Path(values.out), catalogue.locate(values.model)
    is_folder, is_series = out.is_dir() or not out.suffix, bool(_given(values, *_SERIES))
    _check_flags(values, is_folder, is_series)
    texts = (
        prompts.read(Path(values.prompts)) if values.prompts else [values.text or prompts.ANYONE]
    )
    if not is_folder:
        _check_sheet(out, len(texts) * values.count * (values.frames if is_series else 1), values)
    seeds = range(values.seed, values.seed + values.count)
    wanted = [Picture(number, text, seed) for number, text in enumerate(texts, 1) for seed in seeds]
    suffix = f".{values.format or 'png'}" if is_folder else out.suffix
    album = Album(out, _recipe(folder, texts, values), suffix) if is_folder else None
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
        notes = {"prompt": "\n".join(texts), "seed": values.seed, "count": values.count}
        notes |= {name: values[name].value for name in _given(values, *_ONLY_FOR["face"])}
        if is_series:
            content = sheets.film(images, suffix, **notes)
        else:
            rows = list(zip(texts, np.split(images, len(texts)), strict=True))
            page = sheets.labelled(rows) if values.prompts else sheets.grid(images)
            content = sheets.encoded([page], suffix, **notes)
        storage.write_file(out, content)
    print(*readings, f"Wrote {out}", sep="\n")


def _given(values: flags.FlagValues, *names: str) -> list[str]:
    return [name for name in names if values[name].value not in (None, "")]


def _read(model: Model, texts: list[str], values: flags.FlagValues) -> list[str]:
    """A line for each prompt, if the model can tell what it reads."""
    if "read_text" not in model.definitions or not _given(values, "text", "prompts"):
        return []
    texts = [*texts, values.to_text] if values.to_text else texts
    readings = enumerate(prompts.readings(model, texts, bool(values.prompts)), 1)
    return [
        f"prompt {number}: {each}" if values.prompts else str(each) for number, each in readings
    ]


def _check_flags(values: flags.FlagValues, is_folder: bool, is_series: bool) -> None:
    for name in _given(values, *_CLASHES):
        if others := _given(values, *_CLASHES[name]):
            raise UsageError(f"give --{name} or --{others[0]}, not both")
    if values["frames"].present and not is_series:
        raise UsageError("--frames needs --sweep, --to_text or --to_seed")
    if is_folder and is_series:
        raise UsageError(f"--{_given(values, *_SERIES)[0]} writes one file, and --out is a folder")
    if values.format and not is_folder:
        raise UsageError("--format is for a folder: a file's name says its format")


def _check_sheet(out: Path, count: int, values: flags.FlagValues) -> None:
    if out.suffix.lower() not in sheets.FORMATS:
        raise UsageError(f"--out must name a .png, .jpg, .webp or .gif file or a folder, not {out}")
    if count > _MOST_ON_A_SHEET:
        mend = "lower --count or --frames" if _given(values, *_SERIES) else "give --out a folder"
        raise UsageError(f"a sheet holds {_MOST_ON_A_SHEET} pictures: {mend}")
    for name in _given(values, "reference", "pose", "prompts"):
        if out.resolve() == Path(getattr(values, name)).resolve():
            raise UsageError(f"--out would overwrite the {name} file {out}")


def _recipe(folder: Path, texts: list[str], values: flags.FlagValues) -> dict[str, object]:
    """What decides the pictures, by flag."""
    given = {name: values[name].value for name in ("reference", "pose")}
    plain = "seed", "count", "pose_estimator", "strength", "format"
    return {
        "model": catalogue.fingerprint(folder),
        "text" if values.text else "prompts": storage.digest(*map(str.encode, texts)),
        **{name: storage.sha256(Path(path)) if path else None for name, path in given.items()},
        **{name: values[name].value for name in plain},
    }


def _drawer(model: Model, values: flags.FlagValues) -> Draw:
    other = "face" if model.name == "person" else "person"
    if given := _given(values, *_ONLY_FOR[other]):
        raise UsageError(f"--{given[0]} needs a {other} model, and this is a {model.name} model")
    return (_person_drawer if model.name == "person" else _face_drawer)(model, values)


def _face_drawer(model: Model, values: flags.FlagValues) -> Draw:
    def series(text: str, seed: int) -> np.ndarray:
        if values.sweep:
            return model.sweep(text, values.sweep, seed, values.frames)
        to_seed = None if values.to_seed is None else values.to_seed + seed - values.seed
        return model.interpolate(text, values.to_text or None, seed, to_seed, values.frames)

    if _given(values, *_SERIES):
        return lambda texts, seeds: np.stack(list(map(series, texts, seeds, strict=True)))
    if values.strength is None:
        return model.text_to_face
    return functools.partial(model.text_to_face, strength=values.strength)


def _person_drawer(model: Model, values: flags.FlagValues) -> Draw:
    reference, keypoints = values.reference or None, None
    is_one_photo = False
    if values.pose and Path(values.pose).suffix.lower() in pose_files.SUFFIXES:
        keypoints = pose_files.read(Path(values.pose), model.height)
    elif values.pose:
        image, keypoints = tpsynth.find_person(values.pose, model.height, values.pose_estimator)
        if reference and Path(reference).resolve() == Path(values.pose).resolve():
            reference, is_one_photo = image, True
    if values.reference and not is_one_photo:
        reference = photos.as_reference(values.reference, model.height, values.pose_estimator)
    if keypoints is not None:
        return lambda texts, seeds: model.pose_to_image(texts, keypoints, reference, seeds)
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
