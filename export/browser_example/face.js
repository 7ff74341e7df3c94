// Traits and a seed go in, and the face that `traits_to_face` draws comes out.

import { InferenceSession, Tensor } from "./node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";

const GRAPHS = "models/face/1/assets.extra";

/** The numbers that the SavedModel draws from a seed. Any standard normal ones work as well. */
function noise(seed, width) {
  const wrap = (number) => BigInt.asUintN(64, number);
  return Float32Array.from({ length: width }, (_, index) => {
    let state = wrap(seed + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
    state = wrap((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    state = wrap((state ^ (state >> 27n)) * 0x94d049bb133111ebn);
    return normalQuantile((Number(state >> 41n) + 0.5) / 2 ** 23);
  });
}

/** Newton's method. The normal CDF is 1/2 + density(x) * (x + x^3/3 + x^5/15 + ...). */
function normalQuantile(share) {
  let x = 0;
  for (let step = 0; step < 24; step++) {
    let series = 0;
    for (let term = x, odd = 3; series + term !== series; odd += 2) {
      series += term;
      term *= (x * x) / odd;
    }
    x += (share - 0.5) * Math.sqrt(2 * Math.PI) * Math.exp((x * x) / 2) - series;
  }
  return x;
}

async function download(name) {
  const reply = await fetch(`${GRAPHS}/${name}`);
  if (!reply.ok) throw new Error(`${GRAPHS}/${name} is missing: export the face with --onnx.`);
  return reply;
}

function paint(canvas, { dims: [, height, width], data }) {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    image.data.set(data.subarray(3 * pixel, 3 * pixel + 3), 4 * pixel);
  }
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
}

const [form, message] = ["form", "output"].map((tag) => document.querySelector(tag));
const report = (error) => (message.value = error.message);

async function main() {
  const { assets } = await (await download("tpsynth.json")).json();
  const session = await InferenceSession.create(
    await (await download("face_from_traits.onnx")).bytes(),
  );
  const [, noiseWidth] = session.inputMetadata.find(({ name }) => name === "noise").shape;

  const boxes = assets.traits.map((name) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox" });
    const label = document.createElement("label");
    label.append(box, name.replaceAll("_", " "));
    if (!assets.unsupported_traits?.includes(name)) form.querySelector("fieldset").append(label);
    return box;
  });

  async function draw() {
    if (!/^-?\d+$/.test(form.seed.value)) throw new Error("A seed must be a whole number.");
    const row = (values) => new Tensor("float32", values, [1, values.length]);
    const { image } = await session.run({
      // 1 affirms a trait, and 0 leaves it unsaid. -1 would deny it.
      traits: row(boxes.map((box) => Number(box.checked))),
      noise: row(noise(BigInt(form.seed.value), noiseWidth)),
    });
    paint(document.querySelector("canvas"), image);
    message.value = `Seed ${form.seed.value}`;
  }

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => draw().catch(report);
  await draw();
}

main().catch(report);
