"""Files that appear whole or not at all, and say which format they are in."""

import contextlib
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from tpsynth.errors import UsageError

FORMAT_VERSIONS = {"data": 1, "model": 1, "export": 1}


def cache_folder() -> Path:
    return Path(os.environ.get("TPSYNTH_CACHE") or platformdirs.user_cache_dir("tpsynth"))


def digest(*parts: bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(len(part).to_bytes(8, "big"))
        hasher.update(part)
    return hasher.hexdigest()[:20]


def is_vacant(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


@contextlib.contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft that becomes `folder` on success. A folder with contents is never replaced."""
    folder = folder.resolve()
    if folder.is_mount() or folder == Path.cwd():
        raise UsageError(f"cannot put a new folder in place of {folder}: name a folder inside it")
    draft = folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}.partial")
    draft.mkdir(parents=True)
    try:
        yield draft
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder of the cache, filled by the first process that asks for it."""
    folder = cache_folder() / name
    if not folder.exists():
        with filelock.FileLock(f"{folder}.lock"):
            if not folder.exists():
                with new_folder(folder) as draft:
                    fill(draft)
    return folder


def write_file(path: Path, content: bytes) -> None:
    """Replaces `path` in one step, so that a crash leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_description(path: Path, kind: str, fields: dict[str, Any]) -> None:
    document = {"format": kind, "format_version": FORMAT_VERSIONS[kind], **fields}
    write_file(path, (json.dumps(document, indent=1) + "\n").encode())


def read_description(path: Path, kind: str) -> dict[str, Any]:
    """The fields that `write_description` stored."""
    document = read_json(path)
    if not isinstance(document, dict) or document.pop("format", None) != kind:
        raise UsageError(f"{path} does not describe a tpsynth {kind} folder")
    version = document.pop("format_version", None)
    if version != FORMAT_VERSIONS[kind]:
        raise UsageError(
            f"{path} has format version {version} and this tpsynth reads version "
            f"{FORMAT_VERSIONS[kind]}: upgrade tpsynth"
        )
    return document


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON: {error}") from error


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text: save it as UTF-8") from error
