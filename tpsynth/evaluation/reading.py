"""How truly a model reads prompts that no phrasebook's author wrote or saw. No picture is drawn."""

import collections
import colorsys
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tpsynth.evaluation.results import Detail, Results, Score, mean_score, means, require
from tpsynth.runtime.loading import LoadedModel
from tpsynth_client.calls import Reading

_PROMPTS = Path(__file__).with_name("prompts")
_DIRECTIONS = {"the camera": "front", "away": "back", "left": "left", "right": "right"}
# The hue, in degrees, at which each name ends.
_HUES = {
    "red": 14,
    "orange": 42,
    "yellow": 70,
    "green": 175,
    "blue": 255,
    "purple": 305,
    "pink": 345,
}
_GIVES_SEX = re.compile(r"(?i)\b(?:m[ae]n|wom[ae]n|(?:fe)?male|boy|girl|lady|guy|s?he|his|her)\b")
_COLOUR_SHIRT = re.compile(
    r"(?i)\b(black|white|red|purple|yellow|gr[ae]y|blue|green) (?:t-?)?shirt"
)


def colour_name(colour: Sequence[float] | None) -> str:
    """The basic name, by rules that owe nothing to the reader's table. Empty for no colour."""
    if colour is None:
        return ""
    hue, saturation, value = colorsys.rgb_to_hsv(*(each / 255 for each in colour))
    if saturation * value < 0.09 or saturation < 0.14:
        return "black" if value < 0.2 else "white" if value > 0.75 else "gray"
    name = next((name for name, end in _HUES.items() if 360 * hue < end), "red")
    if name == "orange" and value < 0.82:
        return "brown"
    if name == "yellow" and value < 0.55:  # Olive.
        return "green"
    if name == "red" and saturation < 0.5 and value > 0.7:
        return "pink"
    return "red" if name == "pink" and value < 0.6 else name


def fresh_prompt_scores(model: LoadedModel) -> Results:
    lines = (_PROMPTS / f"{model.name}.jsonl").read_text("utf-8").splitlines()
    prompts = [json.loads(line) for line in lines]
    readings = model.read_text([prompt["text"] for prompt in prompts])
    asked = {name for prompt in prompts for name in prompt["traits"]}
    require({*readings[0].traits} <= asked, "the model has traits of its own")
    outcomes: dict[str, dict[str, list[bool]]] = collections.defaultdict(
        lambda: collections.defaultdict(list)
    )
    for prompt, reading in zip(prompts, readings, strict=True):
        verdicts, register = list(_verdicts(prompt, reading)), prompt["register"]
        stated = [each for each in verdicts if each != "gained"]
        outcomes["facts_read"][register] += [each == "read" for each in stated]
        outcomes["facts_reversed"][register] += [each == "reversed" for each in stated]
        outcomes["prompts_gaining_a_fact"][register].append("gained" in verdicts)
    about = (
        "Share, in model-written prompts that were kept from the phrasebooks' author. Only the "
        "model's own traits count."
    )
    return [
        mean_score(
            f"{name}_fresh_{len(prompts)}",
            [each for values in registers.values() for each in values],
            (),
            about,
            {register: means(values) for register, values in registers.items()},
        )
        for name, registers in outcomes.items()
    ]


def _verdicts(prompt: dict[str, Any], reading: Reading) -> Iterator[str]:
    """For each fact that is stated or found: read, missed, reversed or gained."""
    facts: list[tuple[list[Any], Any]] = [
        ([prompt["traits"][name]] if name in prompt["traits"] else [], found)
        for name, found in reading.traits.items()
        if name in prompt["traits"] or name not in prompt["may"]
    ]
    if "upper" in prompt:
        facing = re.search(f"facing ({'|'.join(_DIRECTIONS)})$", reading.said)
        facts += [
            (prompt["upper"] or [], colour_name(reading.upper)),
            (prompt["lower"] or [], colour_name(reading.lower)),
            (
                [prompt["direction"]] if prompt["direction"] else [],
                facing and _DIRECTIONS[facing[1]],
            ),
        ]
    for right, found in facts:
        if right:
            yield "read" if found in right else "reversed" if found else "missed"
        elif found:
            yield "gained"


def caption_scores(model: LoadedModel, labelled: list[tuple[str, str, str]]) -> Results:
    """From people's own captions, each with its person's labelled sex and upper colour."""
    if not labelled:
        return []
    sexes, ours, theirs, ours_there = [], [], [], []
    for (text, sex, colour), reading in zip(
        labelled, model.read_text([text for text, _, _ in labelled]), strict=True
    ):
        if sex and _GIVES_SEX.search(text):
            sexes.append(reading.traits.get("female") == (1 if sex == "female" else -1))
        if colour and reading.upper:
            ours.append(colour_name(reading.upper) == colour)
        if colour and (found := _COLOUR_SHIRT.search(text)):
            theirs.append(found[1].lower().replace("grey", "gray") == colour)
            ours_there.append(colour_name(reading.upper) == colour)
    results: list[Score] = []
    if sexes:
        about = "Share of the validation captions with a word of sex that are read as labelled."
        results.append(mean_score(f"caption_sex_{len(sexes)}", sexes, (), about))
    if ours and theirs:
        about = "Share of the upper colours read in validation captions that are as labelled."
        details = {
            f"a pattern for COLOUR shirt, in {len(theirs)}": Detail(float(np.mean(theirs))),
            "the model, in those same captions": Detail(float(np.mean(ours_there))),
        }
        results.append(mean_score(f"caption_upper_colour_{len(ours)}", ours, (), about, details))
    return [*results]
