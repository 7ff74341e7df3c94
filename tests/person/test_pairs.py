import dataclasses
import re
from random import Random

import numpy as np
import pytest

from tpsynth.data import images, shards
from tpsynth.person import captions, clothes, retelling
from tpsynth.person.captions import COLOURS, LOWER, UPPER
from tpsynth.person.config import PersonConfig
from tpsynth.person.pairs import OTHER_COLOUR, UNNAMED, Pairs
from tpsynth.pose.examples import examples


@pytest.fixture(scope="module")
def posed(data):
    return examples(shards.read_records(data["person"], "train"))


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        (
            "a grey short-sleeved t-shirt, dark blue jeans and red shoes",
            [((UPPER,), "gray"), ((LOWER,), "navy")],
        ),
        ("a pink dress and a black bag", [((UPPER, LOWER), "pink")]),
        ("a white dress shirt with black dress pants", [((UPPER,), "white"), ((LOWER,), "black")]),
        ("a black and white striped top", [((UPPER,), None)]),
        ("black hair, shorts and black dress shoes", []),
    ],
)
def test_garments_are_read_with_their_colours(caption, expected):
    assert [
        (garment.parts, garment.plain_colour) for garment in captions.garments(caption)
    ] == expected


def test_every_wording_of_a_colour_reads_back_as_that_colour():
    caption, chance = "in a light grey polo shirt today", Random(0)
    for colour in [*COLOURS] * 20:
        changed = captions.recolour(caption, captions.garments(caption)[0], colour, chance)
        assert changed.endswith(" polo shirt today")
        assert captions.garments(changed)[0].plain_colour == colour


def test_a_partner_is_another_photo_of_the_same_person(posed):
    pairs, chance = Pairs(PersonConfig(), posed), Random(0)
    for target in posed * 4:
        partner = pairs.partner(target, chance)
        assert partner.record.person == target.record.person
        assert partner.record.name != target.record.name
    assert Pairs(PersonConfig(), posed[:1]).partner(posed[0], chance) is None


def test_the_text_is_right_where_it_speaks_and_the_reference_elsewhere(posed):
    pairs, chance = Pairs(PersonConfig(), posed), Random(0)
    named = disagreeing = silent = 0
    for _ in range(300):
        row = pairs.sample(chance)
        chest = row["image"][40:48, 30:34].mean(axis=(0, 1))
        differs = np.abs(row["reference"][40:48, 30:34].mean(axis=(0, 1)) - chest).max() > 25
        if row["colours"][UPPER] == UNNAMED:
            silent += 1
            assert not (row["has_reference"] and differs)
        else:
            named += 1
            disagreeing += row["has_reference"] and differs
            np.testing.assert_allclose(chest, [*COLOURS.values()][row["colours"][UPPER]], atol=60)
        assert row["has_reference"] == row["reference"].any()
        assert not (row["mask"] & row["surroundings"]).any()
    assert silent > 20
    assert 0.25 < disagreeing / named < 0.7


def test_the_mask_covers_the_body_and_not_the_corners(posed):
    keypoints = posed[0].keypoints
    mask = clothes.body_mask(keypoints)
    assert mask[[14, 45, 90], [32, 32, 23]].all()
    assert not mask[[0, 0, 127, 127], [0, 63, 0, 63]].any()
    assert not clothes.body_mask(0 * keypoints).any()


def test_the_judge_is_told_each_garments_colour_wherever_text_or_reference_gives_it(posed):
    config = PersonConfig(colour_judge_weight=1.0, prompt_share=0.5, transformer_weight=1.0)
    pairs, chance, only_shown, dyed = Pairs(config, posed), Random(0), 0, 0
    photos = {images.decode(each.record, each.is_mirrored).tobytes() for each in posed}
    for _ in range(300):
        row = pairs.sample(chance)
        assert row["undyed"].tobytes() in photos
        dyed += row["image"].tobytes() not in photos
        for part, (said, worn) in enumerate(zip(row["colours"], row["worn"], strict=True)):
            if said != UNNAMED or not row["has_reference"]:
                assert worn == said
            if worn < UNNAMED:
                only_shown += said == UNNAMED
                cloth = np.median(row["image"][row["garments"][..., part]], axis=0)
                np.testing.assert_allclose(cloth, [*COLOURS.values()][worn], atol=60)
    assert min(only_shown, dyed) > 50


