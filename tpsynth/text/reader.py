"""Reads prompts inside the graph: what they state, and which of their words have no effect."""

import collections
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tpsynth.text import concepts, sentences
from tpsynth.text.clauses import in_groups
from tpsynth.text.colours import Colour
from tpsynth.text.grammar import known_words
from tpsynth.text.outfits import correct_outfits
from tpsynth.text.phrasebooks import phrasebook
from tpsynth.text.splitting import MARKS, split_words
from tpsynth.text.statements import Statements, resolve
from tpsynth.text.tagger import Tagger

_HEX = "#(?:[0-9a-f]{3}){1,2}"
_LONGEST_WORD = 24  # The encoder sees no more letters, which bounds its work.
_DIGITS = np.array(["0123456789abcdef".find(chr(byte)) for byte in range(256)], "float32")
_GARMENTS = np.array([" top", " below"], object)
FACING = "facing the camera", "facing away", "facing left", "facing right"


class Reading(NamedTuple):
    traits: tf.Tensor  # [B, traits]
    said: tf.Tensor  # What is stated, in English: "woman, blond hair, no glasses".
    ignored: tf.Tensor
    # Only for whole people:
    colours: tf.Tensor | None = None  # [B, 2, 4]
    caption: tf.Tensor | None = None  # The words that count, and the direction in a plain phrase.


