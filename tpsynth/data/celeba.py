"""Reads CelebA's layout."""

from pathlib import Path

from tpsynth.data.record import SPLITS, Record
from tpsynth.data.source import Source, find, require
from tpsynth.data.tables import by_image, read_rows
from tpsynth.errors import UsageError

MARKERS = ("list_attr_celeba.txt", "list_attr_celeba.csv")

ATTRIBUTES = tuple(
    """5_o_Clock_Shadow Arched_Eyebrows Attractive Bags_Under_Eyes Bald Bangs Big_Lips Big_Nose
    Black_Hair Blond_Hair Blurry Brown_Hair Bushy_Eyebrows Chubby Double_Chin Eyeglasses Goatee
    Gray_Hair Heavy_Makeup High_Cheekbones Male Mouth_Slightly_Open Mustache Narrow_Eyes No_Beard
    Oval_Face Pale_Skin Pointy_Nose Receding_Hairline Rosy_Cheeks Sideburns Smiling Straight_Hair
    Wavy_Hair Wearing_Earrings Wearing_Hat Wearing_Lipstick Wearing_Necklace Wearing_Necktie
    Young""".split()
)


def read(folder: Path) -> Source:
    attributes = _read_attributes(require(folder, *MARKERS))
    partition = require(folder, "list_eval_partition.txt", "list_eval_partition.csv")
    splits = by_image(partition, read_rows(partition), _parse_split, "0, 1 or 2")
    images = require(folder, "img_align_celeba")
    records = [
        Record(name, splits[name], attributes=held)
        for name, held in attributes.items()
        if name in splits
    ]
    skipped = [(name, f"not in {partition.name}") for name in attributes if name not in splits]
    skipped += [(name, "no attributes") for name in splits if name not in attributes]
    return Source("face", find(images, images.name.lower()) or images, records, skipped)


def _read_attributes(path: Path) -> dict[str, tuple[str, ...]]:
    spellings = {name.lower(): name for name in ATTRIBUTES}
    rows = read_rows(path)
    header = next((cells for _, cells in rows if "smiling" in map(str.lower, cells)), [])
    columns = [spellings[cell.lower()] for cell in header if cell.lower() in spellings]
    if missing := [name for name in ATTRIBUTES if name not in columns]:
        raise UsageError(f"{path} has no header with the column {missing[0]}")

    def parse(cells: list[str]) -> tuple[str, ...]:
        values = [float(cell) for cell in cells]
        if not set(values) <= {-1, 0, 1}:
            raise ValueError(cells)
        return tuple(sorted(name for name, value in zip(columns, values, strict=True) if value > 0))

    return by_image(path, rows, parse, f"{len(columns)} values of 1 or -1")


def _parse_split(cells: list[str]) -> str:
    (cell,) = cells
    return SPLITS[(0.0, 1.0, 2.0).index(float(cell))]
