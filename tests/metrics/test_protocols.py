"""Stand-in models whose right scores are known. Small thumbnails stand in for DINOv2."""

import dataclasses
import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tpsynth.body import joints
from tpsynth.data import drawn, preparation, shards
from tpsynth.data.record import Record
from tpsynth.errors import UsageError
from tpsynth.evaluation import Options, people
from tpsynth.evaluation.attributes import AttributeProbes, labels
from tpsynth.evaluation.face_prompts import JUDGED
from tpsynth.evaluation.faces import FaceProtocol
from tpsynth.evaluation.people import PersonProtocol
from tpsynth.evaluation.photos import Photos, pixels
from tpsynth.evaluation.results import Score
from tpsynth.evaluation.wardrobe import worn
from tpsynth.metrics import inception
from tpsynth.metrics.resizing import resize
from tpsynth_client.calls import Calls


def thumbnails(images):
    return resize(images, 12, 6).reshape(len(images), -1).astype("float32") / 64 - 2


@pytest.fixture(scope="module", autouse=True)
def cheap_judge(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TPSYNTH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr("tpsynth.evaluation.protocol.Dinov2", lambda size: thumbnails)
        yield


class Stub(Calls):
    """Answers each row with `reply(**inputs)`, after the real checks on its arguments."""

    def __init__(self, reply):
        self.reply, self.rows = reply, []

    def _predict(self, call, inputs):
        rows = [dict(zip(inputs, row, strict=True)) for row in zip(*inputs.values(), strict=True)]
        self.rows += rows
        replies = [self.reply(**row) for row in rows]
        names = {
            "text_to_pose_to_image": ("image", "keypoints"),
            "text_to_pose": ("keypoints", "orientation"),
            "face_to_text": ("text",),
        }.get(call.signature, ("image",))
        blank = np.zeros((18, 3))
        return {name: np.array([each.get(name, blank) for each in replies]) for name in names}


def rewritten(folder, records, kind):
    size = Image.open(io.BytesIO(records[0].image)).size[::-1]
    shards.write(folder, sorted(records, key=lambda record: record.split), kind, *size)
    return Photos(folder)


def changed(photos, folder, change):
    records = [
        dataclasses.replace(record, **change(record)) for record in photos.train + photos.validation
    ]
    return rewritten(folder, records, photos.manifest.kind)


def prepared(factory, write, count, kind):
    """The first half trains, so that both splits have every hair colour and every outfit."""
    folder = factory.mktemp(kind)
    preparation.prepare(write(folder / "source", count), folder / "data")
    photos = Photos(folder / "data")
    records = [
        dataclasses.replace(record, split="train" if row < count // 2 else "validation")
        for row, record in enumerate(sorted(photos.train + photos.validation, key=lambda r: r.name))
    ]
    return rewritten(folder, records, kind)


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    return prepared(tmp_path_factory, drawn.write_celeba, 128, "face")


@pytest.fixture(scope="module")
def persons(tmp_path_factory):
    return prepared(tmp_path_factory, drawn.write_pedes, 128, "person")


def scores(results):
    return [result for result in results if isinstance(result, Score)]


def decoded(content):
    return np.array(Image.open(io.BytesIO(content)))


def hairdresser(photos):
    """Copies a training face whose hair is as asked, if the colour is spelt right."""

    def reply(text, seed):
        colour = re.search("blond|black|gray|brown|$", text.decode().replace("grey", "gray"))[0]
        fitting = [each for each in photos.train if f"{colour.title()}_Hair" in each.attributes]
        return {"image": decoded((fitting or photos.train)[seed % 16].image)}

    return Stub(reply)


def constant(photos):
    return Stub(lambda **_: {"image": decoded(photos.validation[0].image)})


def copier():
    return Stub(lambda image_bytes, **_: {"image": decoded(image_bytes)})


def tailor(photos):
    """Ignores the reference, and shows someone who wears what the text says."""
    outfits, colour = {worn(each): each for each in photos.train}, "(red|blue|green|black)"

    def reply(text, **_):
        found = (
            re.search(f"{colour} (?:{nouns})|(?:{nouns}) (?:is|are) {colour}", text.decode())
            for nouns in ("shirt|T-shirt|top", "pants|trousers|shorts")
        )
        outfit = tuple(each[1] or each[2] if each else "red" for each in found)
        return {"image": decoded(outfits[outfit].image)}

    return Stub(reply)


def test_obeying_earns_attribute_accuracy_and_ignoring_earns_a_half(faces):
    (score,) = scores(FaceProtocol(hairdresser(faces), faces, Options()).attributes())
    assert score.name == "attribute_accuracy_probe_64"
    for name in ("Blond_Hair", "Black_Hair", "Gray_Hair"):
        assert score.details[name].value == 1 and score.details[name].real > 0.9
    (deaf,) = scores(FaceProtocol(constant(faces), faces, Options()).attributes())
    assert (deaf.value, deaf.real, len(deaf.details)) == (0.5, score.real, 10)


def test_copies_and_sameness_show(faces):
    copying, same = (
        FaceProtocol(make(faces), faces, Options()) for make in (hairdresser, constant)
    )
    nearest, novelty, sheet = copying.copies()
    assert nearest.value < 0.2 and nearest.real > 5 and novelty.value < 0.04
    assert len(sheet.images) == 40 and (sheet.images[::2] == sheet.images[1::2]).all()
    assert scores(same.variety())[0].value == pytest.approx(0, abs=1e-6)
    variety, share = copying.variety()
    assert variety.value > 0.05 and share.value == variety.value / variety.real
    distance, excess, _ = same.fd()
    assert excess.value == distance.value - distance.real
    for good, bad in zip(copying.fd(), same.fd(), strict=True):
        assert good.real == bad.real and bad.value > 3 * max(good.value, good.real)


def test_unseen_pictures_are_as_novel_as_validation_images(faces):
    unseen = iter(pixels(faces.validation))
    model = Stub(lambda **_: {"image": next(unseen)})
    _, novelty = scores(FaceProtocol(model, faces, Options()).copies())
    assert (novelty.name, novelty.value) == ("novelty_rms_32px_64", pytest.approx(1, abs=1e-3))


def test_each_trait_is_scored_in_words_and_as_a_statement(faces):
    """The model reads only "blond", and obeys only a statement of gray hair."""
    names = ["Gray_Hair", "Smiling", "Not_In_The_Data"]
    hair = {
        colour: decoded(next(each for each in faces.train if colour in each.attributes).image)
        for colour in ("Blond_Hair", "Gray_Hair", "Black_Hair")
    }

    def reply(text, seed):
        is_blond = re.search(b"(with|has) blond", text)
        return {"image": hair["Blond_Hair" if is_blond else "Black_Hair"]}

    def run(signature, inputs):
        assert signature == "traits_to_face" and not inputs["traits"][:, 2].any()
        assert (inputs["seed"][::2] == inputs["seed"][1::2]).all()
        is_gray = inputs["traits"][:, 0, None, None, None] > 0
        return {"image": np.where(is_gray, hair["Gray_Hair"], hair["Black_Hair"])}

    model = Stub(reply)
    model.run = run
    worded, stated, sheet = FaceProtocol(model, faces, Options(), names).traits()
    assert (worded.name, stated.name) == ("trait_accuracy_probe_40x2", "trait_obedience_probe_2x2")
    for score, obeyed in ((worded, "Blond_Hair"), (stated, "Gray_Hair")):
        found = {name: each.value for name, each in score.details.items() if each.value != 0.5}
        assert found == {obeyed: 1} and score.details[obeyed].real > 0.9
    assert sheet.titles == ["Gray_Hair", "Smiling"]
    np.testing.assert_equal(sheet.images[:2], [hair["Black_Hair"], hair["Gray_Hair"]])

    _, sheet = FaceProtocol(model, faces, Options()).traits()  # It takes no statements.
    assert len(sheet.titles) == 40


def test_unknown_traits_count_for_nothing_and_a_trait_of_one_sex_is_judged_in_it(faces, tmp_path):
    def relabel(record):
        """Gray hair is unknown in every other face, and only men have `Own_Trait`."""
        is_gray, number = "Gray_Hair" in record.attributes, int(record.name[:6])
        is_male = is_gray or "Black_Hair" in record.attributes
        known = {"Male": is_male, "Own_Trait": is_gray, "Gray_Hair": is_gray}
        traits = {name: 2 * holds - 1 for name, holds in known.items()}
        return {"traits": traits | ({"Gray_Hair": 0} if number % 8 < 4 else {})}

    model = constant(faces)
    score, _ = FaceProtocol(model, changed(faces, tmp_path, relabel), Options()).traits()
    assert score.value == 0.5 and min(each.real for each in score.details.values()) > 0.9
    own = [row["text"].decode() for row in model.rows if b"own trait" in row["text"]]
    assert len(own) == 20 and all("a man" in text for text in own)
    assert own[0].replace("without", "with") == own[1] != own[0]


def test_sex_hair_shorts_and_backpack_are_asked_for_together(persons, tmp_path):
    def relabel(record):
        """Each trait goes with a colour that can be seen."""
        upper, lower = worn(record)
        holds = upper == "red", upper == "blue", lower == "green", lower == "black"
        return {"traits": dict(zip(people._MAIN_TRAITS, np.where(holds, 1, -1), strict=True))}

    photos = changed(persons, tmp_path, relabel)
    outfits = {worn(each): decoded(each.image) for each in photos.train}

    def reply(text, **_):
        """Deaf to the backpack and the hair."""
        lower = "blue" if b"shorts" in text else "green"
        return {"image": outfits["red" if b"woman" in text else "green", lower]}

    (score,) = scores(PersonProtocol(Stub(reply), photos, Options()).attributes())
    found = {name: detail.value for name, detail in score.details.items()}
    assert found == {"female": 1, "long_hair": 0.5, "long_lower": 1, "backpack": 0.5}
    assert (score.name, score.value, score.real) == ("attribute_accuracy_probe_64", 0.75, 1)


def test_misspelling_keeps_the_seeds_and_costs_a_literal_reader(faces):
    model = hairdresser(faces)
    protocol = FaceProtocol(model, faces, Options())
    (clean,), (score,) = scores(protocol.attributes()), scores(protocol.misspelt())
    assert [row["seed"] for row in model.rows[:64]] == [row["seed"] for row in model.rows[64:]]
    assert score.details["clean"].value == clean.value
    assert score.details["fall"].value == clean.value - score.value
    assert score.details["Blond_Hair"].value + score.details["Black_Hair"].value < 2


def test_a_seed_fixes_a_score_whatever_else_runs(faces):
    alone, after, other = (
        FaceProtocol(hairdresser(faces), faces, Options(seed, 40)) for seed in (1, 1, 2)
    )
    after.sheets(), after.prose(), after.languages(), after.variety()
    assert alone.fd() == after.fd() != other.fd()
    assert alone.fd()[0].name == "fd_dinov2s_40"


def test_real_features_and_probes_are_cached_for_their_own_data(faces, monkeypatch, tmp_path):
    first = scores(FaceProtocol(constant(faces), faces, Options(count=30)).attributes())
    seen = []

    def spy(images):
        seen.append(len(images))
        return thumbnails(images)

    monkeypatch.setattr("tpsynth.evaluation.protocol.Dinov2", lambda size: spy)
    monkeypatch.setattr("tpsynth.evaluation.photos.fit_probe", lambda *_: pytest.fail("fitted"))
    assert scores(FaceProtocol(constant(faces), faces, Options(count=30)).attributes()) == first
    assert seen == [1]  # The 30 pictures are all the same.
    other = changed(faces, tmp_path, lambda record: {"name": f"new {record.name}"})
    FaceProtocol(constant(faces), other, Options(count=30)).fd()
    assert seen == [1, 1, 64, 64]


def test_faces_with_captions_only_are_drawn_from_them(faces, tmp_path):
    def describe(record):
        return {"attributes": (), "captions": ("...", f"{record.split} " + "é" * 3000)}

    model = constant(faces)
    protocol = FaceProtocol(model, changed(faces, tmp_path, describe), Options())
    assert protocol.fd()[0].value > 0
    assert all(row["text"].startswith(b"validation") for row in model.rows)
    assert [len(sheet.images) for sheet in protocol.sheets()] == [60, 30]
    for group in ("attributes", "prose", "misspelt", "languages", "captions"):
        with pytest.raises(UsageError, match="no attributes"):
            getattr(protocol, group)()


def test_faces_without_labels_do_not_count_as_lacking_everything(faces, tmp_path):
    def unlabel(record):
        return {"attributes": (), "captions": ("A face.",)} if record.name > "000112" else {}

    model = hairdresser(faces)
    FaceProtocol(model, changed(faces, tmp_path, unlabel), Options()).attributes()
    assert all(b"hair" in row["text"] for row in model.rows)


def test_fid_and_inception_score_read_their_own_outputs(faces, monkeypatch):
    def network(images):
        features = thumbnails(images)[:, 50:53]
        return np.hstack([features, np.eye(2)[np.arange(len(images)) % 2]])

    monkeypatch.setattr(inception, "Inception", lambda: network)
    monkeypatch.setattr(inception, "FEATURES", 3)
    fid, score = FaceProtocol(constant(faces), faces, Options(count=40)).inception()
    real = network(pixels(faces.validation))[:, :3]
    assert fid.name == "fid_inception_tv_in1k_40"
    gap = np.square(real.mean(axis=0) - real[0]).sum() + np.trace(np.cov(real.T))
    assert fid.value == pytest.approx(gap) and score.value == pytest.approx(2)


def test_inception_scores_each_of_the_person_papers_tasks(persons, monkeypatch):
    monkeypatch.setattr(inception, "Inception", lambda: lambda images: thumbnails(images) + 2)
    monkeypatch.setattr(inception, "FEATURES", 3)
    results = PersonProtocol(constant(persons), persons, Options(count=20)).inception()
    assert [score.name for score in results] == [
        f"{score}_inception_tv_in1k_{task}_20"
        for task in ("text", "transfer", "attribute_transfer")
        for score in ("fid", "is")
    ]


def test_copying_the_reference_keeps_colours_and_fails_the_vqa_score(persons):
    protocol = PersonProtocol(copier(), persons, Options())
    (changed,), (kept,) = scores(protocol.vqa()), scores(protocol.kept())
    assert (changed.name, changed.value, changed.real) == ("vqa_probe_64", 0, 1)
    assert {detail.value for detail in changed.details.values()} == {0}
    assert (kept.value, kept.real) == (1, 1)
    *_, whole, masked = scores(protocol.transfer())
    assert whole.value == whole.real < masked.value == masked.real < 0.99


def test_obeying_the_text_passes_the_vqa_score_and_loses_the_reference(persons):
    protocol = PersonProtocol(tailor(persons), persons, Options())
    assert scores(protocol.vqa())[0].value == 1
    assert scores(protocol.kept())[0].value == 1 / 16
    (misspelt,) = scores(protocol.misspelt())
    assert misspelt.details["clean"].value == 1 and 0.2 < misspelt.value < 0.8


def test_transfer_gives_another_photo_of_the_person_and_the_target_s_pose(persons, monkeypatch):
    by_pose = {record.keypoints.tobytes(): record for record in persons.validation}
    by_image = {pixels([record]).tobytes(): record for record in persons.validation}

    def reply(text, keypoints, image_bytes, seed):
        target, reference = by_pose[keypoints.tobytes()], by_image[decoded(image_bytes).tobytes()]
        assert reference.person == target.person and reference is not target
        assert text.decode() in target.captions
        return {"image": decoded(target.image)}

    class Estimator:
        def estimate(self, image):
            record = by_image[np.array(image).tobytes()]
            if record.name.endswith("_0.jpg"):
                raise people.NoPersonError("nobody")
            return record.keypoints

    monkeypatch.setattr(people, "PoseEstimator", lambda place: Estimator())
    protocol = PersonProtocol(Stub(reply), persons, Options())
    distance, *_, whole, _ = scores(protocol.transfer())
    assert distance.value == pytest.approx(0, abs=1e-4) and whole.value == pytest.approx(1)
    assert protocol.pckh()[0].value == 0.75


def test_direction_is_read_from_the_joints_not_the_model_s_word(persons):
    facing = {joints.direction(record.keypoints): record.keypoints for record in persons.train}
    model = Stub(lambda text, seed: {"keypoints": facing["left" if b"left" in text else "back"]})
    direction, _, variety = PersonProtocol(model, persons, Options()).poses()
    found = {name: detail.value for name, detail in direction.details.items()}
    assert (direction.value, found) == (0.5, {"front": 0, "back": 1, "left": 1, "right": 0})
    assert variety.value == 0 < variety.real


def test_the_answerer_can_be_replaced(persons):
    def answer(images, questions):
        assert images.shape[1:] == (128, 64, 3)
        assert re.fullmatch(r"What color is the \S+\?", questions[0][0].text)
        return [[question.choices[0] for question in asked] for asked in questions]

    (score,) = scores(PersonProtocol(copier(), persons, Options(answerer=answer)).vqa())
    assert (score.name, score.real) == ("vqa_custom_64", 1 / 16)


def test_people_without_colours_or_second_photos(persons, tmp_path):
    bare = changed(persons, tmp_path, lambda record: {"attributes": (), "person": record.name})
    protocol = PersonProtocol(constant(bare), bare, Options())
    assert protocol.fd()[0].name == "fd_dinov2s_text_64"
    for group, reason in (
        ("vqa", "upper_color"),
        ("kept", "upper_color"),
        ("transfer", "two"),
        ("traits", "no traits"),
        ("attributes", "do not differ in female"),
    ):
        with pytest.raises(UsageError, match=reason):
            getattr(protocol, group)()


def test_a_test_split_stands_in_for_a_missing_validation_split(persons, tmp_path):
    held_out = changed(
        persons, tmp_path, lambda r: {"split": r.split.replace("validation", "test")}
    )
    assert (persons.split, held_out.split) == ("validation", "test")
    assert {each.name for each in held_out.validation} == {each.name for each in persons.validation}


def test_the_beard_probe_does_not_take_every_man_for_bearded(faces):
    random, records = np.random.default_rng(0), []
    for row in range(2000):
        is_male = row % 2
        held = {name for name in JUDGED if random.random() < 0.5} - {"Male", "No_Beard"}
        held |= {"Male"} if is_male else set()
        held |= {"No_Beard"} if not is_male or random.random() < 0.6 else set()
        records.append(Record("", "train", attributes=tuple(held)))
    held = labels(records)
    male, beard = JUDGED.index("Male"), JUDGED.index("No_Beard")
    # Sex is plain to see, and a beard is not.
    features = (
        held + random.normal(size=held.shape) * np.where(np.arange(10) == male, 0.1, 0.7)
    ).astype("float32")
    photos = SimpleNamespace(train=records, probe=faces.probe)
    found = AttributeProbes(SimpleNamespace(photos=photos, real_features=lambda _: features))(
        features
    )
    assert found[held[:, male] & held[:, beard], beard].mean() > 0.7
    assert found[~held[:, beard], beard].mean() < 0.3
    assert found[~held[:, male], beard].all()


def test_larger_images_are_scored_alike(persons, tmp_path):
    def enlarge(record):
        buffer = io.BytesIO()
        Image.open(io.BytesIO(record.image)).resize((128, 256)).save(buffer, "JPEG", quality=95)
        return {"image": buffer.getvalue(), "keypoints": record.keypoints * np.float32([2, 2, 1])}

    protocol = PersonProtocol(copier(), changed(persons, tmp_path, enlarge), Options(count=16))
    assert (scores(protocol.kept())[0].value, scores(protocol.vqa())[0].value) == (1, 0)
    *_, whole, masked = scores(protocol.transfer())
    assert 0.5 < whole.value < masked.value < 0.99
