"""Each training photo's masks of the person and the two garments, found once and cached."""

import collections
import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from tpsynth import storage
from tpsynth.body import garments, joints
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.data import images
from tpsynth.data.record import Record
from tpsynth.person import clothes


def find_masks(
    records: Sequence[Record], scale: int, mapper: Callable[..., Iterable[Any]] = map
) -> tuple[np.ndarray, np.ndarray]:
    """uint8 [N, 128, 64, 3]: person, upper and lower garment. And their colours [N, 2, 3]."""

    def fill(draft: Path) -> None:
        shape = len(records), HEIGHT, WIDTH, 3
        masks = np.lib.format.open_memmap(draft / "masks.npy", "w+", "uint8", shape)
        colours = np.empty((len(records), 2, 3), "float32")
        albums = collections.defaultdict(list)
        for row, record in enumerate(records):
            albums[record.person].append(row)
        found = mapper(
            functools.partial(_of_one_person, scale),
            ([records[row] for row in rows] for rows in albums.values()),
        )
        for rows, pair in zip(
            tqdm(albums.values(), "garments", unit=" people"), found, strict=True
        ):
            masks[rows], colours[rows] = pair
        masks.flush()
        np.save(draft / "colours.npy", colours)

    contents = (
        part
        for each in records
        for part in (
            each.image,
            each.mask,
            each.person.encode(),
            np.array(each.keypoints).tobytes(),
        )
    )
    version = storage.digest(*contents)
    folder = storage.cached_folder(f"garments/{garments.VERSION}-{version}", fill)
    return np.load(folder / "masks.npy", "r"), np.load(folder / "colours.npy")


def _of_one_person(scale: int, records: list[Record]) -> tuple[np.ndarray, list[np.ndarray]]:
    photos, bodies, poses = zip(*(_parts(record, scale) for record in records), strict=True)
    found = garments.find(photos, bodies, poses)
    masks = np.concatenate([np.stack(bodies)[..., None], found], axis=-1)
    return masks, list(map(garments.mean_colours, photos, found, strict=True))


def _parts(record: Record, scale: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Photo, mask and pose at 128x64. Without a mask of its own, the joints give a rough one."""
    pose, mask = joints.scaled(record.keypoints, 1 / scale), images.decode_mask(record)
    mask = np.uint8(255) * clothes.body_mask(pose) if mask is None else mask[::scale, ::scale]
    return images.decode(record)[::scale, ::scale], mask, pose
