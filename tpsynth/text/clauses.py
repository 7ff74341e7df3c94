"""Splits prompts into clauses, inside the graph.

A sentence vector is a mean over words, so a long description blurs its facts, and "no" floats free
of its noun. A clause holds a fact or two.
"""

from collections.abc import Callable

import tensorflow as tf

from tpsynth.graph.inputs import require

MOST_CLAUSES = 128  # Prose of the longest length has fewer, and so has a list of every trait.

_MOST_AT_ONCE = 256

# English, then French, German, Spanish, Italian and Portuguese. Other languages split at commas.
_AND = "and|&|et|und|y|e"
_LINK = f"{_AND}|with|but|while|avec|mais|mit|aber|sowie|con|pero|ma|com|mas"
_OR = "or|nor|ou|ni|oder|noch|o|né|nem"
_WITHOUT = "without|sans|ohne|sin|senza|sem"
_NEGATION = f"{_WITHOUT}|no|not|[a-z]+n't|never|neither|nor|pas|ni|kein[a-z]*|weder|non|não"
_OPENER = f"{_WITHOUT}|no|not|he|she|who|whose|qui|que|che|cuy[oa]"
_VERB = (
    "is|are|was|were|[a-z]+'s|has|have|had|does|do|did|can|could|will|would|wears|wore|wearing"
    "|think|believe|que"
)
_THING = "(?:(?:an?|any|facial|de|une?|una|eine?n?) )?[^ ,|]+"
_DENIED = "glasses|hat|beard|smile|smiling|bangs|lunettes|chapeau|barbe|gafas|sombrero|barba"
_ADJECTIVE = (
    "(?:[a-z]+ing|[a-z]+ed|[a-z-]*shaven|bald|young|old|elderly|blonde?|brunette|gr[ae]y|pale"
    "|chubby|slim|happy|sad|serious|pretty|handsome|attractive|chauve|jeune|jung|alt|joven)"
)
_END = " *(?:[,|]|$)"

# Replacements that put | between clauses, in order. They ignore letter case.
# RE2, Python and JavaScript read them alike.
RULES = [
    ("\u2019", "'"),
    ('[.;:!?()"/\n\u2026\u2013\u2014\u3001\u3002\uff0c]| - |^|$', " | "),
    ("[ \t\r\xa0]*,", ", "),
    ("[ \t\r\xa0]+", " "),
    (f" (salt|poivre|sal|black) ({_AND}) (pepper|sel|pimienta|white)", r" \1-\2-\3"),
    (" (?:not|never(?: seen)?) with ", " without "),
    (f" (?:{_AND}) ({_ADJECTIVE}{_END})", r" | \1"),  # "without" governs no adjective.
    # A negation reaches along a list: "no hat, glasses or beard". Each later item gets a "nor".
    (f"( (?:{_WITHOUT}) {_THING}) (?:{_AND}) ({_THING}{_END})", r"\1 | nor \2"),
    (f" (?:(?:{_LINK}) )+", " | "),
    *[
        (
            f"( (?:{_NEGATION}) [^,|]+), ((?:{_THING}, )*{_THING},? (?:{_OR}) {_THING}{_END})",
            r"\1 | nor \2",
        ),
        (f"( (?:{_NEGATION}) [^,|]+?),? (?:{_OR}) ", r"\1 | nor "),
    ]
    * 3,
    (",", " |"),
    # And no further, where commas are missing: "no glasses big smile".
    (f"( (?:{_NEGATION}) (?:an? )?(?:{_DENIED})) ", r"\1 | "),
    (f" ({_OPENER}) ", r" | \1 "),
    (f" ({_VERB}) \\| (no|not|he|she) ", r" \1 \2 "),
    # Long clauses blur, and the others in their batch are padded to their length.
    ("((?:[^ |]+ ){16})", r"\1| "),
    ("([^|]{100}[^| ]{0,20})", r"\1|"),
]


def split_clauses(texts: tf.Tensor) -> tf.RaggedTensor:
    """string [B, clauses], without punctuation or linking words."""
    for pattern, replacement in RULES:
        texts = tf.strings.regex_replace(texts, f"(?i){pattern}", replacement)
    places, pieces, _ = tf.raw_ops.StringSplitV2(input=texts, sep="|")
    pieces = tf.strings.strip(pieces)
    kept = tf.where(pieces != "")[:, 0]
    clauses = tf.RaggedTensor.from_value_rowids(
        tf.gather(pieces, kept),
        tf.gather(places[:, 0], kept),
        tf.size(texts, tf.int64),
        validate=False,
    )
    is_short = clauses.row_lengths() <= MOST_CLAUSES
    with tf.control_dependencies([require(is_short, f"the text has over {MOST_CLAUSES} clauses")]):
        return clauses.with_values(tf.identity(clauses.values))


def in_groups(encode: Callable[[tf.Tensor], tf.Tensor], texts: tf.Tensor, width: int) -> tf.Tensor:
    """`encode(texts)`, float32 [N, width], in no more memory than a batch of prompts takes."""

    def extend(done: tf.Tensor) -> list[tf.Tensor]:
        group = texts[tf.shape(done)[0] :][:_MOST_AT_ONCE]
        return [tf.concat([done, encode(group)], axis=0)]

    return tf.while_loop(
        lambda done: tf.shape(done)[0] < tf.size(texts),
        extend,
        [tf.zeros([0, width])],
        [tf.TensorShape([None, width])],
    )[0]