class Reader(tf.Module):
    def __init__(
        self,
        tagger: Tagger,
        encoder: str,
        languages: Sequence[str],
        known_concepts: Sequence[str],
        traits: Sequence[str],
        unsupported: Collection[str],
        reads_outfits: bool,
    ) -> None:
        """`tagger` has its final weights. Words for `unsupported` traits count as ignored."""
        super().__init__()
        self.encoder, self.reads_outfits = sentences.load_encoder(encoder), reads_outfits
        books = [phrasebook(language) for language in languages]
        words = sorted({*MARKS, *map(str, range(100))}.union(*map(known_words, languages)))
        vectors = sentences.encode_all(encoder, words).astype("float32")
        outfit = outfit_words(languages) if reads_outfits else set()
        quiet = outfit.union(MARKS, *(book.function_words | book.general_words for book in books))
        colours = colour_names(languages)
        columns = [*traits, *(concepts.DIRECTIONS + concepts.GARMENTS) * reads_outfits]
        self.words, self.colours = _numbering(words), _numbering(list(colours))
        # As an attribute, it would put its variables into the export beside their constants.
        self._tagger: Callable[[], Tagger] = lambda: tagger
        self._tables = concepts.tables(known_concepts, columns, unsupported)
        self._width, self._count = vectors.shape[1], len(traits)
        self._embedded = tf.pad(tf.cast(tagger.embed(vectors), tf.float32), ((1, 0), (0, 0)))
        self._is_quiet, self._is_outfit = (
            np.array([False, *(word in group for word in words)]) for group in (quiet, outfit)
        )
        self._palette = np.array([(0, 0, 0, 0), *((*each, 1) for each in colours.values())], "f")
        self._phrases = np.array([concepts.phrases(name) for name in traits], object).T

    def read(self, texts: tf.Tensor) -> Reading:
        words, rows = split_words(correct_outfits(texts) if self.reads_outfits else texts)
        count, is_hex = tf.size(texts), tf.strings.regex_full_match(words, _HEX)
        plain = tf.where(is_hex, "purple", words)
        numbers = self.words.lookup(plain)
        colours, names, ends_colour = self._colours_of(words, is_hex)
        embedded, is_outfit = self._embed(plain, numbers), tf.gather(self._is_outfit, numbers)
        found = self.state(embedded, colours[:, 3] > 0, is_outfit, rows, count)

        def joined(is_chosen: tf.Tensor, parts: tf.Tensor = words) -> tf.Tensor:
            return tf.strings.unsorted_segment_join(parts[is_chosen], rows[is_chosen], count, " ")

        is_understood = found.is_understood | ends_colour & tf.roll(found.is_understood, 1, 0)
        is_ignored = ~is_understood & ~tf.gather(self._is_quiet, numbers)
        ignored = joined(is_ignored & _is_first(words, rows, is_ignored))
        traits = found.signs[:, : self._count]
        phrases = tf.where(traits > 0, self._phrases[1], tf.where(traits < 0, self._phrases[0], ""))
        # That trousers are no skirt goes without saying.
        is_implied = np.isin(self._phrases[0], ["no dress", "no skirt"]) & (traits < 0)
        phrases = tf.where(is_implied & (found.ranks[:, : self._count] % 4 < 3), "", phrases)
        if not self.reads_outfits:
            return Reading(traits, self._listed([phrases]), ignored)

        turns = (found.signs * found.ranks)[:, self._count : -2]
        facing = tf.where(tf.reduce_max(turns, 1) > 0, tf.gather(FACING, tf.argmax(turns, 1)), "")
        is_named, sources = found.signs[:, -2:] > 0, found.sources[:, -2:]
        garments = tf.where(is_named, tf.gather(names, sources) + _GARMENTS, "")
        return Reading(
            traits,
            self._listed([phrases, garments, facing[:, None]]),
            ignored,
            tf.where(is_named[..., None], tf.gather(colours, sources), 0.0),
            joined(found.is_kept, names) + " " + facing,
        )

    def state(
        self,
        embedded: tf.Tensor,
        has_colour: tf.Tensor,
        is_outfit: tf.Tensor,
        rows: tf.Tensor,
        count: tf.Tensor | None = None,
    ) -> Statements:
        """The part of reading that needs no strings."""
        logits, corrections = self._tagger()(embedded[None], 1 + rows[None])
        return resolve(self._tables, logits[0], corrections[0], has_colour, is_outfit, rows, count)

    def _embed(self, words: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        """Only words that no phrasebook has go through the sentence encoder."""
        places = tf.where(numbers == 0)
        new = tf.strings.substr(tf.gather_nd(words, places), 0, _LONGEST_WORD, unit="UTF8_CHAR")
        distinct, inverse = tf.unique(new)
        embedded = self._tagger().embed(in_groups(self.encoder, distinct, self._width))
        return tf.tensor_scatter_nd_update(
            tf.gather(self._embedded, numbers),
            places,
            tf.gather(tf.cast(embedded, tf.float32), inverse),
        )

    def _colours_of(self, words: tf.Tensor, is_hex: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """The colour [N, 4] that starts at each word, its name, and which words end such a name."""
        following = tf.roll(words, -1, 0)  # A prompt ends with a mark, so no name spans two.
        alone, paired = self.colours.lookup(words), self.colours.lookup(words + following)
        long = tf.strings.regex_replace(words, "^#(.)(.)(.)$", r"#\1\1\2\2\3\3")
        letters = tf.cast(tf.io.decode_raw(long, tf.uint8, fixed_length=7), tf.int32)
        digits = tf.gather(_DIGITS, letters[:, 1:])
        spelt = tf.pad(16 * digits[:, ::2] + digits[:, 1::2], [[0, 0], [0, 1]], constant_values=1)
        named = tf.gather(self._palette, tf.where(paired > 0, paired, alone))
        return (
            tf.where(is_hex[:, None], spelt, named),
            tf.where(paired > 0, words + " " + following, words),
            tf.roll(paired > 0, 1, 0),
        )

    def _listed(self, groups: list[tf.Tensor]) -> tf.Tensor:
        """Rows of phrases, some empty, as one line each. The sex comes first."""
        order = np.argsort(~np.isin(self._phrases[1], ["man", "woman"]), kind="stable")
        phrases = tf.concat([tf.gather(groups[0], order, axis=1), *groups[1:]], axis=1)
        lines = tf.strings.reduce_join(phrases, 1, separator="\n")
        return tf.strings.regex_replace(tf.strings.strip(lines), "\n+", ", ")


def outfit_words(languages: Sequence[str]) -> set[str]:
    return {word for language in languages for word in phrasebook(language).outfit_words}


def colour_names(languages: Sequence[str]) -> dict[str, Colour]:
    """The first language has the say where two share a word."""
    return dict(collections.ChainMap(*(phrasebook(language).colours for language in languages)))


def _numbering(words: list[str]) -> tf.lookup.StaticHashTable:
    """From 1. Any other word is 0."""
    pairs = tf.lookup.KeyValueTensorInitializer(words, tf.range(1, len(words) + 1))
    return tf.lookup.StaticHashTable(pairs, 0)


def _is_first(words: tf.Tensor, rows: tf.Tensor, is_counted: tf.Tensor) -> tf.Tensor:
    """Whether no equal word of those that are counted comes earlier in its row."""
    owners = tf.strings.as_string(tf.where(is_counted, rows, -1))
    distinct, groups = tf.unique(owners + " " + words)
    numbers = tf.range(tf.size(words))
    firsts = tf.math.unsorted_segment_min(numbers, groups, tf.size(distinct))
    return tf.gather(firsts, groups) == numbers
