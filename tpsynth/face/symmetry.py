"""How squarely a face in CelebA's framing looks at the camera."""

import numpy as np


def symmetry(image: np.ndarray) -> float:
    """From -1 to 1: how well the edges from brows to chin match their mirror image.

    Only changes from row to row count, at any strength, so skin colour and side light hardly do.
    """
    scale = len(image) // 64
    middle = image[26 * scale : 52 * scale, 20 * scale : 44 * scale]
    edges = np.diff(middle.mean(axis=-1), axis=0)
    return float((edges * edges[:, ::-1]).sum() / (np.square(edges).sum() + 1e-6))
