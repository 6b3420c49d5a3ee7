// The one line that tells what is going on, and the one piece of slow work that may be running.

import { byId, html } from "./dom.js";

/** @type {AbortController | null} */
let running = null;

/**
 * @param {string} id
 * @param {Action | null} action
 */
function showButton(id, action) {
  const node = byId(id);
  if (action) [node.textContent, node.onclick] = action;
  else if (document.activeElement === node) {
    (document.getElementById("hint") ?? byId("stage")).focus({ preventScroll: true });
  }
  node.hidden = !action;
}

/**
 * @param {string} text
 * @param {object} how
 * @param {"plain" | "hint" | "busy" | "warning" | "error"} [how.tone]
 * @param {Action | null} [how.action] a button beside the text
 * @param {Action | null} [how.offer] a button below it
 */
export function note(text, { tone = "plain", action = null, offer = null } = {}) {
  byId("note").dataset.tone = tone;
  byId("note-text").textContent = text;
  showButton("note-action", action);
  showButton("note-offer", offer);
}

/**
 * Say what was done, and what the server doubted on the way.
 * @param {string} text
 * @param {string[]} warnings
 */
export function report(text, warnings) {
  const doubts = warnings.map((warning) => `Warning: ${warning}.`);
  note([...doubts, text].join(" "), { tone: warnings.length ? "warning" : "plain" });
}

/**
 * Add to the panel's list of warnings.
 * @param {string} warning
 */
export function listWarning(warning) {
  const list = byId("warnings");
  if (!list.textContent.includes(warning)) list.append(html("li", {}, warning));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function complain(error) {
  note(messageOf(error), { tone: "error" });
}

export function cancel() {
  running?.abort();
}

/** @typedef {(message?: Meanwhile, offer?: Action | null) => void} Progress */

/**
 * Run a task in place of any other, with a button that cancels it.
 * @param {string} title
 * @param {(signal: AbortSignal, progress: Progress) => Promise<unknown>} task
 */
export async function work(title, task) {
  cancel();
  const own = new AbortController();
  const began = performance.now();
  running = own;
  /** @type {Progress} */
  const progress = ({ progress: fraction, note: doing, warning } = {}, offer = null) => {
    if (warning) listWarning(warning);
    const seconds = Math.floor((performance.now() - began) / 1000);
    const parts = [
      seconds && `${seconds} s`,
      fraction && `${Math.floor(100 * fraction)}%`,
      doing?.split(",")[0],
    ];
    const text = `${title}… ${parts.filter(Boolean).join(", ")}`;
    note(text, { tone: "busy", action: ["Cancel", cancel], offer });
  };
  own.signal.onabort = () => note("Stopped.");
  progress();
  try {
    await task(own.signal, progress);
  } catch (error) {
    if (!own.signal.aborted) complain(error);
  } finally {
    if (running === own) running = null;
  }
}
