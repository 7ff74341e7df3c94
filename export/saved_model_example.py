"""Draws from an export with TensorFlow alone.

python saved_model_example.py MODELS/face/1 TEXT OUT.png
"""

import sys

import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the ops of the reader's tokenizer.

export, text, out = sys.argv[1:]
draw = tf.saved_model.load(export).signatures["serving_default"]
inputs = {"text": tf.constant([text]), "seed": tf.constant([0], tf.int64)}
if "image_bytes" in draw.structured_input_signature[1]:
    inputs["image_bytes"] = tf.constant([b""])  # No reference: the person is invented.
tf.io.write_file(out, tf.io.encode_png(draw(**inputs)["image"][0]))
