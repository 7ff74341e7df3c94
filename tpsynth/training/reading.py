"""What the models that read prompts into statements share: the reader, and its stage."""

import functools

import numpy as np
import tensorflow as tf
from keras import ops

from tpsynth.data.record import Record
from tpsynth.data.sampling import Arrays, Batch
from tpsynth.networks.layers import Tensor
from tpsynth.text import concepts, grammar, sentences, splitting
from tpsynth.text.corpus import Corpus, make_corpus
from tpsynth.text.reader import FACING, Reader, colour_names, outfit_words
from tpsynth.text.tagger import Tagger
from tpsynth.training.config import HEAD, Config
from tpsynth.training.model import Assets, Model, Outputs, Signature, Stage, Trained, Weights
from tpsynth.training.task import Player, Task

_LEARNING_RATE, _ORTHOGONAL_RATE, _SETTLING_STEPS = 2e-3, 0.02, 1000
_WORDS_PER_ROW = 96
# The noise on a word's unit vector is up to this long. It stands in for related words.
_NOISE = 0.6


class ReadingTask(Task):
    """The tagger learns each word's meaning in the phrasebooks' prompts. It needs no picture."""

    def __init__(self, batch_size: int, tagger: Tagger, corpus: Corpus) -> None:
        self.batch_size, self.tagger, self.corpus = batch_size, tagger, corpus
        self.starts = np.flatnonzero(np.diff(corpus.prompts, prepend=0))
        self.players = {
            HEAD: Player(
                {HEAD: tagger},
                _LEARNING_RATE,
                orthogonal_rate=_ORTHOGONAL_RATE,
                settling_steps=_SETTLING_STEPS,
            )
        }

    def sample(self, random: np.random.Generator) -> Arrays:
        corpus, starts = self.corpus, random.choice(self.starts, (self.batch_size, 1))
        places = (starts + np.arange(_WORDS_PER_ROW + 1)) % len(corpus.words)
        places, following = places[:, :-1], places[:, -1:]
        vectors = corpus.vectors[corpus.words[places]]
        lengths = _NOISE * random.random((*places.shape, 1), "float32") ** 2
        noise = (random.random(vectors.shape, "float32") - 0.5) * (12 / vectors.shape[-1]) ** 0.5
        return {
            "vectors": vectors + lengths * noise,
            "prompts": corpus.prompts[places],
            "classes": corpus.classes[places],
            "is_correction": corpus.is_correction[places].astype("float32"),
            # The last prompt is cut short, and its end may change what its words mean.
            "weights": (corpus.prompts[places] != corpus.prompts[following]).astype("float32"),
        }

    def encode(self, batch: Batch) -> Batch:
        return batch

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        logits, corrections = self.tagger(self.tagger.embed(batch["vectors"]), batch["prompts"])
        meaning = ops.sparse_categorical_crossentropy(batch["classes"], logits, from_logits=True)
        correction = ops.softplus(corrections) - batch["is_correction"] * corrections
        correction = ops.where(batch["classes"] > 0, correction, 0.0)
        return {HEAD: ops.mean(batch["weights"] * (meaning + correction))}


