// Choosing a puzzle, moving through the history, and the page's buttons and keys.

import { ask } from "./api.js";
import { byId, html, onFile } from "./dom.js";
import { Game } from "./game.js";
import { History } from "./history.js";
import { cancel, complain, note, work } from "./note.js";
import { Opened, same } from "./opened.js";
import { offerFiles } from "./takeaway.js";

const FIRST = { entry: "tile-match", parameters: {} };
const [menu, form] = [byId("catalogue"), byId("parameters")];
const past = await History.open("play");
let [game, catalogue, openings] = [null, {}, 0];

/** Open a puzzle: afresh, or as it is in the history's present state. */
async function open(origin, kept = null) {
  const own = (openings += 1);
  await work("Opening", async (signal, progress) => {
    const opened = await Opened.from(origin, signal);
    const fits = () => opened.ask("judge", { position: kept.position }, signal).catch(() => false);
    if (!kept || !(await fits())) {
      const start = await opened.answer("start", { how: "given" }, signal, progress);
      past.push({ origin, ...start, how: "given", moves: 0, hints: 0 });
    }
    signal.throwIfAborted();
    game?.close();
    game = new Game(opened, past);
    entitle(opened);
  });
  if (game && own === openings) name(game.opened);
}

function entitle({ puzzle, origin }) {
  document.body.dataset.kind = puzzle.kind;
  document.title = `${puzzle.name} · tilewright`;
  const [title, ...parameters] = puzzle.name.split(":");
  byId("name").replaceChildren(title, ...parameters.map((text) => html("small", {}, ` ${text}`)));
  byId("about").textContent = byId("about").title = catalogue[origin.entry]?.about ?? puzzle.source;
  byId("edit").disabled = puzzle.kind === "solid";
  const fields = Object.entries({ ...catalogue[origin.entry]?.parameters, ...origin.parameters });
  form.replaceChildren(...fields.map(field), html("button", {}, "Apply"));
  form.hidden = !fields.length;
}

/** The menu and the address name the puzzle on show, whatever was asked for last. */
function name({ puzzle, origin: { entry, parameters } }) {
  menu.querySelector("[value='']")?.remove();
  if (!(entry in catalogue)) menu.prepend(html("option", { value: "", disabled: "" }, puzzle.name));
  menu.value = entry in catalogue ? entry : "";
  const pairs = Object.entries(parameters ?? {}).map((pair) => `:${pair.join("=")}`);
  history.replaceState(null, "", entry ? `#${encodeURI(entry + pairs.join(""))}` : "./");
}

async function addressed() {
  // A stray % is left for the server to refuse.
  const address = new URLSearchParams(`a=${location.hash.slice(1)}`).get("a");
  if (address === "drawing") {
    const draft = (await History.open("draft")).present;
    return draft && { draft };
  }
  const [entry, ...pairs] = address.split(":");
  const parameters = Object.fromEntries(pairs.map((pair) => [...pair.split("="), ""]));
  return entry ? { entry, parameters } : null;
}

function travel(by) {
  if (by < 0 && game?.leaveSolution()) return;
  if (!past.may(by)) return;
  past.step(by);
  if (same(past.present.origin, game?.opened.origin)) game.resume();
  else open(past.present.origin, past.present);
}

function field([name, value]) {
  const input = html("input", { name, value, placeholder: "auto" });
  if (value === "true" || value === "false") {
    Object.assign(input, { type: "checkbox", checked: value === "true" });
  }
  return html("label", {}, name.replaceAll("_", " "), input);
}

function apply(event) {
  event.preventDefault();
  const { entry } = game.opened.origin;
  const changed = [...form.querySelectorAll("input")]
    .map((input) => [
      input.name,
      input.type === "checkbox" ? `${input.checked}` : input.value.trim(),
    ])
    .filter(([key, value]) => value && value !== catalogue[entry]?.parameters[key]);
  open({ entry, parameters: Object.fromEntries(changed) });
}

const edit = () =>
  work("Opening", async (signal) => {
    const { opened } = game;
    const { draft, colours } = opened.origin.draft
      ? opened.origin
      : await opened.ask("draft", {}, signal);
    const drafts = await History.open("draft");
    if (!same(draft, drafts.present)) await drafts.push({ colours, ...draft });
    note("");
    location.assign("draw.html");
  });

const ACTIONS = {
  hint: ["h", () => game?.hint()],
  undo: ["u", () => travel(-1)],
  redo: ["y", () => travel(1)],
  play: ["p", () => game?.play()],
  find: ["a", () => game?.findAll()],
  previous: [",", () => game?.view(-1)],
  next: [".", () => game?.view(1)],
  save: ["s", () => game?.save().catch(complain)],
};

function onKey(event) {
  const [key, control] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  if (key === "escape" && !game?.board.key(event)) return cancel();
  if (key === "escape" || event.target.matches("input:not([type=checkbox])") || event.altKey) return;
  if (control && key !== "z" && key !== "y") return;
  const meant = control && key === "z" ? (event.shiftKey ? "y" : "u") : key;
  const action = Object.values(ACTIONS).find(([own]) => own === meant);
  // In a menu that is closed, a letter would choose another entry.
  const inMenu = event.target.matches("select");
  if (action) action[1]();
  else if (inMenu ? !/^\S$/.test(key) : !game?.board.key(event)) return;
  event.preventDefault();
}

for (const [id, [, act]] of Object.entries(ACTIONS)) byId(id).onclick = act;
for (const button of byId("starts").children) button.onclick = () => game?.start(button.value);
byId("edit").onclick = () => game && edit();
onFile("open", "puzzle-file", async (file) =>
  open({ file: file.name, text: await file.arrayBuffer() }),
);
onFile("load", "layout-file", (file) => game?.load(file));
offerFiles(() => ({ opened: game.opened, position: game.shown }));
addEventListener("keydown", onKey);
addEventListener("hashchange", async () => open((await addressed()) ?? game.opened.origin));
// A page that comes back from the browser's cache would hold an old history.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
menu.onchange = () => open({ entry: menu.value, parameters: {} });
form.onsubmit = apply;

try {
  const contents = await ask("contents");
  catalogue = contents.catalogue;
  menu.append(
    ...Object.entries(catalogue).map(([name, { about }]) => html("option", { title: about }, name)),
  );
  const given = past.run === contents.run ? null : contents.origin;
  const origin = (await addressed()) ?? given ?? past.present?.origin ?? FIRST;
  if (same(origin, given)) past.run = contents.run;
  const kept = same(origin, past.present?.origin) ? past.present : null;
  if (kept) past.replace(kept);
  menu.selectedIndex = -1;
  byId("undo").disabled = !past.may(-1);
  await open(kept?.origin ?? origin, kept);
} catch (error) {
  complain(error);
}
