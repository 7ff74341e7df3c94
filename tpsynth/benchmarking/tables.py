"""The papers' tables as Markdown: the published figures, and beside them ours."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from tpsynth.metrics.inception import NAME as INCEPTION

# The groups of `evaluate` that the columns come from.
GROUPS = {
    "face": ("fd", "attributes", "inception"),
    "person": ("transfer", "vqa", "poses", "inception"),
}


@dataclasses.dataclass(frozen=True)
class Row:
    name: str  # A flagfile's, or "shipped".
    report: dict[str, Any]  # Its scores.json, and nothing if it failed.
    steps: int = 0
    minutes: float = 0


@dataclasses.dataclass(frozen=True)
class Column:
    title: str
    score: str  # Its name, less the count.
    digits: int
    published: dict[str, str] = dataclasses.field(default_factory=dict)  # By flagfile.

    def of(self, row: Row) -> dict[str, Any]:
        scores = row.report.get("scores", {})
        return next((scores[name] for name in scores if name.rpartition("_")[0] == self.score), {})

    def show(self, value: float | None, error: float | None = None) -> str:
        return " ± ".join(f"{each:,.{self.digits}f}" for each in (value, error) if each is not None)


def _people(*figures: str) -> dict[str, str]:
    systems = "msis", "mattngan", "mpg2", "sau", "paper"
    return {f"person_{name}": figure for name, figure in zip(systems, figures, strict=True)}


_SSIM = _people("0.239 ± 0.106", "0.298 ± 0.126", "0.273 ± 0.120", "0.305 ± 0.121", "0.364 ± 0.123")
_POSE = _people("3.707 ± 0.185", "3.695 ± 0.110", "3.473 ± 0.009", "4.015 ± 0.009", "4.209 ± 0.165")
_BOTH = _people("3.790 ± 0.182", "3.726 ± 0.123", "3.486 ± 0.125", "4.071 ± 0.149", "4.218 ± 0.195")
_VQA = _people("0.275", "0.139", "0.110", "0.205", "0.334")
_FACE_IS = {"face_text2facegan": "1.4 ± 0.7", "face_paper": "1.20 ± 0.08"}
_TABLES = {
    "face": {
        "The face paper's comparison": [
            Column("FID", f"fid_{INCEPTION}", 1, {"face_paper": "3.458"}),
            Column("IS", f"is_{INCEPTION}", 2, _FACE_IS),
            Column("FD", "fd_dinov2s", 0),
            Column("Attributes", "attribute_accuracy_probe", 3),
        ],
    },
    "person": {
        "The person paper's Table 1": [
            Column("SSIM (PT)", "ssim_gaussian_transfer", 3, _SSIM),
            Column("IS (PT)", f"is_{INCEPTION}_transfer", 2, _POSE),
            Column("IS (P&AT)", f"is_{INCEPTION}_attribute_transfer", 2, _BOTH),
            Column("FID (PT)", f"fid_{INCEPTION}_transfer", 1),
            Column("FD (PT)", "fd_dinov2s_transfer", 0),
        ],
        "The person paper's Table 2": [Column("VQA", "vqa_probe", 3, _VQA)],
        "Stage I": [
            Column("Faces as asked", "direction_accuracy_joints", 2),
            Column("Plausible limbs", "plausible_limbs_99", 2),
            Column("Pose variety", "pose_variety_torsos", 2),
        ],
    },
}


def markdown(kind: str, rows: Sequence[Row]) -> str:
    """The tables of systems that were scored on one data set."""
    parts = []
    for title, columns in _TABLES[kind].items():
        parts += [f"### {title}", _table(_cells(columns, rows)), "\n".join(_orders(columns, rows))]
    spent = [[f"`{row.name}`", f"{row.steps:,}", f"{row.minutes:.1f}"] for row in rows if row.steps]
    if spent:
        parts += ["### Training", _table([["System", "Steps", "Minutes"], *spent])]
    notes = [f"- `{row.name}` has no scores." for row in rows if not row.report] + [
        f"- `{row.name}` lacks `{group}`: {reason}"
        for row in rows
        for group, reason in row.report.get("not_measured", {}).items()
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))


def _cells(columns: list[Column], rows: Sequence[Row]) -> list[list[str]]:
    listed = [["System", *(f"`{row.name}`" for row in rows), "Real pictures"]]
    for column in columns:
        if column.published:
            figures = (column.published.get(row.name, "") for row in rows)
            listed.append([f"{column.title}, published", *figures, ""])
        scores = [column.of(row) for row in rows]
        ours = (column.show(each.get("value"), each.get("standard_error")) for each in scores)
        real = next((each["real"] for each in scores if each), None)
        listed.append([column.title, *ours, column.show(real)])
    return [list(line) for line in zip(*listed, strict=True)]


def _orders(columns: list[Column], rows: Sequence[Row]) -> Iterator[str]:
    """Whether the paper's ranking holds, among those of its systems that have a score."""
    for column in columns:
        shared = [row for row in rows if row.name in column.published and column.of(row)]
        if len(shared) > 1:
            theirs = {row.name: float(column.published[row.name].split()[0]) for row in shared}
            ours = {row.name: round(column.of(row)["value"], column.digits) for row in shared}
            published, found = _ranking(theirs), _ranking(ours)
            verdict = "the same" if found == published else found
            yield f"- {column.title}. Published: {published}. Here: {verdict}."


def _ranking(values: dict[str, float]) -> str:
    return " > ".join(
        " = ".join(f"`{name}`" for name in values if values[name] == level)
        for level in sorted(set(values.values()), reverse=True)
    )


def _table(lines: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([head, "|---" * len(lines[0]) + "|", *body])
