// Calls to the server. A call is { model, signature, inputs }, with one row of inputs.

const TIMEOUT_SECONDS = 35; // Past the server's own deadline, which gives a better reason.
const OVERLOADED = [503, 504];

/** An error that may pass with no change to the input. */
export class Outage extends Error {
  constructor(reason) {
    super(`${reason} Trying again…`);
  }
}

export async function request(path, options) {
  const timeout = AbortSignal.timeout(1000 * TIMEOUT_SECONDS);
  let reply, body;
  try {
    reply = await fetch(path, { ...options, signal: AbortSignal.any([options.signal, timeout]) });
    body = await reply.json();
  } catch {
    if (timeout.aborted)
      throw new Outage(`The server gave no answer in ${TIMEOUT_SECONDS} seconds.`);
    throw new Outage("The server does not answer. Is tpsynth serve still running?");
  }
  if (reply.ok) return body;
  const reason = asSentence(body.error);
  throw OVERLOADED.includes(reply.status) ? new Outage(reason) : new Error(reason);
}

export const asSentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;

export const predictPath = (model) => `v1/models/${encodeURIComponent(model)}:predict`;

/** Each row's outputs, from the REST API that every client can use. */
export async function predict(model, signature, rows, signal) {
  const body = toJson({ signature_name: signature, instances: rows });
  return (await request(predictPath(model), { method: "POST", body, signal })).predictions;
}

/** Seeds are BigInts, since a Number holds 53 bits, and JSON.stringify refuses those. */
export function toJson(value) {
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map(toJson).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const fields = Object.entries(value).map(([name, each]) => `"${name}": ${toJson(each)}`);
  return `{${fields.join(", ")}}`;
}

/** Rows of RGB pixels, as a PNG. */
export function toPicture(pixels) {
  const [height, width] = [pixels.length, pixels[0].length];
  const image = new ImageData(width, height);
  image.data.fill(255);
  pixels.forEach((row, y) => row.forEach((pixel, x) => image.data.set(pixel, 4 * (y * width + x))));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // This keeps the canvas off the GPU, from which it would be read straight back.
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return { url: canvas.toDataURL(), width, height };
}

export const asBytes = (dataUrl) => ({ b64: dataUrl.split(",")[1] });
