"""Makes a run the shipped model of its kind.

usage: python tools/ship.py RUN [TRAIT ...]

Each TRAIT is one that the run's pictures do not obey. Words for it are reported as ignored.
A minus before it stands for its denial alone.
"""

import copy
import sys
from pathlib import Path

from tpsynth.runtime import models
from tpsynth.training import weights
from tpsynth.training.config import HEAD
from tpsynth.training.folder import WEIGHTS, Description


def ship(run: Path, *unsupported: str) -> Path:
    description, arrays = Description.read(run), weights.read(run / WEIGHTS)
    if unknown := {each.removeprefix("-") for each in unsupported} - {
        *description.assets.get("traits", ())
    }:
        sys.exit(f"{run} has no trait {min(unknown)}")
    assets = description.assets | ({"unsupported_traits": unsupported} if unsupported else {})
    shipped = models.name_of(description.model, description.config)
    if shipped in models.MULTILINGUAL:  # The rest is the English model's.
        arrays = {name: array for name, array in arrays.items() if name.startswith(f"{HEAD}/")}
        assets = {name: assets[name] for name in ("sentence_width", "concepts")}
    init = Path(description.config["init"]).name  # Not the trainer's own folders.
    folder = models.SHIPPED[shipped]
    weights.save(folder / WEIGHTS, {name: each.astype("float16") for name, each in arrays.items()})
    copy.replace(description, config=description.config | {"init": init}, assets=assets).write(
        folder
    )
    return folder


if __name__ == "__main__":
    print(f"Wrote {ship(Path(sys.argv[1]), *sys.argv[2:])}")