class ReadingModel(Model):
    """A model whose assets have `traits`, and those of `reading_assets`."""

    reads_outfits = False

    def create_tagger(self) -> Tagger:
        width = 4 * (self.config.head_width or self.config.width)
        self.tagger = Tagger(len(self.assets["concepts"]), width)
        vectors = np.ones((1, 1, self.assets["sentence_width"]), "float32")
        self.tagger(self.tagger.embed(vectors), np.ones((1, 1), "int32"))
        return self.tagger

    @staticmethod
    def reading_assets(config: Config, traits: list[str]) -> Assets:
        known = grammar.concepts()
        return {
            "sentence_width": sentences.encoder_width(config.sentence_encoder),
            "concepts": known + concepts.unknown_traits(known, traits),
        }

    @classmethod
    def inherit(
        cls, config: Config, records: list[Record], init: Trained
    ) -> tuple[Assets, Weights]:
        if not config.only_text_head:
            return super().inherit(config, records, init)
        assets = init.assets | cls.reading_assets(config, init.assets["traits"])
        return assets, {
            name: each for name, each in init.weights.items() if not name.startswith(f"{HEAD}/")
        }

    def with_reading(self, stages: list[Stage]) -> list[Stage]:
        """The run's stages, given those that see pictures."""
        config = self.config
        sentences.load_encoder(config.sentence_encoder)  # Now, outside the strategy's scope.

        def task() -> ReadingTask:
            own = concepts.unknown_traits(grammar.concepts(), self.assets["traits"])
            languages, count = config.languages.split(","), config.clause_count
            known = self.assets["concepts"]
            corpus = make_corpus(config.sentence_encoder, languages, count, known, own)
            return ReadingTask(config.batch_size, self.tagger, corpus)

        if config.only_text_head:
            return [Stage(HEAD, config.steps, task)]
        if config.init:  # Its reader has nothing to learn from pictures.
            return stages
        return [Stage(HEAD, min(config.head_steps, config.steps), task), *stages]

    @functools.cached_property
    def reader(self) -> Reader:
        """Not to be used before the tagger is trained."""
        return Reader(
            self.tagger,
            self.config.sentence_encoder,
            self.config.languages.split(","),
            self.assets["concepts"],
            self.assets["traits"],
            self.assets.get("unsupported_traits", ()),
            self.reads_outfits,
        )

    def statements(self, texts: np.ndarray) -> tf.Tensor:
        return self.reader.read(tf.constant(texts)).traits

    def exported_assets(self) -> Assets:
        assets = {"prompt_words": grammar.known_words("en"), "clause_rules": splitting.RULES}
        languages = self.config.languages.split(",")
        outfits = {
            "colour_names": {
                name: f"#{bytes(each).hex()}" for name, each in colour_names(languages).items()
            },
            "outfit_words": sorted(outfit_words(languages)),
            "direction_phrases": FACING,
        }
        return self.assets | assets | (outfits if self.reads_outfits else {})

    def read_text(self, resources: tf.Module) -> Signature:
        resources.reader = self.reader

        def read_text(text: tf.Tensor) -> Outputs:
            reading = self.reader.read(text)
            return {
                "traits": reading.traits,
                "ignored": reading.ignored,
                "said": reading.said,
                "names": tf.tile([self.assets["traits"]], [tf.size(text), 1]),
            } | ({"colours": reading.colours} if self.reads_outfits else {})

        return read_text

    def reader_graph(self) -> tuple[Signature, list[tf.TensorSpec]]:
        """For one prompt, in a runtime with no strings."""
        reader, count = self.reader, len(self.assets["traits"])

        def of_face(vectors: tf.Tensor) -> Outputs:
            return {"traits": of_person(vectors, 0 * vectors[:, 0], 0 * vectors[:, 0])["traits"]}

        def of_person(vectors: tf.Tensor, has_colour: tf.Tensor, is_outfit: tf.Tensor) -> Outputs:
            rows = tf.zeros_like(has_colour, tf.int32)
            found = reader.state(self.tagger.embed(vectors), has_colour > 0, is_outfit > 0, rows)
            is_affirmed = found.signs > 0
            return {
                "traits": found.signs[:, :count],
                "direction": tf.where(is_affirmed, found.ranks, 0.0)[:, count:-2],
                "colour_words": tf.where(is_affirmed, found.sources, -1)[:, -2:],
                "is_kept": found.is_kept,
            }

        vectors = tf.TensorSpec([None, self.assets["sentence_width"]], name="vectors")
        marks = [tf.TensorSpec([None], name=name) for name in ("has_colour", "is_outfit")]
        return (of_person, [vectors, *marks]) if self.reads_outfits else (of_face, [vectors])
