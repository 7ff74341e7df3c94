"""A file of prompts, and the names of their pictures."""

import re
import unicodedata
from pathlib import Path

from tpsynth import storage
from tpsynth.errors import UsageError
from tpsynth_client import calls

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


def file_name(number: int, prompt: str, seed: int) -> str:
    """Safe in any shell and file system, whatever the prompt holds."""
    letters = unicodedata.normalize("NFKD", prompt).encode("ascii", "ignore").decode().lower()
    words = re.findall("[a-z0-9]+", letters[:_NAME_LETTERS])
    return "-".join([f"{number:04d}", *words, f"seed{seed}.png"])
