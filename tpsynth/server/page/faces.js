// Faces: one prompt with several seeds, and the decoder's caption for the chosen one.

import { asBytes, predict, toPicture } from "./api.js";
import { followNewest } from "./newest.js";
import { Studio } from "./studio.js";
import { fromTemplate } from "./templates.js";

const SEEDS = 8;
const PAUSE_MS = 120; // Between quick keystrokes, the server draws the chosen face alone.

const EXAMPLES = [
  "A smiling woman with blond hair.",
  "A man with a black beard.",
  "An old man with glasses.",
  "A serious woman with bangs.",
  "A cheerful bald man.",
];
// Model-written.
const MULTILINGUAL_EXAMPLES = [
  "Une femme blonde qui sourit.",
  "Ein Mann mit Bart und schwarzen Haaren.",
  "Un hombre mayor con canas y gafas.",
  "A cheerful bald man.",
];

export function startFaces(section, models, server) {
  let shown, pause;
  const studio = new Studio(section, models, server, {
    label: "Describe a face",
    examples: (model) => (model.includes("multilingual") ? MULTILINGUAL_EXAMPLES : EXAMPLES),
    fromTraits: "traits_to_face",
    ask,
    show,
  });
  const [caption, seeds, shelf] = [".caption", ".seeds", ".kept"].map(studio.find);
  const tiles = Array.from({ length: SEEDS }, () => fromTemplate("seed"));

  async function ask({ model, text, seed, stated, state }, signal) {
    const signature = stated ? "traits_to_face" : "text_to_face";
    const inputs = stated ? { traits: stated.traits, seed } : { text, seed };
    const [image] = await predict(model, signature, [inputs], signal);
    const call = { model, signature, inputs, names: stated?.names };
    return { call, text, state, ...toPicture(image) };
  }

  function show(face) {
    shown = face;
    studio.present(face, face.call, "face");
    seeds.ariaBusy = caption.ariaBusy = true;
    clearTimeout(pause);
    pause = setTimeout(() => {
      updateSeeds();
      updateCaption();
    }, PAUSE_MS);
  }

  const updateSeeds = followNewest({
    async ask(signal) {
      const face = shown;
      const { model, signature, inputs } = face.call;
      // Its block of eight, so that choosing a neighbour leaves the others in place.
      const first = inputs.seed & -BigInt(SEEDS);
      const rows = tiles.map((_, index) => ({ ...inputs, seed: first + BigInt(index) }));
      return { face, rows, images: await predict(model, signature, rows, signal) };
    },
    show({ face, rows, images }) {
      tiles.forEach((tile, index) => {
        const [radio, { seed }] = [tile.querySelector("input"), rows[index]];
        // From the field, not the reply: the arrow keys may have moved on since.
        const checked = seed === studio.typedSeed();
        Object.assign(radio, { value: seed, ariaLabel: `Seed ${seed}`, checked, disabled: false });
        tile.querySelector("img").src = toPicture(images[index]).url;
        tile.querySelector("small").textContent = seed;
      });
      seeds.ariaBusy = face !== shown;
      studio.alerts.clear("seeds");
    },
    fail: (error) => studio.alerts.show("seeds", error),
  });

  const updateCaption = followNewest({
    async ask(signal) {
      const face = shown;
      const rows = [{ image_bytes: asBytes(face.url) }];
      return { face, text: (await predict(face.call.model, "face_to_text", rows, signal))[0] };
    },
    show({ face, text }) {
      if (face === shown) Object.assign(caption, { textContent: text, ariaBusy: false });
    },
    fail: (error) => Object.assign(caption, { textContent: error.message, ariaBusy: false }),
  });

  function keep({ text, state, url }) {
    if ([...shelf.children].some((item) => item.dataset.state === state)) return;
    const item = fromTemplate("kept");
    item.dataset.state = state;
    item.querySelector("img").src = url;
    item.querySelector("span").textContent = text;
    item.querySelector(".restore").onclick = () => studio.restore(state);
    item.querySelector(".forget").onclick = () => {
      item.remove();
      studio.find(".keep").focus();
    };
    shelf.append(item);
  }

  seeds.append(...tiles);
  seeds.onchange = ({ target }) => {
    studio.seed.value = target.value;
    studio.update();
  };
  studio.find(".keep").onclick = () => keep(shown);
  return studio;
}
