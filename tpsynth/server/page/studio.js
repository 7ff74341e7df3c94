// What faces and people share: prompt, seed, model and traits, the result, and its code.

import { Alerts } from "./alerts.js";
import { Outage, predict } from "./api.js";
import { curl, python } from "./code.js";
import { followNewest } from "./newest.js";
import { Sliders } from "./sliders.js";
import { fromTemplate } from "./templates.js";

const SHUFFLED_SEEDS = 10_000;
const COPIED_MS = 1500;

/** Its section gets a `statechange` event on every change, and `outage` when the server is lost. */
export class Studio {
  #kind;

  /**
   * `kind` has what differs between faces and people:
   * - `ask(wish, signal)` and `show(reply)`, for `followNewest`
   * - `label`, `examples(model)`, and `fromTraits`, the signature that the sliders need
   * - perhaps `save()`, `load(fields)` and `onReset()`, for state of its own
   */
  constructor(section, models, server, kind) {
    section.prepend(fromTemplate("controls"), fromTemplate("alerts"));
    section.append(fromTemplate("code"));
    this.find = (selector) => section.querySelector(selector);
    this.find(".stage").after(fromTemplate("traits"));
    [this.#kind, this.section, this.models, this.server] = [kind, section, models, server];
    [this.prompt, this.seed, this.model] = ["textarea", ".seed", "select"].map(this.find);

    const draw = followNewest({
      ask: (signal) => this.#ask(signal),
      show: ([reply, reading, wish]) => {
        this.alerts.clear("picture");
        this.#showReading(reading, wish);
        this.find(".result").alt = wish.text;
        kind.show(reply);
        this.#setFailed(false);
      },
      fail: (error) => {
        this.alerts.show("picture", error);
        this.#setFailed(true);
        if (error instanceof Outage) section.dispatchEvent(new Event("outage"));
      },
      busy: (isBusy) => (this.find(".stage").ariaBusy = isBusy),
    });
    this.update = () => {
      section.dispatchEvent(new Event("statechange"));
      draw();
    };
    this.alerts = new Alerts(this.find(".alerts"));
    this.sliders = new Sliders(this.find(".traits"), this.update);

    this.prompt.id = `${section.dataset.studio}-prompt`;
    Object.assign(this.find(".words label"), { textContent: kind.label, htmlFor: this.prompt.id });
    this.find(".model").hidden = models.length < 2;
    this.model.append(...models.map((name) => new Option(name, name)));
    this.model.oninput = () => this.#meetModel();
    this.find(".prompt").oninput = this.update;
    this.find(".shuffle").onclick = () => {
      this.seed.value = Math.floor(Math.random() * SHUFFLED_SEEDS);
      this.update();
    };
    section.querySelectorAll(".code figure").forEach(offerCopy);
  }

  /** All that decides the picture but a photo, as a query string. */
  get state() {
    const fields = { model: this.model.value, text: this.prompt.value, seed: this.seed.value };
    return String(
      new URLSearchParams({ ...fields, ...this.sliders.save(), ...this.#kind.save?.() }),
    );
  }

  restore(state) {
    const fields = new URLSearchParams(state);
    const model = fields.get("model") ?? this.models[0];
    this.model.value = this.models.includes(model) ? model : this.models[0];
    this.#meetModel();
    this.prompt.value = fields.get("text") ?? this.#kind.examples(this.model.value)[0];
    this.seed.value = fields.get("seed") ?? 0;
    this.alerts.clear("address");
    try {
      // Traits and a pose mean something to their own model alone.
      if (model !== this.model.value) {
        throw new Error(`This server has no model ${model}, so ${this.model.value} draws instead.`);
      }
      this.sliders.load(fields);
      this.#kind.load?.(fields);
    } catch (error) {
      this.alerts.show("address", error, { canDismiss: true });
    }
    this.update();
  }

  #meetModel() {
    const { signatures, unsupported_traits } = this.server.models[this.model.value];
    this.sliders.offer(signatures.includes(this.#kind.fromTraits), unsupported_traits);
    this.#kind.onReset?.();
    const buttons = this.#kind.examples(this.model.value).map((text) => {
      const button = Object.assign(document.createElement("button"), { textContent: text });
      button.onclick = () => {
        this.prompt.value = text;
        this.sliders.reset();
        this.#kind.onReset?.();
        this.update();
      };
      return button;
    });
    this.find(".examples").replaceChildren(...buttons);
  }

  /** Until a slider is moved, the picture need not wait for the reading. */
  async #ask(signal) {
    const wish = { ...this.read(), state: this.state };
    const reading = this.#understand(wish, signal);
    const restate = this.sliders.changes();
    if (restate) wish.stated = restate(await reading);
    return Promise.all([this.#kind.ask(wish, signal), reading, wish]);
  }

  /** What the model makes of the prompt, if it can tell. */
  async #understand({ model, text }, signal) {
    if (!this.server.models[model].signatures.includes("read_text")) return {};
    return (await predict(model, "read_text", [{ text }], signal))[0];
  }

  /** The last picture stays, dimmed. It is not what the page now says, so nothing may take it. */
  #setFailed(isFailed) {
    this.section.classList.toggle("failed", isFailed);
    if (isFailed) this.find(".download").removeAttribute("href");
    this.find(".keep")?.toggleAttribute("disabled", isFailed);
  }

  #showReading({ said, ignored, names = [], traits }, { stated }) {
    this.sliders.show(names, traits);
    const verb = stated ? "Read" : "Drew"; // A slider may have overruled it.
    const lead = said ? "Ignored:" : "The model can draw nothing that this says. Ignored:";
    this.find(".understood span").textContent = said ? `${verb}: ${said}.` : "";
    this.find(".understood b").textContent = ignored ? `${lead} ${ignored}.` : "";
  }

  typedSeed() {
    const digits = this.seed.value.trim();
    return /^[-+]?\d+$/.test(digits) ? BigInt(digits) : null;
  }

  read() {
    const seed = this.typedSeed();
    if (seed === null || seed !== BigInt.asIntN(64, seed)) {
      throw new Error("A seed must be a whole number that fits 64 bits.");
    }
    return { model: this.model.value, text: this.prompt.value, seed };
  }

  /** The picture, its download and its code change together, so that they always agree. */
  present(picture, call, noun) {
    const file = `${noun}-${call.inputs.seed}.png`;
    this.find(".stage").style.setProperty("--shape", picture.width / picture.height);
    this.find(".result").src = picture.url;
    Object.assign(this.find(".download"), { href: picture.url, download: file });
    this.find(".python pre").textContent = python(call, this.server, file);
    this.find(".curl pre").textContent = curl(call, file);
  }
}

function offerCopy(figure) {
  const [button, lines] = [figure.querySelector("button"), figure.querySelector("pre")];
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(lines.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP from another machine has no clipboard.
      getSelection().selectAllChildren(lines);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
  };
}
