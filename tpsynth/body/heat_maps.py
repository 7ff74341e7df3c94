"""Keypoints as maps that a convolution can read, and back."""

import numpy as np
from keras import ops

from tpsynth.body.joints import LIMBS
from tpsynth.networks.layers import Tensor, as_float

HEIGHT, WIDTH = 128, 64

_JOINT_RADIUS = 4.0  # Pixels.
_LIMB_RADIUS = 7.0
_VISIBLE_PEAK = 0.2
# The maps are mostly zero. At a peak of 1, a generator can settle on one pose for everybody.
_POSE_GAIN = 6.0


def heat_maps(keypoints: Tensor, stride: int) -> Tensor:
    """[B, 18, 3] to [B, HEIGHT / stride, WIDTH / stride, 18]: a Gaussian on each visible joint."""
    x, y, visible = (keypoints[:, None, :, part] for part in range(3))
    rows = ops.exp(-0.5 * ops.square((_centres(HEIGHT, stride)[:, None] - y) / _JOINT_RADIUS))
    columns = ops.exp(-0.5 * ops.square((_centres(WIDTH, stride)[:, None] - x) / _JOINT_RADIUS))
    return (rows * visible)[:, :, None] * columns[:, None]


def peaks(maps: Tensor, stride: int) -> Tensor:
    """The keypoints at the maps' maxima: the inverse of `heat_maps`, to within a cell."""
    x = ops.take(_centres(WIDTH, stride), ops.argmax(ops.max(maps, axis=1), axis=1))
    y = ops.take(_centres(HEIGHT, stride), ops.argmax(ops.max(maps, axis=2), axis=1))
    visible = as_float(ops.max(maps, axis=(1, 2)) > _VISIBLE_PEAK)
    return ops.stack([x * visible, y * visible, visible], axis=-1)


def limb_maps(keypoints: Tensor, stride: int) -> Tensor:
    """[B, 18, 3] to [B, HEIGHT / stride, WIDTH / stride, 12]: a soft bar on each visible limb."""
    start, end = (ops.take(keypoints, joints, axis=1) for joints in np.array(LIMBS).T)
    run, rise = (end[:, :, axis, None] - start[:, :, axis, None] for axis in (0, 1))
    length = ops.sqrt(ops.square(run) + ops.square(rise)) + 1e-3  # [B, 12, 1]
    # A limb of no length lies along x, and so becomes a disc.
    cosine, sine = (run + 1e-3) / length, rise / length
    x, y = ((start[:, :, axis, None] + end[:, :, axis, None]) / 2 for axis in (0, 1))
    # Distances along and across a limb are linear in the pixel: one matrix product each.
    grid = ops.convert_to_tensor(_grid(stride).reshape(-1, 3).T / _LIMB_RADIUS)
    along = ops.matmul(ops.concatenate([cosine, sine, -x * cosine - y * sine], axis=-1), grid)
    across = ops.matmul(ops.concatenate([-sine, cosine, x * sine - y * cosine], axis=-1), grid)
    beyond = ops.relu(ops.abs(along) - length / (2 * _LIMB_RADIUS))
    bars = ops.relu(start[:, :, 2:] * end[:, :, 2:] - ops.square(beyond) - ops.square(across))
    shape = (-1, HEIGHT // stride, WIDTH // stride, len(LIMBS))
    return ops.reshape(ops.transpose(bars, (0, 2, 1)), shape)


def pose_maps(keypoints: Tensor, stride: int) -> Tensor:
    """Joints, limbs and each cell's own position: 32 channels."""
    body = ops.concatenate([heat_maps(keypoints, stride), limb_maps(keypoints, stride)], axis=-1)
    places = _grid(stride)[..., :2] / np.array([WIDTH, HEIGHT], "float32") - 0.5
    places = ops.ones_like(keypoints[:, :1, None, :1]) * places
    return ops.concatenate([_POSE_GAIN * body, places], axis=-1)


def skeletons(keypoints: Tensor) -> Tensor:
    """Stick figures [B, HEIGHT, WIDTH, 3] in [-1, 1]: right limbs red, left limbs blue."""
    colours = np.array([[1, 0.3, 0.3], [0.3, 0.5, 1]] * 5 + [[0.6, 0.6, 0.6]] * 2, "float32")
    limbs = ops.matmul(as_float(limb_maps(keypoints, 1) > 0.95), colours)
    joints = as_float(ops.max(heat_maps(keypoints, 1), axis=-1, keepdims=True) > 0.85)
    return ops.clip(limbs + joints, 0, 1) * 2 - 1


def _centres(size: int, stride: int) -> np.ndarray:
    return np.arange(0, size, stride, dtype="float32") + (stride - 1) / 2


def _grid(stride: int) -> np.ndarray:
    """[rows, columns, 3]: each cell's x, y and 1."""
    x, y = np.meshgrid(_centres(WIDTH, stride), _centres(HEIGHT, stride))
    return np.stack([x, y, np.ones_like(x)], axis=-1)
