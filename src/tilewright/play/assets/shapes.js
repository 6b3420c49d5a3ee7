// Drawing a flat puzzle's pieces, and snapping them to its lattice.
// A placement is a row [piece, orientation, i, j]; i and j count the lattice's two steps.

import { calm, svg } from "./dom.js";

/** The stripes that mark what is wrong, whatever colour lies beneath. */
export function hatching(size) {
  const tile = { width: size, height: size, patternUnits: "userSpaceOnUse", viewBox: "0 0 2 2" };
  return svg(
    "pattern",
    { id: "hatching", patternTransform: "rotate(45)", ...tile },
    svg("rect", { width: 2, height: 2, fill: "#c8160a" }),
    svg("rect", { width: 0.7, height: 2, fill: "#fff" }),
  );
}

/** The colours of cells and the labels of sides. */
export function painted(paint) {
  const nodes = paint.map(({ d, fill, text, at, size }) =>
    d
      ? svg("path", { d, fill })
      : svg("text", { transform: `translate(${at}) scale(${size / 16})` }, text),
  );
  return svg("g", { class: "paint" }, ...nodes);
}

/** The same place for all that differ only by the joins, which are in echelon form. */
export function reduced(at, joins) {
  for (const join of joins) {
    const axis = join.findIndex(Boolean);
    const times = Math.floor(at[axis] / join[axis]);
    at = at.map((value, k) => value - times * join[k]);
  }
  return at;
}

/** A position with some placements taken off. */
export function without(position, gone, joins) {
  const identity = ([piece, way, ...at]) => String([piece, way, reduced(at, joins)]);
  const rows = [...position];
  for (const row of gone) rows.splice(rows.map(identity).lastIndexOf(identity(row)), 1);
  return rows;
}

export class Shapes {
  constructor({ pieces, steps, box, joins }) {
    this.box = box;
    this.joins = joins;
    this.pieces = pieces;
    this.steps = steps;
    this.letter = Math.max(box[2], box[3]) / 26;
  }

  of([piece, orientation]) {
    return this.pieces[piece].orientations[orientation];
  }

  centre(row) {
    const [a, b] = this.steps;
    return this.of(row).centre.map((at, k) => at + row[2] * a[k] + row[3] * b[k]);
  }

  /** The shifts on the screen by which a placement shows again, across joined sides. */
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

  /** The orientations that look like this one. They differ in the grain of their cells. */
  alike(row) {
    const { orientations } = this.pieces[row[0]];
    return [...orientations.keys()].filter((k) => orientations[k].look === this.of(row).look);
  }

  /** The placement that looks like `row` and has its centre nearest to a point. */
  snapped(row, [x, y], orientations = this.alike(row)) {
    const [a, b] = this.steps;
    let [best, least] = [null, Infinity];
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

  /** One step along the screen. On a slanting lattice, up and down zigzag. */
  nudged([piece, orientation, i, j], [dx, dy]) {
    const slant = this.steps[1][0] ? Math.floor(j / 2) - Math.floor((j - dy) / 2) : 0;
    return [piece, orientation, i + dx + slant, j - dy];
  }

  /** The piece about its centre, with its name if that tells it from others. */
  draw(row, named = false) {
    const { name, colour } = this.pieces[row[0]];
    const { path, room, paint } = this.of(row);
    const outline = svg("path", { d: path, fill: colour }, svg("title", {}, name));
    const node = svg("g", { class: "shape" }, outline);
    if (paint.length) node.append(painted(paint));
    if (named && this.pieces.length > 1) {
      const text = name.slice(0, 16);
      const free = paint.some((each) => each.text) ? 0.6 : 1.5;
      const size = Math.min(this.letter, (free * room[2]) / Math.hypot(0.6 * text.length, 1));
      const transform = `translate(${room[0]} ${room[1]}) scale(${size / 16})`;
      node.append(svg("text", { transform, class: paint.length ? "haloed" : "" }, text));
    }
    return node;
  }

  /** Show a piece arriving in its new orientation by a "turn" or a "flip". */
  swing(node, piece, move) {
    const from = move === "turn" ? `rotate(${-this.pieces[piece].angle}deg)` : "scaleX(-1)";
    if (!calm()) node.animate({ transform: [from, "none"] }, { duration: 160, easing: "ease-out" });
  }
}
