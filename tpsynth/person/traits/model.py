"""The person model that draws from traits, as a whole: its networks, stages and signatures."""

import functools

import keras
import numpy as np
import tensorflow as tf

from tpsynth.body import joints
from tpsynth.data.record import Record
from tpsynth.data.traits import PERSON
from tpsynth.graph.inputs import to_pixels
from tpsynth.networks.traits import completed, telling_order
from tpsynth.networks.vision_transformer import transformer_tensors
from tpsynth.person.config import PersonConfig
from tpsynth.person.masks import find_masks
from tpsynth.person.model import PersonModel
from tpsynth.person.traits import networks, tasks
from tpsynth.person.traits.generator import CODE_WIDTH, GRAIN_WIDTH, Request
from tpsynth.person.traits.pairs import Pairs
from tpsynth.pose.examples import Example
from tpsynth.training.labels import Labels, trait_names, trait_table
from tpsynth.training.model import Assets, Outputs, Stage
from tpsynth.training.reading import ReadingModel

_OUTFITS = 128


class TraitPersonModel(PersonModel):
    def create_networks(self) -> dict[str, keras.Layer]:
        # The person, the scene, the unsaid traits, the unsaid colours and the grain.
        self.noise_widths = [CODE_WIDTH, CODE_WIDTH, len(self.assets["traits"]), 1, GRAIN_WIDTH]
        self.noise_width = sum(self.noise_widths)
        self.eye, created = networks.create(self.config, self.assets)
        self.generator, self.completer = created["generator"], created["completer"]
        specs = self.paint_specs()
        blank = [np.ones([size or 2 for size in spec.shape], spec.dtype.name) for spec in specs]
        created["judge"](self.eye.taps(np.zeros((1, *self.size, 3), "float32")))
        self.paint(*blank)
        return created

    @staticmethod
    def fit_assets(config: PersonConfig, records: list[Record]) -> Assets:
        transformer_tensors()  # Fails now if it cannot be downloaded.
        names = trait_names(records, PERSON)
        assets = PersonModel.fit_assets(config, records)
        assets |= ReadingModel.reading_assets(config, names)
        posed = [record for record in records if record.keypoints is not None]
        rows = np.random.default_rng(config.seed).integers(len(posed), size=_OUTFITS)
        return assets | {
            "traits": names,
            "finds_garments": True,
            "trait_order": telling_order(trait_table(records, names)),
            # Pairs of colours that people wear, for a seed to pick from.
            "outfits": find_masks(posed, config.scale)[1][rows].round().astype(int).tolist(),
        }

    def picture_stages(self, posed: list[Example]) -> list[Stage]:
        config, names = self.config, self.assets["traits"]

        @functools.cache
        def pairs() -> Pairs:
            records = [each.record for each in posed[::2]]
            labels = Labels(records, names, self.statements, bool(config.init))
            return Pairs(posed, names, labels, config.scale, config.rare_boost)

        parts = config, self.networks, self.eye
        return [
            Stage(
                "judge",
                min(config.judge_steps, config.steps),
                lambda: tasks.LookingTask(*parts, pairs()),
            ),
            Stage(
                "person", config.steps, lambda: tasks.PersonTask(*parts, self.tokenizer, pairs())
            ),
        ]

    def paint(
        self,
        traits: tf.Tensor,
        colours: tf.Tensor,
        words: tf.Tensor,
        reference: tf.Tensor,
        has_reference: tf.Tensor,
        keypoints: tf.Tensor,
        noise: tf.Tensor,
    ) -> Outputs:
        config, is_alone = self.config, 1 - has_reference[:, None]
        person, scene, choices, outfit, grain = tf.split(noise, self.noise_widths, 1)
        # What is unsaid is the reference's or, without one, the seed's. The scene is the seed's.
        drawn = self.completer(traits, choices) * tf.maximum(is_alone, self.generator.scenery)
        place = (0.5 + 0.5 * tf.math.erf(outfit[:, 0] * 0.5**0.5)) * (_OUTFITS - 1e-3)
        usual = tf.gather(np.array(self.assets["outfits"], "float32"), tf.cast(place, tf.int32))
        is_named = colours[..., 3:]
        shades = tf.where(is_named > 0, colours[..., :3], usual) / 127.5 - 1
        request = Request(
            completed(traits, drawn, config.emphasis),
            tf.concat([shades, tf.maximum(is_named, is_alone[..., None])], axis=-1),
            words,
            reference,
            has_reference,
            joints.scaled(keypoints, 1 / config.scale),
            config.truncation * person,
            config.truncation * scene,
            grain,
        )
        return {"image": to_pixels(self.generator(request).image)}
