"""From a user's folder to a prepared data folder."""

import collections
import contextlib
import dataclasses
import functools
import json
import posixpath
from collections.abc import Callable, Iterator
from pathlib import Path

from tqdm import tqdm

from tpsynth import storage
from tpsynth.body import face_frames
from tpsynth.body.estimator import PoseEstimator
from tpsynth.body.frames import NoPersonError
from tpsynth.data import extras, images, keypoint_scales, layouts, shards, splits
from tpsynth.data.folder import LINK_OUT, Folder
from tpsynth.data.images import UNREADABLE, FindPose, attach_image
from tpsynth.data.masks import MaskError
from tpsynth.data.record import SPLITS, Record
from tpsynth.data.source import Source
from tpsynth.errors import UsageError

SKIPPED = "skipped.json"

# Heights and widths.
_SIZES = {"face": [(64, 64), (128, 128), (256, 256)], "person": [(128, 64), (256, 128)]}
DEFAULT_HEIGHTS = {"face": 128, "person": 128}  # Those of the shipped models.
_CHECKED_POSES = 200

Skipped = list[tuple[str, str]]  # Name and reason.
Read = Callable[[Record], bytes]  # The image's file.


@dataclasses.dataclass(frozen=True)
class Options:
    """The flags of `tpsynth prepare`, which describes them."""

    layout: str | None = None
    kind: str | None = None
    image_size: str | None = None
    folder_per_person: bool = False
    follow_links: bool = False
    load_estimator: Callable[[], PoseEstimator] | None = None
    # Then it also estimates what a data set's own keypoints leave out, and it has to load.
    is_estimator_named: bool = False
    extras: Path | None = None


def prepare(
    path: Path, out: Path, options: Options | None = None, say: Callable[[str], object] = str
) -> tuple[shards.Manifest, dict[str, list[str]]]:
    """Returns the manifest, and the names skipped for each reason. It tells `say` its choices."""
    options = options or Options()
    if not storage.is_vacant(out):
        raise UsageError(f"{out} already exists: choose another --out")
    folder = Folder(path, options.follow_links)
    beside = Folder(options.extras, options.follow_links) if options.extras else None
    added = extras.find(folder, beside)
    layout, source = layouts.read(folder, options.layout)
    kind = _kind(folder, source, options)
    size = _size(kind, options.image_size)
    say(f"Reading {path} in the {layout} layout, as {kind} images of {size[0]}x{size[1]}.")
    skipped = list(source.skipped)
    files = _find_files(folder, source, skipped)
    records = [record for record in source.records if record.name in files]
    records = added.with_traits(records, source.images, kind, say)
    masks = added.masks_of(records, source.images, say)

    def read(record: Record) -> bytes:
        return (path / files[record.name]).read_bytes()

    find_pose, framer = None, None
    if kind == "person":
        _check_keypoints(records, source, read)
        records, find_pose = _plan_poses(records, options, skipped, say)
    elif size[0] >= face_frames.LEAST_SIZE:
        load = functools.cache(lambda: _load_face_finder(options, say))
        if options.is_estimator_named and not source.is_framed:
            load()  # Now, so that its failure is not put down to a photo.
        framer = face_frames.FaceFramer(size[0], source.is_framed, load)
    records = _with_splits(records, kind, options, read, say)
    if records and records[0].split != "train":
        raise UsageError(
            f"{path} has no training image: "
            f"it puts {records[0].name} and the rest in validation or test"
        )

    def with_image(record: Record) -> Record:
        attach = functools.partial(
            attach_image, record, read(record), size, source.is_framed, find_pose, framer
        )
        try:
            return attach(masks.get(record.name))
        except MaskError as error:
            skipped.append((str(masks[record.name]), f"{error}, so the image has none"))
            return attach()

    def with_images() -> Iterator[Record]:
        for record in tqdm(records, "prepare", unit=" images"):
            try:
                yield with_image(record)
            except NoPersonError:
                skipped.append((record.name, "no person found"))
            except keypoint_scales.MisfitError as error:
                skipped.append((record.name, str(error)))
            except UNREADABLE:
                skipped.append((record.name, "image is unreadable"))

    with storage.new_folder(out) as draft:
        manifest = shards.write(draft, with_images(), kind, *size)
        by_reason: dict[str, list[str]] = {}
        for name, reason in skipped:
            by_reason.setdefault(reason, []).append(name)
        if not manifest.count("train"):
            reasons = "".join(
                f"; {reason}: {len(names)}, such as {names[0]!r}"
                for reason, names in by_reason.items()
            )
            raise UsageError(f"{path} has no usable training image{reasons}")
        storage.write_file(draft / SKIPPED, json.dumps(by_reason, indent=1).encode())
    if framer and framer.counts:
        say(f"Faces: {'; '.join(f'{count} {how}' for how, count in framer.counts.items())}.")
    return manifest, by_reason


def _kind(folder: Folder, source: Source, options: Options) -> str:
    if source.kind and options.kind not in (None, source.kind):
        raise UsageError(f"--kind is {options.kind}, but {folder.path} is a {source.kind} data set")
    return source.kind or options.kind or layouts.guess_kind(folder, source.records)


