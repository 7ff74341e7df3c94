// The reference photo: chosen or dropped, turned upright here, and framed by the server.

import { request } from "./api.js";
import { followNewest } from "./newest.js";

const LONGEST_SIDE = 1024;
const HINT = "What the words leave out comes from the photo.";

export class Reference {
  /** The server's { name, url, keypoints, note } their `size` and the user's `file`, or null. */
  photo = null;

  /** Files may be dropped anywhere while the studio shows. `size()` is that of its pictures. */
  constructor(studio, server, size, onChange) {
    const panel = studio.find(".reference");
    const find = (selector) => panel.querySelector(selector);
    let wanted = null;

    const update = followNewest({
      async ask(signal) {
        const file = wanted;
        if (!file) return null;
        const { width, height } = size();
        const body = await upright(file, server.most_photo_bytes);
        const path = `playground/reference?width=${width}&height=${height}`;
        return {
          ...(await request(path, { method: "POST", body, signal })),
          size: { width, height },
          file,
        };
      },
      show: (photo) => {
        this.photo = photo;
        if (photo) find("img").src = photo.url;
        find("img").hidden = find(".remove").hidden = !photo;
        find(".drop span").hidden = Boolean(photo);
        find(".copy-pose").hidden = !photo?.keypoints;
        find(".note").textContent = photo ? `${photo.note} ${HINT}` : "";
        studio.alerts.clear("photo");
        onChange();
      },
      fail: (error) => studio.alerts.show("photo", error, { canDismiss: true }),
      busy: (isBusy) => (panel.ariaBusy = isBusy),
    });
    const choose = (file) => {
      wanted = file;
      update();
    };

    find("input").onchange = ({ target }) => {
      if (target.files.length) choose(target.files[0]);
      target.value = ""; // So that the same file can be chosen again.
    };
    find(".remove").onclick = () => {
      choose(null);
      find("input").focus();
    };
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, ({ dataTransfer }) => {
        if (panel.closest("[hidden]") || !dataTransfer.types.includes("Files")) return;
        panel.classList.toggle("hovered", type === "dragover");
        if (type === "drop") choose(dataTransfer.files[0]);
      });
    }
  }
}

/** A small PNG on white. The browser applies rotation and colour profile, and drops the metadata. */
async function upright(file, mostBytes) {
  if (file.size > mostBytes) throw new Error(`${file.name} is over ${mostBytes / 2 ** 20} MiB.`);
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read ${file.name} as a picture. Try a JPEG, PNG or WebP.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d");
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas.convertToBlob();
}
