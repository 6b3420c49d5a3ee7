// The states of one game or drawing, to undo and redo. The browser keeps them.
//
// A tab locks the history that it has open. Another tab that opens it gets a copy, so no tab ever
// writes over another's work.

import { plural } from "./dom.js";
import { put, read, write } from "./store.js";

/** A page that is being reloaded may hold its lock for a moment. In milliseconds. */
const WAIT_FOR_LOCK = 500;

/**
 * @template State, Facts
 * @typedef {object} Sort
 * @property {import("./store.js").Kind} kind
 * @property {number} most how many states are kept
 * @property {(state: State, facts: Facts) => {title: string, detail: string}} describe
 */

/** @type {Sort<GameState, GameFacts>} */
export const GAMES = {
  kind: "game",
  most: 2000,
  describe: ({ moves }, { name }) => ({ title: name, detail: plural(moves, "move") }),
};

/** @type {Sort<Draft, null>} */
export const DRAWINGS = {
  kind: "drawing",
  most: 300,
  describe({ name, kind, lattice, region, pieces, tiles }) {
    const typed = tiles.filter(({ sides }) => sides.some(Boolean));
    const flat = [
      lattice,
      plural(Object.keys(region).length, "cell"),
      plural(pieces.length, "piece"),
    ];
    const detail = kind === "edges" ? plural(typed.length, "tile") : flat.join(", ");
    return { title: name || "drawing", detail };
  },
};

/**
 * Gives the function that unlocks it, or null if it could not be had.
 * @param {string} id
 * @param {LockOptions} options
 * @returns {Promise<(() => void) | null>}
 */
const lock = (id, options = {}) =>
  new Promise((resolve) => {
    /** @param {Lock | null} granted */
    const hold = (granted) =>
      new Promise((release) => (granted ? resolve(() => release(null)) : release(resolve(null))));
    navigator.locks.request(id, options, hold).catch(() => resolve(null));
  });

/** @template State, Facts */
export class History {
  #sort;
  /** States share what is the same in them, so none is ever changed. */
  #kept;
  #unlock;

  /**
   * @param {Sort<State, Facts>} sort
   * @param {Kept<State, Facts>} kept
   * @param {(() => void) | null} unlock
   */
  constructor(sort, kept, unlock) {
    this.#sort = sort;
    this.#kept = kept;
    this.#unlock = unlock;
  }

  /**
   * A new history. It is stored when it is first changed, or by `keep`.
   * @template State, Facts
   * @param {Sort<State, Facts>} sort
   * @param {State} state
   * @param {Facts} facts
   */
  static async create(sort, state, facts) {
    const id = crypto.randomUUID();
    const summary = { id, ...sort.describe(state, facts), used: 0, listed: false, keys: [] };
    return new History(sort, { summary, states: [state], at: 0, facts }, await lock(id));
  }

  /**
   * The history with that id, or a copy if another tab has it open. Null if there is none.
   * @template State, Facts
   * @param {Sort<State, Facts>} sort
   * @param {string} id
   * @returns {Promise<History<State, Facts> | null>}
   */
  static async open(sort, id) {
    const unlock =
      (await lock(id, { ifAvailable: true })) ??
      (await lock(id, { signal: AbortSignal.timeout(WAIT_FOR_LOCK) }));
    const kept = await read(sort.kind, id);
    if (!kept) {
      unlock?.();
      return null;
    }
    if (unlock) return new History(sort, kept, unlock);
    const summary = { ...kept.summary, id: crypto.randomUUID(), listed: false };
    return new History(sort, { ...kept, summary }, await lock(summary.id));
  }

  /** Let another tab have it. */
  close() {
    this.#unlock?.();
  }

  get id() {
    return this.#kept.summary.id;
  }

  get keys() {
    return this.#kept.summary.keys;
  }

  get facts() {
    return this.#kept.facts;
  }

  get present() {
    return this.#kept.states[this.#kept.at];
  }

  /** @param {number} steps back, if negative */
  peek(steps) {
    return /** @type {State | undefined} */ (this.#kept.states[this.#kept.at + steps]);
  }

  /** @param {number} steps back, if negative */
  step(steps) {
    if (this.peek(steps)) this.#kept.at += steps;
    return this.keep({ listed: true });
  }

  /** @param {State} state */
  push(state) {
    const kept = this.#kept;
    kept.states = [...kept.states.slice(0, kept.at + 1), state].slice(-this.#sort.most);
    kept.at = kept.states.length - 1;
    return this.keep({ listed: true });
  }

  /** @param {State} state takes the place of the present one */
  replace(state) {
    this.#kept.states[this.#kept.at] = state;
    return this.keep({ listed: true });
  }

  /**
   * Change what Undo does not take back.
   * @param {Partial<Facts>} facts
   */
  learn(facts) {
    this.#kept.facts = { ...this.facts, ...facts };
    return this.keep();
  }

  /** @param {Partial<Summary>} changes */
  keep(changes = {}) {
    const description = this.#sort.describe(this.present, this.facts);
    Object.assign(this.#kept.summary, description, { used: Date.now() }, changes);
    return write((store) => put(store, this.#sort.kind, this.#kept));
  }
}
