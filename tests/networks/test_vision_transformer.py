import keras
import numpy as np
import pytest
import tensorflow as tf

from tpsynth.networks.resampling import enlarge
from tpsynth.networks.vision_transformer import VisionTransformer

ROWS, COLUMNS = np.mgrid[:224, :224].astype("float32")
IMAGE = 0.8 * np.stack([np.sin(ROWS / 17), np.cos(COLUMNS / 29), np.sin((ROWS + COLUMNS) / 11)], -1)


@pytest.mark.parametrize("policy", ["float32", "mixed_float16"])
def test_it_matches_pytorch_and_does_not_overflow(policy):
    # From torch.nn.TransformerEncoderLayer with the same weights. Its GELU is the exact one.
    expected = [
        [0.11, -0.01, -0.97, 0.36, -1.76, 1.21],
        [0.99, -0.92, -1.82, -0.38, 0.46, -0.95],
        [-0.41, -0.94, -1.27, 0.68, -0.61, -1.63],
    ]
    network, images = VisionTransformer(16), tf.constant(IMAGE[None])
    network.dtype_policy = keras.DTypePolicy(policy)
    with tf.GradientTape() as tape:
        tape.watch(images)
        maps = network(images)
        total = tf.reduce_sum(maps[-1][..., 0])
    assert maps[0].dtype == policy.removeprefix("mixed_")
    np.testing.assert_allclose([each[0, 3, 9, :6] for each in maps], expected, atol=0.2)
    assert np.isfinite(tape.gradient(total, images)).all()
    # A token whose square overflows loses its direction, and comes out as the norm's bias alone.
    assert len(np.unique(maps[-1].numpy().reshape(196, -1), axis=0)) == 196


def test_small_patches_are_seen_as_if_enlarged_and_margins_are_cut_evenly():
    small = IMAGE[None, :72:2, :136:2]  # 36x68: four by eight patches, and a margin of 2.
    ours = VisionTransformer(8)(small)[0]
    enlarged = VisionTransformer(16)(enlarge(small[:, 2:-2, 2:-2]))[0]
    assert ours.shape == (1, 4, 8, 192)
    assert np.corrcoef(np.ravel(ours), np.ravel(enlarged))[0, 1] > 0.98
