// People: reference, pose and result. The text gives the pose until the user takes hold of it.

import { asBytes, predict, toPicture } from "./api.js";
import { Edit } from "./edit.js";
import { Reference } from "./reference.js";
import { Skeleton, poseFromText, poseToText, rounded } from "./skeleton.js";
import { Studio } from "./studio.js";

const EXAMPLES = [
  "A man in a red shirt, facing the camera.",
  "A woman in a yellow top and blue jeans.",
  "A man in white, seen from behind.",
  "Walking to the left.",
];
// Model-written.
const MULTILINGUAL_EXAMPLES = [
  "Un homme en chemise rouge, de face.",
  "Eine Frau mit gelbem Oberteil und blauer Jeans.",
  "Un hombre con mochila, de espaldas.",
  "Walking to the left.",
];

export function startPeople(section, models, server) {
  let isHeld = false;
  let size = { width: 64, height: 128 }; // Until the first reply tells.
  const studio = new Studio(section, models, server, {
    label: "Describe a person",
    examples: (model) => (model.includes("multilingual") ? MULTILINGUAL_EXAMPLES : EXAMPLES),
    fromTraits: "traits_to_person",
    onReset: () => hold(false),
    save: () => (isHeld ? { pose: poseToText(skeleton.keypoints) } : {}),
    load(fields) {
      if (!fields.has("pose")) return;
      skeleton.draw(poseFromText(fields.get("pose")), size);
      hold(true);
    },
    ask,
    show,
  });
  const skeleton = new Skeleton(studio.find(".skeleton"), studio.find(".missing"), () => {
    hold(true);
    studio.update();
  });
  const reference = new Reference(
    studio,
    server,
    () => size,
    () => {
      edit.clear();
      studio.update();
    },
  );
  const edit = new Edit(studio, () => reference.photo?.file);

  function hold(value) {
    isHeld = studio.find(".inferred").hidden = value;
    studio.find(".reset").hidden = studio.find(".held").hidden = !value;
  }

  async function ask({ model, text, seed, stated }, signal) {
    const run = async (signature, inputs) => (await predict(model, signature, [inputs], signal))[0];
    const { photo } = reference;
    const told = stated ? { traits: stated.traits, colours: stated.colours } : { text };
    const inputs = { ...told, seed, image_bytes: photo ? asBytes(photo.url) : "" };
    let signature = "text_to_pose_to_image";
    if (isHeld || stated) {
      signature = stated ? "traits_to_person" : "pose_to_image";
      const { keypoints } = isHeld ? skeleton : await run("text_to_pose", { text, seed });
      inputs.keypoints = rounded(keypoints);
    }
    const row = await run(signature, inputs);
    const outputs = inputs.keypoints ? { image: row, keypoints: inputs.keypoints } : row;
    const call = { model, signature, inputs, photo: photo?.name, names: stated?.names };
    return { call, photo, ...outputs };
  }

  function show({ call, photo, image, keypoints }) {
    const picture = toPicture(image);
    size = { width: picture.width, height: picture.height };
    studio.present(picture, call, "person");
    skeleton.draw(isHeld ? skeleton.keypoints : keypoints, size);
    studio.find(".needs").hidden = !photo;
    if (photo) {
      const { url, name } = photo;
      Object.assign(studio.find(".needs a"), { href: url, download: name, textContent: name });
    }
  }

  studio.find(".reset").onclick = () => {
    hold(false);
    studio.find(".download").focus({ preventScroll: true }); // The next in order: this one hides.
    studio.update();
  };
  studio.find(".copy-pose").onclick = () => {
    const { keypoints, size: framed } = reference.photo;
    const [across, down] = [size.width / framed.width, size.height / framed.height];
    skeleton.draw(
      keypoints.map(([x, y, visible]) => [across * x, down * y, visible]),
      size,
    );
    skeleton.onMove();
  };
  return studio;
}
