// The editor: the draft and its history, the shape being painted, and the buttons and keys.

import { ask } from "./api.js";
import { Canvas, Grid } from "./canvas.js";
import { byId, html, onFile, options, svg } from "./dom.js";
import { Forms, at, blankTile } from "./forms.js";
import { History } from "./history.js";
import { cancel, complain, note, work } from "./note.js";
import { Opened } from "./opened.js";
import { offerFiles } from "./takeaway.js";
import { askAbout } from "./verdict.js";

const REGION = ["region"];
const PLAIN = { region: "#d9cfb8", optional: "#9db4c0", rules: "#93a8ff" };
const ADVICE = {
  region: "Click or drag to paint the region. Start on a painted cell to rub out.",
  pieces: "Click or drag to paint this piece. Start on a painted cell to rub out.",
  optional: "Paint the cells of the region that may stay empty.",
  rules: "Paint the cells of the region that make this rule’s zone.",
  tiles: "Type each tile’s labels clockwise from the top: letters, numbers or words.",
};

const [kit, past] = await Promise.all([ask("kit").catch(complain), History.open("draft")]);
/** The path of the shape being painted, and of the field in which typing makes one step to undo. */
let [target, typing] = [REGION, null];

const editor = {
  kit,
  get draft() {
    return past.present;
  },
  change,
  choose,
};
const forms = new Forms(editor);
const canvas = new Canvas(byId("canvas"), painted);

function withValue(whole, [key, ...rest], value) {
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = rest.length ? withValue(whole[key], rest, value) : value;
  return copy;
}

function change(path, value, { typed = false } = {}) {
  const draft = path.length ? withValue(past.present, path, value) : value;
  if (typed && typing === String(path)) past.replace(draft);
  else past.push(draft);
  typing = typed ? String(path) : null;
  refresh(typed);
}

function painted(shape) {
  if (target[0] !== "pieces") return change(target, shape);
  const path = target.slice(0, 2);
  const piece = at(past.present, path);
  const coloured = (cells, from) =>
    Object.fromEntries(Object.keys(cells).map((cell) => [cell, from[cell] ?? ""]));
  if (target[2] === "back") return change(target, coloured(piece.cells, shape));
  const back = piece.back && coloured(shape, piece.back);
  const reshaped = String(Object.keys(shape).sort()) !== String(Object.keys(piece.cells).sort());
  change(path, { ...piece, cells: shape, back, outline: reshaped ? "" : piece.outline });
}

function choose(path) {
  target = path;
  draw();
  fill("piece", target[0] === "pieces" ? forms.piece(target[1]) : []);
  note(ADVICE[target[0]]);
}

function travel(by) {
  if (!past.may(by)) return;
  past.step(by);
  typing = null;
  refresh();
}

function fill(id, nodes) {
  byId(id).replaceChildren(...nodes);
  (byId(id).closest("section") ?? byId(id)).hidden = !nodes.length;
}

function refresh(typed = false) {
  const draft = past.present;
  const edges = draft.kind === "edges";
  if (!at(draft, target) || (edges && target !== REGION)) target = REGION;
  document.body.dataset.kind = draft.kind;
  byId("undo").disabled = !past.may(-1);
  byId("redo").disabled = !past.may(1);
  askAbout(draft, typed ? 150 : 0);
  if (!edges) draw();
  // A field keeps its caret while it is typed in.
  const focus = document.activeElement.dataset.path;
  if (!focus || !typed || /^pieces \d+ sides/.test(focus)) fill("puzzle", forms.puzzle());
  if (typed) return;
  byId("lattice").value = edges ? "edges" : draft.lattice;
  fill("piece", target[0] === "pieces" ? forms.piece(target[1]) : []);
  fill("rules", edges ? [] : forms.rules());
  fill("tiles", edges ? forms.tiles() : []);
  const listed = (label, names, of) =>
    html("optgroup", { label }, ...names.map((name) => html("option", { value: `${of} ${name}` }, name)));
  byId("sets").replaceChildren(
    html("option", { value: "" }, "Add a set…"),
    listed("Named sets", kit.lattices[draft.lattice].sets, "set"),
    listed("The pieces of a puzzle", kit.catalogue, "entry"),
  );
  if (focus) document.querySelector(`[data-path="${focus}"]`)?.focus();
  note(edges ? ADVICE.tiles : ADVICE[target[0]]);
}

/** Each shape that can be painted, with its name. */
function shapes({ pieces, rules }) {
  return [
    [REGION, "Region"],
    [["optional"], "Optional"],
    ...rules.flatMap(({ kind }, k) => (kind === "zone" ? [[["rules", k, "zone"], `Zone ${k + 1}`]] : [])),
    ...pieces.flatMap(({ name, count, back }, k) => [
      [["pieces", k, "cells"], (name || k + 1) + (count ? ` × ${count.replace("any", "∞")}` : "")],
      ...(back ? [[["pieces", k, "back"], `${name || k + 1}, back`]] : []),
    ]),
  ];
}

