"""The way back from a face to words, which both families share."""

import keras
import tensorflow as tf

from tpsynth.data.record import Record
from tpsynth.face.captions import plain_caption
from tpsynth.face.config import FaceConfig
from tpsynth.face.decoder import Decoder
from tpsynth.face.examples import is_labelled, make_captions, own_captions
from tpsynth.graph.inputs import require
from tpsynth.graph.photos import decode_photos
from tpsynth.text.words import WordTokenizer, build_vocabulary
from tpsynth.training.model import Outputs, Signature

_VOCABULARY_FACES = 20000


def caption_vocabulary(records: list[Record]) -> list[str]:
    some = records[:_VOCABULARY_FACES]
    if is_labelled(records):
        plain = (plain_caption(each.attributes) for each in some)
        texts = [*make_captions(some, 2)[0].ravel(), *plain]
    else:
        texts = [text for each in records for text in own_captions(each)]
    return build_vocabulary(texts, punctuation=True)


def captioning(
    config: FaceConfig, backbone: keras.Layer, decoder: Decoder, tokenizer: WordTokenizer
) -> Signature:
    def face_to_text(image_bytes: tf.Tensor) -> Outputs:
        with tf.control_dependencies([require(image_bytes != b"", "the photo is empty")]):
            size = config.base_size * config.scale
            faces = decode_photos(tf.identity(image_bytes), size, size)  # Equation 6.
        return {"text": tokenizer.decode(decoder.describe(backbone(faces)))}

    return face_to_text
