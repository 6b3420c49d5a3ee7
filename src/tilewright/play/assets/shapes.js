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

export class Shapes {
  constructor({ pieces, steps, box }) {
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
    if (named && this.pieces.length > 1 && !paint.some((each) => each.text)) {
      const text = name.slice(0, 16);
      const size = Math.min(this.letter, (1.5 * room[2]) / Math.hypot(0.6 * text.length, 1));
      const transform = `translate(${room[0]} ${room[1]}) scale(${size / 16})`;
      node.append(svg("text", { transform }, text));
    }
    return node;
  }

  /** Show a piece arriving in its new orientation by a "turn" or a "flip". */
  swing(node, piece, move) {
    const from = move === "turn" ? `rotate(${-this.pieces[piece].angle}deg)` : "scaleX(-1)";
    if (!calm()) node.animate({ transform: [from, "none"] }, { duration: 160, easing: "ease-out" });
  }
}
