"""Retells a caption as a prompt. Captioners nearly all write "a red shirt"; users vary more."""

import re
from random import Random

from tpsynth.person import captions
from tpsynth.person.captions import Garment
from tpsynth.text.choices import choose

_SILENT_SHARE = 0.3
# Around a garment's phrase, these change its length: "short blue jeans", "blue jeans shorts".
_LENGTH_BEFORE = re.compile(r"\b(short|capri|cropped|length),? $")
_LENGTH_AFTER = re.compile(r" (shorts|that|which)\b")
# Other names for a garment, each as true as the first: shorts must never become trousers.
_NAMES = {
    cut: pattern
    for cuts, pattern in (
        ("pants,long pants,dress pants,slacks", "(trousers|trousers|pants)"),
        ("jeans", "(jeans|trousers|pants)"),
        ("shorts", "(shorts|shorts|shorts|bottoms)"),
        ("t-shirt,tshirt,t shirt,tee shirt", "(t-shirt|t-shirt|tee|shirt|top)"),
        ("shirt", "(shirt|shirt|shirt|top)"),
        ("dress", "(dress|dress|outfit)"),
    )
    for cut in cuts.split(",")
}
# "?" stands for a word that the vocabulary lacks.
_OPENING = "(|||||a (photo|picture|shot|?) of|this is|here is|(draw|show|show me|?)|? ?)"
_DOING = "(||||walking|standing|on the street|outside|who is ?|?|? ?|as before|in the photo)"
_BEFORE = (
    "(in|wearing|wears|dressed in|with|has on|who has|sporting|clad in|now in|?|? in|,|)"
    " (a|a|some|) {colour} (||||colored|?) {cut}"
)
_AFTER = (
    "(whose|whose|their|their|with their|make their|?) {cut}"
    " (is|are|is|are|in|in|should be|that is|colored|turned|to|?|:|) {colour}"
)
_LINK = "(and|and|and|,|,|.|with|plus|but|while|along with|?|)"

ADDED_WORDS = " ".join([*_NAMES.values(), _OPENING, _DOING, _BEFORE, _AFTER, _LINK]).format(
    colour="", cut=""
)


def vary(share: float, caption: str, chance: Random) -> str:
    """For Stage I, which dyes nothing."""
    if is_retold(share, chance):
        return reword(shorten(caption, chance), chance)
    return captions.vary(caption, chance)


def is_retold(share: float, chance: Random) -> bool:
    return share > 0 and chance.random() < share


def shorten(caption: str, chance: Random) -> str:
    """Who it is and, usually, their coloured garments: a text that can still be dyed."""
    is_silent = chance.random() < _SILENT_SHARE
    worn = [
        caption[garment.start : garment.end]
        for garment in captions.garments(caption)
        if not is_silent and chance.random() < 0.9 and _stands_alone(caption, garment)
    ]
    return " ; ".join([choose(captions.subject(caption, chance), chance), *worn])


def reword(short: str, chance: Random) -> str:
    """What `shorten` gave, with its garments in any order, and colours before or after them."""
    form = chance.choice([_BEFORE, _AFTER])
    phrases = [
        _phrase(short, garment, form if chance.random() < 0.8 else _BEFORE, chance)
        for garment in captions.garments(short)
    ]
    if chance.random() < 0.3:
        phrases.reverse()
    who = f"{choose(_OPENING, chance)} {short.partition(' ; ')[0]} {choose(_DOING, chance)}"
    parts = [who, f" {choose(_LINK, chance)} ".join(phrases)]
    words = " ".join(parts if chance.random() < 0.85 else parts[::-1]).split()
    return " ".join(f"x{chance.getrandbits(48)}" if word == "?" else word for word in words)


def _stands_alone(caption: str, garment: Garment) -> bool:
    return not (
        _LENGTH_BEFORE.search(caption[: garment.start]) or _LENGTH_AFTER.match(caption, garment.end)
    )


def _phrase(text: str, garment: Garment, form: str, chance: Random) -> str:
    cut = text[garment.start + len(garment.colour) : garment.end].lstrip(",- ")
    if cut in _NAMES:
        cut = choose(_NAMES[cut], chance)
    return choose(form, chance).format(colour=garment.colour, cut=cut)
