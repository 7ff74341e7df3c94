"""Random statements that are plausible together."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple

from tpsynth.errors import UsageError
from tpsynth_client import calls

type Stated = dict[str, int]

_MOST_BALANCED = 10


class Population(NamedTuple):
    """A fact is a trait's name, or its denial: the name with a minus."""

    # In the order of drawing: how likely each trait is, by the first fact that holds, or else "".
    chances: Mapping[str, Mapping[str, float]]
    # No two facts of one of these ever hold together.
    rivals: Sequence[str]


# Traits that are faint or a matter of taste are left to the seed, which knows what they go with.
FACES = Population(
    {
        "Male": {"": 0.5},
        "Young": {"": 0.7},
        "Dark_Skin": {"": 0.2},
        "Pale_Skin": {"": 0.06},
        "Wearing_Hat": {"": 0.08},
        "Bald": {"-Young": 0.15, "": 0.02},
        "Gray_Hair": {"": 0.4},
        "Blond_Hair": {"Dark_Skin": 0.02, "Male": 0.1, "": 0.3},
        "Red_Hair": {"Dark_Skin": 0.01, "": 0.06},
        "Black_Hair": {"Dark_Skin": 0.9, "": 0.45},
        "Brown_Hair": {"": 1},
        "Long_Hair": {"Male": 0.04, "": 0.75},
        "Bangs": {"Male": 0.1, "": 0.25},
        "Wavy_Hair": {"Male": 0.15, "": 0.45},
        "Straight_Hair": {"": 0.4},
        "No_Beard": {"": 0.6},
        "Goatee": {"": 0.35},
        "Mustache": {"": 0.3},
        "Eyeglasses": {"-Young": 0.25, "": 0.1},
        "Sunglasses": {"": 0.25},
        "Smiling": {"": 0.5},
        "Mouth_Slightly_Open": {"Smiling": 0.75, "": 0.2},
        "Wearing_Lipstick": {"": 0.75},
        "Heavy_Makeup": {"": 0.7},
        "Turned_Left": {"": 0.15},
        "Turned_Right": {"": 0.18},
    },
    [
        "Black_Hair Blond_Hair Brown_Hair Gray_Hair Red_Hair Bald",
        "Straight_Hair Wavy_Hair Bald",
        "Dark_Skin Pale_Skin",
        "Turned_Left Turned_Right",
        "Sharp Blurry",
        "Light_Background Dark_Background",
        "Blue_Background Red_Background Green_Background",
        "Young Gray_Hair",
        "Sunglasses -Eyeglasses",
        "Heavy_Makeup -Wearing_Lipstick",
        "Male Wearing_Lipstick",
        "Bangs Receding_Hairline",
        *(f"Bald {each}" for each in ("-Male", "Bangs", "Long_Hair", "Wearing_Hat")),
        *(f"-Male {each}" for each in ("-No_Beard", "5_o_Clock_Shadow", "Sideburns")),
        *(f"No_Beard {each}" for each in ("Goatee", "Mustache")),
    ],
)
PEOPLE = Population(
    {
        "female": {"": 0.5},
        "long_hair": {"female": 0.75, "": 0.03},
        "dress": {"": 0.15},
        "skirt": {"": 0.2},
        "long_lower": {"dress": 0.3, "skirt": 0.25, "": 0.6},
        "jeans": {"long_lower": 0.6, "": 0},
        "jacket": {"": 0.08},
        "long_sleeves": {"": 0.2},
        "sleeveless": {"female": 0.12, "": 0.03},
        "striped": {"": 0.08},
        "plaid": {"": 0.06},
        "print": {"": 0.12},
        "backpack": {"": 0.25},
        "shoulder_bag": {"female": 0.35, "": 0.15},
        "handbag": {"female": 0.25, "": 0.05},
        "hat": {"": 0.06},
        "glasses": {"": 0.15},
        "sandals": {"": 0.15},
        "white_shoes": {"": 0.25},
    },
    [
        "dress skirt jeans",
        "dress skirt -female",
        "jacket -long_sleeves",
        "sleeveless long_sleeves",
        "striped plaid print",
        "backpack shoulder_bag handbag",
        "sandals white_shoes",
    ],
)


class Casting:
    """Draws statements for a model that has the traits `names`."""

    def __init__(
        self, population: Population, names: Sequence[str], unsupported: Collection[str]
    ) -> None:
        self._chances, self.names, self._unsupported = population.chances, names, unsupported
        self._rivals: dict[str, list[str]] = {}
        for group in population.rivals:
            for fact, rival in itertools.permutations(group.split(), 2):
                self._rivals.setdefault(fact, []).append(rival)

    def draw(self, random: Random, given: Mapping[str, float]) -> Stated:
        """The `given` statements, however odd, and more that go with them."""
        facts = {_fact(name, value) for name, value in given.items() if value}
        for fact in sorted(facts):
            facts = self._with(facts, fact) or facts
        for name, chances in self._chances.items():
            chance = next(each for fact, each in chances.items() if not fact or fact in facts)
            fact = _fact(name, chance - random.random())
            if name in self.names and facts.isdisjoint([name, f"-{name}"]):
                facts = self._with(facts, fact) or self._with(facts, _opposite(fact)) or facts
        return {
            name: sign
            for name, sign in itertools.product(self.names, (1, -1))
            if _fact(name, sign) in facts and self._can_state(name, sign)
        }

    def combinations(self, traits: Sequence[str]) -> list[Stated]:
        """Each plausible way to affirm and deny these traits."""
        calls.traits_to_face(self.names, dict.fromkeys(traits, 1), 0)  # Checks the names.
        if len(traits) > _MOST_BALANCED or len(set(traits)) < len(traits):
            raise UsageError(f"--balance takes up to {_MOST_BALANCED} traits, each once")
        for name, (sign, verb) in itertools.product(traits, [(1, "draw"), (-1, "deny")]):
            if not self._can_state(name, sign):
                raise UsageError(f"the model cannot {verb} {name}, so it cannot be balanced")
        every = (
            dict(zip(traits, signs, strict=True))
            for signs in itertools.product((1, -1), repeat=len(traits))
        )
        return [each for each in every if self._is_plausible(each)]

    def _can_state(self, name: str, sign: int) -> bool:
        return name not in self._unsupported and _fact(name, sign) not in self._unsupported

    def _is_plausible(self, stated: Stated) -> bool:
        facts = set(itertools.starmap(_fact, stated.items()))
        return all(self._with(facts, fact) for fact in facts)

    def _with(self, facts: set[str], fact: str) -> set[str] | None:
        """The facts, this one and all that follows from it. None if they contradict each other."""
        added, waiting = set(), [fact]
        while waiting:
            if (new := waiting.pop()) not in added:
                added.add(new)
                waiting += map(_opposite, self._rivals.get(new, ()))
        joined = facts | added
        return joined if joined.isdisjoint(map(_opposite, added)) else None


def _fact(name: str, sign: float) -> str:
    return name if sign > 0 else f"-{name}"


def _opposite(fact: str) -> str:
    return fact[1:] if fact.startswith("-") else f"-{fact}"
