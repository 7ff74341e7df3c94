"""Splits a prompt into the reader's words and the marks between its clauses."""

import functools
import re

import tensorflow as tf

from tpsynth.graph.inputs import require

MARKS = (",", ".", ":")
MOST_PARTS = 600  # Words and marks. Prose of the most words has fewer.

# Replacements, in order, for a prompt in lower case. RE2 and JavaScript read them alike, and so
# does Python with re.ASCII.
RULES = [
    ("[\u2018\u2019`]", "'"),
    (r"\bw/(?:o|out)\b", " without "),
    (r"\bw/", " with "),
    ("[-=]+>|\u2192", " to "),
    ("[&+]", " and "),
    ("--no\\b", " . avoid : "),
    (r"\s\*([a-z]+\b[^*]*)$", r" , i mean \1"),  # A correction, as in a chat.
    (r"#([0-9a-f]*[g-z])", r" , \1"),  # A hash tag, and no colour.
    (r"(^|[\s,])-([a-z])", r"\1 no \2"),  # A tag with a minus.
    (r"n't\b", " not"),
    ('[,()\\[\\]{}"/|\u201c\u201d\u00ab\u00bb\u2013\u2014\u2022\u3001\uff0c]| -+ |--+', " , "),
    ("[.;!?\n\u00a1\u00bf\u2026\u3002]", " . "),
    ("[:=]", " : "),
    (r"([0-9])(y/?o|yrs?|years?|boy|girl)\b", r"\1 \2"),
    ("[-_'*~^<>@$%\\\\\\s\u00a0\u2010\u2011]+", " "),
    ("([,.:])(?: +[,.])+", r"\1"),
]


def split_words(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """All texts' words and marks end to end, and the row of each. Every row ends with a mark."""
    texts = tf.strings.lower(texts, encoding="utf-8") + "."
    for pattern, replacement in RULES:
        texts = tf.strings.regex_replace(texts, pattern, replacement)
    places, words, shape = tf.raw_ops.StringSplitV2(input=texts, sep="")
    is_short = require(shape[1] <= MOST_PARTS, f"the text has over {MOST_PARTS} words and marks")
    with tf.control_dependencies([is_short]):
        return tf.identity(words), tf.cast(places[:, 0], tf.int32)


@functools.cache
def split_piece(piece: str) -> list[str]:
    """The same for a part of a prompt, outside the graph."""
    piece = piece.lower()
    for pattern, replacement in RULES:
        piece = re.sub(pattern, replacement, piece, flags=re.ASCII)
    return piece.split()
