// States to undo and redo, kept by the browser through a reload and a restart of the server.

import { complain } from "./note.js";

const settled = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const unkept = (error) =>
  complain(new Error(`this browser does not keep your work, so save it: ${error?.message}`));

async function connect() {
  const request = indexedDB.open("tilewright");
  request.onupgradeneeded = () => request.result.createObjectStore("histories");
  return settled(request);
}

export class History {
  /** States share what is the same in them, so none is ever changed. */
  #states = [];
  #at = -1;
  /** The run of the server whose own puzzle has been shown. */
  run = null;

  static async open(name) {
    const history = new History(name);
    try {
      history.database = await connect();
      const store = history.database.transaction("histories").objectStore("histories");
      const kept = await settled(store.get(name));
      if (kept) [history.#states, history.#at, history.run] = [kept.states, kept.at, kept.run];
    } catch (error) {
      history.fault = error;
    }
    return history;
  }

  constructor(name) {
    this.name = name;
    this.most = name === "draft" ? 300 : 2000;
    // Tabs write over each other, so each keeps the others' latest state as its own earliest.
    this.tab = crypto.randomUUID();
    this.others = new Map();
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data }) => this.others.set(data.tab, data.state);
  }

  get present() {
    return this.#states[this.#at];
  }

  may(by) {
    return this.#states[this.#at + by] !== undefined;
  }

  step(by) {
    if (this.may(by)) this.#at += by;
    return this.#keep();
  }

  push(state) {
    this.#states = [...this.#states.slice(0, this.#at + 1), state].slice(-this.most);
    this.#at = this.#states.length - 1;
    return this.#keep();
  }

  replace(state) {
    this.#states[this.#at] = state;
    return this.#keep();
  }

  async #keep() {
    if (this.fault) return setTimeout(unkept, 0, this.fault);
    const states = [...this.others.values(), ...this.#states];
    const writing = this.database.transaction("histories", "readwrite");
    const kept = { states, at: this.#at + this.others.size, run: this.run };
    writing.objectStore("histories").put(kept, this.name);
    writing.commit();
    this.channel.postMessage({ tab: this.tab, state: this.present });
    await settled(writing, "oncomplete").catch(unkept);
  }
}
