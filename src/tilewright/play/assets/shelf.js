// What the editor paints on and with: the row of shapes, and the swatches of colour.

import { byId, html, keepingFocus, svg } from "./dom.js";
import { pieceName, valueAt } from "./drafts.js";

/** @import { Grid } from "./grid.js" */
/** @typedef {(colour: string) => string} Fill */

/** @type {WeakMap<Cells, {plain: string, node: SVGSVGElement}>} */
const thumbnails = new WeakMap();

/**
 * @param {Grid} grid
 * @param {Cells} shape
 * @param {Fill} fill
 */
function thumbnail(grid, shape, fill) {
  const cells = Object.keys(shape);
  if (!cells.length) return svg("svg");
  let known = thumbnails.get(shape);
  if (known?.plain !== fill("")) {
    const [left, top, right, bottom] = grid.bounds(cells);
    const span = Math.max(right - left, bottom - top, 3) * 1.05;
    const viewBox = [(left + right - span) / 2, (top + bottom - span) / 2, span, span].join(" ");
    const attributes = { viewBox, class: cells.length > 150 ? "fine" : "" };
    known = { plain: fill(""), node: svg("svg", attributes, ...grid.painted(shape, fill)) };
    thumbnails.set(shape, known);
  }
  return known.node.cloneNode(true);
}

/**
 * Each shape that can be painted, with its caption.
 * @param {Draft} draft
 */
function shapesOf({ pieces, rules }) {
  /** @type {[Path, string][]} */
  const shapes = [
    [["region"], "Region"],
    [["optional"], "Optional"],
  ];
  for (const [k, { kind }] of rules.entries()) {
    if (kind === "zone") shapes.push([["rules", k, "zone"], `Zone ${k + 1}`]);
  }
  for (const [k, piece] of pieces.entries()) {
    const copies = piece.count ? ` × ${piece.count.replace("any", "∞")}` : "";
    shapes.push([["pieces", k, "cells"], pieceName(piece, k) + copies]);
    if (piece.back) shapes.push([["pieces", k, "back"], `${pieceName(piece, k)}, back`]);
  }
  return shapes;
}

/**
 * @param {Draft} draft
 * @param {Grid} grid
 * @param {Path} target the shape being painted
 * @param {(shape: Path) => Fill} fillOf
 * @param {(shape: Path) => void} choose
 */
export function showShapes(draft, grid, target, fillOf, choose) {
  const slots = shapesOf(draft).map(([path, caption]) => {
    const picture = thumbnail(grid, valueAt(draft, path), fillOf(path));
    const attributes = { class: "slot", title: caption, "data-focus": `shape ${path}` };
    const slot = html("button", attributes, picture, html("span", {}, caption));
    slot.ariaPressed = String(String(path) === String(target));
    slot.onclick = () => choose(path);
    return slot;
  });
  keepingFocus(() => byId("shapes").replaceChildren(...slots));
}

/**
 * @param {string[] | null} colours null if the shape takes none
 * @param {Fill} fill
 * @param {{colour: string}} brush
 */
export function showSwatches(colours, fill, brush) {
  if (!colours?.includes(brush.colour)) brush.colour = "";
  const swatches = ["", ...(colours ?? [])].map((colour) => {
    const label = colour || "no colour";
    const attributes = { "aria-label": label, title: label, "data-focus": `swatch ${label}` };
    const swatch = html("button", { class: "swatch", ...attributes });
    swatch.style.background = fill(colour);
    swatch.ariaPressed = String(colour === brush.colour);
    swatch.onclick = () => {
      brush.colour = colour;
      for (const each of swatches) each.ariaPressed = String(each === swatch);
    };
    return swatch;
  });
  keepingFocus(() => byId("swatches").replaceChildren(...swatches));
}
