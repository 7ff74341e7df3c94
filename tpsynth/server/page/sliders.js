// A slider for each trait. It shows what the words state, until the user moves it.

import { fromTemplate } from "./templates.js";

const FIELD = "trait."; // Before a trait's name, in the address.

export class Sliders {
  #moved = new Map();
  #rows = new Map();
  #read = new Map();
  #unsupported = [];

  constructor(panel, onChange) {
    Object.assign(this, { panel, onChange });
    panel.querySelector("button").onclick = () => {
      this.reset();
      panel.querySelector("summary").focus(); // The button hides.
      onChange();
    };
  }

  /** For a new model. `unsupported` has traits, and with a minus those that cannot be denied. */
  offer(isOffered, unsupported) {
    this.panel.hidden = !isOffered;
    this.#unsupported = unsupported;
    this.reset();
    this.show([], []);
  }

  reset() {
    this.#moved.clear();
    this.#place();
  }

  /** Takes `read_text`'s outputs. */
  show(names, traits) {
    const isSame = String(names) === String([...this.#read.keys()]);
    this.#read = new Map(names.map((name, index) => [name, traits[index]]));
    if (!isSame) {
      const supported = names.filter((name) => !this.#unsupported.includes(name));
      this.#rows = new Map(supported.map((name) => [name, this.#create(name)]));
      this.panel.querySelector(".sliders").replaceChildren(...this.#rows.values());
    }
    this.#place();
  }

  /** Null until a slider is moved. Then a function that lays them, as they are now, on a reading. */
  changes() {
    const moved = new Map(this.#moved);
    if (!moved.size) return null;
    return ({ names, traits, colours }) => {
      const unknown = moved.keys().find((name) => !names.includes(name));
      if (unknown !== undefined) {
        throw new Error(`This model has no trait ${unknown}. Press "Reset traits".`);
      }
      return { names, traits: names.map((name, at) => moved.get(name) ?? traits[at]), colours };
    };
  }

  /** Sorted, so that equal sliders give equal addresses. */
  save() {
    const names = [...this.#moved.keys()].sort();
    return Object.fromEntries(names.map((name) => [FIELD + name, this.#moved.get(name)]));
  }

  load(fields) {
    for (const [field, text] of fields) {
      if (!field.startsWith(FIELD)) continue;
      const [name, value] = [field.slice(FIELD.length), Number(text || NaN)];
      const isOffered = !this.panel.hidden && !this.#unsupported.includes(name);
      if (!isOffered || !(this.#least(name) <= value && value <= 1)) {
        throw new Error(`The address sets ${name} to ${text}, which this model cannot draw.`);
      }
      this.#moved.set(name, value);
      this.panel.open = true;
      this.#place();
    }
  }

  #least(name) {
    return this.#unsupported.includes(`-${name}`) ? 0 : -1;
  }

  #create(name) {
    const row = fromTemplate("slider");
    const label = name.replaceAll("_", " ");
    row.querySelector("span").textContent = label;
    Object.assign(row.querySelector("input"), {
      min: this.#least(name),
      ariaLabel: label,
      oninput: ({ target }) => {
        this.#moved.set(name, target.valueAsNumber);
        this.#place();
        this.onChange();
      },
    });
    return row;
  }

  #place() {
    for (const [name, row] of this.#rows) {
      const value = this.#moved.get(name) ?? this.#read.get(name);
      row.querySelector("input").value = row.querySelector("small").textContent = value;
      row.classList.toggle("moved", this.#moved.has(name));
    }
    this.panel.querySelector(".note").hidden = !this.#moved.size;
  }
}
