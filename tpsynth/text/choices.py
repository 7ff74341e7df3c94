"""Wordings written as patterns, such as "(facing|turned to) the (camera|viewer)"."""

import random
import re

_INNERMOST = re.compile(r"\(([^()]*)\)")


def choose(pattern: str, chance: random.Random) -> str:
    """One wording. The options at each level of brackets are equally likely."""
    while match := _INNERMOST.search(pattern):
        option = chance.choice(match[1].split("|"))
        pattern = pattern[: match.start()] + option + pattern[match.end() :]
    return " ".join(chance.choice(pattern.split("|")).split())
