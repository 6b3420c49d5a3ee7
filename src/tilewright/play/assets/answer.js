// The answer while drawing. Each question cancels the search before it.

import { listen, RETRY_AFTER, Silence } from "./api.js";
import { button, byId, keepingFocus, pause } from "./dom.js";
import { listWarning, messageOf } from "./note.js";

let asking = new AbortController();

/** @param {string} picture SVG, or nothing */
function showPicture(picture) {
  const parsed = picture && new DOMParser().parseFromString(picture, "image/svg+xml");
  byId("picture").replaceChildren(parsed ? parsed.documentElement : "");
  byId("picture").hidden = !picture;
}

/**
 * @param {Omit<Message<"answer">, "answer"> & {answer?: string}} message
 * @param {(change: Partial<Draft>) => void} accept
 */
function show({ answer, count, picture, warning, offers, balance, headline, detail }, accept) {
  for (const [id, text] of Object.entries({ balance, headline, detail })) {
    if (text !== undefined) byId(id).textContent = text;
  }
  if (answer) byId("answer").dataset.answer = answer;
  if (count) byId("answer").dataset.count = count;
  if (picture !== undefined) showPicture(picture);
  if (warning) listWarning(warning);
  if (offers) {
    const buttons = offers.map(({ label, change }) =>
      button(label, () => accept(change), { "data-focus": label }),
    );
    keepingFocus(() => byId("offers").replaceChildren(...buttons));
  }
}

/**
 * Ask, and show the answer as it comes. A server that is silent is asked until it answers.
 * @param {Draft} draft
 * @param {number} delay in milliseconds, for typing that may go on
 * @param {(change: Partial<Draft>) => void} accept hears of an offer that the user takes
 */
export async function askAbout(draft, delay, accept) {
  asking.abort();
  asking = new AbortController();
  const [{ signal }, box] = [asking, byId("answer")];
  delete box.dataset.count;
  byId("warnings").replaceChildren();
  show({ answer: "unknown", headline: "Searching…", detail: "", picture: "", offers: [] }, accept);
  box.ariaBusy = "true";
  if (delay) await pause(delay);
  while (!signal.aborted) {
    try {
      for await (const message of listen("answer", draft, signal)) show(message, accept);
      box.ariaBusy = "false";
      return;
    } catch (error) {
      if (signal.aborted) return;
      box.ariaBusy = "false";
      const cause = messageOf(error);
      // An answer that came stays true, though its counts or its reason are missing.
      if (["unknown", "failed"].includes(box.dataset.answer ?? "")) {
        show({ answer: "failed", headline: `No answer: ${cause}` }, accept);
      } else show({ detail: `Stopped early: ${cause}` }, accept);
      if (!(error instanceof Silence)) return;
      await pause(RETRY_AFTER);
    }
  }
}
