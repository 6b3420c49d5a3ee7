// The playing page: choosing a puzzle, and the buttons and keys.

import { ask } from "./api.js";
import { button, byId, element, html, isIn, onFile, TEXT_FIELD } from "./dom.js";
import { showBoard } from "./drawer.js";
import { Game } from "./game.js";
import { addressed, addressOf, latestGame, sitDown } from "./games.js";
import { DRAWINGS, History } from "./history.js";
import { dismissWin } from "./judge.js";
import { offerKept } from "./kept_list.js";
import { onChoice } from "./menus.js";
import { migrate } from "./migration.js";
import { cancel, complain, note, report, work } from "./note.js";
import { askedParameters } from "./origins.js";
import { showParameters } from "./parameters.js";
import { read, records, write } from "./store.js";
import { offerFiles } from "./takeaway.js";

/** @import { Wanted } from "./games.js" */

const FIRST = { origin: { entry: "tile-match", parameters: {} } };
const menu = element("catalogue", HTMLSelectElement);
/** @type {Game | null} */
let game = null;
/** @type {Catalogue} */
let catalogue = {};
let openings = 0;

/**
 * Open a puzzle, at the position that was kept of it.
 * @param {() => Promise<Wanted | undefined>} find says which
 * @param {object} how
 * @param {boolean} [how.addressed] whether the address has moved on already
 * @param {string[]} [how.warnings] about its file
 */
async function open(find, { addressed = false, warnings = [] } = {}) {
  openings += 1;
  const own = openings;
  await work("Opening", async (signal, progress) => {
    const wanted = await find();
    const sitting = wanted && (await sitDown(wanted, game?.past, signal, progress));
    if (sitting) {
      const { opened, past } = sitting;
      opened.puzzle.warnings = [...new Set([...warnings, ...opened.puzzle.warnings])];
      game?.close();
      game = new Game(opened, past, vary);
      if (!addressed) history.pushState(null, "", `#${addressOf(past)}`);
    } else if (game) report(game.board.advice, game.opened.puzzle.warnings);
    if (game) describe(game);
    showBoard();
  });
  if (own !== openings) return;
  if (game) name(game);
  else offerAgain(() => open(find, { addressed, warnings }));
}

/** @param {PuzzleOrigin} origin */
const openPuzzle = (origin) => open(async () => ({ origin }));

/** @param {Values} changes to the parameters of the puzzle in play */
function vary(changes) {
  const origin = game?.opened.origin;
  if (!origin || !("entry" in origin)) return;
  const parameters = { ...Object.fromEntries(askedParameters(origin)), ...changes };
  openPuzzle({ entry: origin.entry, parameters });
}

/** @param {Game} game */
function describe({ opened: { puzzle, origin } }) {
  document.body.dataset.kind = puzzle.kind;
  document.title = `${puzzle.name} · tilewright`;
  const [title, ...parameters] = puzzle.name.split(":");
  byId("name").replaceChildren(title, ...parameters.map((text) => html("small", {}, ` ${text}`)));
  const about = "entry" in origin ? catalogue[origin.entry].about : "";
  byId("about").textContent = about;
  byId("source").textContent = puzzle.source === about ? "" : puzzle.source;
  byId("warnings").replaceChildren(...puzzle.warnings.map((text) => html("li", {}, text)));
  for (const controls of document.querySelectorAll("fieldset")) controls.disabled = false;
  element("edit", HTMLButtonElement).disabled = puzzle.kind === "solid";
  showParameters(origin, catalogue, openPuzzle);
}

/**
 * The menu and the address name the puzzle on show, whatever was asked for last.
 * @param {Game} game
 */
function name({ opened: { puzzle, origin }, past }) {
  menu.querySelector("[value='']")?.remove();
  if (!("entry" in origin)) menu.prepend(html("option", { value: "", disabled: "" }, puzzle.name));
  menu.value = "entry" in origin ? origin.entry : "";
  history.replaceState(null, "", `#${addressOf(past)}`);
}

/** @param {() => unknown} again */
function offerAgain(again) {
  menu.selectedIndex = -1;
  const text = html("p", {}, "No puzzle is open. Choose one from the menu, or");
  const retry = button("Try again", again, { class: "primary" });
  byId("stage").replaceChildren(html("div", { class: "nothing" }, text, retry));
}