def _size(kind: str, asked: str | None) -> tuple[int, int]:
    asked = str(DEFAULT_HEIGHTS[kind]) if asked is None else asked
    for height, width in _SIZES[kind]:
        if asked.strip().lower() in (str(height), f"{height}x{width}"):
            return height, width
    choices = " or ".join(f"{height} ({height}x{width})" for height, width in _SIZES[kind])
    raise UsageError(f"--image_size for {kind} images must be {choices}, not {asked}")


def _find_files(folder: Folder, source: Source, skipped: Skipped) -> dict[str, str]:
    """Each record's file. Records without one, and files without a record, join `skipped`."""
    prefix = posixpath.join(source.images, "")
    names = {record.name: posixpath.normpath(record.name) for record in source.records}
    claimed = {prefix + name for name in names.values()}
    claimed |= {folder.locate(posixpath.normpath(name), source.images) or "" for name, _ in skipped}
    files = {}
    for record in source.records:
        name = names[record.name]
        if name.split("/")[0] in ("", ".."):
            skipped.append((record.name, "path leaves the image folder"))
        elif folder.is_behind_link(prefix + name):
            skipped.append((record.name, LINK_OUT))
        elif not _is_utf8(record):
            skipped.append((record.name, "name or caption is not UTF-8"))
        elif (file := folder.locate(name, source.images)) and (
            file == prefix + name or file not in claimed
        ):
            files[record.name] = file
            claimed.add(file)
        else:
            skipped.append((record.name, "image is missing"))
    for rest, reason in (
        (folder.files, "file is not in the annotations"),
        (folder.links_out, LINK_OUT),
        (folder.closed, "folder cannot be read"),
    ):
        unused = sorted(name for name in rest - claimed - folder.taken if name.startswith(prefix))
        skipped += ((name.removeprefix(prefix), reason) for name in unused)
    return files


def _is_utf8(record: Record) -> bool:
    try:
        "".join([record.name, record.person, *record.captions]).encode()
    except UnicodeEncodeError:
        return False
    return True


def _plan_poses(
    records: list[Record], options: Options, skipped: Skipped, say: Callable[[str], object]
) -> tuple[list[Record], FindPose | None]:
    """The records that have keypoints or will get them, and the estimator if it is needed."""
    gaps = [record.name for record in records if record.keypoints is None]
    # Where a data set has keypoints, a gap mostly means that OpenPose saw nobody.
    if (
        gaps
        and options.load_estimator
        and (options.is_estimator_named or len(gaps) == len(records))
    ):
        say(f"Estimating keypoints for {len(gaps)} images.")
        return records, options.load_estimator().estimate
    if gaps:
        say("Some images have no keypoints: --pose_estimator=movenet would estimate them.")
    skipped += ((name, "no keypoints") for name in gaps)
    return [record for record in records if record.keypoints is not None], None


def _check_keypoints(records: list[Record], source: Source, read: Read) -> None:
    posed = [(each, each.keypoints) for each in records if each.keypoints is not None]
    sample = {}
    for record, keypoints in posed[:: len(posed) // _CHECKED_POSES + 1]:
        with contextlib.suppress(*UNREADABLE):
            sample[record.name] = keypoints, images.upright_size(images.open_photo(read(record)))
    keypoint_scales.check(sample, source.is_framed, " and ".join(source.keypoint_tables))


def _load_face_finder(options: Options, say: Callable[[str], object]) -> face_frames.Look | None:
    try:
        return options.load_estimator().look if options.load_estimator else None
    except UsageError as error:
        if options.is_estimator_named:
            raise
        say(f"Faces cannot be looked for, so each photo is cropped to its middle: {error}.")
        return None


def _copies(records: list[Record], read: Read) -> list[list[str]]:
    """The names of files with the same contents."""
    names = collections.defaultdict(list)
    for record in records:
        with contextlib.suppress(OSError):
            names[storage.digest(read(record))].append(record.name)
    return [each for each in names.values() if len(each) > 1]


def _with_splits(
    records: list[Record], kind: str, options: Options, read: Read, say: Callable[[str], object]
) -> list[Record]:
    """The records in the order of the shards, each with its split, and people with an id."""

    def name_people(name_of: Callable[[str], str]) -> list[Record]:
        return [
            each if each.person else dataclasses.replace(each, person=name_of(each.name))
            for each in records
        ]

    if options.folder_per_person:
        paths = splits.folders([record for record in records if not record.person])
        if nested := [name for name, parts in paths.items() if len(parts) > 1]:
            raise UsageError(
                f"--folder_per_person cannot tell which folder of {nested[0]} is the person: "
                "give each person one folder, or name them in a person column"
            )
        records = name_people(lambda name: "".join(paths[name]))
    if count := sum(not record.split for record in records):
        say(f"Making a split for {count} images, with each person on one side.")
    records = splits.complete(records, _copies(records, read) if count else [])
    if kind == "person":  # Or training would pair strangers as one person.
        records = name_people(str)
    return sorted(records, key=lambda record: (SPLITS.index(record.split), record.name))
