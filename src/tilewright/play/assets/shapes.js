// Drawing a flat puzzle's pieces, and snapping them to its lattice.
// A placement is a row [piece, orientation, i, j]; i and j count the lattice's two steps.

import { calm, svg } from "./dom.js";
import { FONT_SIZE, lettering } from "./lettering.js";

/**
 * The stripes that mark what is wrong, whatever colour lies beneath.
 * @param {number} size
 */
export function hatching(size) {
  const tile = { width: size, height: size, patternUnits: "userSpaceOnUse", viewBox: "0 0 2 2" };
  return svg(
    "pattern",
    { id: "hatching", patternTransform: "rotate(45)", ...tile },
    svg("rect", { width: 2, height: 2, fill: "#c8160a" }),
    svg("rect", { width: 0.7, height: 2, fill: "#fff" }),
  );
}

/**
 * The colours of cells and the labels of sides.
 * @param {Paint} paint
 */
export function painted(paint) {
  const nodes = paint.map((each) => {
    if ("d" in each) return svg("path", each);
    const transform = `translate(${each.at}) scale(${each.size / FONT_SIZE})`;
    return svg("text", { transform }, each.text);
  });
  return svg("g", { class: "paint" }, ...nodes);
}

/**
 * The same place for all that differ only by the joins, which are in echelon form.
 * @param {number[]} place
 * @param {number[][]} joins
 */
export function reduced(place, joins) {
  let at = place;
  for (const join of joins) {
    const axis = join.findIndex(Boolean);
    const times = Math.floor(at[axis] / join[axis]);
    at = at.map((value, k) => value - times * join[k]);
  }
  return at;
}

/**
 * The placements that a step puts on or takes off.
 * @param {Step | null} step
 */
export const hintedRows = (step) => step?.remove ?? (step?.place ? [step.place] : []);

/**
 * @param {Position} position
 * @param {Step} step
 * @param {number[][]} joins
 */
export function afterStep(position, { place, remove = [] }, joins) {
  if (place) return [...position, place];
  /** @param {Row} row */
  const identity = ([piece, way, ...at]) => String([piece, way, reduced(at, joins)]);
  const rows = [...position];
  for (const row of remove) rows.splice(rows.map(identity).lastIndexOf(identity(row)), 1);
  return rows;
}

export class Shapes {
  /** @type {Position} The pieces on the board, but for the one that is being moved. */
  others = [];

  /** @param {Omit<FlatPuzzle, "kind">} puzzle */
  constructor({ pieces, steps, box, joins }) {
    this.box = box;
    this.joins = joins;
    this.pieces = pieces;
    this.steps = steps;
    this.letter = Math.max(box[2], box[3]) / 26;
  }

  /** @param {Row} row */
  of([piece, orientation]) {
    return this.pieces[piece].orientations[orientation];
  }

  /** @param {Row} row */
  centre(row) {
    const [a, b] = this.steps;
    return this.of(row).centre.map((at, k) => at + row[2] * a[k] + row[3] * b[k]);
  }

  /**
   * The shifts on the screen by which a placement shows again, across joined sides.
   * @param {Row} row
   */
  echoes(row) {
    const [[a, b], [x, y, width, height], centre] = [this.steps, this.box, this.centre(row)];
    const [left, top, right, bottom] = this.of(row).box.map((at, k) => at + centre[k % 2]);
    let shifts = [[0, 0]];
    for (const [i, j] of this.joins) {
      const most = Math.ceil((width + height + right - left + bottom - top) / Math.hypot(i, j));
      const times = Array.from({ length: 2 * most + 1 }, (_, k) => k - most);
      shifts = shifts.flatMap((shift) =>
        times.map((n) => shift.map((at, k) => at + n * (i * a[k] + j * b[k]))),
      );
    }
    return shifts.filter(
      ([dx, dy]) =>
        (dx || dy) &&
        Math.min(right + dx - x, x + width - left - dx) > 0.01 &&
        Math.min(bottom + dy - y, y + height - top - dy) > 0.01,
    );
  }

  /**
   * The orientations that look like this one. They differ in the grain of their cells.
   * @param {Row} row
   */
  alike(row) {
    const { orientations } = this.pieces[row[0]];
    return [...orientations.keys()].filter((k) => orientations[k].look === this.of(row).look);
  }

  /**
   * The placement that looks like `row` and has its centre nearest to a point.
   * @param {Row} row
   * @param {Point} point
   */
  snapped(row, [x, y], orientations = this.alike(row)) {
    const [a, b] = this.steps;
    let [best, least] = [row, Infinity];
    for (const orientation of orientations) {
      const [cx, cy] = this.of([row[0], orientation]).centre;
      const above = Math.floor((y - cy) / b[1]);
      for (const j of [above, above + 1]) {
        const near = [row[0], orientation, Math.round((x - cx - j * b[0]) / a[0]), j];
        const [nx, ny] = this.centre(near);
        const distance = Math.hypot(nx - x, ny - y);
        if (distance < least - 1e-3) [best, least] = [near, distance];
      }
    }
    return best;
  }

  /**
   * One step along the screen. On a slanting lattice, up and down zigzag.
   * @param {Row} row
   * @param {Point} direction
   */
  nudged([piece, orientation, i, j], [dx, dy]) {
    const slant = this.steps[1][0] ? Math.floor(j / 2) - Math.floor((j - dy) / 2) : 0;
    return [piece, orientation, i + dx + slant, j - dy];
  }

  /**
   * The piece about its centre, with its name if that tells it from others.
   * @param {Row} row
   */
  draw(row, named = false) {
    const { name, colour } = this.pieces[row[0]];
    const { path, room, paint } = this.of(row);
    const outline = svg("path", { d: path, fill: colour }, svg("title", {}, name));
    const node = svg("g", { class: "shape" }, outline);
    if (paint.length) node.append(painted(paint));
    if (named && this.pieces.length > 1) {
      // A name keeps clear of the labels on the sides.
      const side = room[2] * (paint.some((each) => "text" in each) ? 0.6 : 1.4);
      const text = lettering(name, { width: side, height: side, largest: this.letter }).node;
      text.classList.toggle("haloed", paint.length > 0);
      node.append(svg("g", { transform: `translate(${room[0]} ${room[1]})` }, text));
    }
    return node;
  }

  /**
   * Show a piece arriving in its new orientation by a "turn" or a "flip".
   * @param {Element} node
   * @param {number} piece
   * @param {"turn" | "flip"} move
   */
  swing(node, piece, move) {
    const from = move === "turn" ? `rotate(${-this.pieces[piece].angle}deg)` : "scaleX(-1)";
    if (!calm()) node.animate({ transform: [from, "none"] }, { duration: 160, easing: "ease-out" });
  }
}
