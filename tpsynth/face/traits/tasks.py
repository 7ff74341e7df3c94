"""The two stages that see pictures: first the decoder and the judge, and then the generator."""

import keras
import numpy as np
from keras import ops

from tpsynth.data.sampling import Arrays, Batch
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import caption_loss
from tpsynth.face.traits.examples import Faces
from tpsynth.face.traits.generator import CODE_WIDTH, GRAIN_WIDTH
from tpsynth.networks.codes import blurred
from tpsynth.networks.critics import PixelCritic
from tpsynth.networks.layers import Tensor, as_float, flatten
from tpsynth.networks.losses import smooth_distance
from tpsynth.networks.steering import Steering
from tpsynth.networks.synthesis import pool, sides
from tpsynth.training.drawing import CODE_KEPT, DrawingTask, Eye
from tpsynth.training.labels import TraitLessons
from tpsynth.training.task import Player, Task, Tokenizer

_DECODER_LEARNING_RATE = 2e-3
_PIXEL_SHARE = 0.3
_CYCLE_SHARE = 0.06  # For a --cycle_weight of 1.
# A 16x16 thumbnail, and 3x2 cells of two taps. Known: the traits' two sides, and the move.
CODED_FEATURES, CODED_MOVES = 16 * 16 * 3 + 3 * 2 * 2 * 192, 4


def _focus(size: int) -> np.ndarray:
    """[size, size, 1]: from 0.5 in the corners to 2.5 on the face."""
    places = (np.arange(size, dtype="float32") + 0.5) / size
    return 0.5 + 2 * np.exp(-8 * ((places[:, None] - 0.56) ** 2 + (places - 0.5) ** 2))[..., None]


def _cycle_loss(decoder: keras.Layer, taps: Tensor, batch: Batch) -> Tensor:
    logits = decoder(ops.unstack(taps, axis=1), batch["words"], batch["style"])
    return caption_loss(logits, batch["words"], batch["has_caption"])


class LookingTask(Task):
    """On real faces, the decoder learns to caption and the judge to see traits."""

    def __init__(
        self,
        config: FaceConfig,
        networks: dict[str, keras.Layer],
        eye: Eye,
        tokenizer: Tokenizer,
        faces: Faces,
    ) -> None:
        self.eye, self.tokenizer, self.faces = eye, tokenizer, faces
        self.batch_size, self.decoder = config.batch_size, networks["decoder"]
        self.lessons = TraitLessons(faces.labels, networks, config.rare_boost)
        decoder = Player({"decoder": self.decoder}, _DECODER_LEARNING_RATE)
        self.players = {"decoder": decoder} | self.lessons.players

    def sample(self, random: np.random.Generator) -> Arrays:
        count = self.batch_size
        return (
            self.faces.sample(random, count, plain_share=0.6)
            | self.eye.sample(random, count)
            | self.lessons.sample(random, count)
        )

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        taps = self.eye.taps(self.eye.moved(batch["image"], batch))
        decoder = _cycle_loss(self.decoder, taps, batch)
        return {"decoder": decoder} | self.lessons.losses(batch, taps)


class FaceTask(DrawingTask):
    config: FaceConfig

    def __init__(
        self,
        config: FaceConfig,
        networks: dict[str, keras.Layer],
        eye: Eye,
        tokenizer: Tokenizer,
        faces: Faces,
    ) -> None:
        self.tokenizer, self.faces, self.decoder = tokenizer, faces, networks["decoder"]
        self.generator, self.coder = networks["generator"], networks["coder"]
        super().__init__(
            config,
            {"generator": self.generator, "coder": self.coder},
            networks["judge"],
            eye,
            PixelCritic(
                config.width, config.scale, is_posed=False, is_large=config.large_discriminator
            ),
            config.width,
            len(faces.records),
        )

    def sample(self, random: np.random.Generator) -> Arrays:
        count = self.batch_size
        chance = {
            "noise": random.standard_normal((count, CODE_WIDTH), "float32"),
            "grain": random.standard_normal((count, GRAIN_WIDTH), "float32"),
        }
        return chance | self.faces.sample(random, count, 0) | self.sample_contest(random)

    def described(self, batch: Batch, taps: Tensor) -> list[tuple[Tensor, Tensor]]:
        thumbnail = pool(batch["image"], batch["image"].shape[1] // 16) * _focus(16)
        middle = ops.concatenate(ops.unstack(as_float(taps[:, 1:, 2:, 2:6]), axis=1), axis=-1)
        features = ops.concatenate([flatten(thumbnail), 1.2 * flatten(pool(middle, 2))], axis=1)
        moves = self.eye.moves(batch) / self.eye.reach
        traits = self.faces.labels.of(batch, self.judge, taps)
        return [(features, ops.concatenate([sides(traits), moves, ops.square(moves)], axis=1))]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        real, is_rebuilt, taps = batch["image"], batch["is_rebuilt"], self.real_taps(batch)
        traits = self.faces.labels.of(batch, self.judge, taps)
        code = self.coder(*self.described(batch, taps)[0])
        code = blurred(code, batch["noise"], CODE_KEPT * is_rebuilt)
        steering = Steering(self.generator(traits, code, batch["grain"]))
        # Equation 4, on a coarse picture: a code cannot place every hair.
        steering.add(
            "pixels",
            _PIXEL_SHARE * is_rebuilt,
            lambda faces: smooth_distance(faces - real, real.shape[1] // 32),
        )
        cycle = _CYCLE_SHARE * self.config.cycle_weight
        return self.contest(
            batch,
            steering,
            taps,
            traits=traits,
            condition=traits,
            likeness=is_rebuilt,
            patch_weights=_focus(8),
            more={"cycle": (cycle, lambda seen: _cycle_loss(self.decoder, seen, batch))},
        )

    def draw(self, batch: Batch) -> list[Tensor]:
        """Real faces, the same rebuilt from their codes, and three others with their traits."""
        taps = self.real_taps(batch)
        traits = self.faces.labels.of(batch, self.judge, taps)
        noise = self.config.truncation * batch["noise"]
        codes = [self.coder(*self.described(batch, taps)[0])]
        codes += [ops.roll(noise, turn, axis=1) for turn in range(3)]
        return [batch["image"], *(self.generator(traits, code, batch["grain"]) for code in codes)]
