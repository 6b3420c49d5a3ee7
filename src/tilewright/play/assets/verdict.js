// The answer while drawing. Each question cancels the search before it.

import { listen, post } from "./api.js";
import { byId } from "./dom.js";

let asking = null;

function show({ balance, answer, headline, detail, picture, count }) {
  for (const [id, text] of Object.entries({ balance, headline, detail })) {
    if (text !== undefined) byId(id).textContent = text;
  }
  if (answer) byId("answer").dataset.answer = answer;
  if (count) byId("answer").dataset.count = count;
  if (picture === undefined) return;
  const drawn = picture && new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  byId("picture").replaceChildren(drawn);
  byId("picture").hidden = !picture;
}

/** `delay` is in milliseconds, for typing that may go on. */
export async function askAbout(draft, delay = 0) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const box = byId("answer");
  delete box.dataset.count;
  show({ answer: "unknown", headline: "Searching…", detail: "", picture: "" });
  box.ariaBusy = true;
  try {
    if (delay) await new Promise((resume) => setTimeout(resume, delay));
    for await (const message of listen(post("answer", draft, signal), signal)) show(message);
  } catch (error) {
    if (!signal.aborted) show({ answer: "failed", headline: "No answer.", detail: error.message });
  }
  if (!signal.aborted) box.ariaBusy = false;
}
