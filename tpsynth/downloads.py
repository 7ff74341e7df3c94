"""Pretrained files from the Hugging Face Hub."""

import numpy as np
import safetensors.numpy

from tpsynth.errors import UsageError


def download(repository: str, name: str) -> str:
    """The local path of a repository's file, fetched on first use."""
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(repository, name)
    if isinstance(cached, str):
        return cached
    try:
        return str(huggingface_hub.hf_hub_download(repository, name))
    except Exception as error:  # The HTTP library's errors share no base class with the rest.
        raise UsageError(f"cannot download {name} of {repository}: {error}") from error


def download_tensors(repository: str) -> dict[str, np.ndarray]:
    return safetensors.numpy.load_file(download(repository, "model.safetensors"))
