import json
import re
from random import Random

import pytest

from tpsynth.body.joints import DIRECTIONS
from tpsynth.data import traits
from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.evaluation import face_prompts, person_prompts, trait_prompts
from tpsynth.evaluation.attributes import read_captions
from tpsynth.evaluation.face_prompts import ENGLISH, JUDGED, choose_facts, compose
from tpsynth.evaluation.misspelling import misspell
from tpsynth.evaluation.prose import PROSE
from tpsynth.evaluation.reading import colour_name
from tpsynth.evaluation.translations import LANGUAGES
from tpsynth.face.captions import plain_caption
from tpsynth.person import retelling
from tpsynth.text.colours import COLOURS
from tpsynth.text.grammar import Writer


def words(text):
    return set(re.findall(r"[^\W\d_]+", text.lower()))


def some_faces(count):
    chance = Random(0)
    return [{name for name in ATTRIBUTES if chance.random() < 0.4} for _ in range(count)]


@pytest.mark.parametrize("name", ["face", "person"])
def test_fresh_prompts_are_whole_and_are_not_the_phrasebooks(root, name):
    lines = (root / f"tpsynth/evaluation/prompts/{name}.jsonl").read_text().splitlines()
    prompts = [json.loads(line) for line in lines]
    known = {"face": traits.FACE, "person": traits.PERSON}[name]
    assert {trait for each in prompts for trait in each["traits"]} == set(known)
    fresh = {" ".join(re.findall("[a-z0-9]+", each["text"].lower())) for each in prompts}
    writer = Writer("en", Random(0))
    written = {" ".join(word for word, _ in writer.write() if word.isalnum()) for _ in range(20000)}
    assert len(fresh) == 300
    assert len(fresh & written) < 6


@pytest.mark.parametrize("name", COLOURS)
def test_the_judge_of_colours_names_the_plain_ones(name):
    expected = {"light blue": "blue", "navy": "blue", "tan": "brown"}.get(name, name)
    assert colour_name(COLOURS[name]) == expected


def test_no_retold_caption_leads_into_its_clothes_as_an_evaluation_prompt_does():
    chance = Random(0)
    caption = "a man in a red shirt and blue pants"
    retold = " | ".join(retelling.vary(1, caption, chance) for _ in range(3000))
    leads = re.findall(r"(\w+ \w+) {(?:top|bottom|\w+_noun)}", " ".join(person_prompts.DRESSED))
    assert len(leads) >= 4
    assert not [lead for lead in leads if f" {lead.lower()} " in retold]


@pytest.mark.parametrize("language", [ENGLISH, *LANGUAGES.values()])
def test_a_face_prompt_says_each_fact_that_is_scored(language):
    assert language.traits.keys() == ENGLISH.traits.keys()
    chance = Random(0)
    marked = language._replace(traits={fact: f"<{fact[0]} {fact[1]}>" for fact in language.traits})
    for held in some_faces(200):
        facts = choose_facts(held, chance)
        assert all(holds == (name in held) for name, holds in facts.items())
        assert not re.search(r"[][(){}|/]", compose(facts, chance, language))
        text = compose(facts, chance, marked)
        for name in facts.keys() - {"Male", "Young"}:
            is_implied = (name.endswith("_Hair") and not facts[name]) or (
                name == "No_Beard" and facts[name] and not facts["Male"]
            )
            assert (f"<{name} {facts[name]}>" in text) != is_implied
        assert bool(re.search(r"\b(man|homme|Mann|hombre)\b", text)) == facts["Male"]
        assert (
            bool(re.search("young|twenties|jeune|vingt|jung|Zwanz|joven|veint", text))
            == facts["Young"]
        )


def test_invented_faces_have_one_hair_colour():
    chance = Random(0)
    for _ in range(50):
        facts = choose_facts(face_prompts.invent_attributes(chance), chance)
        assert sum(facts[name] for name in face_prompts.HAIR_COLOURS) == 1


def test_rambling_descriptions_run_to_sixty_words():
    assert all(58 <= len(passage.text.split()) <= 65 for passage in PROSE["rambling"])


def test_a_person_prompt_names_its_colours_or_no_clothes():
    chance = Random(0)
    for direction in DIRECTIONS * 20:
        text, colours, (top, bottom) = person_prompts.dressed("male", ("orange", ""), chance)
        assert colours[0] == "orange"
        assert re.search(f"an orange {top}|{top} is orange", text)
        assert re.search(f"{colours[1]} {bottom}|{bottom} are {colours[1]}", text)
        bare = words(person_prompts.undescribed("", direction, chance))
        assert bare & {"left", "right"} == {direction} & {"left", "right"}
        assert not bare & {"shirt", "top", "pants", "trousers", "shorts", "wearing"}


def test_the_decoder_s_captions_are_read_back_exactly():
    faces = some_faces(300)
    found = read_captions([plain_caption(held) for held in faces])
    assert found.tolist() == [[name in held for name in JUDGED] for held in faces]


def test_one_long_word_in_three_gets_one_slip():
    text = " ".join(["a shirt, with", *["apple"] * 3000])
    typed = misspell(text, Random(0))
    assert typed == misspell(text, Random(0)) != misspell(text, Random(1))
    assert re.match(r"a \w+, with ", typed)
    slips = [word for word in typed.split()[3:] if word != "apple"]
    assert len(slips) == pytest.approx(1000, abs=80)
    dropped, doubled = "pple aple appe appl", "aapple appple applle applee"
    missed = {
        "apple"[:place] + key + "apple"[place + 1 :]
        for place, keys in enumerate(["qwsz", "ol", "ol", "kop", "wrsd"])
        for key in keys
    }
    assert set(slips) == {*dropped.split(), *doubled.split(), "paple", "aplpe", "appel", *missed}


def test_every_published_trait_has_a_prompt_for_each_side():
    names = {*traits.FACE, *traits.PERSON}
    assert names == trait_prompts.PHRASES.keys() | trait_prompts.SEXES.keys()
    for name in names:
        denied, affirmed = (trait_prompts.ask_for({name: side}, Random(0)) for side in (-1, 1))
        assert denied != affirmed and not re.search(r"[(){}|]", denied + affirmed)