function draw() {
  const draft = past.present;
  const grid = new Grid(kit.lattices[draft.lattice]);
  const colours = { ...kit.colours, ...draft.colours };
  const filler = (path) => (colour) =>
    colours[colour] ?? PLAIN[path[0]] ?? kit.fills[path[1] % kit.fills.length];
  const slots = shapes(draft).map(([path, name]) => {
    const slot = html("button", { class: "slot" }, thumbnail(grid, at(draft, path), filler(path)), html("span", {}, name));
    slot.ariaPressed = String(path) === String(target);
    slot.onclick = () => {
      choose(path);
      byId("shapes").querySelector("[aria-pressed=true]").focus();
    };
    return slot;
  });
  byId("shapes").replaceChildren(...slots);

  const piece = target[0] === "pieces" ? draft.pieces[target[1]] : null;
  const takesColour = Boolean(piece) || target[0] === "region";
  if (!takesColour || !(canvas.brush.colour in colours)) canvas.brush.colour = "";
  const swatches = ["", ...Object.keys(colours)].map((colour) => {
    const label = colour || "no colour";
    const swatch = html("button", { class: "swatch", "aria-label": label, title: label });
    swatch.style.background = filler(target)(colour);
    Object.assign(swatch, { ariaPressed: colour === canvas.brush.colour, disabled: !takesColour });
    swatch.onclick = () => {
      canvas.brush.colour = colour;
      for (const each of swatches) each.ariaPressed = each === swatch;
    };
    return swatch;
  });
  byId("swatches").replaceChildren(...swatches);

  const overRegion = piece ? piece.fixed : target[0] !== "region";
  const small = { drafter: 0.5, "quarter-square": 0.7 }[draft.lattice] ?? 1;
  const { width, height } = byId("canvas").getBoundingClientRect();
  canvas.show({
    grid,
    shape: at(draft, target),
    beneath: overRegion ? draft.region : {},
    fill: filler(target),
    subject: String([draft.lattice, draft.opened, target, overRegion, width, height]),
    size: small * (piece && !overRegion ? 7 : 10),
  });
}

const thumbnails = new WeakMap();

function thumbnail(grid, shape, fill) {
  const cells = Object.keys(shape);
  if (!cells.length) return svg("svg");
  if (thumbnails.get(shape)?.plain !== fill("")) {
    const [left, top, right, bottom] = grid.bounds(cells);
    const span = Math.max(right - left, bottom - top, 3) * 1.05;
    const viewBox = [(left + right - span) / 2, (top + bottom - span) / 2, span, span].join(" ");
    const node = svg("svg", { viewBox, class: cells.length > 150 ? "fine" : "" }, ...grid.painted(shape, fill));
    thumbnails.set(shape, { plain: fill(""), node });
  }
  return thumbnails.get(shape).node.cloneNode(true);
}

function blank(name) {
  const tiles = name === "edges" ? Array.from({ length: 9 }, blankTile) : [];
  const kind = name === "edges" ? { kind: "edges", tiles } : { lattice: name };
  return { ...kit.blank, ...kind };
}

function replace(draft) {
  target = REGION;
  change([], { ...draft, opened: Date.now() });
  note("“Undo” brings back the drawing before this one.");
}

const copy = (origin) =>
  work("Opening", async (signal) => {
    const { draft, colours } = await (await Opened.from(origin, signal)).ask("draft", {}, signal);
    replace({ ...draft, colours });
  });

function addPiece() {
  const { pieces } = past.present;
  const name = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((own) => pieces.every((p) => p.name !== own));
  target = ["pieces", pieces.length, "cells"];
  change(["pieces"], [...pieces, { name: name ?? "", cells: {} }]);
  byId("shapes").lastChild.scrollIntoView({ block: "nearest" });
}

const addSet = ([of, name]) =>
  work("Adding", async (signal) => {
    const added = await ask("pieces", { of, name, lattice: past.present.lattice }, signal);
    const { pieces, colours } = past.present;
    const drawn = pieces.filter(({ cells }) => Object.keys(cells).length);
    change([], { ...past.present, pieces: [...drawn, ...added.pieces], colours: { ...added.colours, ...colours } });
  });

/** A menu that acts on a choice, and goes back to its title. */
function onChoice(id, act) {
  byId(id).onchange = ({ target: menu }) => {
    const { value } = menu;
    menu.value = "";
    if (value) act(value);
  };
}

function onKey(event) {
  const key = event.key.toLowerCase();
  if (key === "escape") return cancel();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  travel(key === "y" || event.shiftKey ? 1 : -1);
  event.preventDefault();
}

const kinds = Object.fromEntries(Object.keys(kit.lattices).map((name) => [name, name]));
byId("lattice").append(...options({ ...kinds, edges: "edge tiles" }));
byId("lattice").onchange = () => replace(blank(byId("lattice").value));
byId("new").onclick = () => replace(blank(byId("lattice").value));
byId("catalogue").append(...kit.catalogue.map((name) => html("option", {}, name)));
onChoice("catalogue", (entry) => copy({ entry, parameters: {} }));
onChoice("sets", (value) => addSet(value.split(" ")));
onFile("open", "puzzle-file", (file) => copy({ file: file.name, text: file }));
byId("add-piece").onclick = addPiece;
byId("undo").onclick = () => travel(-1);
byId("redo").onclick = () => travel(1);
byId("wider").onclick = () => canvas.zoom(1.4);
byId("closer").onclick = () => canvas.zoom(1 / 1.4);
byId("block").onclick = () => (byId("block").ariaPressed = canvas.brush.block = !canvas.brush.block);
byId("picture").onclick = () => byId("picture").classList.toggle("large");
offerFiles(async (signal) => ({ opened: await Opened.from({ draft: past.present }, signal) }));
addEventListener("keydown", onKey);
addEventListener("focusout", () => (typing = null));
addEventListener("resize", () => past.present.kind === "flat" && draw());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

if (!past.present) past.push(blank("square"));
refresh();