def test_the_judge_is_told_no_colour_for_a_part_that_wears_two(posed):
    caption = "a man in a white shirt under a black jacket, and blue jeans"
    record = dataclasses.replace(posed[0].record, captions=(caption,))
    config = PersonConfig(colour_judge_weight=1.0, target_dye_share=0.0)
    pairs, chance = Pairs(config, examples([record])), Random(0)
    told = {tuple(pairs.sample(chance)["worn"]) for _ in range(30)}
    assert told == {(OTHER_COLOUR, [*COLOURS].index("blue")), (OTHER_COLOUR, UNNAMED)}


def test_limited_shading_leaves_no_bright_fringe_on_dyed_black_cloth():
    shirt = np.array([[[20] * 3, [60] * 3, [140] * 3]], "uint8")  # Middle, edge and ground.
    cloth, pink = clothes.Cloth(np.ones((1, 3), bool), *shirt[0, ::2].astype("float32")), 180
    for limit, edge in ((0, 228), (10, 192)):
        cloth.dye(image := shirt.copy(), np.full(3, pink, "float32"), limit)
        assert image[0, :, 0].tolist() == pytest.approx([pink, edge, 140], abs=1)


def test_a_retold_caption_keeps_each_colour_with_its_garment():
    caption = "she wears a red short-sleeved blouse, white shoes and green cargo shorts."
    chance, orders = Random(0), set()
    kinds = {
        "red": {"blouse"},
        "green": {"shorts", "bottoms"},
    }
    for _ in range(300):
        short = retelling.shorten(caption, chance)
        words = re.findall("[a-z]+", retelling.reword(short, chance))
        assert not {"white", "man", "boy"} & set(words)
        found = [
            (colour, word == colour)
            for word in words
            for colour, cuts in kinds.items()
            if word == colour or word in cuts
        ]
        assert len(found) == 2 * len(captions.garments(short))
        assert [colour for colour, _ in found[::2]] == [colour for colour, _ in found[1::2]]
        orders.add(tuple(found[:1]))
    assert len(orders) == 5  # Either garment first, its colour before or after it; or neither.


@pytest.mark.parametrize(
    ("cut", "names"),
    [
        ("pants", {"pants", "trousers"}),
        ("shorts", {"shorts", "bottoms"}),
        ("skirt", {"skirt"}),
        ("jacket", {"jacket"}),
    ],
)
def test_retelling_never_changes_a_garments_cut(cut, names):
    chance = Random(0)
    texts = " ".join(retelling.reword(f"someone ; black {cut}", chance) for _ in range(100))
    cuts = re.findall("pants|trousers|shorts|bottoms|skirt|jacket|shirt|tee|top", texts)
    assert set(cuts) == names


@pytest.mark.parametrize(
    "legs",
    [
        "really short blue jeans",
        "blue jeans shorts",
        "knee-length blue pants",
        "blue pants that end",
    ],
)
def test_a_garment_is_not_retold_without_its_length(legs):
    chance = Random(0)
    texts = " ".join(retelling.shorten(f"a man in a red top and {legs}", chance) for _ in range(20))
    assert "red top" in texts
    assert "blue" not in texts


def test_the_judge_is_not_told_a_dye_that_the_reference_cannot_show(posed):
    config = PersonConfig(colour_judge_weight=1.0, target_dye_share=1.0, reference_dropout=0.0)
    record = dataclasses.replace(posed[0].record, captions=("a man",))
    target = dataclasses.replace(posed[0], record=record)
    pairs, chance = Pairs(config, [target]), Random(0)
    pairs.partner = lambda *_: dataclasses.replace(target, keypoints=0 * target.keypoints)
    worn = {label for _ in range(30) for label in pairs.sample(chance)["worn"]}
    assert worn == {UNNAMED, OTHER_COLOUR}
