// A studio's errors, which stay in view wherever the page is scrolled.

import { Outage } from "./api.js";
import { fromTemplate } from "./templates.js";

export class Alerts {
  #bySource = new Map();

  constructor(list) {
    this.list = list;
  }

  /** Replaces what `source` last said. `canDismiss` is for errors that leave the picture valid. */
  show(source, error, { canDismiss = false } = {}) {
    // Each retry would otherwise be read out again by a screen reader.
    if (this.#bySource.get(source)?.message === error.message) return;
    const item = fromTemplate("alert");
    item.querySelector("p").textContent = error.message;
    Object.assign(item.querySelector("button"), {
      hidden: !canDismiss || error instanceof Outage,
      onclick: () => this.clear(source),
    });
    this.#bySource.set(source, { message: error.message, item });
    this.#list();
  }

  clear(source) {
    if (this.#bySource.delete(source)) this.#list();
  }

  /** An outage is told once, however many requests it fails. */
  #list() {
    const distinct = new Map(this.#bySource.values().map(({ message, item }) => [message, item]));
    this.list.replaceChildren(...distinct.values());
  }
}
