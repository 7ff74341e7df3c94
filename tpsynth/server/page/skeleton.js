// A pose in OpenPose's 18 joints, which pointer and keyboard can move and add to.

const bothSides = (...parts) =>
  ["right", "left"].flatMap((side) => parts.map((part) => `${side} ${part}`));
const JOINTS = [
  "nose",
  "neck",
  ...bothSides("shoulder", "elbow", "wrist"),
  ...bothSides("hip", "knee", "ankle"),
  ...bothSides("eye"),
  ...bothSides("ear"),
];
const [NOSE, NECK, FEATURES] = [0, 1, [14, 15, 16, 17]];
const HEAD = [NOSE, ...FEATURES];
const CHAINS = [
  [1, 2, 3, 4],
  [1, 5, 6, 7],
  [1, 8, 9, 10],
  [1, 11, 12, 13],
  [0, 14, 16],
  [0, 15, 17],
];
const BONES = CHAINS.flatMap((chain) => chain.slice(1).map((end, index) => [chain[index], end]));
const PARENTS = new Map([[NOSE, NECK], ...BONES.map(([start, end]) => [end, start])]);
// Someone who faces the camera, in hundredths of the picture's height from the middle of its top.
const USUAL_X = [0, 0, -9, -12, -13, 9, 12, 13, -6, -6, -6, 6, 6, 6, -2, 2, -4, 4];
const USUAL_Y = [10, 20, 20, 35, 48, 20, 35, 48, 49, 70, 88, 49, 70, 88, 8, 8, 9, 9];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REACH = 28; // In screen pixels: about half a fingertip.

/** To a tenth of a pixel, which keeps addresses and lines of code short. */
export const rounded = (keypoints) =>
  keypoints.map((joint) => joint.map((value) => Math.round(10 * value) / 10));

export const poseToText = (keypoints) =>
  rounded(keypoints)
    .map(([x, y, visible]) => (visible ? `${x}_${y}` : "-"))
    .join(" ");

export function poseFromText(text) {
  const places = text.split(" ");
  const isPlace = (place) => /^(-|-?\d+(\.\d+)?_-?\d+(\.\d+)?)$/.test(place);
  if (places.length !== JOINTS.length || !places.every(isPlace)) {
    throw new Error("The pose in the address is damaged, so the words give the pose.");
  }
  return places.map((place) => (place === "-" ? [0, 0, 0] : [...place.split("_").map(Number), 1]));
}

