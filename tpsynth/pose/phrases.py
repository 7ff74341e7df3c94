"""Orientation phrases: the captions rarely have one, so training adds it from the pose."""

import random
import re

from tpsynth.text.choices import choose

_VIEWER = "(the camera|the viewer|us|you|me|the lens)"
_MOVING = "(walking|walking|walks|heading|moving|going|strolling|striding|running|stepping)"
_SEEN = "(seen|viewed|shown|pictured|visible|photographed|)"
_SIDEWAYS = [
    "(facing|faces|looking|turned|turning|pointing) (|to the|towards the|toward the) {side}",
    _MOVING + " (|to the|to the|towards the|toward the|off to the) {side}",
    _MOVING + " from (|the) {other} to (|the) {side}",
    "(in profile|sideways|side on|side view), (facing|looking|turned) (|to the) {side}",
    "(facing|walking|heading|moving) {side}(ward|wards)",
    "{side} (profile|facing|side view)",
]
_PHRASES = {
    "front": [
        f"(facing|faces|looking at|turned to|turned towards) {_VIEWER}",
        f"{_MOVING} (toward|towards|straight at|up to) {_VIEWER}",
        f"{_SEEN} (from the front|from the front|from in front|head on|face on)",
        "(facing|faces|looking) (forward|forwards|front|the front)",
        f"(front view|frontal view|front facing|approaching|approaching {_VIEWER}|coming closer)",
    ],
    "back": [
        f"(facing|faces|turned|looking) away (|from {_VIEWER})",
        f"{_MOVING} (away|away from {_VIEWER}|into the distance)",
        f"{_SEEN} from (behind|behind|the back|the rear)",
        f"with (the|their|his|her) back (to {_VIEWER}|turned|turned to {_VIEWER})",
        "(back view|rear view|facing back|facing backward|facing backwards|back turned)",
    ],
    "left": [phrase.format(side="left", other="right") for phrase in _SIDEWAYS],
    "right": [phrase.format(side="right", other="left") for phrase in _SIDEWAYS],
}

_STATED = re.compile(
    r"""\b(?:
      (?:(?:seen|viewed|visible|shown|pictured)\ )?from\ (?:the\ |his\ |her\ |their\ )?
        (?:front|back|behind|rear|side|(?:left|right)(?:\ side|\ to\ (?:left|right))?)
    | (?:facing|faces|walking|walks|heading|moving|turned)\ (?:to\ |towards?\ )?
        (?:the\ |his\ |her\ )?
        (?:left|right|forwards?|camera|viewer|away(?:\ from\ (?:the\ )?(?:camera|viewer|us))?)
    | back\ (?:is\ )?(?:turned|to\ the\ (?:camera|viewer))
    | (?:front|back|rear|side)\ view
    )\b""",
    re.VERBOSE,
)
_SIDES = re.compile(r"\b(?:left|right)\b")


def without_orientation(caption: str) -> str:
    """A caption may have been written for another frame, so its own orientation is not kept."""
    return _STATED.sub("", caption.lower())


def mirror(caption: str) -> str:
    """The lower-case caption of the mirrored image."""
    return _SIDES.sub(lambda side: "right" if side[0] == "left" else "left", caption)


def with_orientation(caption: str, direction: str, chance: random.Random) -> str:
    """Adds a phrase for the direction at the start, at the end or after a clause."""
    phrase = choose(chance.choice(_PHRASES[direction]), chance)
    breaks = re.finditer(r"[,.]|\b(?:man|woman|person|girl|boy|lady)\b", caption)
    place = chance.choice([0, len(caption), len(caption), *(found.end() for found in breaks)])
    lead = (
        choose("(|||||he is|she is|they are|and is)", chance) if place and "ing " in phrase else ""
    )
    return f"{caption[:place]} {lead} {phrase}, {caption[place:]}"
