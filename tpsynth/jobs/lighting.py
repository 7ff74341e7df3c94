"""Another camera's light on a drawn person.

A generator suits the background to the clothes, so the background alone would tell who it is.
"""

import numpy as np
from scipy import ndimage

# Deviations of the logarithm of the brightness, and of each colour's on top of that.
_OVERALL, _BACKGROUND = (0.04, 0.008), (0.28, 0.09)
_USUAL_GREY, _CONTRAST = 115, (0.6, 1.3)
_SOFTNESS = 1 / 50  # Of the picture's height.


def relit(image: np.ndarray, body: np.ndarray, seed: int) -> np.ndarray:
    """Slightly brighter or darker, with a random colour and contrast outside the mask `body`."""
    random = np.random.default_rng(seed)

    def gains(brightness: float, colour: float) -> np.ndarray:
        return np.exp(random.normal(0, brightness) + random.normal(0, colour, 3))

    outside = ndimage.gaussian_filter((~body).astype("float32"), _SOFTNESS * len(image))[..., None]
    mean = (outside * image).sum(axis=(0, 1)) / (outside.sum() + 1e-6)
    top, bottom = (_USUAL_GREY * gains(*_BACKGROUND) for _ in range(2))
    wanted = np.linspace(top, bottom, len(image))[:, None]
    scene = wanted + random.uniform(*_CONTRAST) * (image - mean)
    lit = (image + outside * (scene - image)) * gains(*_OVERALL)
    return np.clip(lit + 0.5, 0, 255).astype("uint8")
