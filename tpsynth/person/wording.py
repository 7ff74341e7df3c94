"""Statements and colours as a plain caption, for the paper's Stage II, which takes only words."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tpsynth.data.traits import PERSON
from tpsynth.text.colours import COLOURS
from tpsynth.text.marks import END, UNKNOWN

# The shipped Stage II draws the same whatever a caption says of these.
UNWORDED = """long_sleeves hat backpack shoulder_bag handbag striped plaid print glasses sleeveless
jacket sandals white_shoes sharp busy_background""".split()
_LONGEST_PHRASE = 3
_BELIEF = 0.25
_PALETTE = np.array(list(COLOURS.values()), "float32")
_OTHER_SHADE = 20  # Grey levels from a name's own colour.


def worded(vocabulary: Sequence[str], traits: tf.Tensor, colours: tf.Tensor) -> tf.Tensor:
    """Word ids [B, N], as for "a woman with long hair in a red shirt and blue shorts"."""
    numbers = {word: number for number, word in enumerate(vocabulary)}

    def ids(phrase: str) -> list[int]:
        words = [numbers.get(word, UNKNOWN) for word in phrase.split()]
        return words + [0] * (_LONGEST_PHRASE - len(words))

    def first(*choices: tuple[tf.Tensor, str], otherwise: str = "") -> tf.Tensor:
        chosen = ids(otherwise)
        for holds, phrase in reversed(choices):
            chosen = tf.where(holds[:, None], ids(phrase), chosen)
        return chosen

    yes, no = (
        dict(zip(PERSON, tf.unstack(sign * traits > _BELIEF, axis=1), strict=True))
        for sign in (1, -1)
    )
    upper, lower = tf.unstack(colours[..., 3] > 0, axis=1)
    names = tf.gather([ids(name) for name in COLOURS], nearest_names(colours[..., :3]))
    names *= tf.cast(colours[..., 3:], tf.int32)
    has_top = upper | yes["dress"]
    has_bottom = ~yes["dress"] & (
        lower | yes["skirt"] | yes["jeans"] | yes["long_lower"] | no["long_lower"]
    )

    def lengths(cut: str) -> list[tuple[tf.Tensor, str]]:
        return [
            (yes[cut] & yes["long_lower"], f"long {cut}"),
            (yes[cut] & no["long_lower"], f"short {cut}"),
            (yes[cut], cut),
        ]

    anything = "bottoms" if "bottoms" in numbers else "pants"
    bottoms = [
        *lengths("skirt"),
        (no["long_lower"], "shorts"),
        (yes["jeans"], "jeans"),
        (yes["long_lower"], "pants"),
    ]
    below = tf.concat([names[:, 1], first(*bottoms, otherwise=anything)], axis=1)
    phrases = [
        first((yes["female"], "a woman"), (no["female"], "a man"), otherwise="a person"),
        first((yes["long_hair"], "with long hair"), (no["long_hair"], "with short hair")),
        first((has_top, "wearing a"), (has_bottom, "wearing")),
        names[:, 0],
        first(*lengths("dress"), (has_top, "shirt")),
        first((has_top & has_bottom, "and")),
        below * tf.cast(has_bottom[:, None], tf.int32),
        tf.fill([tf.shape(traits)[0], 1], END),
    ]
    return _closed_up(tf.concat(phrases, axis=1))


def unworded_shares(colours: tf.Tensor) -> tf.Tensor:
    """[B, 2, 1]: 0 for a colour that its name gives, and 1 for one that is to be mended.

    Left to itself, Stage II knows better what "blue" jeans look like.
    """
    apart = colours[..., :3] - tf.gather(_PALETTE, nearest_names(colours[..., :3]))
    gaps = tf.reduce_max(tf.abs(apart), axis=-1, keepdims=True)
    return colours[..., 3:] * tf.minimum(gaps / _OTHER_SHADE, 1)


def nearest_names(colours: tf.Tensor) -> tf.Tensor:
    """Places in COLOURS. A faint hue counts for much, or dark green would be called black."""

    def seen(shades: tf.Tensor) -> tf.Tensor:
        grey = tf.reduce_mean(shades, axis=-1, keepdims=True)
        hue = shades - grey
        length = tf.sqrt(tf.reduce_sum(tf.square(hue), axis=-1, keepdims=True))
        return tf.concat([grey, 220 * hue / (length + 40)], axis=-1)

    palette = seen(tf.constant(_PALETTE))
    return tf.argmax(-tf.reduce_sum(tf.square(seen(colours)[..., None, :] - palette), -1), -1)


def _closed_up(ids: tf.Tensor) -> tf.Tensor:
    """With the padding moved to each row's end. ONNX has no stable sort."""
    places = tf.cumsum(tf.minimum(ids, 1), axis=1)
    moves = tf.one_hot(places - 1, tf.reduce_max(places))
    return tf.cast(tf.matmul(tf.cast(ids[:, None], tf.float32), moves)[:, 0], tf.int32)
