// A solid puzzle, layer by layer. A placement is a row [piece, orientation, x, y, z].

import { html, svg } from "./dom.js";
import { reduced, without } from "./shapes.js";

const MOST_PIECES_SHOWN = 60;

/** A picture for each layer of a figure, lowest first. `draw(number)` gives a cell's nodes. */
function layers({ centres }, draw) {
  const span = (k) => centres.reduce(([a, b], at) => [Math.min(a, at[k]), Math.max(b, at[k])], [1e9, -1e9]);
  const [[left, right], [bottom, top]] = [span(0), span(1)];
  const viewBox = [left - 0.73, -top - 0.73, right - left + 1.46, top - bottom + 1.46];
  const byHeight = Map.groupBy(centres.keys(), (number) => centres[number][2]);
  return [...byHeight.keys()]
    .sort((a, b) => a - b)
    .map((height) => {
      const cells = byHeight.get(height).map((number) => {
        const [x, y] = centres[number];
        return svg("g", { transform: `translate(${x} ${-y})` }, ...draw(number));
      });
      const picture = svg("svg", { viewBox: viewBox.join(" ") }, ...cells);
      picture.style.setProperty("--across", viewBox[2]);
      return picture;
    });
}

export class SolidBoard {
  advice = "Each picture is one layer. “Solved”, “Hint” and “Find all” fill them in.";
  #position = [];

  constructor(puzzle, stage) {
    this.puzzle = puzzle;
    this.board = html("div", { class: "layers" });
    const pieces = puzzle.pieces.slice(0, MOST_PIECES_SHOWN).map((piece) => {
      const [figure, { name, most, colour }] = [piece.orientations[0], piece];
      const pictures = layers(figure, (k) => this.#cell(colour, figure.spots[k]));
      const caption = most === 1 ? name : `${name} × ${most ?? "∞"}`;
      return html("figure", {}, html("div", {}, ...pictures), html("figcaption", {}, caption));
    });
    stage.replaceChildren(
      this.board,
      html("p", { class: "rules" }, puzzle.rules.join(" ")),
      html("div", { class: "tray solids", role: "group", "aria-label": "Pieces" }, ...pieces),
    );
  }

  #cell(fill, spot) {
    const shape = (size, attributes) =>
      this.puzzle.round
        ? svg("circle", { r: size / Math.SQRT2, ...attributes })
        : svg("rect", { x: -size / 2, y: -size / 2, width: size, height: size, ...attributes });
    const body = shape(1, fill ? { fill } : { class: "region" });
    return spot ? [body, shape(0.6, { fill: spot })] : [body];
  }

  #key = (cell) => String([reduced(cell.slice(0, 3), this.puzzle.joins), cell[3]]);

  #cells([piece, orientation, ...at]) {
    const { cells } = this.puzzle.pieces[piece].orientations[orientation];
    return cells.map((cell) => this.#key(cell.map((value, k) => value + (at[k] ?? 0))));
  }

  #draw(hinted) {
    const { region, pieces } = this.puzzle;
    const [owners, copies] = [new Map(), pieces.map(() => 0)];
    for (const row of this.#position) {
      const { name, colour, most } = pieces[row[0]];
      const label = name.slice(0, 8) + (most === 1 ? "" : `·${(copies[row[0]] += 1)}`);
      for (const cell of this.#cells(row)) owners.set(cell, { label, colour });
    }
    const marked = new Set(hinted.flatMap((row) => this.#cells(row)));
    const pictures = layers(region, (number) => {
      const key = this.#key(region.cells[number]);
      const { label, colour } = owners.get(key) ?? {};
      const nodes = this.#cell(colour, region.spots[number]);
      const size = label && Math.min(0.42, 1.3 / label.length) / 16;
      if (label) nodes.push(svg("text", { transform: `scale(${size})` }, label));
      if (marked.has(key)) nodes.push(svg("circle", { class: "hinted", r: 0.36 }));
      return nodes;
    });
    const caption = (k) => `Layer ${k + 1}${pictures.length > 1 && !k ? ", the bottom" : ""}`;
    this.board.replaceChildren(
      ...pictures.map((each, k) => html("figure", {}, each, html("figcaption", {}, caption(k)))),
    );
  }

  begin() {}

  mark() {}

  key() {}

  show(position) {
    this.#position = position;
    this.#draw([]);
  }

  hint(step) {
    this.#draw(!step ? [] : (step.remove ?? [step.place]));
  }

  after(position, step) {
    if (step.place) return [...position, step.place];
    return without(position, step.remove, this.puzzle.joins);
  }
}
