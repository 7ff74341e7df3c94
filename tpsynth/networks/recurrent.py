"""LSTM text encoders whose results do not depend on padding."""

import keras
from keras import ops

from tpsynth.networks.layers import Tensor


def word_mask(words: Tensor) -> Tensor:
    """bool [B, N]: true for words, false for the padding after them."""
    return ops.not_equal(words, 0)


def embedding(vocabulary_size: int, width: int) -> keras.layers.Embedding:
    start = keras.initializers.RandomNormal(stddev=0.5)
    return keras.layers.Embedding(vocabulary_size, width, start, dtype="float32")


def lstm(width: int) -> keras.layers.LSTM:
    """Its steps are too small to gain from bfloat16."""
    return keras.layers.LSTM(width, return_sequences=True, dtype="float32")


class SentenceLSTM(keras.Model):
    """Word ids [B, N] to the LSTM's state at each text's last word, [B, width]."""

    def __init__(self, vocabulary_size: int, width: int) -> None:
        super().__init__(dtype="float32")
        self.embedding, self.lstm = embedding(vocabulary_size, width), lstm(width)

    def call(self, words: Tensor) -> Tensor:
        states = self.lstm(self.embedding(words))
        last = ops.one_hot(ops.count_nonzero(words, axis=1) - 1, ops.shape(words)[1])
        return ops.sum(states * last[:, :, None], axis=1)


class BidirectionalLSTM(keras.Model):
    """Word ids [B, N] to word features [B, N, width].

    Padding comes last in both directions, so the loops need no mask, which would slow them.
    """

    def __init__(self, vocabulary_size: int, width: int) -> None:
        super().__init__(dtype="float32")
        self.embedding = embedding(vocabulary_size, width // 2)
        self.forwards, self.backwards = lstm(width // 2), lstm(width // 2)

    def call(self, words: Tensor) -> Tensor:
        count = ops.shape(words)[1]
        opposite = ops.count_nonzero(words, axis=1)[:, None] - 1 - ops.arange(count)[None]
        reversal = ops.one_hot(opposite, count)  # [B, N, N], with zero rows for padding.
        embedded = self.embedding(words)
        backwards = ops.matmul(reversal, self.backwards(ops.matmul(reversal, embedded)))
        return ops.concatenate([self.forwards(embedded), backwards], axis=-1)
