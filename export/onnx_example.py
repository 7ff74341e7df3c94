"""Draws from an `export --onnx` with no TensorFlow.

pip install onnxruntime pillow huggingface-hub
python onnx_example.py MODELS/face/1 TEXT OUT.png
"""

import json
import re
import sys
import unicodedata
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from PIL import Image, ImageColor

SEED = 0


def uniform(width: int, stream: int = 0) -> np.ndarray:
    """The numbers that the SavedModel draws from SEED. Any random ones work as well."""
    counters = np.arange(1, width + 1, dtype="uint64") + np.uint64(1024 * stream)
    state = counters * np.uint64(0x9E3779B97F4A7C15) + np.uint64(SEED % 2**64)
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (((state >> np.uint64(41)) + 0.5) / 2**23).astype("float32")[None]


def normal(width: int, stream: int = 0) -> np.ndarray:
    return np.vectorize(NormalDist().inv_cdf, ["float32"])(uniform(width, stream))


def run(graph: str | Path, output: str, **inputs: np.ndarray) -> np.ndarray:
    return InferenceSession(graph).run([output], inputs)[0]


def word_pieces(text: str, vocabulary: dict[str, int]) -> list[int]:
    """BERT's tokens for English: the longest known piece of each word, again and again."""
    plain = unicodedata.normalize("NFD", text.lower())
    pieces = ["[CLS]"]
    for word in re.findall(
        r"[^\W_]+|\S", "".join(c for c in plain if not unicodedata.combining(c))
    ):
        prefix = ""
        while word:
            known = (end for end in range(len(word), 0, -1) if prefix + word[:end] in vocabulary)
            end = next(known, len(word))
            pieces.append(prefix + word[:end])
            prefix, word = "##", word[end:]
    return [vocabulary.get(piece, vocabulary["[UNK]"]) for piece in [*pieces[:255], "[SEP]"]]


def encode(texts: list[str]) -> np.ndarray:
    # The default sentence encoder, in ONNX.
    repository, commit = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
    tokenizer, network = (
        hf_hub_download(repository, name, revision=commit)
        for name in ("tokenizer.json", "onnx/model.onnx")
    )
    vocabulary = json.loads(Path(tokenizer).read_bytes())
    encoder, vectors = InferenceSession(network), []
    for text in texts:
        ids = np.array([word_pieces(text, vocabulary["model"]["vocab"])])
        tokens = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vectors.append(encoder.run(["last_hidden_state"], tokens)[0][0].mean(0))
    return np.array(vectors)


def read(graphs: Path, text: str, assets: dict[str, Any]) -> dict[str, np.ndarray]:
    """What `read_text` gives and, for a person, the words that the stages are told."""
    text = text.lower() + "."
    for pattern, replacement in assets["clause_rules"]:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    words, palette = text.split(), assets.get("colour_names", {})
    # A colour's name may be two words.
    pairs = zip(words, [*words[1:], ""], strict=True)
    names = [f"{word} {after}" if word + after in palette else word for word, after in pairs]
    colours = [palette.get(name.replace(" ", ""), name) for name in names]
    has_colour = [bool(re.fullmatch("#([0-9a-f]{3}){1,2}", each)) for each in colours]
    plain_words = [re.sub("^#([0-9a-f]{3}){1,2}$", "purple", word) for word in words]
    inputs = {"vectors": encode(plain_words)}
    if not palette:
        return {"traits": run(graphs / "reader.onnx", "traits", **inputs)}
    inputs["has_colour"] = np.array(has_colour, "float32")
    inputs["is_outfit"] = np.isin(words, assets["outfit_words"]).astype("float32")
    outputs = ["traits", "colour_words", "direction", "is_kept"]
    traits, (sources,), (turns,), is_kept = InferenceSession(graphs / "reader.onnx").run(
        outputs, inputs
    )
    caption = [name for name, kept in zip(names, is_kept, strict=True) if kept]
    caption += [assets["direction_phrases"][turns.argmax()]] * int(turns.any())
    worn = [(*ImageColor.getrgb(colours[at]), 1) if at >= 0 else (0, 0, 0, 0) for at in sources]
    numbers = word_numbers(" ".join(caption), assets)
    return {"traits": traits, "colours": np.array([worn], "float32"), "words": numbers}


def word_numbers(text: str, assets: dict[str, Any]) -> np.ndarray:
    numbers = {word: index for index, word in enumerate(assets["vocabulary"])}
    found = [numbers.get(word, numbers["<unknown>"]) for word in re.findall(r"[^\W_]+", text)]
    return np.array([[*found, numbers["<end>"]]], "int32")


def face(graphs: Path, told: dict[str, np.ndarray], assets: dict[str, Any]) -> np.ndarray:
    noise = normal(1152 + len(assets["traits"]) if "trait_order" in assets else 100)
    return run(graphs / "face_from_traits.onnx", "image", **told, noise=noise)


def person(graphs: Path, told: dict[str, np.ndarray], assets: dict[str, Any]) -> np.ndarray:
    chance = {"choice": uniform(len(assets["directions"]), stream=1), "noise": normal(32, stream=2)}
    pose = run(graphs / "stage_one.onnx", "keypoints", words=told["words"], **chance)
    nobody = {
        "reference": np.zeros((1, 128, 64, 3), "float32"),
        "has_reference": np.zeros(1, "float32"),
    }
    noise = normal(609 + len(assets["traits"]) if "trait_order" in assets else 48)
    return run(graphs / "stage_two.onnx", "image", **told, **nobody, keypoints=pose, noise=noise)


if __name__ == "__main__":
    export, text, out = sys.argv[1:]
    graphs = Path(export) / "assets.extra"
    description = json.loads((graphs / "tpsynth.json").read_bytes())
    config, assets = description["config"], description["assets"]
    is_face = description["model"] == "face"
    if config.get("sentence_encoder", "all-MiniLM-L6-v2") != "all-MiniLM-L6-v2":
        sys.exit("This export has another sentence encoder: put it in `encode`.")
    if "traits" in assets:
        told = read(graphs, text, assets)
    elif is_face:
        sys.exit("This example needs a face model that has a reader.")
    else:
        told = {"words": word_numbers(text.lower(), assets)}
    Image.fromarray((face if is_face else person)(graphs, told, assets)[0]).save(out)
