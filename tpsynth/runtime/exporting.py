"""Writes a model's signatures as a self-contained SavedModel."""

import dataclasses
import inspect
from pathlib import Path
from typing import Any

import tensorflow as tf

from tpsynth import storage
from tpsynth.graph.inputs import checked, input_specs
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
    specs = input_specs(len(assets.get("traits", [])))
    frozen = WeightsAsConstants(are_shared=True)
    signatures = {
        name: _trace(signature, specs, speller, frozen)
        for name, signature in model.signatures(resources).items()
    }
    default = {"serving_default": next(iter(signatures.values()))}
    tf.saved_model.save(resources, str(folder), signatures | default)
    description = {
        "model": model.config.model,
        "config": dataclasses.asdict(model.config),
        "assets": assets,
        "turns_photos": True,
    }
    storage.write_description(folder / DESCRIPTION, "export", description)
    warmup.write(folder, model.config.model, signatures)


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
