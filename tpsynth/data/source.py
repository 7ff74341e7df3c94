"""What a reader finds in a user's folder, before any image is opened."""

import dataclasses
from pathlib import Path

from tpsynth.data.record import Record
from tpsynth.errors import UsageError


@dataclasses.dataclass(frozen=True)
class Source:
    kind: str  # "face" or "person".
    images: Path  # Record names are relative to this folder.
    records: list[Record]  # Without images; keypoints are in the original image's pixels.
    skipped: list[tuple[str, str]]  # Name and reason.


def find(folder: Path, *names: str) -> Path | None:
    """The entry of `folder` with one of these names, in any letter case."""
    entries = {entry.name.lower(): entry for entry in folder.iterdir()}
    return next((entries[name] for name in names if name in entries), None)


def require(folder: Path, *names: str) -> Path:
    path = find(folder, *names)
    if path is None:
        raise UsageError(f"{folder} has no {' or '.join(names)}")
    return path
