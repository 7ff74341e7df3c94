"""The name that an export is served under. By default it never replaces another model."""

import re
from pathlib import Path
from typing import Any

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth.runtime import DESCRIPTION, models
from tpsynth.training import folder as model_folder

SHIPPED = ["shipped"]
# Exports from before 0.4.0 record no origin. These are the shipped ones' model, init and steps.
_EARLIER_SHIPPED = {
    ("face", "", 9500),
    ("face", "", 18200),
    ("face", "face", 6000),
    ("face", "sharpened", 4500),
    ("person", "", 6000),
    ("person", "person", 7000),
    ("person", "person", 10800),
}
# Safe as a folder, and in a REST address, where a slash or colon ends the name.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


def check(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"--name takes letters and digits, and _ . - after the first of them, not {name!r}"
        )


def origin_of_run(folder: Path) -> list[str]:
    """Two marks, of which either identifies a run: it may be moved, or trained anew in place."""
    run = model_folder.Description.read(folder)
    training = run.data, sorted(model_folder.fixed_settings(run.config).items())
    return [storage.digest(bytes(folder.resolve())), storage.digest(repr(training).encode())]


def choose(out: Path, export: dict[str, Any], run_name: str | None) -> str:
    """The model's kind, or else its run folder's name, whichever holds no other model in `out`."""
    names = [models.name_of(export["model"], export["config"])]
    if own := "-".join(_NAME.findall(run_name or "")):
        names.append(own)
    served = {name: _newest(out / name) for name in names}
    same = [name for name, other in served.items() if other and _share_origin(export, other)]
    if choices := same or [name for name, other in served.items() if not other]:
        return choices[0]
    raise UsageError(
        f"{out / names[-1]} holds a model of another origin: "
        f"give this one a --name of its own, or replace that one with --name={names[-1]}"
    )


def versions(folder: Path) -> dict[int, Path]:
    return {int(entry.name): entry for entry in storage.entries(folder) if entry.name.isdecimal()}


def _newest(parent: Path) -> dict[str, Any] | None:
    for _, version in sorted(versions(parent).items(), reverse=True):
        if (version / DESCRIPTION).exists():
            return storage.read_description(version / DESCRIPTION, "export")
        if (version / "saved_model.pb").exists():  # Some other program's.
            return {"model": None}
    return None


def _share_origin(new: dict[str, Any], old: dict[str, Any]) -> bool:
    if new["model"] != old["model"]:
        return False
    first, second = map(_origin, (new, old))
    if (first and second) or SHIPPED in (first, second):
        return not set(first).isdisjoint(second)
    # One of them is an early export of a run, so the settings must tell.
    ours, theirs = (model_folder.fixed_settings(each["config"]) for each in (new, old))
    return all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())


def _origin(export: dict[str, Any]) -> list[str]:
    marks = export["model"], export["config"].get("init", ""), export["config"].get("steps")
    return export.get("origin", SHIPPED if marks in _EARLIER_SHIPPED else [])
