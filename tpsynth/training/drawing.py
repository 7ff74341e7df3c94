"""What training a generator from traits has in common, for faces and for people."""

import abc
import dataclasses
import functools
from collections.abc import Callable, Iterator

import keras
import numpy as np
from keras import ops

from tpsynth.data.sampling import Arrays, Batch
from tpsynth.networks.augmentation import distort, moves, sample_jitter, sample_offsets, shift
from tpsynth.networks.codes import Coder
from tpsynth.networks.critics import PixelCritic, TapCritic
from tpsynth.networks.layers import Tensor, as_float
from tpsynth.networks.losses import discriminator_loss, generator_loss
from tpsynth.networks.steering import Steering
from tpsynth.networks.traits import disobedience
from tpsynth.networks.vision_transformer import SMALL, VisionTransformer
from tpsynth.training.config import Config
from tpsynth.training.task import Task, adversaries

# Shares of the gradient on the pixels, and then of the transformer's part of it.
_CRITIC_SHARE, _CLOSE_SHARE, _TRANSFORMER_SHARE = 0.6, 1.0, 1.0
_HEADS_SHARE, _LIKENESS_SHARE, _TRAITS_SHARE = 1.0, 0.7, 0.1
# A rebuilt row's code is this much its picture's, and the rest noise.
CODE_KEPT = 0.96
# The share of rebuilt rows fades from the first to the second. Rebuilding teaches fastest, but only
# the other rows show the discriminators what users will see, and they teach no real person.
_REBUILT_SHARES = 0.75, 0.35
_CODER_ROWS = 8000
_CLOSE_PATCH = 9  # Of 128 pixels, which then fill the 14 rows that the transformer knows.

type Loss = Callable[[Tensor], Tensor]


@dataclasses.dataclass(frozen=True)
class Eye:
    """How the networks that judge a picture see it: moved a little, and through a transformer.

    Without the move, the transformer's grid of patches would show in the pictures.
    """

    transformer: VisionTransformer
    reach: int

    def sample(self, random: np.random.Generator, count: int) -> Arrays:
        return {"offsets": sample_offsets(random, count, self.reach)}

    def moved(self, images: Tensor, batch: Batch) -> Tensor:
        return shift(images, batch["offsets"], self.reach)

    def moves(self, batch: Batch) -> Tensor:
        """[B, 2]: the pixels by which `moved` takes a picture down and right."""
        return self.reach - as_float(batch["offsets"])

    def taps(self, images: Tensor) -> Tensor:
        """[B, taps, rows, columns, channels]."""
        return ops.stack(self.transformer(images), axis=1)


class DrawingTask(Task):
    def __init__(
        self,
        config: Config,
        generators: dict[str, keras.Layer],
        judge: keras.Layer,
        eye: Eye,
        critic: PixelCritic,
        width: int,
        records: int,
    ) -> None:
        self.config, self.batch_size, self.records = config, config.batch_size, records
        self.judge, self.eye, self.critic, self.tap_critic = judge, eye, critic, TapCritic(width)
        self.coders = [each for each in generators.values() if isinstance(each, Coder)]
        critics = {"critic": self.critic, "tap_critic": self.tap_critic}
        if config.large_discriminator:  # A larger transformer looks closer, at eyes and teeth.
            size = config.base_size * config.scale
            self.close_eye = Eye(VisionTransformer(_CLOSE_PATCH * size // 128, SMALL), 0)
            self.close_critic = critics["close_critic"] = TapCritic(2 * width)
        self.players = adversaries(config, generators, critics)

    @abc.abstractmethod
    def described(self, batch: Batch, taps: Tensor) -> list[tuple[Tensor, Tensor]]:
        """For each coder, the real pictures' features and what is known of them."""

    def begin(self, batches: Iterator[Batch], compiled: Callable[[Callable], Callable]) -> None:
        if all(coder.is_fitted for coder in self.coders):  # Codes keep their meaning with --init.
            return
        describe = compiled(lambda batch: self.described(batch, self.real_taps(batch)))
        count = max(min(_CODER_ROWS, self.records) // self.batch_size, 2)
        for index, coder in enumerate(self.coders):  # In turn: one may know another's code.
            parts = zip(*(describe(next(batches))[index] for _ in range(count)), strict=True)
            coder.fit(*(np.concatenate(part) for part in parts))

    def real_taps(self, batch: Batch) -> Tensor:
        return self.eye.taps(self.eye.moved(batch["image"], batch))

    def sample_contest(self, random: np.random.Generator) -> Arrays:
        """How pictures are seen, and 1 for the rows that rebuild their picture from its code."""
        count = self.batch_size
        share = np.interp(self.step, (0, self.config.fading_steps), _REBUILT_SHARES)
        return self.eye.sample(random, count) | {
            "is_rebuilt": (random.random(count) < share).astype("float32"),
            "jitter": sample_jitter(random, count),
        }

    def contest(
        self,
        batch: Batch,
        steering: Steering,
        real_taps: Tensor,
        *,
        traits: Tensor,
        condition: Tensor,
        likeness: Tensor,
        patch_weights: Tensor | float = 1.0,
        pose: Callable[[Tensor], Tensor] = lambda moves: None,
        more: dict[str, tuple[float, Loss]],
    ) -> dict[str, Tensor]:
        """Both players' losses. `steering` has the drawn pictures, and their losses so far.

        `likeness` [B] is how far each row is to match its real picture. `more` has losses on taps.
        `pose` gives the maps of the poses, once they are moved down and right by [B, 2] pixels.
        """
        shown: Callable[[Tensor], Tensor] = functools.partial(self.eye.moved, batch=batch)
        taps = Steering(self.eye.taps(shown(steering.view(_TRANSFORMER_SHARE))))
        verdicts = {
            "tap_critic": [
                self.tap_critic(each, condition) for each in (real_taps, taps.view(_HEADS_SHARE))
            ]
        }
        maps = pose(self.eye.moves(batch))
        if self.config.large_discriminator:
            shown = functools.partial(distort, jitter=batch["jitter"])
            maps = pose(moves(batch["jitter"], batch["image"].shape[2])[:, ::-1])
            verdicts["close_critic"] = [
                self.close_critic(self.close_eye.taps(shown(each)), condition)
                for each in (batch["image"], steering.view(_CLOSE_SHARE))
            ]
        verdicts["critic"] = [
            self.critic(shown(each), condition, maps)
            for each in (batch["image"], steering.view(_CRITIC_SHARE))
        ]
        taps.add(
            "likeness",
            _LIKENESS_SHARE * likeness,
            lambda seen: as_float(ops.square(seen - real_taps)) * patch_weights,
        )
        taps.add("traits", _TRAITS_SHARE, lambda seen: disobedience(self.judge(seen), traits))
        for name, (share, loss) in more.items():
            taps.add(name, share, loss)
        critics = {name: discriminator_loss(*pair) for name, pair in verdicts.items()}
        fooled = sum(generator_loss(fake) for _, fake in verdicts.values())
        players = {
            "generator": fooled + steering.total + taps.total,
            "discriminator": sum(critics.values()),
        }
        return steering.logged | taps.logged | critics | players
