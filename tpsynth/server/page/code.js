// The Python and curl lines that repeat a call. `photo` names the file of its reference, and
// `names` its traits.

import { predictPath, toJson } from "./api.js";

// What a terminal may act on or a reader cannot see: controls, direction marks, unusual spaces.
const UNSEEN = /(?! )[\p{C}\p{Z}]/gu;

const hex = (number, digits) => number.toString(16).padStart(digits, "0");
const jsonEscape = (text) => text.replace(/[^]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);
const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** JSON's escapes are Python's too, except for its surrogate pairs. */
const pythonString = (text) =>
  JSON.stringify(text).replace(UNSEEN, (character) =>
    character.length === 1 ? jsonEscape(character) : `\\U${hex(character.codePointAt(0), 8)}`,
  );

function pythonTraits(names, traits) {
  const stated = names.map((name, index) => `${pythonString(name)}: ${traits[index]}`);
  return `{${stated.filter((_, index) => traits[index]).join(", ")}}`;
}

export function python({ model, signature, inputs, photo, names }, server, file) {
  const kind = signature.endsWith("face") ? "face" : "person";
  const connection = [
    pythonString(`${location.hostname}:${server.port}`),
    server.tls && "tls=True",
    model !== kind && `names={"${kind}": ${pythonString(model)}}`,
  ];
  const values = [
    inputs.traits ? pythonTraits(names, inputs.traits) : pythonString(inputs.text),
    inputs.keypoints && `keypoints=${toJson(inputs.keypoints)}`,
    ...(inputs.colours ?? []).map(
      ([red, green, blue, isNamed], index) =>
        isNamed && `${["upper", "lower"][index]}=(${red}, ${green}, ${blue})`,
    ),
    photo && `reference="${photo}"`,
    `seed=${inputs.seed}`,
  ];
  return [
    "import tpsynth_client",
    "from PIL import Image",
    "",
    `client = tpsynth_client.Client(${connection.filter(Boolean).join(", ")})`,
    `${signature === "text_to_pose_to_image" ? "image, keypoints" : "image"} = client.${signature}(`,
    ...values.filter(Boolean).map((value) => `    ${value},`),
    ")",
    `Image.fromarray(image).save("${file}")`,
  ].join("\n");
}

export function curl({ model, signature, inputs, photo }, file) {
  const fields = Object.entries(inputs).map(([name, value]) =>
    name === "image_bytes" && photo
      ? `"${name}": {"b64": "'"$(base64 < ${photo} | tr -d '\\n')"'"}`
      : `"${name}": ${toJson(value).replace(UNSEEN, jsonEscape).replaceAll("'", jsonEscape)}`,
  );
  return [
    `curl -fg ${shellWord(new URL(predictPath(model), location).href)} \\`,
    `  -H 'Accept: image/png' -o ${file} \\`,
    `  -d '{"signature_name": "${signature}", "instances": [{`,
    fields.map((field) => `    ${field}`).join(",\n"),
    "  }]}'",
  ].join("\n");
}
