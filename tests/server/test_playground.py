"""The page in headless Chromium, against the real server."""

import ast
import asyncio
import base64
import contextlib
import functools
import io
import json
import os
import shutil
import subprocess
import threading
import types
import urllib.parse

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tools.browser import CHROMIUM, chromium
from tpsynth import serve
from tpsynth.body import joints
from tpsynth.runtime import DESCRIPTION
from tpsynth.server import grpc_api, playground, rest_api
from tpsynth.server.framing import Framer
from tpsynth.server.service import Service

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)

AWKWARD = (
    'A "smiling" man\'s red shirt\\n \\ <b id="markup">bold</b> &amp; $(touch made) `touch made`\n'
    '\'; touch made; \' """ $& %s {0} !! \t é 笑 😀 \u202e \u00a0 \u2028 \U000e0041 \x7f \\'
)
LARGEST_SEED = 2**63 - 1


def pixels(source):
    if isinstance(source, str):
        source = io.BytesIO(base64.b64decode(source.partition(",")[2]))
    return np.asarray(Image.open(source).convert("RGB"), int)


def assert_same(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= 1


class Visit:
    """One open page. Its methods look at the studio that shows."""

    def __init__(self, page):
        self.page = page

    def find(self, selector):
        return self.page.locator(f"section:visible {selector}")

    @property
    def error(self):
        return self.find("[role=alert]")

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def await_address(self, part):
        self.page.wait_for_function("part => location.hash.includes(part)", arg=part)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def picture(self, selector=".result"):
        expect(self.find(".stage")).to_have_attribute("aria-busy", "false")
        expect(self.find(".stage [aria-busy=true]")).to_have_count(0)
        return pixels(self.find(selector).get_attribute("src"))

    def type(self, text):
        self.find("textarea").fill(text)

    def upload(self, path):
        self.find("[type=file]").set_input_files(path)
        return self.reference()

    def reference(self):
        expect(self.find(".reference")).to_have_attribute("aria-busy", "false")
        return self.picture(".drop img").astype("uint8")

    def keypoints(self):
        self.picture()
        read = """all => all.map(each => each.getAttribute("display") === "none" ? [0, 0, 0]
            : [+each.getAttribute("cx"), +each.getAttribute("cy"), 1])"""
        return np.array(self.find("circle").evaluate_all(read))

    def screen_place(self, x, y):
        """Where a pixel of the picture is on the skeleton's panel."""
        box, (height, width, _) = self.find(".skeleton").bounding_box(), self.picture().shape
        return (
            box["x"] + (x + 0.5) / width * box["width"],
            box["y"] + (y + 0.5) / height * box["height"],
        )

    def take(self, joint, x, y):
        """Drags a joint to this pixel, and does not let go."""
        start, end = self.screen_place(*self.keypoints()[joint, :2]), self.screen_place(x, y)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)

    def save(self, selector, folder):
        with self.page.expect_download() as started:
            self.find(selector).click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def assert_reproduced(self, folder):
        """The download, the Python and the curl line each give the picture on screen."""
        if not shutil.which("curl"):
            pytest.skip("needs curl on PATH")
        shown = self.picture()
        photos = {self.save(".needs a", folder)} if self.find(".needs").is_visible() else set()
        path = self.save(".download", folder)
        assert (pixels(path) == shown).all()
        for run in (self._run_python, self._run_curl):
            path.unlink()
            with contextlib.chdir(folder):
                run()
            assert_same(pixels(path), shown)
        assert set(folder.iterdir()) == {path, *photos}
        for made in folder.iterdir():
            made.unlink()

    def _run_python(self):
        names = {}
        exec(self.find(".python pre").inner_text(), names)
        names["client"].close()

    def _run_curl(self):
        line = self.find(".curl pre").inner_text()
        subprocess.run(line, shell=True, check=True, env=os.environ | {"no_proxy": "*"})


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser):
    """Opens an address. The page must raise no error, and ask no other server for anything."""
    contexts, problems = [], []

    def open_page(url, studio="", width=1280, **options):
        options["reduced_motion"] = "reduce"  # With no GPU, each frame of a fade is slow.
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        own = url, f"blob:{url}"
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(f"{url}/#{studio}")
        Visit(page).picture()
        return Visit(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def faces(visit, server):
    return visit(server[1])


@pytest.fixture
def people(visit, server):
    return visit(server[1], "people")


@contextlib.contextmanager
def serving(models, estimator="", port=0, origins=()):
    """Both APIs and the page in this process, for models that no export has. Yields the URL."""
    servables = {name: types.SimpleNamespace(version=1, model=models[name]) for name in models}
    loop, stack = asyncio.new_event_loop(), contextlib.AsyncExitStack()

    async def start():
        service = Service(types.SimpleNamespace(servables=servables))
        stack.callback(asyncio.create_task(service.batcher.work()).cancel)
        server, grpc_port = await grpc_api.start(service, "127.0.0.1", 0, None)
        stack.push_async_callback(server.stop, 0)
        editor = functools.partial(serve.edit, estimator)
        routes = playground.routes(service, Framer(estimator), editor, grpc_port, False)
        runner, rest_port = await rest_api.start(service, "127.0.0.1", port, None, routes, origins)
        stack.push_async_callback(runner.cleanup)
        return f"http://127.0.0.1:{rest_port}"

    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(start(), loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class Doubled:
    """A model whose pictures and poses are twice the size of another's, with no traits or edits."""

    def __init__(self, model):
        self.model, self.folder, self.definitions = model, model.folder, model.definitions
        self.input_specs = {
            name: specs
            for name, specs in model.input_specs.items()
            if not name.startswith(("traits_to", "edit"))
        }

    def run(self, signature, inputs):
        scale = np.array([2, 2, 1], "float32")
        if "keypoints" in inputs:
            inputs = inputs | {"keypoints": inputs["keypoints"] / scale}
        outputs = self.model.run(signature, inputs)
        if "keypoints" in outputs:
            outputs["keypoints"] = outputs["keypoints"] * scale
        if "image" in outputs:
            outputs["image"] = outputs["image"].repeat(2, 1).repeat(2, 2)
        return outputs


def save_sideways(image, path):
    """As a phone stores an upright photo."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.rotate(90, expand=True).save(path, exif=exif)
    return path


@pytest.fixture(scope="module")
def phone_photo(tmp_path_factory):
    """Red above blue, between green margins that a person's frame has no room for."""
    image = Image.new("RGB", (3000, 4000), "lime")
    image.paste("red", (480, 0, 2520, 2000))
    image.paste("blue", (480, 2000, 2520, 4000))
    return save_sideways(image, tmp_path_factory.mktemp("photos") / "phone.jpg")


def test_faces_follow_the_typing_and_keep_their_seed(faces, face, tmp_path):
    faces.type("")
    faces.find("textarea").press_sequentially("A bald man.")
    expected = face.text_to_face("A bald man.", range(8))
    for seed in range(8):
        assert_same(faces.picture(f".seeds img >> nth={seed}"), expected[seed])
    faces.find(".seeds label").nth(5).click()
    chosen = faces.picture()
    assert_same(chosen, expected[5])
    expect(faces.find(".caption")).to_have_text(face.face_to_text(chosen.astype("uint8")))
    faces.assert_reproduced(tmp_path)

    faces.button("Keep to compare").click()
    example = faces.find(".examples button").nth(2)
    example.click()
    assert_same(faces.picture(), face.text_to_face(example.inner_text(), 5))
    assert_same(faces.picture(".kept img"), chosen)
    faces.find(".restore").click()
    assert_same(faces.picture(), chosen)


@pytest.mark.parametrize(("studio", "seed"), [("faces", LARGEST_SEED), ("people", -(2**53) - 1)])
def test_any_prompt_stays_text_and_any_seed_stays_whole(
    visit, server, face, person, tmp_path, studio, seed
):
    shown = visit(server[1], studio)
    shown.type(AWKWARD)
    shown.find(".seed").fill(str(seed))
    if studio == "faces":
        assert_same(shown.picture(), face.text_to_face(AWKWARD, seed))
        shown.button("Keep to compare").click()
        assert shown.find(".kept span").text_content() == AWKWARD
    else:
        assert_same(shown.picture(), person.text_to_pose_to_image(AWKWARD, seed=seed).image)
    assert shown.page.locator("#markup").count() == 0
    shown.assert_reproduced(tmp_path)

    # A model overlooks most of those characters, so read them back from the lines too.
    python, curl = (shown.find(f".{kind} pre").inner_text() for kind in ("python", "curl"))
    assert (python + curl).replace("\n", "").isprintable()
    sent = subprocess.check_output(f'curl() {{ printf %s "$8"; }}\n{curl}', shell=True)
    (row,) = json.loads(sent)["instances"]
    assert (row["text"], row["seed"]) == (AWKWARD, seed)
    assert AWKWARD in [getattr(node, "value", None) for node in ast.walk(ast.parse(python))]


def test_errors_show_in_place_and_go_when_mended(faces):
    error = faces.error
    for text, seed, message in [
        ("", "0", "The text is empty"),
        ("long " * 500, "0", "The text is over 2000 bytes"),
        ("A man.", "1.5", "A seed must be a whole number"),
        ("A man.", str(LARGEST_SEED + 1), "A seed must be a whole number"),
    ]:
        faces.type(text)
        faces.find(".seed").fill(seed)
        faces.picture()
        assert message in error.inner_text()
        # The dimmed picture is the previous prompt's.
        expect(faces.button("Keep to compare")).to_be_disabled()
        assert faces.find(".download").get_attribute("href") is None
    faces.find(".seed").fill("4")
    expect(error).to_be_hidden()
    expect(faces.button("Keep to compare")).to_be_enabled()
    assert (pixels(faces.find(".download").get_attribute("href")) == faces.picture()).all()


# Cuts the page's long waits short. Its requests time out at once while `isHasty`.
HURRY = """() => {
    const [wait, timeout] = [setTimeout, AbortSignal.timeout.bind(AbortSignal)];
    window.setTimeout = (then, delay) => wait(then, Math.min(delay, 200));
    AbortSignal.timeout = (delay) => timeout(window.isHasty ? 50 : delay);
}"""


def test_the_page_recovers_by_itself_from_a_restart_and_a_hung_request(visit, person):
    def assert_recovered(text):
        expect(shown.error).to_have_count(0)
        assert_same(shown.picture(), person.text_to_pose_to_image(text).image)

    with serving({"person": person}) as url:
        shown = visit(url)
    shown.page.evaluate(HURRY)
    shown.type("A boy.")
    expect(shown.error).to_contain_text("The server does not answer")
    port = urllib.parse.urlsplit(url).port
    with serving({"person": person}, port=port):
        assert_recovered("A boy.")
        shown.page.route("**/*:predict", lambda route: None)
        shown.page.evaluate("window.isHasty = true")
        shown.type("A girl.")
        expect(shown.error).to_contain_text("The server gave no answer in 35 seconds")
        shown.page.route("**/*:predict", lambda route: route.continue_())
        shown.page.evaluate("window.isHasty = false")
        assert_recovered("A girl.")
    shown.type("A woman.")
    shown.await_address("A+woman")
    expect(shown.error).to_be_visible()
    with serving({"person": person, "another": person}, port=port):
        expect(shown.page.get_by_label("Model")).to_be_visible()
        assert_recovered("A woman.")


def test_missing_joints_can_be_added_and_the_address_holds_everything(visit, server, person):
    # Shoulders, as seen from behind, and one elbow.
    pose = "+".join(["-", "32_25", "44_25", "50_45", "-", "20_25", *"-" * 12])
    shown = visit(server[1], f"people?pose={pose}")
    shown.type(AWKWARD)
    shown.find(".seed").fill(str(LARGEST_SEED))
    shown.find(".missing summary").click()
    for name in ("right wrist", "left ankle"):
        shown.button(name).click()
        expect(shown.button(name)).to_be_hidden()
        expect(shown.page.get_by_label(name)).to_be_focused()
    found = shown.keypoints().round(1)
    (wrist_x, wrist_y), (ankle_x, ankle_y) = found[[4, 13], :2]
    assert found[:, 2].sum() == 6
    assert wrist_x > 50 and wrist_y > 55 and ankle_x < 32 and ankle_y > 100
    expected = person.pose_to_image(AWKWARD, found, seed=LARGEST_SEED)
    assert_same(shown.picture(), expected)

    shown.await_address(f"{ankle_x:g}_{ankle_y:g}")
    shown.page.reload()
    assert_same(shown.picture(), expected)
    np.testing.assert_allclose(shown.keypoints(), found)
    assert shown.find("textarea").input_value() == AWKWARD

    for state, message in [
        ("pose=1_2+3", "The pose in the address is damaged"),
        ("model=<i>", "This server has no model <i>"),
        ("trait.female=7", "The address sets female to 7"),
        ("trait.wings=1", "This model has no trait wings"),
    ]:
        shown.page.goto(f"{server[1]}/#people?{state}")
        expect(shown.error).to_contain_text([message])
    shown.button("Reset traits").click()
    expect(shown.error).to_have_count(0)


def assert_sliders_fit(shown, model):
    assets = json.loads((model.folder / DESCRIPTION).read_bytes())["assets"]
    unsupported = assets.get("unsupported_traits", [])
    read = "all => all.map(each => [each.ariaLabel, +each.min])"
    assert shown.find("[type=range]").evaluate_all(read) == [
        [name.replace("_", " "), 0 if f"-{name}" in unsupported else -1]
        for name in assets["traits"]
        if name not in unsupported
    ]


def test_sliders_overrule_the_words_and_a_face_is_kept_once(visit, server, face, tmp_path):
    shown = visit(server[1], "faces?text=A+smiling+man.&trait.Bald=1")
    assert_sliders_fit(shown, face)
    expect(shown.slider("Smiling")).to_have_value("1")
    shown.slider("Smiling").fill("-0.5")
    traits = face.read_text("A smiling man.").traits | {"Smiling": -0.5, "Bald": 1}
    chosen, other = face.traits_to_face(traits, [0, 5])
    assert_same(shown.picture(), chosen)
    assert_same(shown.picture(".seeds img >> nth=5"), other)
    shown.assert_reproduced(tmp_path)
    shown.await_address("trait.Smiling=-0.5")

    shown.button("Keep to compare").dblclick()
    shown.button("Reset traits").click()
    assert_same(shown.picture(), face.text_to_face("A smiling man."))
    shown.button("Keep to compare").click()
    shown.find(".restore").first.click()
    assert_same(shown.picture(), chosen)
    shown.button("Keep to compare").click()
    assert shown.find(".kept li").count() == 2


def test_a_slider_keeps_a_persons_pose_and_colours(visit, server, person, tmp_path):
    text = "A man in a red shirt."
    shown = visit(server[1], f"people?text={text}")
    assert_sliders_fit(shown, person)
    pose, reading = shown.keypoints(), person.read_text(text)
    shown.find(".traits summary").click()
    shown.slider("female").fill("1")
    np.testing.assert_allclose(shown.keypoints(), pose, atol=0.06)
    traits = reading.traits | {"female": 1}
    assert_same(shown.picture(), person.traits_to_person(traits, shown.keypoints(), reading.upper))
    shown.assert_reproduced(tmp_path)


def test_a_photo_comes_back_recoloured_at_its_size(people, person, root, tmp_path):
    expect(people.button("Recolour this photo")).to_be_hidden()
    photo = Image.open(root / "tests" / "body" / "walker.png").resize((110, 220))
    people.upload(path := save_sideways(photo, tmp_path / "me.png"))
    people.type("A green top.")
    people.button("Recolour this photo").click()
    expect(people.find(".edited .note")).to_have_text("Changed: green top.")
    expect(people.find(".edited img")).to_be_in_viewport()
    saved = people.save(".edited a", tmp_path)
    assert saved.name == "me-recoloured.png"
    expected, _ = serve.edit("", person, path.read_bytes(), "A green top.", ".png")
    assert_same(pixels(saved), pixels(io.BytesIO(expected)))
    assert np.abs(pixels(saved) - np.asarray(photo.convert("RGB"))).max() > 20

    people.type("A man.")
    people.button("Recolour this photo").click()
    expect(people.error).to_contain_text("The text names no garment's colour")
    expect(people.find(".edited")).to_be_hidden()


def test_only_a_named_page_can_call_another_server(browser, face):
    call = """url => fetch(`${url}/v1/models/face:predict`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ instances: [{ text: "", seed: 0 }] }),
    }).then(reply => reply.json(), () => "blocked")"""
    with (
        serving({"face": face}) as closed,
        serving({"face": face}, origins=[closed]) as sharing,
        browser.new_page() as page,
    ):
        page.goto(f"{closed}/playground/server")  # The playground itself may call no other server.
        assert "the text is empty" in page.evaluate(call, sharing)["error"]
        page.goto(f"{sharing}/playground/server")
        assert page.evaluate(call, closed) == "blocked"


# Holds back the replies for one text, even after the page has given up on them.
HOLD = """text => {
    const send = fetch;
    window.held = [];
    window.fetch = async (path, options) => {
        if (!options.body.includes(text)) return send(path, options);
        const reply = await send(path, { ...options, signal: null });
        const body = await reply.json();
        await new Promise((release) => held.push(release));
        return { ok: reply.ok, json: async () => body };
    };
}"""
RELEASE = "async () => { held.forEach((go) => go()); await new Promise((go) => setTimeout(go)); }"


@pytest.mark.parametrize("slow", ["A slow old man.", "..."], ids=["picture", "error"])
def test_a_slow_reply_neither_blocks_nor_replaces_a_newer_one(faces, face, slow):
    faces.page.evaluate(HOLD, slow)
    faces.type(slow)
    faces.page.wait_for_function("() => held.length")
    faces.type("A quick girl.")
    faces.picture()
    faces.page.evaluate(RELEASE)
    assert_same(faces.picture(), face.text_to_face("A quick girl."))
    assert "A quick girl." in faces.find(".python pre").inner_text()
    expect(faces.error).to_be_hidden()


def test_a_slow_pose_does_not_undo_a_drag(people):
    people.page.evaluate(HOLD, '"signature_name": "text_to_pose_to_image"')
    before = people.keypoints()
    neck = people.page.get_by_label("neck")
    people.type("A man, walking to the left.")
    people.page.wait_for_function("() => held.length")
    # In one turn of the page's loop, so that the reply comes before the move is sent.
    move = 'neck => neck.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }))'
    neck.evaluate(f"async neck => {{ ({move})(neck); await ({RELEASE})(); }}")
    before[joints.NECK, 1] += people.picture().shape[0] / 128
    np.testing.assert_allclose(people.keypoints(), before)


def test_the_picture_follows_a_dragged_joint(people, person, tmp_path):
    text = "A woman in a green top, facing the camera."
    people.type(text)
    image, keypoints = person.text_to_pose_to_image(text)
    assert_same(people.picture(), image)
    np.testing.assert_allclose(people.keypoints(), keypoints, atol=0.01)

    people.take(joints.RIGHT_SHOULDER, 5, 10)
    keypoints[joints.RIGHT_SHOULDER] = 5, 10, 1
    moved = people.keypoints()
    np.testing.assert_allclose(moved, keypoints, atol=0.5)
    assert_same(people.picture(), person.pose_to_image(text, moved.round(1)))
    assert np.abs(people.picture() - image).max() > 10
    people.page.mouse.move(0, 0)
    people.page.mouse.up()
    people.page.mouse.move(*people.screen_place(30, 30))
    assert people.keypoints()[joints.RIGHT_SHOULDER].tolist() == [0, 0, 1]

    people.type("A man in a blue shirt.")
    held = people.keypoints().round(1)
    assert held[joints.RIGHT_SHOULDER].tolist() == [0, 0, 1]
    assert_same(people.picture(), person.pose_to_image("A man in a blue shirt.", held))
    people.assert_reproduced(tmp_path)
    people.button("Reset pose").click()
    assert_same(people.picture(), person.text_to_pose_to_image("A man in a blue shirt.").image)


def test_with_no_estimator_a_phone_photo_is_upright_and_cut_to_its_middle(
    people, person, phone_photo, tmp_path
):
    people.type("Walking to the left.")
    invented, reference = people.picture(), people.upload(phone_photo)
    assert reference.shape == invented.shape
    np.testing.assert_allclose(
        reference[[4, 4, -4, -4], [1, -2, 1, -2]], 2 * [[255, 0, 0]] + 2 * [[0, 0, 255]], atol=8
    )
    expect(people.find(".reference .note")).to_contain_text("This server has no pose estimator")
    expect(people.button("Use its pose")).to_be_hidden()
    content = base64.b64decode(people.find(".drop img").get_attribute("src").partition(",")[2])
    expected = person.text_to_pose_to_image("Walking to the left.", content).image
    assert_same(people.picture(), expected)
    assert np.abs(expected - invented).max() > 10
    people.assert_reproduced(tmp_path)
    people.button("Remove").click()
    assert_same(people.picture(), invented)


def test_a_dropped_photo_is_framed_to_its_person(visit, person, root, tmp_path):
    movenet = root.parent / "shared" / "models" / "movenet_lightning.tflite"
    if not movenet.exists():
        pytest.skip("needs MoveNet in ../shared/models")
    walker = Image.open(root / "tests" / "body" / "walker.png").convert("RGB")
    scene = Image.new("RGB", (1500, 2000), "grey")
    scene.paste(walker.resize((500, 1000), Image.Resampling.BICUBIC), (60, 800))
    with serving({"person": person}, str(movenet)) as url:
        shown = visit(url)
        reference = shown.upload(save_sideways(scene, tmp_path / "scene.jpg"))
        (tmp_path / "scene.jpg").unlink()
        small = [
            np.asarray(each.resize((8, 16)), int) for each in (Image.fromarray(reference), walker)
        ]
        assert np.abs(small[0] - small[1]).mean() < 20
        shown.button("Use its pose").click()
        assert joints.direction(shown.keypoints()) == "front"
        assert "pose_to_image(" in shown.find(".python pre").inner_text()
        shown.assert_reproduced(tmp_path)


def test_a_bad_file_is_named_in_view_and_the_last_photo_stays(people, phone_photo, tmp_path):
    buffer = io.BytesIO()
    Image.new("RGBA", (30, 60)).save(buffer, "PNG")
    files = people.page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "clear.png"));
            return transfer;
        }""",
        list(buffer.getvalue()),
    )
    people.find(".drop").dispatch_event("drop", {"dataTransfer": files})
    assert people.reference().min() == 255
    before, error = people.picture(), people.error
    for name, content, size, message in [
        ("<i>notes.jpg", b"words", 5, "cannot read <i>notes.jpg as a picture"),
        ("empty.png", b"", 0, "cannot read empty.png"),
        ("cut.jpg", phone_photo.read_bytes(), 20_000, "cannot read cut.jpg"),
        ("huge.jpg", b"", 65 * 2**20, "huge.jpg is over 64 MiB"),
    ]:
        (tmp_path / name).write_bytes(content)
        os.truncate(tmp_path / name, size)
        assert people.upload(tmp_path / name).min() == 255
        expect(error).to_contain_text(message)
    assert (people.picture() == before).all()
    people.type("")
    expect(error).to_have_count(2)
    for width, height in [(1366, 657), (375, 553)]:
        people.page.set_viewport_size({"width": width, "height": height})
        for top in (0, 10_000):
            people.page.evaluate("top => scrollTo(0, top)", top)
            for each in error.all():
                expect(each).to_be_in_viewport(ratio=1)
    people.type("A man.")
    people.button("Dismiss").click()
    expect(error).to_be_hidden()
    people.upload(tmp_path / "huge.jpg")
    expect(error).to_be_visible()
    people.upload(phone_photo)
    expect(error).to_be_hidden()


def test_the_keyboard_alone_is_enough(visit, server, face, phone_photo):
    shown = visit(server[1], permissions=["clipboard-read", "clipboard-write"])
    page, keyboard = shown.page, shown.page.keyboard

    def tab_to(target, key="Tab"):
        for _ in range(40):
            keyboard.press(key)
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"{key} never reached {target}")

    keyboard.press("Control+a")
    keyboard.type("A man.")
    tab_to(page.get_by_role("radio", name="Seed 0"))
    for _ in range(3):
        keyboard.press("ArrowRight")
    assert_same(shown.picture(), face.text_to_face("A man.", 3))
    tab_to(shown.find(".download"))
    with page.expect_download() as started:
        keyboard.press("Enter")
    assert started.value.suggested_filename == "face-3.png"
    tab_to(shown.button("Copy the Python"))
    keyboard.press("Space")
    expect(shown.button("Copy the Python")).to_have_text("Copied")
    assert "seed=3," in page.evaluate("navigator.clipboard.readText()")

    tab_to(page.get_by_role("link", name="People"), "Shift+Tab")
    keyboard.press("Enter")
    expect(page.get_by_label("Describe a person")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        tab_to(shown.find("[type=file]"))
        keyboard.press("Space")
    chooser.value.set_files(phone_photo)
    expect(shown.find(".drop img")).to_be_visible()
    expected, before = shown.keypoints(), shown.picture()
    tab_to(page.get_by_label("left hip"))
    keyboard.press("Shift+ArrowUp")
    keyboard.press("ArrowLeft")
    expected[joints.LEFT_HIP, :2] -= np.array([1, 5]) * len(before) / 128
    np.testing.assert_allclose(shown.keypoints(), expected)
    assert (shown.picture() != before).any()


def test_a_phone_fits_everything_and_a_finger_drags(visit, server, phone_photo):
    shown = visit(server[1], width=320, is_mobile=True, has_touch=True, color_scheme="dark")
    for studio in ("Faces", "People"):
        shown.page.get_by_role("link", name=studio).tap()
        expect(shown.page.get_by_role("region", name=studio)).to_be_visible()
        shown.find(".traits summary").tap()
        shown.type("A man facing the camera " + "long" * 50)
        shown.find(".seed").fill(str(LARGEST_SEED))
        shown.upload(phone_photo) if studio == "People" else shown.picture()
        assert shown.page.evaluate("document.documentElement.scrollWidth") == 320
    assert "longlong" in shown.page.get_by_role("link", name="Faces").get_attribute("href")

    shown.find(".skeleton").scroll_into_view_if_needed()
    start = shown.screen_place(*shown.keypoints()[joints.LEFT_HIP, :2])
    screen = shown.page.context.new_cdp_session(shown.page)
    for kind, places in [("Start", [start]), ("Move", [shown.screen_place(50, 40)]), ("End", [])]:
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(shown.button("Reset pose")).to_be_visible()
    np.testing.assert_allclose(shown.keypoints()[joints.LEFT_HIP], [50, 40, 1], atol=1)


def test_a_server_of_faces_alone_offers_its_models_at_their_sizes(visit, face, tmp_path):
    with serving({"face": face, "face-multilingual": Doubled(face)}) as url:
        shown = visit(url, "people")
        assert shown.page.get_by_role("navigation").inner_text() == "Faces"
        small = shown.picture()
        shown.page.get_by_label("Model").select_option("face-multilingual")
        assert_same(shown.picture(), small.repeat(2, 0).repeat(2, 1))
        expect(shown.find(".examples")).to_contain_text("Une femme")
        shown.assert_reproduced(tmp_path)


def test_a_server_of_larger_people_alone(visit, person, phone_photo, tmp_path):
    with serving({"Ann's people": Doubled(person)}) as url:
        shown = visit(url)
        assert shown.page.get_by_role("navigation").inner_text() == "People"
        expect(shown.find("select")).to_be_hidden()
        height, width, _ = 2 * np.array(person.text_to_pose_to_image("A man.").image.shape)
        assert shown.upload(phone_photo).shape == shown.picture().shape == (height, width, 3)
        expect(shown.find(".traits")).to_be_hidden()
        expect(shown.button("Recolour this photo")).to_be_hidden()
        shown.take(joints.NECK, width - 9, height - 9)
        shown.page.mouse.up()
        np.testing.assert_allclose(
            shown.keypoints()[joints.NECK], [width - 9, height - 9, 1], atol=1
        )
        shown.assert_reproduced(tmp_path)


def test_the_page_says_what_it_read_and_what_it_ignored(visit, face):
    with serving({"face": face}) as url:
        shown = visit(url)
        prompt, understood = shown.find("textarea"), shown.find(".understood")
        prompt.fill("A bald man with a <b>ukulele")
        expect(understood).to_have_text("Drew: man, bald. Ignored: b ukulele.")
        prompt.fill("ukulele")
        expect(understood).to_contain_text("can draw nothing that this says. Ignored: ukulele.")
