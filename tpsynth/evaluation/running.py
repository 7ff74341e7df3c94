"""Runs the groups of scores that suit a model."""

import dataclasses
from pathlib import Path
from typing import Any

from tqdm import tqdm

import tpsynth
from tpsynth import storage
from tpsynth.data import shards
from tpsynth.errors import UsageError
from tpsynth.evaluation import GROUPS, Options
from tpsynth.evaluation.faces import FaceProtocol
from tpsynth.evaluation.people import PersonProtocol
from tpsynth.evaluation.photos import Photos
from tpsynth.evaluation.report import Report
from tpsynth.evaluation.results import Score
from tpsynth.runtime import DESCRIPTION

_PROTOCOLS = {"face": FaceProtocol, "person": PersonProtocol}


def evaluate(name: str, folder: Path, data: Path, options: Options) -> Report:
    manifest = shards.read_manifest(data)
    for flag, groups in (("scores", options.groups), ("skip", options.skipped)):
        if unknown := set(groups) - set(GROUPS[manifest.kind]):
            raise UsageError(
                f"--{flag} has {min(unknown)!r}: for {manifest.kind} data, "
                f"choose from {', '.join(GROUPS[manifest.kind])}"
            )
    photos = Photos(data)
    model = tpsynth.load(folder)
    if model.name != manifest.kind:
        raise UsageError(f"{name} is a {model.name} model, and {data} holds {manifest.kind} data")
    description = storage.read_description(model.folder / DESCRIPTION, "export")
    config, traits = description["config"], description["assets"].get("traits", ())
    protocol = _PROTOCOLS[model.name](model, photos, options, traits)
    sheets = protocol.sheets()
    _, height, width, _ = sheets[0].images.shape
    if (height, width) != (manifest.height, manifest.width):
        raise UsageError(
            f"{name} draws {height}x{width} pixels, and {data} holds {manifest.height}x"
            f"{manifest.width}: prepare the data at the model's size"
        )
    setting = {
        "model": name,
        "kind": model.name,
        "data": str(data),
        "data_fingerprint": manifest.fingerprint,
        "split": photos.split,
        "split_images": len(photos.validation),
        "image_size": [height, width],
        "seed": options.seed,
        "count": protocol.count,
        "tpsynth": tpsynth.__version__,
    }
    report = Report(setting, config, sheets)
    wanted = dict.fromkeys(options.groups or usual_groups(model.name, config))
    progress = tqdm(
        [group for group in wanted if group not in options.skipped],
        unit=" groups",
        leave=False,
        disable=None,
    )
    for group in progress:
        progress.set_description(group)
        try:
            results = getattr(protocol, group)()
        except UsageError as reason:
            report.not_measured[group] = " ".join(str(reason).split())
            continue
        for result in results:
            if isinstance(result, Score):
                report.scores.append(dataclasses.replace(result, group=group))
            else:
                report.sheets.append(result)
    return report


def usual_groups(kind: str, config: dict[str, Any]) -> list[str]:
    is_multilingual = "multilingual" in config.get("sentence_encoder", "").lower()
    return [group for group in GROUPS[kind] if group != "languages" or is_multilingual]