export class Skeleton {
  /** `missing` offers the hidden joints. `onMove` is called after the user changes `keypoints`. */
  constructor(svg, missing, onMove) {
    Object.assign(this, { svg, missing, onMove, keypoints: [] });
    const add = (tag, joint) => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      element.dataset.side = JOINTS[joint].split(" ")[0];
      element.classList.toggle("feature", FEATURES.includes(joint));
      element.setAttribute("display", "none");
      return element;
    };
    [this.throat, this.head] = [add("line", NECK), add("ellipse", NECK)];
    this.bones = BONES.map(([, end]) => add("line", end));
    this.joints = JOINTS.map((name, joint) => {
      const circle = Object.assign(add("circle", joint), { tabIndex: 0, ariaLabel: name });
      circle.role = "application"; // Screen readers then pass the arrow keys on.
      circle.onkeydown = (event) => this.#nudge(joint, event);
      return circle;
    });
    this.offers = JOINTS.map((name, joint) =>
      Object.assign(document.createElement("button"), {
        textContent: name,
        onclick: () => this.#add(joint),
      }),
    );
    missing.querySelector("div").append(...this.offers);
    svg.onpointerdown = (event) => this.#grab(event);
    svg.onlostpointercapture = () => (svg.onpointermove = null);
  }

  draw(keypoints, { width, height } = this) {
    Object.assign(this, { keypoints, width, height });
    // A keypoint is the middle of its pixel.
    this.svg.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
    this.svg.style.setProperty("--unit", `${height / 128}px`);
    this.joints.forEach((circle, joint) => {
      const [cx, cy, visible] = keypoints[joint];
      place(circle, { cx, cy, r: height / (FEATURES.includes(joint) ? 120 : 64) }, visible);
      this.offers[joint].hidden = Boolean(visible);
    });
    this.missing.hidden = this.offers.every((offer) => offer.hidden);
    this.bones.forEach((line, bone) => {
      const [[x1, y1, first], [x2, y2, second]] = BONES[bone].map((joint) => keypoints[joint]);
      place(line, { x1, y1, x2, y2 }, first && second);
    });
    // An outline ties the head's joints to the body, whichever of them show.
    const seen = HEAD.map((joint) => keypoints[joint]).filter(([, , visible]) => visible);
    const mean = (axis) => seen.reduce((sum, joint) => sum + joint[axis] / seen.length, 0);
    const [x1, y1, hasNeck] = keypoints[NECK];
    place(this.head, { cx: mean(0), cy: mean(1), rx: height / 16, ry: height / 15 }, seen.length);
    place(this.throat, { x1, y1, x2: mean(0), y2: mean(1) }, hasNeck && seen.length);
  }

  /** Where it usually is, as seen from the nearest joint that shows on its way to the neck. */
  #add(joint) {
    const at = (name) => this.keypoints[JOINTS.indexOf(name)];
    const pair = ["shoulder", "hip"].map((part) => bothSides(part).map(at));
    const isTurned = pair.some(([right, left]) => right[2] && left[2] && right[0] > left[0]);
    const unit = this.height / 100;
    const usual = (each) => [
      this.width / 2 + (isTurned ? -unit : unit) * USUAL_X[each],
      unit * USUAL_Y[each],
    ];
    let anchor = joint;
    while (anchor !== NECK && !this.keypoints[anchor][2]) anchor = PARENTS.get(anchor);
    const from = this.keypoints[anchor][2] ? this.keypoints[anchor] : usual(anchor);
    const [x, y] = usual(joint).map((value, axis) => value + from[axis] - usual(anchor)[axis]);
    this.draw(this.keypoints.with(joint, this.#inside(x, y)));
    this.joints[joint].focus({ preventScroll: true });
    this.onMove();
  }

  #inside(x, y) {
    const within = (value, size) => Math.min(Math.max(value, 0), size - 1);
    return [within(x, this.width), within(y, this.height), 1];
  }

  /** Takes the nearest joint, since a finger is larger than the joints are apart. */
  #grab(event) {
    const locate = ({ clientX, clientY }) =>
      new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const start = locate(event);
    const distances = this.keypoints.map(([x, y, visible]) =>
      visible ? Math.hypot(x - start.x, y - start.y) : Infinity,
    );
    const nearest = Math.min(...distances);
    if (event.button || nearest * this.svg.getScreenCTM().a > REACH) return;
    const joint = distances.indexOf(nearest);
    const [x, y] = this.keypoints[joint];
    event.preventDefault();
    this.joints[joint].focus({ preventScroll: true });
    this.svg.setPointerCapture(event.pointerId);
    this.svg.onpointermove = (move) => {
      const point = locate(move);
      this.#move(joint, x + point.x - start.x, y + point.y - start.y);
    };
  }

  #nudge(joint, event) {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const step = ((event.shiftKey ? 5 : 1) * this.height) / 128;
    const [[x, y], [across, down]] = [this.keypoints[joint], ARROWS[event.key]];
    this.#move(joint, x + step * across, y + step * down);
  }

  /** The nose takes the eyes and ears along. */
  #move(joint, toX, toY) {
    const [from, to] = [this.keypoints[joint], this.#inside(toX, toY)];
    const [across, down] = [to[0] - from[0], to[1] - from[1]];
    const moved = joint === NOSE ? HEAD : [joint];
    this.draw(
      this.keypoints.map(([x, y, visible], each) =>
        visible && moved.includes(each) ? this.#inside(x + across, y + down) : [x, y, visible],
      ),
    );
    this.onMove();
  }
}

function place(element, attributes, isVisible) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.setAttribute("display", isVisible ? "inline" : "none");
}
