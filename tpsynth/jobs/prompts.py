"""A file of prompts, and the names of their pictures."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth_client import calls

if TYPE_CHECKING:
    from tpsynth.runtime.library import Model

ANYONE = "A person."  # It states nothing.

_DRAWN = {
    "face": "sex, age, hair, expression, glasses or the like",
    "person": "sex, clothes, their colours or the way the person faces",
}
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx")
_NAME_LETTERS = 48


def read(path: Path) -> list[str]:
    """One prompt from each line that is not blank. All are checked before any is drawn."""
    if path.suffix.lower() in _TABLES:
        raise UsageError(f"{path} looks like a table: --prompts takes plain text, a prompt a line")
    prompts = []
    for number, line in enumerate(storage.read_text(path).split("\n"), 1):
        if prompt := " ".join(unicodedata.normalize("NFC", line).split()):
            try:
                calls.text_to_face(prompt)
            except calls.InputError as error:
                raise UsageError(f"{path}, line {number}: {error}") from None
            prompts.append(prompt)
    if not prompts:
        raise UsageError(f"{path} has no prompt")
    return prompts


def readings(model: Model, texts: Sequence[str], numbered: bool = True) -> list[calls.Reading]:
    """What the model makes of each. One of which it can draw nothing is a mistake."""
    found: list[calls.Reading] = model.read_text(texts)
    for number, reading in enumerate(found, 1):
        if reading.ignored and not reading.said:
            raise UsageError(
                f"{f'prompt {number}: ' * numbered}the model can draw nothing that the text says "
                f"(ignored: {' '.join(reading.ignored)}): describe {_DRAWN[model.name]}"
            )
    return found


def file_stem(number: int, prompt: str, seed: int) -> str:
    """Safe in any shell and file system, whatever the prompt holds."""
    letters = unicodedata.normalize("NFKD", prompt).encode("ascii", "ignore").decode().lower()
    words = re.findall("[a-z0-9]+", letters[:_NAME_LETTERS])
    return "-".join([f"{number:04d}", *words, f"seed{seed}"])
