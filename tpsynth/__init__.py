"""Draws faces and whole people from words."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tpsynth.inference.loading import LoadedModel

__version__ = "0.1.0"


def load(model: str | os.PathLike[str]) -> "LoadedModel":
    """Loads a shipped model (`face`, `person`), a run folder or an export."""
    from tpsynth.inference.loading import LoadedModel  # Imports TensorFlow, which takes seconds.

    return LoadedModel(model if isinstance(model, str) else Path(model))
