// The editor: the drawing and its history, the shape being painted, and the buttons and keys.

import { askAbout } from "./answer.js";
import { ask } from "./api.js";
import { Canvas } from "./canvas.js";
import {
  byId,
  element,
  enable,
  html,
  isIn,
  keepingFocus,
  onFile,
  options,
  plural,
  TEXT_FIELD,
} from "./dom.js";
import { blankTile, repainted, valueAt } from "./drafts.js";
import { showBoard } from "./drawer.js";
import { Forms } from "./forms.js";
import { Grid } from "./grid.js";
import { DRAWINGS, History } from "./history.js";
import { offerKept } from "./kept_list.js";
import { onChoice, onCommand } from "./menus.js";
import { migrate } from "./migration.js";
import { cancel, complain, note, report, work } from "./note.js";
import { Opened } from "./opened.js";
import { showShapes, showSwatches } from "./shelf.js";
import { summaries } from "./store.js";
import { offerFiles } from "./takeaway.js";

const REGION = ["region"];
/** @type {Values} The fill of cells without a colour, in shapes other than pieces. */
const PLAIN = { region: "#d9cfb8", optional: "#9db4c0", rules: "#93a8ff" };
/** @type {Values} */
const ADVICE = {
  region: "Click or drag to paint the region. Start on a painted cell to rub out.",
  pieces: "Click or drag to paint this piece. Start on a painted cell to rub out.",
  optional: "Paint the cells of the region that may stay empty.",
  rules: "Paint the cells of the region that make this rule’s zone.",
  tiles: "Type each tile’s labels clockwise from the top: letters, numbers or words.",
};
const ZOOM_STEP = 1.4;
const TYPING_PAUSE = 150; // milliseconds

const latticeMenu = element("lattice", HTMLSelectElement);
const setsMenu = element("sets", HTMLSelectElement);
const [kit] = await Promise.all([ask("kit"), migrate()]).catch((error) => {
  complain(error);
  throw error;
});
let past = await addressedDrawing();
/** @type {Path} The shape being painted. */
let target = REGION;
/** @type {{field: string, before: Draft} | null} Typing in one field is one step to undo. */
let typing = null;
/** @type {EventTarget | null} Where the last key was pressed. */
let keyedIn = null;

const forms = new Forms({
  kit,
  get draft() {
    return past.present;
  },
  change,
  choose,
});
const canvas = new Canvas(element("canvas", SVGSVGElement), picture(), (shape) =>
  change((draft) => repainted(draft, target, shape)),
);

/** The drawing that the address names, or else the latest, or else a blank one. */
async function addressedDrawing() {
  const id = location.hash.slice(1) || (await summaries("drawing"))[0]?.id;
  const kept = id ? await History.open(DRAWINGS, id) : null;
  return kept ?? History.create(DRAWINGS, blank("square"), null);
}

/**
 * @param {string} name of a lattice, or "edges"
 * @returns {Draft}
 */
function blank(name) {
  if (name !== "edges") return { ...kit.blank, lattice: name };
  return { ...kit.blank, kind: "edges", tiles: Array.from({ length: 9 }, blankTile) };
}

/**
 * Go on with another drawing. The one before stays in the list.
 * @param {typeof past} next
 * @param {"pushState" | "replaceState"} addressing
 */
function switchTo(next, addressing) {
  if (next !== past) past.close();
  past = next;
  target = REGION;
  typing = null;
  past.keep();
  history[addressing](null, "", `#${past.id}`);
  byId("play").setAttribute("href", `./#drawing:${past.id}`);
  showBoard();
  refresh();
}

/**
 * @param {Draft} draft
 * @param {string[]} warnings about the file that it came from
 */
async function beginWith(draft, warnings = []) {
  switchTo(await History.create(DRAWINGS, draft, null), "pushState");
  report("This is a new drawing. Earlier ones are under “My drawings”.", warnings);
}

/** @param {PuzzleOrigin} origin */
const copy = (origin) =>
  work("Opening", async (signal) => {
    const opened = await Opened.from(origin, signal, true);
    const { draft, colours } = await opened.ask("draft", {}, signal);
    await beginWith({ ...draft, colours }, opened.puzzle.warnings);
  });

