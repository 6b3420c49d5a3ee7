// The one line that tells what is going on, and the one piece of slow work that may be running.

import { byId } from "./dom.js";

let running = null;

/** `action` and `offer` are [label, function], for a button beside the text and one below it. */
export function note(text, { tone = "plain", action = null, offer = null } = {}) {
  byId("note").dataset.tone = tone;
  byId("note-text").textContent = text;
  for (const [id, given] of Object.entries({ "note-action": action, "note-offer": offer })) {
    byId(id).hidden = !given;
    if (given) [byId(id).textContent, byId(id).onclick] = given;
  }
}

export function complain(error) {
  note(error.message, { tone: "error" });
  byId("note").scrollIntoView({ block: "nearest" });
}

export function cancel() {
  running?.abort();
}

/** Run `task(signal, progress)` in place of any other, with a button that cancels it.
 * `progress` takes the server's messages, and perhaps an `offer` of [label, function]. */
export async function work(title, task) {
  cancel();
  const own = (running = new AbortController());
  const [action, began] = [["Cancel", cancel], performance.now()];
  const progress = ({ progress: fraction, note: doing, offer } = {}) => {
    const seconds = Math.floor((performance.now() - began) / 1000);
    const parts = [seconds && `${seconds} s`, fraction && `${Math.floor(100 * fraction)}%`, doing?.split(",")[0]];
    note(`${title}… ${parts.filter(Boolean).join(", ")}`, { tone: "busy", action, offer });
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
