// A solid puzzle, layer by layer. A placement is a row [piece, orientation, x, y, z].

import { html, svg } from "./dom.js";
import { lettering } from "./lettering.js";
import { afterStep, hintedRows, reduced } from "./shapes.js";

const MOST_PIECES_SHOWN = 60;
const MARGIN = 0.73;

/** @param {number[]} values */
const range = (values) => [
  values.reduce((a, b) => Math.min(a, b)),
  values.reduce((a, b) => Math.max(a, b)),
];

/**
 * A picture for each layer of a solid, lowest first.
 * @param {Solid} solid
 * @param {(number: number) => SVGElement[]} draw gives a cell's nodes
 */
function layers({ centres }, draw) {
  const [left, right] = range(centres.map(([x]) => x));
  const [bottom, top] = range(centres.map(([, y]) => y));
  const [width, height] = [right - left + 2 * MARGIN, top - bottom + 2 * MARGIN];
  const viewBox = [left - MARGIN, -top - MARGIN, width, height].join(" ");
  const byHeight = Map.groupBy(centres.keys(), (number) => centres[number][2]);
  return [...byHeight]
    .sort(([one], [other]) => one - other)
    .map(([, numbers]) => {
      const cells = numbers.map((number) => {
        const [x, y] = centres[number];
        return svg("g", { transform: `translate(${x} ${-y})` }, ...draw(number));
      });
      const picture = svg("svg", { viewBox }, ...cells);
      picture.style.setProperty("--across", String(width));
      return picture;
    });
}

/** @implements {Board} */
export class SolidBoard {
  advice = "Each picture is one layer. “Solved”, “Hint” and “Find all” fill them in.";
  /** @type {Position} */
  #position = [];

  /** @param {SolidPuzzle} puzzle */
  constructor(puzzle) {
    this.puzzle = puzzle;
    const scrolling = { role: "group", tabindex: 0 };
    this.node = html("div", { class: "layers", "aria-label": "Layers", ...scrolling });
    const pieces = puzzle.pieces.slice(0, MOST_PIECES_SHOWN).map((piece) => {
      const [solid, { name, most, colour }] = [piece.orientations[0], piece];
      const pictures = layers(solid, (k) => this.#cell(colour, solid.spots[k]));
      const caption = most === 1 ? name : `${name} × ${most ?? "∞"}`;
      return html("figure", {}, html("div", {}, ...pictures), html("figcaption", {}, caption));
    });
    this.supply = [
      html("div", { class: "tray solids", "aria-label": "Pieces", ...scrolling }, ...pieces),
    ];
  }

  /**
   * @param {string | undefined} fill
   * @param {string | null} spot
   * @returns {SVGElement[]}
   */
  #cell(fill, spot) {
    /** @type {(size: number, attributes: Attributes) => SVGElement} */
    const shape = (size, attributes) =>
      this.puzzle.round
        ? svg("circle", { r: size / Math.SQRT2, ...attributes })
        : svg("rect", { x: -size / 2, y: -size / 2, width: size, height: size, ...attributes });
    const body = shape(1, fill ? { fill } : { class: "region" });
    return spot ? [body, shape(0.6, { fill: spot })] : [body];
  }

  /** @param {number[]} cell */
  #key(cell) {
    return String([reduced(cell.slice(0, 3), this.puzzle.joins), cell[3]]);
  }

  /** @param {Row} row */
  #cells([piece, orientation, ...at]) {
    const { cells } = this.puzzle.pieces[piece].orientations[orientation];
    return cells.map((cell) => this.#key(cell.map((value, k) => value + (at[k] ?? 0))));
  }

  /** By cell, the label and the colour of the piece in it. */
  #owners() {
    const { pieces } = this.puzzle;
    const copies = pieces.map(() => 0);
    /** @type {Map<string, {label: string, colour: string}>} */
    const owners = new Map();
    for (const row of this.#position) {
      const { name, colour, most } = pieces[row[0]];
      copies[row[0]] += 1;
      const label = most === 1 ? name : `${name}·${copies[row[0]]}`;
      for (const cell of this.#cells(row)) owners.set(cell, { label, colour });
    }
    return owners;
  }

  /** @param {Row[]} hinted */
  #draw(hinted) {
    const [{ region }, owners] = [this.puzzle, this.#owners()];
    const marked = new Set(hinted.flatMap((row) => this.#cells(row)));
    const pictures = layers(region, (number) => {
      const key = this.#key(region.cells[number]);
      const owner = owners.get(key);
      const nodes = this.#cell(owner?.colour, region.spots[number]);
      if (owner)
        nodes.push(lettering(owner.label, { width: 0.85, height: 0.8, largest: 0.42 }).node);
      if (marked.has(key)) nodes.push(svg("circle", { class: "hinted", r: 0.36 }));
      return nodes;
    });
    const figures = pictures.map((picture, k) => {
      const caption = `Layer ${k + 1}${pictures.length > 1 && !k ? ", the bottom" : ""}`;
      return html("figure", {}, picture, html("figcaption", {}, caption));
    });
    this.node.replaceChildren(...figures);
  }

  begin() {}

  mark() {}

  key() {
    return false;
  }

  /** @param {Position} position */
  show(position) {
    this.#position = position;
    this.#draw([]);
  }

  /** @param {Step | null} step */
  hint(step) {
    this.#draw(hintedRows(step));
  }

  /**
   * @param {Position} position
   * @param {Step} step
   */
  after(position, step) {
    return afterStep(position, step, this.puzzle.joins);
  }
}
