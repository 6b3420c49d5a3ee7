// The search for all solutions, and the list that it gives.

import { listen } from "./api.js";
import { byId, enable, plural } from "./dom.js";

/** @param {number} seconds */
const duration = (seconds) =>
  seconds < 1 ? `${Math.max(1, Math.round(1000 * seconds))} ms` : `${seconds.toFixed(1)} s`;

/** @param {string} text */
function tell(text) {
  byId("found").textContent = text;
}

export class Solutions {
  /** @type {Position[]} */
  #found = [];
  /** @type {number | null} The one on show, by number. */
  #viewed = null;
  /** @type {AbortSignal | null} */
  #search = null;

  constructor() {
    tell("");
  }

  get searching() {
    return this.#search !== null;
  }

  get total() {
    return this.#found.length;
  }

  /** The solution on show in place of the position, if there is one. */
  get shown() {
    return this.#viewed === null ? null : this.#found[this.#viewed];
  }

  /**
   * Go to the next or the previous. Gives its number, from 1.
   * @param {number} by
   */
  view(by) {
    const from = this.#viewed ?? (by > 0 ? -1 : 0);
    this.#viewed = (from + by + this.total) % this.total;
    this.#refresh();
    return this.#viewed + 1;
  }

  leave() {
    this.#viewed = null;
    this.#refresh();
  }

  /**
   * @param {import("./opened.js").Opened} opened
   * @param {AbortSignal} signal
   * @param {import("./note.js").Progress} progress
   */
  async find(opened, signal, progress) {
    this.#found = [];
    this.#search = signal;
    this.leave();
    tell("");
    let counted = false;
    try {
      for await (const message of listen("solutions", {}, signal, opened.post)) {
        if (message.solution) this.#found.push(message.solution);
        else if (message.count) {
          counted = true;
          tell(this.#summary(message.count, message));
        } else if (message.why) byId("found").append(` ${message.why}`);
        else progress(message);
        this.#refresh();
      }
    } finally {
      if (this.#search === signal) {
        this.#search = null;
        if (!counted) tell(`Stopped early: ${this.total} found, and there may be more.`);
      }
    }
  }

  /**
   * @param {string} count
   * @param {Message<"solutions">} message
   */
  #summary(count, { seconds = 0, best }) {
    const what = best && this.total ? "A best solution" : plural(count, "solution");
    const allHere = count === this.total.toLocaleString("en");
    const rest = allHere ? "" : ` The first ${this.total} are here.`;
    return `${what}, found in ${duration(seconds)}.${rest}`;
  }

  #refresh() {
    const number = this.#viewed === null ? "–" : this.#viewed + 1;
    byId("which").textContent = this.total ? `${number} of ${this.total}` : "";
    enable("previous", this.total > 0);
    enable("next", this.total > 0);
  }
}
