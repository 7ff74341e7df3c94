"""From a user's folder to a prepared data folder."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from tpsynth import storage
from tpsynth.data import celeba, pedes, shards
from tpsynth.data.images import attach_image
from tpsynth.data.record import SPLITS, Record
from tpsynth.data.source import Source, find
from tpsynth.errors import UsageError

SKIPPED = "skipped.json"

_READERS = {"celeba": celeba, "pedes": pedes}
_SIZES = {"face": (64, 64), "person": (128, 64)}


def prepare(
    folder: Path, out: Path, layout: str | None = None
) -> tuple[shards.Manifest, dict[str, list[str]]]:
    """Returns the manifest, and the names that were skipped for each reason."""
    if not folder.is_dir():
        raise UsageError(f"the source folder {folder} does not exist")
    if not storage.is_vacant(out):
        raise UsageError(f"{out} already exists: choose another --out")
    source: Source = _READERS[layout or _recognise(folder)].read(folder)
    height, width = _SIZES[source.kind]
    with storage.new_folder(out) as draft:
        records = _with_images(source, height, width)
        manifest = shards.write(draft, records, source.kind, height, width)
        skipped: dict[str, list[str]] = {}
        for name, reason in [*source.skipped, *_unlisted(source)]:
            skipped.setdefault(reason, []).append(name)
        if not manifest.count("train"):
            reasons = "".join(f"; {reason}: {len(names)}" for reason, names in skipped.items())
            raise UsageError(f"{folder} has no usable training image{reasons}")
        storage.write_file(draft / SKIPPED, json.dumps(skipped, indent=1).encode())
    return manifest, skipped


def _recognise(folder: Path) -> str:
    for layout, reader in _READERS.items():
        if find(folder, *reader.MARKERS):
            return layout
    markers = ", ".join(marker for reader in _READERS.values() for marker in reader.MARKERS)
    raise UsageError(f"{folder} is in no known layout: it has none of {markers}")


def _with_images(source: Source, height: int, width: int) -> Iterator[Record]:
    """Records with their images, by split. Those that fail are added to `source.skipped`."""
    records = sorted(source.records, key=lambda record: (SPLITS.index(record.split), record.name))
    for record in tqdm(records, "prepare", unit=" images"):
        name = Path(os.path.normpath(record.name))
        if name.is_absolute() or ".." in name.parts:
            source.skipped.append((record.name, "path leaves the image folder"))
            continue
        try:
            yield attach_image(record, source.images / name, height, width)
        except FileNotFoundError:
            source.skipped.append((record.name, "image is missing"))
        except (OSError, ValueError, Image.DecompressionBombError):
            source.skipped.append((record.name, "image is unreadable"))


def _unlisted(source: Source) -> Iterator[tuple[str, str]]:
    names = [record.name for record in source.records] + [name for name, _ in source.skipped]
    listed = set(map(os.path.normpath, names))
    for path in sorted(source.images.rglob("*")):
        name = str(path.relative_to(source.images))
        if name not in listed and path.is_file():
            yield name, "file is not in the annotations"
