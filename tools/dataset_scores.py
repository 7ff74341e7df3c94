"""Measures how useful a synthetic data set is.

usage: python tools/dataset_scores.py MODEL DATA OUT [--size=N] [--views=8] [--seed=0]

It times `tpsynth dataset` into the folder OUT, unless that has a finished set already. DATA is the
prepared real data of the same kind. It prints JSON.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np

from tpsynth.data import preparation, shards
from tpsynth.data.record import SPLITS, Record
from tpsynth.evaluation import wardrobe
from tpsynth.evaluation.face_prompts import JUDGED
from tpsynth.evaluation.faces import FaceProtocol
from tpsynth.evaluation.people import PersonProtocol
from tpsynth.evaluation.photos import PROBE_IMAGES, Photos, pixels
from tpsynth.metrics.colours import colour_histograms
from tpsynth.metrics.dinov2 import Dinov2
from tpsynth.metrics.probes import classify, fit_probe
from tpsynth.person.clothes import body_mask

_PENALTY = 0.1
_MARGIN = 0.15  # Around the joints' mask, for hair, hands and loose clothes.
_AS_MARKET = {"navy": "blue", "light blue": "blue"}

type Labeller = Callable[[Record], str]  # Empty where the label is unknown.


def draw(model: str, kind: str, out: Path, size: int, views: int, seed: int) -> float:
    """The command's seconds, from start to end."""
    amount = [f"--count={size}"] if kind == "face" else [f"--identities={size}", f"--views={views}"]
    flags = [f"--model={model}", f"--out={out}", f"--seed={seed}", *amount]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "tpsynth", "dataset", *flags], check=True, stdout=2)
    return time.perf_counter() - start


def read_back(out: Path, height: int) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        preparation.prepare(out, data, preparation.Options(image_size=str(height)))
        return [record for split in SPLITS for record in shards.read_records(data, split)]


def matching(records: Sequence[Record]) -> dict[str, float]:
    """Rank-1, with every picture a query against all others, which has the least noise."""
    people, images = np.array([record.person for record in records]), pixels(records)
    is_same = (people[:, None] == people) & ~np.eye(len(people), dtype=bool)

    def rank_one(features: np.ndarray) -> float:
        distances = np.square(features).sum(axis=1) - 2 * features @ features.T
        np.fill_diagonal(distances, np.inf)
        return float(is_same[np.arange(len(people)), distances.argmin(axis=1)].mean())

    scale = images.shape[1] // 128
    poses = (np.array(each.keypoints) / (scale, scale, 1) for each in records)
    bodies = np.stack([body_mask(pose, _MARGIN, scale) for pose in poses])
    # Over the whole picture, the blank's shape would decide, and hide what the background tells.
    sides = np.r_[: 8 * scale, -8 * scale : 0]
    blanked = np.where(bodies[..., None], np.uint8(128), images)[:, ::2, sides]
    return {
        "chance": float(is_same.sum() / (len(people) * (len(people) - 1))),
        "histograms": rank_one(colour_histograms(images)),
        "blanked, by the sides' pixels": rank_one(blanked.reshape(len(images), -1).astype("f")),
        "blanked, by colour": rank_one(np.stack(list(map(_scenery, images, bodies, strict=True)))),
    }


def _scenery(image: np.ndarray, body: np.ndarray) -> np.ndarray:
    """The roots of the shares of 512 colours, outside the body."""
    bins = (image[~body] // 32) @ np.array([64, 8, 1])
    return np.sqrt(np.bincount(bins, minlength=512) / max(len(bins), 1), dtype="float32")


def labellers(kind: str, synthetic: Sequence[Record]) -> dict[str, Labeller]:
    def worn(record: Record) -> str:
        return _AS_MARKET.get(colour := wardrobe.worn(record)[0], colour)

    def trait(name: str) -> Labeller:
        # A model that cannot deny a trait mostly leaves it out when it is unsaid.
        unsaid = "" if any(each.traits.get(name) == -1 for each in synthetic) else "no"
        return lambda record: {1: "yes", -1: "no", 0: unsaid}[record.traits.get(name, 0)]

    if kind == "face":
        return {name: trait(name) for name in JUDGED}
    return {"sex": lambda record: wardrobe.label(record, "gender"), "upper colour": worn}


def probes(photos: Photos, synthetic: list[Record]) -> dict[str, object]:
    """Of probes that are fitted on as many synthetic pictures as real ones."""
    kind = photos.manifest.kind
    size = (FaceProtocol if kind == "face" else PersonProtocol).dinov2_size
    network, count = Dinov2(size), min(len(synthetic), len(photos.train), PROBE_IMAGES)
    chosen = Random(0).sample(synthetic, count)
    sets = {"synthetic": (chosen, network(pixels(chosen)))}
    for key, records in {"real": photos.train[:count], "validation": photos.validation}.items():
        sets[key] = records, photos.features("dinov2s-{}x{}".format(*size), network, records)
    labels = labellers(kind, synthetic)
    report = {"pictures": count, "on DINOv2": accuracies(labels, sets)}
    if kind == "person":  # As `evaluate` judges colours, of which DINOv2 keeps little.
        for key, (records, features) in sets.items():
            sets[key] = records, np.hstack([features, colour_histograms(pixels(records))])
        report["on DINOv2 and colour histograms"] = accuracies(labels, sets)
    return report


def accuracies(
    labels: dict[str, Labeller], sets: dict[str, tuple[list[Record], np.ndarray]]
) -> dict[str, object]:
    """Balanced accuracy on the validation set, over the classes that every set has."""
    scores: dict[str, dict[str, float]] = {"synthetic": {}, "real": {}}
    for name, label in labels.items():
        values = {key: np.array(list(map(label, records))) for key, (records, _) in sets.items()}
        truth = values["validation"]
        classes = sorted(set(truth).intersection(*values.values()) - {""})
        if len(classes) < 2:
            sys.exit(f"too few pictures to fit a probe of {name}")
        for key, own in scores.items():
            known = np.isin(values[key], classes)
            numbers = np.searchsorted(classes, values[key][known])
            probe = fit_probe(sets[key][1][known], numbers, _PENALTY)
            found = np.take(classes, classify(probe, sets["validation"][1]))
            own[name] = float(np.mean([np.mean(found[truth == each] == each) for each in classes]))
    return {**scores, "share": sum(scores["synthetic"].values()) / sum(scores["real"].values())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--size", type=int, help="identities (1000) or faces (6000)")
    parser.add_argument("--views", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    photos, report = Photos(given.data), dict[str, object]()
    kind = photos.manifest.kind
    if not (given.out / "README.md").exists():
        size = given.size or (PROBE_IMAGES if kind == "face" else 1000)
        report["seconds"] = draw(given.model, kind, given.out, size, given.views, given.seed)
    records = read_back(given.out, photos.manifest.height)
    if kind == "person":
        report["rank-1 of the test half"] = matching([r for r in records if r.split == "test"])
        report["rank-1 of the real validation split"] = matching(photos.validation)
    print(json.dumps(report | {"probes": probes(photos, records)}, indent=1))


if __name__ == "__main__":
    main()
