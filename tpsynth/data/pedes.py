"""Reads CUHK-PEDES's layout, with keypoints in Pose-Transfer's format."""

import collections
import itertools
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from tpsynth.data.record import Record
from tpsynth.data.source import Source, find, require
from tpsynth.data.tables import by_image, read_columns, read_rows
from tpsynth.errors import UsageError
from tpsynth.storage import read_json

MARKERS = ("reid_raw.json",)

_AXES = ("keypoints_x", "keypoints_y")
_SPLITS = {"train": "train", "val": "validation", "validation": "validation", "test": "test"}


def read(folder: Path) -> Source:
    path = require(folder, *MARKERS)
    entries = read_json(path)
    if not isinstance(entries, list):
        raise UsageError(f"{path} must hold a list of entries")
    poses = _read_poses(require(folder, "keypoints.csv"))
    attributes = _read_attributes(find(folder, "attributes.csv"))
    records, skipped = [], []
    splits: dict[str, str] = {}
    parsed: dict[str, tuple[str, str, str, tuple[str, ...]]] = {}
    for number, entry in enumerate(entries, 1):
        fields = _parse_entry(entry, f"{path}, entry {number}")
        if parsed.setdefault(fields[0], fields) != fields:
            raise UsageError(
                f"{path}, entry {number}: {fields[0]} is listed twice, with other values"
            )
    base_names = collections.Counter(PurePosixPath(name).name for name in parsed)
    for name, split, person, captions in parsed.values():
        if splits.setdefault(person, split) != split:
            raise UsageError(f"{path}: person {person} is in both {splits[person]} and {split}")
        base_name = PurePosixPath(name).name  # Enough, unless two folders share it.
        pose = poses.get(name) or (poses.get(base_name) if base_names[base_name] == 1 else None)
        if not captions:
            skipped.append((name, "no caption"))
        elif pose is None or max(pose) < 0:
            skipped.append((name, "no keypoints"))
        else:
            held = attributes.get(person, ())
            records.append(Record(name, split, b"", person, captions, held, _keypoints(pose)))
    return Source("person", require(folder, "imgs"), records, skipped)


def _parse_entry(entry: Any, place: str) -> tuple[str, str, str, tuple[str, ...]]:
    try:
        fields = {key.strip().lower(): value for key, value in entry.items()}
        texts = [fields["captions"]] if isinstance(fields["captions"], str) else fields["captions"]
        captions = tuple(" ".join(text.split()) for text in texts if text.strip())
        name = fields["file_path"].strip().replace("\\", "/")
        return name, _SPLITS[fields["split"].strip().lower()], _person(fields["id"]), captions
    except (AttributeError, KeyError, TypeError):
        raise UsageError(
            f"{place}: expected file_path, id, captions, and a split of train, val or test"
        ) from None


def _person(identifier: object) -> str:
    """Spreadsheets turn 0002 into 2 or 2.0."""
    return str(identifier).strip().lower().removesuffix(".0").lstrip("0") or "0"


def _read_poses(path: Path) -> dict[str, tuple[float, ...]]:
    """Each image's 18 y values and 18 x values. y comes first unless the header says otherwise."""
    cells = (cell.lower() for _, row in itertools.islice(read_rows(path), 10) for cell in row)
    x_is_first = next((cell for cell in cells if cell in _AXES), None) == _AXES[0]

    def parse(cells: list[str]) -> tuple[float, ...]:
        pose = tuple(float(cell) for cell in cells)
        if len(pose) != 36 or not np.isfinite(pose).all():
            raise ValueError(cells)
        return pose[18:] + pose[:18] if x_is_first else pose

    return by_image(path, read_rows(path), parse, "two lists of 18 numbers")


def _keypoints(pose: tuple[float, ...]) -> np.ndarray:
    y, x = np.array(pose, "float32").reshape(2, 18)
    visible = (x >= 0) & (y >= 0)
    return np.where(visible[:, None], np.stack([x, y, np.ones_like(x)], axis=1), 0)


def _read_attributes(path: Path | None) -> dict[str, tuple[str, ...]]:
    if path is None:
        return {}
    attributes: dict[str, tuple[str, ...]] = {}
    for number, row in read_columns(path, "id"):
        person = _person(row.pop("id"))
        held = tuple(sorted(f"{name}={value}" for name, value in row.items()))
        if attributes.setdefault(person, held) != held:
            raise UsageError(
                f"{path}, line {number}: id {person} is listed twice, with other values"
            )
    return attributes
