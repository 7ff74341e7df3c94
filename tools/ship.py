"""Makes a run the shipped model of its kind: python tools/ship.py RUN"""

import sys
from pathlib import Path

from tpsynth import models
from tpsynth.training import weights
from tpsynth.training.folder import WEIGHTS, Description


def ship(run: Path) -> Path:
    description = Description.read(run)
    folder = models.SHIPPED[description.model]
    halved = {name: array.astype("float16") for name, array in weights.read(run / WEIGHTS).items()}
    weights.save(folder / WEIGHTS, halved)
    description.write(folder)
    return folder


if __name__ == "__main__":
    print(f"Wrote {ship(Path(sys.argv[1]))}")
