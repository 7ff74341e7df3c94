"""The signatures' inputs, checked inside the graph so that every server does the same."""

import tensorflow as tf

from tpsynth_client.calls import (
    EMOJI,
    MOST_COORDINATE,
    MOST_PHOTO_BYTES,
    MOST_TEXT_BYTES,
    MOST_WORDS,
    ONLY_EMOJI,
)

MOST_ROWS = 256

SPECS = {
    "text": tf.TensorSpec([None], tf.string, "text"),
    "seed": tf.TensorSpec([None], tf.int64, "seed"),
    "image_bytes": tf.TensorSpec([None], tf.string, "image_bytes"),
    "keypoints": tf.TensorSpec([None, 18, 3], tf.float32, "keypoints"),
    "colours": tf.TensorSpec([None, 2, 4], tf.float32, "colours"),
}


def input_specs(trait_count: int) -> dict[str, tf.TensorSpec]:
    """Those of a model with this many traits."""
    return SPECS | {"traits": tf.TensorSpec([None, trait_count], tf.float32, "traits")}


def require(condition: tf.Tensor, message: str) -> tf.Operation:
    """Fails the call with INVALID_ARGUMENT unless the condition holds everywhere."""
    return tf.raw_ops.Assert(condition=tf.reduce_all(condition), data=[f"<<{message}>>"])


def checked(inputs: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
    """The same inputs, available only once they have passed every check."""
    counts = tf.stack([tf.shape(rows)[0] for rows in inputs.values()])
    checks = [
        require(counts == counts[0], "the inputs differ in their number of rows"),
        require((counts >= 1) & (counts <= MOST_ROWS), f"a batch has 1 to {MOST_ROWS} rows"),
    ]
    if "text" in inputs:
        text = inputs["text"]
        checks.append(
            require(
                tf.strings.length(text) <= MOST_TEXT_BYTES,
                f"the text is over {MOST_TEXT_BYTES} bytes long",
            )
        )
        with tf.control_dependencies(checks):
            checks.append(
                require(
                    tf.strings.unicode_transcode(text, "UTF-8", "UTF-8") == text,
                    "the text is not UTF-8",
                )
            )
        with tf.control_dependencies(checks):
            # Lower case first, as the tokenizer does: it splits some letters.
            lower = tf.strings.lower(text, encoding="utf-8")
            has_emoji = tf.strings.regex_full_match(text, f"(?s).*{EMOJI}.*")
        marked = tf.strings.regex_replace(lower, r"[\pL\pN]+", "w")
        words = tf.strings.length(tf.strings.regex_replace(marked, "[^w]+", ""))
        checks += [
            require((words > 0) | has_emoji, "the text is empty: describe the picture in words"),
            require((words > 0) | ~has_emoji, ONLY_EMOJI),
            require(words <= MOST_WORDS, f"the text has over {MOST_WORDS} words"),
        ]
    if "image_bytes" in inputs:
        is_small = tf.strings.length(inputs["image_bytes"]) <= MOST_PHOTO_BYTES
        checks.append(require(is_small, f"the photo is over {MOST_PHOTO_BYTES // 2**20} MiB"))
    if "keypoints" in inputs:
        keypoints, visible = inputs["keypoints"], inputs["keypoints"][..., 2]
        checks.append(
            require(
                tf.abs(keypoints) <= MOST_COORDINATE,
                "a keypoint is NaN, infinite or far outside the image",
            )
        )
        checks.append(
            require(
                (visible == 0) | (visible == 1), "a keypoint's third value, visible, must be 0 or 1"
            )
        )
    if "traits" in inputs:
        is_statement = tf.abs(inputs["traits"]) <= 1
        checks.append(require(is_statement, "a trait must be a number from -1 to 1"))
    if "colours" in inputs:
        shades, is_named = inputs["colours"][..., :3], inputs["colours"][..., 3]
        checks += [
            require((shades >= 0) & (shades <= 255), "red, green and blue must be from 0 to 255"),
            require(
                (is_named == 0) | (is_named == 1), "a colour's fourth value, named, must be 0 or 1"
            ),
        ]
    with tf.control_dependencies(checks):
        return {name: tf.identity(rows) for name, rows in inputs.items()}


def to_pixels(images: tf.Tensor) -> tf.Tensor:
    """[-1, 1] to uint8."""
    return tf.cast(tf.clip_by_value(images * 127.5 + 128, 0, 255), tf.uint8)
