// The user's own photo at its own size, with the garments in the colours that the prompt names.

import { asSentence, request } from "./api.js";
import { followNewest } from "./newest.js";

export class Edit {
  /** `file()` is the photo as the user gave it, if any. Only a press sends it: it may be large. */
  constructor(studio, file) {
    const [button, panel] = [".recolour", ".edited"].map(studio.find);
    const [image, note, link] = ["img", "p", "a"].map((tag) => panel.querySelector(tag));
    const label = button.textContent;
    let wanted = null;

    const update = followNewest({
      ask: async (signal) => wanted && { wish: wanted, ...(await recolour(wanted, signal)) },
      show(edited) {
        if (!wanted || edited?.wish !== wanted) return;
        studio.alerts.clear("edit");
        URL.revokeObjectURL(image.src);
        image.src = link.href = URL.createObjectURL(edited.file);
        [link.download, note.textContent] = [edited.file.name, edited.note];
        panel.hidden = false;
      },
      fail: (error) => studio.alerts.show("edit", error, { canDismiss: true }),
      busy: (isBusy) => (button.textContent = isBusy && wanted ? "Recolouring…" : label),
    });
    const want = (wish) => {
      [wanted, panel.hidden] = [wish, true];
      studio.alerts.clear("edit");
      update();
    };

    this.clear = () => want(null);
    image.onload = () => panel.scrollIntoView({ block: "nearest" });
    button.onclick = () =>
      want({ model: studio.model.value, text: studio.prompt.value, photo: file() });
    studio.section.addEventListener("statechange", () => {
      const { signatures } = studio.server.models[studio.model.value];
      button.hidden = !file() || !signatures.includes("edit_photo");
    });
  }
}

async function recolour({ model, text, photo }, signal) {
  const [suffix, type] = photo.type === "image/jpeg" ? [".jpg", photo.type] : [".png", "image/png"];
  const body = new Blob([JSON.stringify({ model, text, suffix }), "\n", photo]);
  const { b64, note } = await request("playground/edit", { method: "POST", body, signal });
  const name = `${photo.name.replace(/\.[^.]*$/, "")}-recoloured${suffix}`;
  return { file: new File([Uint8Array.fromBase64(b64)], name, { type }), note: asSentence(note) };
}
