"""Hides what native libraries print as they start."""

import contextlib
import importlib
import logging
import os
import platform
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

_LOCK = threading.RLock()  # Two threads at once could leave stderr shut for good.
_LEVEL, _FATAL_ONLY = "TF_CPP_MIN_LOG_LEVEL", "3"


@contextlib.contextmanager
def muted_stderr() -> Iterator[None]:
    with _LOCK, Path(os.devnull).open("w") as sink:
        saved = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def is_log_wanted() -> bool:
    return os.environ.get(_LEVEL, _FATAL_ONLY) != _FATAL_ONLY


def import_tensorflow() -> None:
    """Without its log, unless that is wanted or the program has imported TensorFlow already."""
    os.environ.setdefault(_LEVEL, _FATAL_ONLY)
    # Its libraries write to stderr as they load, before they read any setting.
    with contextlib.nullcontext() if is_log_wanted() else muted_stderr():
        importlib.import_module("tensorflow")


def start_tensorflow() -> None:
    """Imports TensorFlow. A command owns its process, so it hides Python's warnings as well."""
    if platform.machine() == "x86_64":
        # By itself TensorFlow uses oneDNN only with AVX-512, but it is the faster with AVX2 too.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    if not is_log_wanted():
        os.environ["GRPC_VERBOSITY"] = "NONE"
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
    import_tensorflow()