/**
 * @param {(draft: Draft) => Draft} edit
 * @param {Path} [typedIn] the field, if this is typing. Each key edits the draft as it was before
 *   the first, so that a half-typed text leaves no trace.
 */
function change(edit, typedIn) {
  const field = typedIn && String(typedIn);
  if (typing && typing.field === field) past.replace(edit(typing.before));
  else {
    typing = field ? { field, before: past.present } : null;
    past.push(edit(past.present));
  }
  refresh(Boolean(field));
}

/** @param {Path} shape */
function choose(shape) {
  target = shape;
  draw();
  fillPiece();
  showBoard();
  note(ADVICE[target[0]]);
}

/** @param {number} by */
function travel(by) {
  if (!past.peek(by)) return;
  past.step(by);
  typing = null;
  refresh();
}

/**
 * Fill a form, unless it is being typed in: its field would lose the caret and its own undo.
 * @param {string} id
 * @param {() => HTMLElement[]} controls
 */
function fill(id, controls) {
  const form = byId(id);
  if (typing && form.contains(document.activeElement)) return;
  keepingFocus(() => form.replaceChildren(...controls()));
  (form.closest("section") ?? form).hidden = !form.children.length;
}

function fillPiece() {
  fill("piece", () => (target[0] === "pieces" ? forms.piece(Number(target[1])) : []));
}

/** @param {boolean} typed */
function refresh(typed = false) {
  const draft = past.present;
  const edges = draft.kind === "edges";
  if (edges || !valueAt(draft, target)) target = REGION;
  document.body.dataset.kind = draft.kind;
  enable("undo", Boolean(past.peek(-1)));
  enable("redo", Boolean(past.peek(1)));
  askAbout(draft, typed ? TYPING_PAUSE : 0, (changes) => change((old) => ({ ...old, ...changes })));
  fillPiece();
  fill("puzzle", () => forms.puzzle());
  fill("rules", () => (edges ? [] : forms.rules()));
  fill("tiles", () => (edges ? forms.tiles() : []));
  if (!edges) draw();
  if (typed) return;
  latticeMenu.value = edges ? "edges" : draft.lattice;
  setsMenu.replaceChildren(
    html("option", { value: "" }, "Add a set…"),
    setGroup("Named sets", "set", kit.lattices[draft.lattice].sets),
    setGroup("The pieces of a puzzle", "entry", kit.catalogue),
  );
  note(edges ? ADVICE.tiles : ADVICE[target[0]]);
}

/**
 * @param {string} label
 * @param {"set" | "entry"} of
 * @param {string[]} names
 */
function setGroup(label, of, names) {
  const entries = names.map((name) => html("option", { value: `${of} ${name}` }, name));
  return html("optgroup", { label }, ...entries);
}

function colours() {
  return { ...kit.colours, ...past.present.colours };
}

/** @param {Path} shape */
function fillOf([list, number]) {
  const plain = PLAIN[list] ?? kit.fills[Number(number) % kit.fills.length];
  const named = colours();
  return (/** @type {string} */ colour) => named[colour] ?? plain;
}

/** @returns {import("./canvas.js").Picture} */
function picture() {
  const draft = past.present;
  // A loose piece has a plane of its own. Every other shape lies over the region.
  const loose = target[0] === "pieces" && !draft.pieces[Number(target[1])].fixed;
  const plane = loose ? `piece ${target[1]} of ${draft.pieces.length}` : "region";
  const fineness = { drafter: 0.5, "quarter-square": 0.7 }[draft.lattice] ?? 1;
  return {
    grid: new Grid(kit.lattices[draft.lattice]),
    shape: valueAt(draft, target),
    beneath: loose || target[0] === "region" ? {} : draft.region,
    fill: fillOf(target),
    subject: `${past.id} ${draft.lattice} ${plane}`,
    periods: fineness * (loose ? 7 : 10),
  };
}

