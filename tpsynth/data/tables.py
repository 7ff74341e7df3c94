"""Tables of plain words and numbers, however they were saved."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from tpsynth.errors import UsageError
from tpsynth.storage import read_text

Value = TypeVar("Value")
Row = tuple[int, list[str]]  # Line number and cells.

_MARKS = re.compile(r"[,;:|\t]")
_WORD = re.compile(r"""[^\s,;:|"'\[\]]+""")


def read_rows(path: Path) -> Iterator[Row]:
    """The rows that are not empty, split at every separator, without quotes or brackets."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if cells := _WORD.findall(line):
            yield number, cells


def read_columns(path: Path, key: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Rows by column name, for tables with empty cells. The header is the line naming `key`."""
    header: list[str] = []
    for number, line in enumerate(read_text(path).lower().splitlines(), 1):
        cells = [" ".join(_WORD.findall(cell)) for cell in _MARKS.split(line)]
        if not header:
            header = [cell.replace(" ", "_") for cell in cells] if key in cells else []
        elif any(cells):
            row = dict(zip(header, cells, strict=False))
            if any(cells[len(header) :]) or not row.get(key):
                raise UsageError(f"{path}, line {number}: the row does not fit the header")
            yield number, {name: cell for name, cell in row.items() if name and cell}
    if not header:
        raise UsageError(f"{path} has no header with the column '{key}'")


def by_image(
    path: Path, rows: Iterator[Row], parse: Callable[[list[str]], Value], expected: str
) -> dict[str, Value]:
    """Maps the file name that starts each row to `parse` of the rest, which may raise ValueError.

    Rows above the first file name are titles or headers.
    """
    table: dict[str, Value] = {}
    for number, (name, *cells) in rows:
        is_image = name.lower().endswith((".jpg", ".jpeg", ".png", ".bmp", ".webp"))
        if not is_image and not table:
            continue
        try:
            if not is_image:
                raise ValueError(name)
            value = parse(cells)
        except ValueError:
            raise UsageError(
                f"{path}, line {number}: expected a file name and {expected}"
            ) from None
        if table.setdefault(name, value) != value:
            raise UsageError(f"{path}, line {number}: {name} is listed twice, with other values")
    if not table:
        raise UsageError(f"{path} has no row with a file name and {expected}")
    return table
