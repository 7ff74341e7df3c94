"""Writes a model's signatures as a self-contained SavedModel."""

import dataclasses
import inspect
import itertools
from pathlib import Path
from typing import Any

import tensorflow as tf

from tpsynth import storage
from tpsynth.graph.inputs import SPECS, checked, input_specs
from tpsynth.graph.seeds import BLEND_SPECS
from tpsynth.runtime import DESCRIPTION, warmup
from tpsynth.runtime.freezing import WeightsAsConstants
from tpsynth.text import MINILM
from tpsynth.text.spelling import Speller
from tpsynth.training.model import Model, Signature


def write_saved_model(model: Model, folder: Path) -> None:
    resources, assets = tf.Module(), model.exported_assets()
    resources.speller = speller = Speller(
        [*assets["vocabulary"], *assets.get("prompt_words", [])],
        # Any other encoder may be reading any language.
        multilingual=model.config.sentence_encoder != MINILM,
    )
    specs = input_specs(len(assets.get("traits", []))) | BLEND_SPECS
    frozen = WeightsAsConstants(are_shared=True)
    signatures = {
        name: _trace(signature, specs, speller, frozen)
        for name, signature in model.signatures(resources).items()
    }
    default = {"serving_default": next(iter(signatures.values()))}
    resources.__call__ = as_callable(default["serving_default"])
    tf.saved_model.save(resources, str(folder), signatures | default)
    description = {
        "model": model.config.model,
        "config": dataclasses.asdict(model.config),
        "assets": assets,
        "turns_photos": True,
    }
    storage.write_description(folder / DESCRIPTION, "export", description)
    warmup.write(folder, model.config.model, signatures | default)


def as_callable(draw: Any) -> Any:
    """For `hub.load(EXPORT)(texts, seed, photo)`: the pictures of the default signature."""
    takes_photo = "image_bytes" in draw.structured_input_signature[1]

    @tf.function(autograph=False)  # type: ignore[untyped-decorator]
    def call(text: tf.Tensor, seed: Any = None, photo: Any = None) -> tf.Tensor:
        inputs = {"seed": tf.cast(0 if seed is None else seed, tf.int64)}
        if takes_photo:
            inputs["image_bytes"] = b"" if photo is None else photo
        rows = {name: tf.broadcast_to(each, tf.shape(text)) for name, each in inputs.items()}
        return draw(text=text, **rows)["image"]

    # A loaded function takes only what it was traced with. No shape means one value or a list.
    seeds = None, tf.TensorSpec(None, tf.int64), tf.TensorSpec(None, tf.int32)
    photos = [None, *[tf.TensorSpec(None, tf.string)] * takes_photo]
    for seed, photo in itertools.product(seeds, photos):
        call.get_concrete_function(SPECS["text"], seed, photo)
    return call


def _trace(
    signature: Signature,
    specs: dict[str, tf.TensorSpec],
    speller: Speller,
    frozen: WeightsAsConstants,
) -> Any:
    names = list(inspect.signature(signature).parameters)

    def call(**inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        inputs = checked(inputs)
        if "text" in inputs:
            inputs["text"] = speller.correct(inputs["text"])
        with frozen:
            return signature(**inputs)

    call.__name__ = signature.__name__
    return tf.function(call, autograph=False).get_concrete_function(
        **{name: specs[name] for name in names}
    )
