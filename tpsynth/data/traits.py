"""The names of the published traits, and the traits that a record's attributes imply."""

from collections.abc import Mapping

CELEBA = tuple(
    """5_o_Clock_Shadow Arched_Eyebrows Attractive Bags_Under_Eyes Bald Bangs Big_Lips Big_Nose
    Black_Hair Blond_Hair Blurry Brown_Hair Bushy_Eyebrows Chubby Double_Chin Eyeglasses Goatee
    Gray_Hair Heavy_Makeup High_Cheekbones Male Mouth_Slightly_Open Mustache Narrow_Eyes No_Beard
    Oval_Face Pale_Skin Pointy_Nose Receding_Hairline Rosy_Cheeks Sideburns Smiling Straight_Hair
    Wavy_Hair Wearing_Earrings Wearing_Hat Wearing_Lipstick Wearing_Necklace Wearing_Necktie
    Young""".split()
)
FACE = (
    *CELEBA,
    *"""Dark_Skin Red_Hair Long_Hair Sunglasses Blue_Eyes Turned_Left Turned_Right Light_Background
    Dark_Background Blue_Background Red_Background Green_Background Sharp""".split(),
)

# Each trait's attribute in Market-1501, with the values that affirm and deny it.
MARKET = {
    "female": ("gender", "female", "male"),
    "long_sleeves": ("sleeves", "long", "short"),
    "long_lower": ("lower_length", "long", "short"),
    "long_hair": ("hair", "long", "short"),
    "hat": ("hat", "yes", "no"),
    "backpack": ("backpack", "yes", "no"),
    "shoulder_bag": ("bag", "yes", "no"),
    "handbag": ("handbag", "yes", "no"),
}
PERSON = (
    *MARKET,
    *"""dress skirt jeans striped plaid print glasses sleeveless jacket sandals white_shoes sharp
    busy_background""".split(),
)

NAMES = {"face": FACE, "person": PERSON}


def held(traits: Mapping[str, int]) -> tuple[str, ...]:
    """The names of those that hold, as a face's attributes."""
    return tuple(sorted(name for name, value in traits.items() if value == 1))


def implied_by(attributes: tuple[str, ...]) -> dict[str, int]:
    """CelebA's 40 traits or Market-1501's eight, or none if the attributes are of neither."""
    given = set(attributes)
    if not given.isdisjoint(CELEBA):
        return {name: 1 if name in given else -1 for name in CELEBA}
    traits = {
        name: (f"{attribute}={yes}" in given) - (f"{attribute}={no}" in given)
        for name, (attribute, yes, no) in MARKET.items()
    }
    if {"lower_type=dress", "lower_length=long"} <= given:
        traits["long_lower"] = 0  # The trait tells trousers from shorts, and this is neither.
    return traits if any(traits.values()) else {}
