import numpy as np
import pytest

from tpsynth.body import garments
from tpsynth.data import drawn

SEEDS = range(6)


def figure(random):
    """A drawn person in two random colours: photo, mask, pose, true garments, and the colours."""
    upper = random.integers(0, 256, 3)
    colours = np.stack([upper, (upper + random.integers(80, 176, 3)) % 256])
    x, y = (each + random.integers(-2, 3, 18) for each in (32 + drawn._ACROSS, drawn._DOWN))
    pixels = np.array(drawn._draw_person(x, y, *map(tuple, colours.tolist())))
    truth = (pixels[..., None, :3] == colours).all(axis=-1)
    photo = (pixels[..., :3] + random.normal(0, 3, (128, 64, 3))).clip(0, 255).astype("uint8")
    return photo, pixels[..., 3], np.c_[x, y, np.ones(18)].astype("float32"), truth, colours


@pytest.mark.parametrize("seed", SEEDS)
def test_both_garments_and_their_colours_are_found(seed):
    photo, mask, pose, truth, colours = figure(np.random.default_rng(seed))
    (found,) = garments.find([photo], [mask], [pose])
    is_found = found > 127
    overlaps = (is_found & truth).sum(axis=(0, 1)) / (is_found | truth).sum(axis=(0, 1))
    assert overlaps.min() > 0.8
    assert not found[mask == 0].any() and found.sum(axis=-1).max() <= 256
    np.testing.assert_allclose(garments.mean_colours(photo, found), colours, atol=6)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_joints_and_any_of_the_mask_may_be_missing(seed):
    random = np.random.default_rng(seed)
    photo, mask, pose, *_ = figure(random)
    pose[random.random(18) < seed / 5] = 0
    mask[: 128 if seed % 3 == 0 else random.integers(128)] = 0
    with np.errstate(all="raise", under="ignore"):
        (found,) = garments.find([photo], [mask], [pose])
        colours = garments.mean_colours(photo, found)
    assert found.shape == (128, 64, 2) and not found[mask == 0].any()
    assert ((colours >= 0) & (colours <= 255)).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_dye_gives_its_colour_keeps_the_folds_and_stays_in_the_garment(seed):
    random = np.random.default_rng(seed)
    old, new = random.uniform(50, 170, (2, 3))
    folds = np.tile(np.linspace(0.85, 1.15, 64), (128, 1))
    photo = (old * folds[..., None]).round().astype("uint8")
    garment, dyed = np.zeros((128, 64), "uint8"), photo.copy()
    garment[30:60], garment[60] = 255, 128
    garments.dye(dyed, garment, old, new)
    np.testing.assert_equal(dyed[garment == 0], photo[garment == 0])
    np.testing.assert_allclose(dyed[30:60].mean(axis=(0, 1)), new, atol=2)
    np.testing.assert_allclose(dyed[60], (dyed[59] / 2 + photo[60] / 2), atol=1.5)
    assert np.corrcoef(dyed[40].sum(axis=1), folds[40])[0, 1] > 0.98


def test_dark_cloth_is_not_dyed_light():
    black, white = np.full(3, 20.0), np.full(3, 230.0)
    assert garments.dyes_cleanly(white, black) and not garments.dyes_cleanly(black, white)