/**
 * Go to the drawing that the game came from, if that is still the same, or else to a new one.
 * @param {Game} game
 */
const edit = ({ opened }) =>
  work("Opening", async (signal) => {
    const { origin } = opened;
    const { draft, colours } =
      "draft" in origin ? { ...origin, colours: {} } : await opened.ask("draft", {}, signal);
    const kept = "draft" in origin && origin.drawing ? await read("drawing", origin.drawing) : null;
    let id = kept?.summary.id;
    if (!kept || JSON.stringify(kept.states[kept.at]) !== JSON.stringify(draft)) {
      const drawing = await History.create(DRAWINGS, { colours, ...draft }, null);
      await drawing.keep();
      drawing.close();
      id = drawing.id;
    }
    note("");
    location.assign(`draw.html#${id}`);
  });

/** @type {Record<string, [string, (game: Game) => unknown]>} By button, its key and its action. */
const ACTIONS = {
  hint: ["h", (game) => game.hint()],
  undo: ["u", (game) => game.travel(-1)],
  redo: ["y", (game) => game.travel(1)],
  play: ["p", (game) => game.play()],
  find: ["a", (game) => game.findAll()],
  previous: [",", (game) => game.view(-1)],
  next: [".", (game) => game.view(1)],
  save: ["s", (game) => game.save().catch(complain)],
};

/**
 * The key of ACTIONS that a press stands for, if any could.
 * @param {KeyboardEvent} event
 */
function shortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const letter = key.toLowerCase();
  if (altKey) return null;
  if (!ctrlKey && !metaKey) return letter;
  if (letter === "z") return shiftKey ? "y" : "u";
  return letter === "y" ? "y" : null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isIn(event, "dialog")) return;
  if (event.key === "Escape") {
    if (game?.board.key(event)) return;
    dismissWin();
    return cancel();
  }
  const key = shortcut(event);
  if (!game || !key || isIn(event, `${TEXT_FIELD}, select`)) return;
  const action = Object.values(ACTIONS).find(([own]) => own === key);
  if (action) action[1](game);
  else if (!game.board.key(event)) return;
  event.preventDefault();
}

/** The address comes first, then a puzzle newly given on the command line, then the last game. */
async function begin() {
  const [contents, [shownRun]] = await Promise.all([ask("contents"), records("run")]);
  catalogue = contents.catalogue;
  const entries = Object.entries(catalogue);
  menu.append(...entries.map(([entry, { about }]) => html("option", { title: about }, entry)));
  menu.selectedIndex = -1;
  document.body.inert = false;
  const { origin, run, warnings } = contents;
  if (origin && !location.hash && shownRun !== run) {
    await open(async () => ({ origin }), { addressed: true, warnings });
    if (game) write((store) => store.put(run, "run"));
  } else {
    await open(async () => (await addressed()) ?? (await latestGame()) ?? FIRST, {
      addressed: true,
    });
  }
}

for (const [id, [, act]] of Object.entries(ACTIONS)) byId(id).onclick = () => game && act(game);
for (const start of byId("starts").querySelectorAll("button")) {
  start.onclick = () => game?.start(start.value);
}
byId("edit").onclick = () => game && edit(game);
byId("dismiss").onclick = dismissWin;
onChoice(menu, (entry) => {
  byId("stage").focus(); // so that keys play, and no longer choose
  openPuzzle({ entry, parameters: {} });
});
onFile("open", "puzzle-file", async (file) =>
  openPuzzle({ file: file.name, text: await file.arrayBuffer() }),
);
onFile("load", "layout-file", (file) => game?.load(file));
offerKept("game", (id) => open(async () => ({ id })));
offerFiles(async () => {
  const own = game;
  if (!own) throw new Error("no puzzle is open");
  return { opened: own.opened, position: own.shown, sawSolution: () => own.sawSolution() };
});
addEventListener("keydown", onKey);
addEventListener("popstate", () => open(addressed, { addressed: true }));
addEventListener("pagehide", () => game?.close());
// A page that comes back from the browser's cache has given up its game.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

try {
  await migrate();
  await begin();
} catch (error) {
  document.body.inert = false;
  complain(error);
  offerAgain(() => location.reload());
}
