"""SSIM (Wang et al., 2004), whole and within the body."""

import functools

import numpy as np
from PIL import Image, ImageDraw

from tpsynth.body import joints
from tpsynth.metrics.poses import HEAD

_SIGMA, _RADIUS = 1.5, 5
_MEAN_FLOOR, _VARIANCE_FLOOR = (0.01 * 255) ** 2, (0.03 * 255) ** 2

_TORSO = [joints.RIGHT_SHOULDER, joints.LEFT_SHOULDER, joints.LEFT_HIP, joints.RIGHT_HIP]
_STROKES = (*joints.LIMBS, *((joints.NECK, joint) for joint in HEAD))
_STROKE_RADIUS = 1 / 18  # Of the image's height.


def ssim(first: np.ndarray, second: np.ndarray) -> float:
    """Of two uint8 [H, W, 3] images: the mean over the channels and the whole 11x11 windows."""
    x, y = (image.transpose(2, 0, 1).astype("float64") for image in (first, second))
    down, across = _windows(first.shape[0]), _windows(first.shape[1])
    mean_x, mean_y, squares, product = down @ np.stack([x, y, x * x + y * y, x * y]) @ across.T
    joint, separate = mean_x * mean_y, mean_x * mean_x + mean_y * mean_y
    luminance = (2 * joint + _MEAN_FLOOR) / (separate + _MEAN_FLOOR)
    structure = (2 * (product - joint) + _VARIANCE_FLOOR) / (squares - separate + _VARIANCE_FLOOR)
    return float(np.mean(luminance * structure))


def mask_ssim(first: np.ndarray, second: np.ndarray, keypoints: np.ndarray) -> float:
    """Ma et al., 2017: SSIM once both images are black outside the pose's mask."""
    mask = pose_mask(keypoints, *first.shape[:2])[..., None]
    return ssim(first * mask, second * mask)


def pose_mask(keypoints: np.ndarray, height: int, width: int) -> np.ndarray:
    """bool [height, width]. It is not training's mask, so a change of recipe cannot move it."""
    canvas, radius = Image.new("L", (width, height)), _STROKE_RADIUS * height
    pen = ImageDraw.Draw(canvas)
    if len(corners := [(x, y) for x, y, visible in keypoints[_TORSO].tolist() if visible]) > 2:
        pen.polygon(corners, 1)
    for ends in keypoints[np.array(_STROKES)]:
        if ends[:, 2].all():
            pen.line(ends[:, :2].ravel().tolist(), 1, round(2 * radius))
    for x, y, _ in keypoints[keypoints[:, 2] > 0].tolist():
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), 1)
    return np.asarray(canvas).view(bool)


@functools.cache
def _windows(length: int) -> np.ndarray:
    """[length - 10, length]: each row is the Gaussian window at one place."""
    offsets = np.arange(length) - np.arange(_RADIUS, length - _RADIUS)[:, None]
    weights = np.exp(-0.5 * (offsets / _SIGMA) ** 2) * (np.abs(offsets) <= _RADIUS)
    return weights / weights.sum(axis=1, keepdims=True)
