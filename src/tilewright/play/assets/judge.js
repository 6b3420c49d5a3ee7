// The server's verdict on the position on show, and the banner for a win.

import { RETRY_AFTER, Silence } from "./api.js";
import { confetti } from "./confetti.js";
import { byId, pause, plural } from "./dom.js";
import { complain, note } from "./note.js";

/** @param {Verdict} verdict */
function show({ text, share, solved }) {
  byId("verdict").textContent = text;
  byId("verdict").ariaBusy = "false";
  byId("share").style.width = `${100 * share}%`;
  document.body.classList.toggle("solved", solved);
}

/**
 * Ask for the verdict and show it. While the server is silent the page says that the position is
 * not checked, and goes on asking. Null if no verdict came.
 * @param {import("./opened.js").Opened} opened
 * @param {Position} position
 * @param {AbortSignal} signal
 */
export async function judge(opened, position, signal) {
  document.body.classList.remove("solved");
  byId("verdict").ariaBusy = "true";
  for (let tries = 0; !signal.aborted; tries++) {
    try {
      const verdict = await opened.ask("judge", { position }, signal);
      show(verdict);
      if (tries && byId("note").dataset.tone === "error") note("The server answers again.");
      return verdict;
    } catch (error) {
      if (signal.aborted) break;
      show({ text: "This position is not checked.", share: 0, solved: false });
      if (!tries) complain(error);
      if (!(error instanceof Silence)) break;
      await pause(RETRY_AFTER);
    }
  }
  return null;
}

/**
 * Hints and solutions count from the first time that the puzzle was opened, whatever is undone.
 * @param {GameState} state
 * @param {GameFacts} facts
 */
function score({ moves, how }, { hints, sawSolution }) {
  const start = { nearly: " from a nearly solved start", loaded: " from a loaded layout" }[how];
  const help = [];
  if (hints) help.push(plural(hints, "hint"));
  if (sawSolution && how !== "nearly") help.push("a look at a solution");
  const unaided = start ? "" : ", without a hint";
  const aid = help.length ? `, after ${help.join(" and ")}` : unaided;
  return `Solved in ${plural(moves, "move")}${start ?? ""}${aid}.`;
}

/**
 * @param {GameState} state
 * @param {GameFacts} facts
 */
export function congratulate(state, facts) {
  byId("score").textContent = score(state, facts);
  byId("won").hidden = false;
  confetti(byId("stage"));
}

export function dismissWin() {
  const hadFocus = byId("won").contains(document.activeElement);
  byId("won").hidden = true;
  if (hadFocus) byId("stage").focus();
}
