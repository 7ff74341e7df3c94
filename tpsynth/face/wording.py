"""The ways of saying that a face has, or lacks, each of CelebA's attributes."""

from typing import NamedTuple


class Wording(NamedTuple):
    """Patterns for `choose`, one for each place in a sentence. Empty where there is none."""

    plain: str  # The one wording of the plain caption, after "with".
    adjective: str = ""  # "a ... woman", "she is ..."
    has: str = ""  # "with ...", "she has ..."
    wears: str = ""  # "wearing ...", "she wears ..."
    does: str = ""  # "she ..."


def _hair(colours: str, adjective: str = "") -> Wording:
    first = colours.split("|")[0]
    return Wording(
        f"{first} hair",
        f"({colours})-haired|({colours}) haired" + adjective,
        f"{first} hair|(||long|short|thick) ({colours}) (hair|hair|hair|locks)"
        f"|hair that is ({colours})",
    )


_GLASSES = (
    "(glasses|glasses|glasses|eyeglasses|spectacles|specs|reading glasses|sunglasses|shades|frames)"
)
_HAT = "(hat|hat|hat|cap|baseball cap|beanie|fedora)"

HOLDS = {
    "Smiling": Wording(
        "a smile",
        "smiling|smiling|smiling|smiling|grinning|happy|cheerful|beaming|laughing|joyful|smiley",
        "a (||big|wide|warm|friendly|bright) (smile|smile|grin)"
        "|a (happy|cheerful) (look|expression|face)",
        does="smiles|grins|laughs|smiles at the camera"
        "|looks (happy|cheerful|delighted)|is all smiles",
    ),
    "Black_Hair": _hair("black|black|black|dark|jet black|raven"),
    "Blond_Hair": _hair(
        "blond|blonde|blond|blonde|golden|fair|platinum|yellow", "|blond|blonde|blond|blonde"
    ),
    "Brown_Hair": _hair("brown|brown|brown|chestnut|auburn|light brown|reddish|red", "|brunette"),
    "Gray_Hair": _hair("gray|grey|gray|grey|white|silver|graying|salt and pepper"),
    "Straight_Hair": _hair("straight|straight|sleek"),
    "Wavy_Hair": _hair("wavy|wavy|curly"),
    "Bald": Wording(
        "a bald head", "bald|bald|bald|bald-headed|hairless", "a (bald|shaved) head|no hair"
    ),
    "Bangs": Wording("bangs", has="bangs|bangs|a fringe|hair (over|covering) the forehead"),
    "Receding_Hairline": Wording(
        "a receding hairline", "balding", "a (receding|high) hairline|thinning hair|a high forehead"
    ),
    "Goatee": Wording("a goatee", has="a (||small|neat) goatee|a chin beard"),
    "Mustache": Wording(
        "a mustache", "mustached|moustached", "a (||thick|thin) (mustache|moustache)"
    ),
    "Sideburns": Wording("sideburns", has="(||long|thick) sideburns"),
    "5_o_Clock_Shadow": Wording(
        "stubble", "stubbly|unshaven", "(||some|light) stubble|a (five|5) o'clock shadow"
    ),
    "No_Beard": Wording(
        "",
        "clean-shaven|clean shaven|beardless|freshly shaved",
        "no (beard|facial hair)|a smooth chin",
        does="(does not|doesn't) have (a beard|facial hair)",
    ),
    "Eyeglasses": Wording(
        "glasses", "bespectacled", f"{_GLASSES}|{_GLASSES} on", f"(||a pair of) {_GLASSES}"
    ),
    "Wearing_Hat": Wording("a hat", has=f"a {_HAT} (|on)", wears=f"a {_HAT}|a {_HAT}|headwear"),
    "Wearing_Earrings": Wording("earrings", has="earrings", wears="(||big|gold) earrings"),
    "Wearing_Necklace": Wording("a necklace", has="a necklace", wears="a (necklace|pendant|chain)"),
    "Wearing_Necktie": Wording(
        "a tie", has="a (tie|necktie)", wears="a (tie|necktie|suit and tie)"
    ),
    "Wearing_Lipstick": Wording(
        "lipstick", has="lipstick|(red|painted) lips", wears="(|red) lipstick"
    ),
    "Heavy_Makeup": Wording(
        "heavy makeup", "made-up", "(|heavy|lots of) (makeup|make-up)", "(|heavy|a lot of) makeup"
    ),
    "Mouth_Slightly_Open": Wording(
        "an open mouth",
        "open-mouthed",
        "an open mouth|a slightly open mouth|parted lips",
        does="shows teeth",
    ),
    "Arched_Eyebrows": Wording("arched eyebrows", has="(arched|curved) (eyebrows|brows)"),
    "Bushy_Eyebrows": Wording("bushy eyebrows", has="(bushy|thick|heavy) (eyebrows|brows)"),
    "Bags_Under_Eyes": Wording(
        "bags under the eyes",
        "tired-looking",
        "(bags|dark circles) under the eyes|(tired|puffy) eyes",
    ),
    "Narrow_Eyes": Wording("narrow eyes", "squinting", "(narrow|small|half-closed) eyes"),
    "Big_Lips": Wording("big lips", has="(big|full|thick|plump) lips"),
    "Big_Nose": Wording("a big nose", "big-nosed", "a (big|large|broad|prominent) nose"),
    "Pointy_Nose": Wording("a pointy nose", has="a (pointy|pointed|sharp) nose"),
    "High_Cheekbones": Wording("high cheekbones", has="(high|prominent) cheekbones"),
    "Rosy_Cheeks": Wording("rosy cheeks", "rosy-cheeked|blushing", "(rosy|pink|flushed) cheeks"),
    "Oval_Face": Wording("an oval face", "oval-faced", "an oval face"),
    "Chubby": Wording(
        "a chubby face", "chubby|plump|heavyset|overweight|fat", "a (chubby|round|full) face"
    ),
    "Double_Chin": Wording("a double chin", has="a double chin"),
    "Pale_Skin": Wording(
        "pale skin", "pale|fair-skinned", "(pale|fair|porcelain) skin|a pale complexion"
    ),
    "Young": Wording(
        "",
        "young|young|young|youthful|teenage",
        "a youthful face",
        does="looks young|is about (twenty|25)",
    ),
    "Attractive": Wording("", "attractive|good-looking|beautiful|pretty|handsome"),
}


