"""The face model that draws from traits, as a whole: its networks, stages and signatures."""

import functools

import numpy as np
import tensorflow as tf

from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.data.record import Record
from tpsynth.face.captioning import caption_vocabulary, captioning
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import Decoder
from tpsynth.face.traits import networks
from tpsynth.face.traits.examples import Faces
from tpsynth.face.traits.generator import CODE_WIDTH, GRAIN_WIDTH
from tpsynth.face.traits.tasks import FaceTask, LookingTask
from tpsynth.graph import seeds
from tpsynth.graph.inputs import to_pixels
from tpsynth.networks.traits import completed, telling_order
from tpsynth.networks.vision_transformer import transformer_tensors
from tpsynth.text.words import WordTokenizer
from tpsynth.training.config import HEAD
from tpsynth.training.labels import Labels, trait_names, trait_table
from tpsynth.training.model import Assets, Outputs, Signature, Stage
from tpsynth.training.reading import ReadingModel


class TraitFaceModel(ReadingModel):
    config: FaceConfig

    def __init__(self, config: FaceConfig, assets: Assets) -> None:
        super().__init__(config, assets)
        self.tokenizer = WordTokenizer(assets["vocabulary"], punctuation=True)
        # The person, the unsaid traits and the grain.
        self.noise_widths = [CODE_WIDTH, len(assets["traits"]), GRAIN_WIDTH]
        self.eye, self.networks = networks.create(config, assets)
        decoder = Decoder(len(assets["vocabulary"]), config.width)
        self.networks |= {"decoder": decoder, HEAD: self.create_tagger()}
        blank = (np.zeros((1, spec.shape[1]), "float32") for spec in self._specs())
        taps = self.eye.taps(tf.cast(self._paint(*blank)["image"], tf.float32))
        self.networks["judge"](taps)
        decoder(tf.unstack(taps, axis=1), np.ones((1, 2), "int32"), np.ones(1, "int32"))

    @staticmethod
    def fit_assets(config: FaceConfig, records: list[Record]) -> Assets:
        transformer_tensors()  # Fails now if it cannot be downloaded.
        names = trait_names(records, ATTRIBUTES)
        return ReadingModel.reading_assets(config, names) | {
            "vocabulary": caption_vocabulary(records),
            "traits": names,
            "trait_order": telling_order(trait_table(records, names)),
        }

    def stages(self, records: list[Record]) -> list[Stage]:
        config, names = self.config, self.assets["traits"]

        @functools.cache
        def faces() -> Faces:  # Not before the reader can read captions.
            labels = Labels(records, names, self.statements, bool(config.init))
            return Faces(records, names, labels, config.rare_boost)

        parts = config, self.networks, self.eye, self.tokenizer
        looking = min(config.decoder_steps, config.steps)
        return self.with_reading(
            [
                Stage("decoder", looking, lambda: LookingTask(*parts, faces())),
                Stage("face", config.steps, lambda: FaceTask(*parts, faces())),
            ]
        )

    def signatures(self, resources: tf.Module) -> dict[str, Signature]:
        resources.tokenizer, read_text = self.tokenizer, self.read_text(resources)

        def text_to_face(text: tf.Tensor, seed: tf.Tensor) -> Outputs:
            return traits_to_face(self.reader.read(text).traits, seed)

        def traits_to_face(traits: tf.Tensor, seed: tf.Tensor) -> Outputs:
            return self._paint(traits, seeds.normal(seed, sum(self.noise_widths)))

        def blend_faces(
            traits: tf.Tensor, seed: tf.Tensor, other_seed: tf.Tensor, share: tf.Tensor
        ) -> Outputs:
            ends = seeds.normal(tf.concat([seed, other_seed], 0), sum(self.noise_widths))
            start, end = tf.split(ends, 2)
            code, _, grain = tf.split(seeds.blend(start, end, share), self.noise_widths, 1)
            # Unsaid traits fade from one seed's to the other's. From blended noise they would jump.
            choices = tf.split(ends, self.noise_widths, 1)[1]
            first, last = tf.split(self.networks["completer"](tf.tile(traits, [2, 1]), choices), 2)
            return self._render(traits, first + share[:, None] * (last - first), code, grain)

        parts = self.eye.transformer, self.networks["decoder"], self.tokenizer
        return {
            "text_to_face": text_to_face,
            "face_to_text": captioning(self.config, *parts),
            "read_text": read_text,
            "traits_to_face": traits_to_face,
            "blend_faces": blend_faces,
        }

    def numeric_graphs(self) -> dict[str, tuple[Signature, list[tf.TensorSpec]]]:
        return {"reader": self.reader_graph(), "face_from_traits": (self._paint, self._specs())}

    def _specs(self) -> list[tf.TensorSpec]:
        """Of `_paint`."""
        widths = {"traits": len(self.assets["traits"]), "noise": sum(self.noise_widths)}
        return [tf.TensorSpec([None, width], name=name) for name, width in widths.items()]

    def _paint(self, traits: tf.Tensor, noise: tf.Tensor) -> Outputs:
        code, choices, grain = tf.split(noise, self.noise_widths, 1)
        return self._render(traits, self.networks["completer"](traits, choices), code, grain)

    def _render(
        self, traits: tf.Tensor, drawn: tf.Tensor, code: tf.Tensor, grain: tf.Tensor
    ) -> Outputs:
        told = completed(traits, drawn, self.config.emphasis)
        faces = self.networks["generator"](told, self.config.truncation * code, grain)
        return {"image": to_pixels(faces)}
