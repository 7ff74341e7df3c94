import re
from random import Random

import numpy as np

from tpsynth.data.celeba import ATTRIBUTES
from tpsynth.face.captions import free_caption, plain_caption


def test_the_plain_caption_lists_what_can_be_seen():
    held = {"Male", "Eyeglasses", "Gray_Hair", "Blurry"}
    assert (
        plain_caption(held) == "An older man with a serious look, gray hair, a beard and glasses."
    )
    assert plain_caption({"Young", "No_Beard", "Smiling"}) == "A young woman with a smile."


def test_captions_state_only_what_is_true_and_in_many_ways():
    chance, texts = Random(0), []
    for _ in range(2000):
        held = {name for name in ATTRIBUTES if chance.random() < 0.3}
        text, statements = free_caption(held, chance)
        truth = np.array([1 if name in held else -1 for name in ATTRIBUTES])
        assert (statements * truth >= 0).all()
        assert not re.search(r"[(){}|]|  | ,", text)
        said = dict(zip(ATTRIBUTES, statements, strict=True))
        if re.search(r"\b(woman|lady|she)\b", text, re.IGNORECASE):
            assert said["Male"] == -1
        if re.search("not smiling|no smile", text):
            assert said["Smiling"] == -1
        if re.search(r"\b(glasses|specs)\b", text):
            assert said["Eyeglasses"] != 0
        texts.append(text)
    lengths = [len(text.split()) for text in texts]
    assert len(set(texts)) > 1900
    assert min(lengths) <= 2
    assert max(lengths) >= 55
    for wording in ("not smiling", "no glasses", "clean-shaven", "specs", "brunette"):
        assert any(wording in text for text in texts)