function draw() {
  const shown = picture();
  const takesColour = target[0] === "pieces" || target[0] === "region";
  showShapes(past.present, shown.grid, target, fillOf, choose);
  showSwatches(takesColour ? Object.keys(colours()) : null, shown.fill, canvas.brush);
  canvas.show(shown);
}

function addPiece() {
  const { pieces } = past.present;
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const free = letters.find((letter) => pieces.every(({ name }) => name !== letter));
  const piece = { name: free ?? String(pieces.length + 1), cells: {} };
  target = ["pieces", pieces.length, "cells"];
  change((draft) => ({ ...draft, pieces: [...pieces, piece] }));
  byId("shapes").scrollLeft = byId("shapes").scrollWidth;
}

/** @param {string} choice as in `setGroup` */
const addSet = (choice) =>
  work("Adding", async (signal) => {
    const [of, name] = choice.split(" ");
    const added = await ask("pieces", { of, name, lattice: past.present.lattice }, signal);
    change((draft) => ({
      ...draft,
      pieces: [...draft.pieces.filter(({ cells }) => Object.keys(cells).length), ...added.pieces],
      colours: { ...added.colours, ...draft.colours },
    }));
    const endless = added.pieces.every(({ count }) => count === "any");
    note(`Added ${plural(added.pieces.length, "piece")}${endless ? ", in any number" : ""}.`);
  });

/** @param {"block" | "move"} tool */
function toggleTool(tool) {
  const { brush } = canvas;
  brush.tool = brush.tool === tool ? "cells" : tool;
  for (const id of ["block", "move"]) byId(id).ariaPressed = String(brush.tool === id);
  canvas.node.dataset.tool = brush.tool;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  keyedIn = event.target;
  if (isIn(event, "dialog")) return;
  if (key === "escape") {
    byId("picture").classList.remove("large");
    return cancel();
  }
  // A text field has an undo of its own.
  if (isIn(event, TEXT_FIELD) || !(event.ctrlKey || event.metaKey)) return;
  if (key !== "z" && key !== "y") return;
  travel(key === "y" || event.shiftKey ? 1 : -1);
  event.preventDefault();
}

const lattices = Object.fromEntries(Object.keys(kit.lattices).map((name) => [name, name]));
latticeMenu.append(...options({ ...lattices, edges: "edge tiles" }));
onChoice(latticeMenu, (name) => beginWith(blank(name)));
byId("new").onclick = () => beginWith(blank(latticeMenu.value));
byId("catalogue").append(...kit.catalogue.map((name) => html("option", {}, name)));
onCommand(element("catalogue", HTMLSelectElement), (entry) => copy({ entry, parameters: {} }));
onCommand(setsMenu, addSet);
onFile("open", "puzzle-file", async (file) =>
  copy({ file: file.name, text: await file.arrayBuffer() }),
);
offerKept("drawing", (id) => {
  location.hash = id;
});
offerFiles(async (signal) => ({ opened: await Opened.from({ draft: past.present }, signal) }));
byId("add-piece").onclick = addPiece;
byId("undo").onclick = () => travel(-1);
byId("redo").onclick = () => travel(1);
byId("block").onclick = () => toggleTool("block");
byId("move").onclick = () => toggleTool("move");
byId("wider").onclick = () => canvas.viewport.zoom(ZOOM_STEP);
byId("closer").onclick = () => canvas.viewport.zoom(1 / ZOOM_STEP);
byId("fit").onclick = () => canvas.fit();
byId("picture").onclick = () => byId("picture").classList.toggle("large");
addEventListener("keydown", onKey);
// Once a field has nothing left to undo, Chromium would go on to another that was typed in.
addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history") && event.target !== keyedIn) event.preventDefault();
});
addEventListener("focusout", () => {
  typing = null;
});
addEventListener("hashchange", async () => {
  const elsewhere = location.hash && location.hash !== `#${past.id}`;
  switchTo(elsewhere ? await addressedDrawing() : past, "replaceState");
});
addEventListener("pagehide", () => past.close());
// A page that comes back from the browser's cache has given up its drawing.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

switchTo(past, "replaceState");
document.body.inert = false;
canvas.fit(); // only now has everything around the canvas taken its room
