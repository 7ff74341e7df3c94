"""The finder learns from masks that joints and colours give, and then needs neither."""

import numpy as np
from keras import ops
from PIL import Image

from tpsynth.body import garments
from tpsynth.body.frames import Frame
from tpsynth.body.heat_maps import HEIGHT, WIDTH
from tpsynth.data import images
from tpsynth.data.record import Record
from tpsynth.data.sampling import Arrays, Batch
from tpsynth.networks.layers import Tensor
from tpsynth.networks.losses import mask_loss
from tpsynth.networks.synthesis import pool
from tpsynth.person.config import PersonConfig
from tpsynth.person.finder import Finder
from tpsynth.person.masks import find_masks
from tpsynth.training.task import Player, Task

STEPS = 3000
_LEARNING_RATE, _ORTHOGONAL_RATE = 2e-3, 0.012
_DYED_SHARE, _MOVED_SHARE = 0.3, 0.4


class FinderTask(Task):
    def __init__(self, config: PersonConfig, finder: Finder, records: list[Record]) -> None:
        self.batch_size, self.scale, self.finder = config.batch_size, config.scale, finder
        self.records, (self.masks, self.colours) = records, find_masks(records, config.scale)
        self.players = {
            "finder": Player({"finder": finder}, _LEARNING_RATE, orthogonal_rate=_ORTHOGONAL_RATE)
        }

    def sample(self, random: np.random.Generator) -> Arrays:
        rows = [self._row(random) for _ in range(self.batch_size)]
        photos, masks = map(np.stack, zip(*rows, strict=True))
        return {"image": photos, "masks": masks}

    def encode(self, batch: Batch) -> Batch:
        return batch

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        fine, rough = self.finder(batch["image"])
        pairs = (fine, batch["masks"]), (rough, pool(batch["masks"], 4))
        return {"finder": sum(ops.mean(mask_loss(*pair)) for pair in pairs)}

    def draw(self, batch: Batch) -> list[Tensor]:
        """Photos, the masks that teach, and those found."""
        shown = batch["masks"], ops.tanh(self.finder(batch["image"])[0] / 2)
        return [batch["image"], *(ops.pad(each, [(0, 0)] * 3 + [(0, 1)]) for each in shown)]

    def _row(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Users' photos have other colours, places and frames than one campus's cameras."""
        row, other = random.integers(len(self.records), size=2)
        photo, masks = self._photo(row), self.masks[row]
        for part in np.flatnonzero(random.random(2) < _DYED_SHARE):
            new = random.uniform(20, 235, 3).astype("float32")
            if garments.dyes_cleanly(self.colours[row, part], new):
                garments.dye(photo, masks[..., 1 + part], self.colours[row, part], new)
        if random.random() < _MOVED_SHARE:
            # At a photo's edge there is little but scenery.
            strip = Image.fromarray(self._photo(other)[:, : WIDTH // 6]).resize((WIDTH, HEIGHT))
            plain, mixed = random.uniform(0, 255) + random.normal(0, 25, 3), random.random()
            scene = np.clip(
                plain + 2 * mixed * (np.asarray(strip) - np.asarray(strip).mean()), 0, 255
            )
            cover = np.clip(masks[..., :1] / 128 - 0.3, 0, 1)
            photo = (scene + cover * (photo - scene)).astype("uint8")
        (x, y), zoom = random.normal(0, 2.5, 2), random.uniform(0.9, 1.15)
        frame = Frame.around(WIDTH / 2 + x, HEIGHT / 2 + y, zoom * WIDTH, zoom * HEIGHT)
        side = random.choice([1, -1])
        photo, masks = (
            np.asarray(frame.cut(Image.fromarray(each), HEIGHT, WIDTH))[:, ::side]
            for each in (photo, masks)
        )
        return photo, masks[..., 1:]

    def _photo(self, row: int) -> np.ndarray:
        return images.decode(self.records[row])[:: self.scale, :: self.scale].copy()
