"""all-MiniLM-L6-v2 as a TF Hub text embedding: strings in, unit vectors out."""

from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_text

from tpsynth.downloads import download, download_tensors

_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
_LAYERS, _HEADS, _WIDTH = 6, 12, 384
_MOST_TOKENS = 256  # Where sentence-transformers cuts a text off.


def convert(folder: Path) -> None:
    """Downloads the weights and writes the SavedModel."""
    vocabulary = Path(download(_REPOSITORY, "vocab.txt")).read_text("utf-8").split("\n")[:-1]
    tensors = download_tensors(_REPOSITORY)
    module = tf.Module()
    module.tokenizer = tensorflow_text.FastBertTokenizer(
        vocabulary, token_out_type=tf.int32, lower_case_nfd_strip_accents=True
    )
    module.embeddings = tf.Variable(tensors["embeddings.word_embeddings.weight"], trainable=False)

    def embed(texts: tf.Tensor) -> tf.Tensor:
        pieces = module.tokenizer.tokenize(texts)[:, : _MOST_TOKENS - 2]
        first, last = (
            tf.fill([tf.size(texts), 1], vocabulary.index(mark)) for mark in ("[CLS]", "[SEP]")
        )
        ids = tf.concat([first, pieces, last], axis=1)
        return _encode(tensors, tf.gather(module.embeddings, ids.values), ids.row_lengths())

    spec = tf.TensorSpec([None], tf.string)
    module.__call__ = tf.function(embed, input_signature=[spec], autograph=False)
    tf.saved_model.save(module, str(folder))


def _encode(tensors: dict[str, np.ndarray], tokens: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """BERT and mean pooling. Tokens lie end to end, [T, 384], so only attention sees padding."""

    def dense(features: tf.Tensor, name: str) -> tf.Tensor:
        product = tf.matmul(features, np.ascontiguousarray(tensors[f"{name}.weight"].T))
        return tf.nn.bias_add(product, tensors[f"{name}.bias"])

    def normalise(features: tf.Tensor, name: str) -> tf.Tensor:
        centred = features - tf.reduce_mean(features, axis=1, keepdims=True)
        variance = tf.reduce_mean(tf.square(centred), axis=1, keepdims=True)
        scaled = centred * tf.math.rsqrt(variance + 1e-12) * tensors[f"{name}.weight"]
        return tf.nn.bias_add(scaled, tensors[f"{name}.bias"])

    mask = tf.sequence_mask(lengths)  # [B, N]
    places = tf.where(mask)  # [T, 2]: row and position.
    sources = tf.maximum(tf.cumsum(tf.cast(tf.reshape(mask, [-1]), tf.int32)) - 1, 0)
    flat_places = places[:, 0] * tf.reduce_max(lengths) + places[:, 1]
    blocked = tf.where(mask, 0.0, -1e9)[:, None, None, :]
    heads_shape = tf.concat([tf.shape(mask), [_HEADS, _WIDTH // _HEADS]], axis=0)

    def split_heads(features: tf.Tensor) -> tf.Tensor:
        return tf.transpose(tf.reshape(tf.gather(features, sources), heads_shape), [0, 2, 1, 3])

    positions = tensors["embeddings.position_embeddings.weight"][:_MOST_TOKENS]
    positions = positions + tensors["embeddings.token_type_embeddings.weight"][0]
    hidden = normalise(tokens + tf.gather(positions, places[:, 1]), "embeddings.LayerNorm")
    for index in range(_LAYERS):
        layer = f"encoder.layer.{index}"
        query, key, value = (
            split_heads(dense(hidden, f"{layer}.attention.self.{part}"))
            for part in ("query", "key", "value")
        )
        scores = tf.matmul(query, key, transpose_b=True) * (_WIDTH // _HEADS) ** -0.5 + blocked
        mixed = tf.transpose(tf.matmul(tf.nn.softmax(scores), value), [0, 2, 1, 3])
        mixed = tf.gather(tf.reshape(mixed, [-1, _WIDTH]), flat_places)
        hidden += dense(mixed, f"{layer}.attention.output.dense")
        hidden = normalise(hidden, f"{layer}.attention.output.LayerNorm")
        inner = tf.nn.gelu(dense(hidden, f"{layer}.intermediate.dense"))
        hidden = normalise(
            hidden + dense(inner, f"{layer}.output.dense"), f"{layer}.output.LayerNorm"
        )
    return tf.math.l2_normalize(tf.math.segment_sum(hidden, places[:, 0]), axis=1)
