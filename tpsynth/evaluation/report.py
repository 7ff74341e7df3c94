"""An evaluation as JSON, as one HTML page, and as a table for the terminal."""

import base64
import dataclasses
import json
import os
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.evaluation.results import Score, Sheet
from tpsynth.runtime.sheets import labelled, png

SCORES, PAGE = "scores.json", "report.html"

_FORMAT = "evaluation"
_AS_FILES = ("samples", "seeds", "traits", "copies")  # Only the last shows the data set's images.
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .4rem .4rem; text-align: right; vertical-align: top; white-space: nowrap;
  font-variant-numeric: tabular-nums; border-bottom: 1px solid #8884; }
th:first-child, td:first-child { text-align: left; white-space: normal; }
details table { max-width: 30rem; font-size: .875rem; }
details td { padding: .1rem .2rem; }
small, summary, figcaption, dt { opacity: .75; font-size: .875rem; }
small { display: block; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1rem; align-items: baseline; }
dd, figure { margin: 0; }
img { width: 100%; display: block; margin-top: .4rem; }
"""


@dataclasses.dataclass
class Report:
    setting: dict[str, Any]
    config: dict[str, Any]
    sheets: list[Sheet]
    scores: list[Score] = dataclasses.field(default_factory=list)
    not_measured: dict[str, str] = dataclasses.field(default_factory=dict)  # Group, then reason.

    def write(self, folder: Path) -> None:
        scores = {score.name: dataclasses.asdict(score) for score in self.scores}
        for fields in scores.values():
            del fields["name"]
        document = {"format": _FORMAT, "format_version": 1, **self.setting}
        document |= {"scores": scores, "not_measured": self.not_measured, "config": self.config}
        storage.write_file(folder / SCORES, (json.dumps(document, indent=1) + "\n").encode())
        storage.write_file(folder / PAGE, self.page().encode(errors="replace"))
        sheets = {sheet.name: sheet for sheet in self.sheets}
        for name in _AS_FILES:
            if name in sheets:
                storage.write_file(folder / f"{name}.png", _png(sheets[name]))
            else:  # An earlier report's.
                (folder / f"{name}.png").unlink(missing_ok=True)

    def table(self) -> str:
        rows = [("score", "model", "+-", "real")]
        rows += [(score.name, *_figures(score)) for score in self.scores]
        width = max(len(row[0]) for row in rows)
        lines = [
            name.ljust(width) + "".join(f"{cell:>9}" for cell in cells) for name, *cells in rows
        ]
        lines += [f"{group}: not measured: {why}" for group, why in self.not_measured.items()]
        return "\n".join(lines)

    def page(self) -> str:
        title = escape(f"Evaluation of {self.setting['model']}")
        missing = f"<h2>Not measured</h2>{_definitions(self.not_measured)}"
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>"
            f"{_definitions(self.setting)}<h2>Scores</h2><table>"
            "<tr><th>Score<th>Model<th>&plusmn; s.e.<th>Real</tr>"
            f"{''.join(map(_row, self.scores))}</table>{missing if self.not_measured else ''}"
            "<h2>Sheets</h2><p>Sheets after the first two may show images and captions of the data "
            f"set, whose terms then apply to this page.</p>{''.join(map(_figure, self.sheets))}\n"
        )


def check_folder(folder: Path) -> None:
    """Refuses a folder in which the report would replace anything but an earlier one."""
    if not storage.is_remote(folder):  # Better now than after minutes of scoring.
        existing = next(each for each in (folder, *folder.parents) if each.exists())
        if not existing.is_dir():
            raise UsageError(f"--out must name a folder, and {existing} is a file")
        if not os.access(existing, os.W_OK):
            raise UsageError(f"cannot write in {existing}: choose another --out")
    names = [SCORES, PAGE, *(f"{name}.png" for name in _AS_FILES)]
    if taken := [name for name in names if (folder / name).exists()]:
        earlier = storage.read_json(folder / SCORES) if SCORES in taken else None
        if not isinstance(earlier, dict) or earlier.get("format") != _FORMAT:
            raise UsageError(f"{folder / taken[0]} is not from an evaluation: choose another --out")


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.{1 if abs(value) >= 10 else 3}f}"


def _figures(score: Score) -> tuple[str, str, str]:
    return _number(score.value), _number(score.standard_error), _number(score.real)


def _definitions(pairs: dict[str, Any]) -> str:
    rows = (f"<dt>{escape(key)}<dd>{escape(str(value))}" for key, value in pairs.items())
    return f"<dl>{''.join(rows)}</dl>"


def _row(score: Score) -> str:
    details = "".join(
        f"<tr><td>{escape(name)}<td>{_number(each.value)}<td>{_number(each.real)}"
        for name, each in score.details.items()
    )
    if details:
        heading = "<tr><td><td>Model<td>Real"
        details = f"<details><summary>Details</summary><table>{heading}{details}</table></details>"
    cells = "".join(f"<td>{figure}" for figure in _figures(score))
    about = f"<small>{escape(score.about)}</small>"
    return f"<tr><td><code>{escape(score.name)}</code>{about}{details}{cells}</tr>"


def _figure(sheet: Sheet) -> str:
    name, about = escape(sheet.name.replace("_", " ")), escape(sheet.about)
    source = f"data:image/png;base64,{base64.b64encode(_png(sheet)).decode()}"
    labels = "".join(f"<li>{escape(label)}" for label in sheet.labels)
    return (
        f'<h3>{name}</h3><figure><figcaption>{about}</figcaption><img alt="{name}" src="{source}">'
        f"</figure><details><summary>Each image, row by row</summary><ol>{labels}</ol></details>"
    )


def _png(sheet: Sheet) -> bytes:
    rows = sheet.images.reshape(-1, sheet.columns, *sheet.images.shape[1:])
    if sheet.titles:
        return png(labelled(list(zip(sheet.titles, rows, strict=True))))
    return png(Image.fromarray(np.vstack([np.hstack(list(row)) for row in rows])))