def _lacking(thing: str, adjective: str = "", verb: str = "have") -> Wording:
    bare = thing.removeprefix("a ")
    return Wording("", adjective, f"no {bare}", does=f"(does not|doesn't) {verb} {thing}")


_NO_GLASSES = "(glasses|glasses|eyeglasses|spectacles|specs)"

LACKS = {
    "Smiling": Wording(
        "a serious look",
        "serious|unsmiling|stern|solemn|sad|frowning|grumpy|angry|expressionless",
        "no smile|a (serious|neutral|blank|straight|stern) (look|expression|face)|a frown",
        does="(is not|isn't) (smiling|smiling|happy|laughing)"
        "|(does not|doesn't|never) smile|looks (serious|sad)",
    ),
    "No_Beard": Wording(
        "a beard",
        "bearded",
        "a (|||full|thick|short|bushy|big) beard|a beard|facial hair",
        "a beard",
        "(sports|has grown) a beard",
    ),
    "Young": Wording(
        "",
        "old|old|older|elderly|aged|middle-aged|senior|mature|wrinkled",
        "wrinkles|a (wrinkled|lined) face",
        does="looks old|is (about|over) (fifty|sixty|seventy|60|70)"
        "|is (not|no longer) young|is (60|70|80) years old",
    ),
    "Eyeglasses": _lacking(_NO_GLASSES, verb="wear"),
    "Wearing_Hat": _lacking("a (hat|hat|cap)", "bareheaded|hatless", "wear"),
    "Wearing_Lipstick": _lacking("lipstick", verb="wear"),
    "Heavy_Makeup": _lacking("(makeup|make-up)", "barefaced", "wear"),
    "Wearing_Earrings": _lacking("earrings", verb="wear"),
    "Wearing_Necktie": _lacking("a tie", verb="wear"),
    "Bangs": _lacking("(bangs|fringe)"),
    "Mustache": _lacking("a (mustache|moustache)"),
    "Mouth_Slightly_Open": Wording("", "tight-lipped", "a closed mouth|closed lips"),
    "Chubby": Wording("", "slim|thin|skinny", "a (slim|thin) face"),
    "Bald": Wording("", has="a full head of hair", does="(is not|isn't) bald"),
    "Blond_Hair": Wording("", does="(is not|isn't) (blond|blonde)"),
    "Big_Nose": Wording("", has="a (small|little) nose"),
    "Big_Lips": Wording("", has="thin lips"),
    "Narrow_Eyes": Wording("", has="(big|wide) eyes"),
}

# What follows "not" or "without" when an attribute is denied in passing.
DENIALS = {
    "Smiling": "not smiling|not smiling|without a smile|no smile|not happy",
    "Eyeglasses": f"(no|without|not wearing|without any) {_NO_GLASSES}",
    "Wearing_Hat": "no hat|(without|not wearing) a (hat|cap)",
    "Heavy_Makeup": "(no|without|not wearing) makeup",
    "Bangs": "(no|without) bangs",
    "Mustache": "no mustache|without a (mustache|moustache)",
    "Young": "not young",
}
# The same, for attributes that hold.
AFFIRMING_DENIALS = {"No_Beard": "no beard|without a beard|without facial hair", "Young": "not old"}

# By whether the face is male, and then whether it is young, if the noun tells.
NOUNS = {
    (True, None): "man|man|man|man|man|guy|male|gentleman|fellow|dude|bloke|actor|businessman|chap",
    (False, None): "woman|woman|woman|woman|woman|lady|lady|female|actress|businesswoman|gal",
    (None, None): "person|person|face|individual|adult|celebrity",
    (True, True): "boy|lad",
    (False, True): "girl",
    (True, False): "grandfather|grandpa",
    (False, False): "grandmother|grandma|granny",
}

# Words that say nothing about the face. Prose is full of them.
OPENINGS = (
    "(a|) (photo|portrait|picture|headshot|close-up|snapshot|selfie) of"
    "|(draw|show me|imagine|I want|generate)"
    "|(this is|here is|I saw|yesterday I met|I remember|we are looking for|my neighbour is)"
)
ASIDES = (
    "{he} (lives|works|grew up) (in a small town|near the station|next door|abroad|by the sea)"
    "|(I|we) (met|saw|noticed) {him} (at a wedding|on the train|last summer|at work|in a cafe)"
    "|the (photo|picture) was taken (indoors|outside|at a party|years ago|at night|on holiday)"
    "|{he} (teaches history|plays the piano|keeps bees|runs a shop|likes long walks|talks a lot)"
    "|I (do not|don't|can't) (remember|know|recall) (the name|much else|where it was)"
    "|(that is all I know|it was raining|it is hard to say more|make it realistic|thank you)"
    "|{he} is (looking at the camera|sitting at a table|waiting for a bus|standing in a doorway)"
)
