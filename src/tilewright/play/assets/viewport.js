// The part of the plane that the editor's canvas shows. Only the user moves it.

import { filled, svg } from "./dom.js";

/** @import { Grid } from "./grid.js" */
/** @typedef {{left: number, top: number, scale: number}} View `scale` is units per pixel */

const MOST_GRID_CELLS = 40_000;
/** The most and the fewest pixels for one period of the lattice. */
const CLOSEST = 400;
const FARTHEST = 2;

export class Viewport {
  /** @type {View} */
  view = { left: 0, top: 0, scale: 1 };
  #width = 0;
  #height = 0;
  /** @type {Grid | null} */
  #grid = null;
  /** @type {number[] | null} The box for which the grid's lines were drawn. */
  #ruled = null;
  /** @type {(() => void) | null} A fit that has to wait until the canvas is on show. */
  #waiting = null;

  /** @param {SVGSVGElement} node */
  constructor(node) {
    this.node = node;
    this.paper = svg("rect", { class: "region" });
    this.lines = svg("path", { class: "grid" });
    new ResizeObserver(() => this.#measure()).observe(node);
  }

  /** As [left, top, right, bottom]. */
  get box() {
    const { left, top, scale } = this.view;
    return [left, top, left + scale * this.#width, top + scale * this.#height];
  }

  get centre() {
    const [left, top, right, bottom] = this.box;
    return [(left + right) / 2, (top + bottom) / 2];
  }

  /** @param {Grid} grid */
  use(grid) {
    if (grid.steps !== this.#grid?.steps) this.#ruled = null;
    this.#grid = grid;
  }

  /**
   * Show all of some cells, with at least `periods` across. Without cells, show the origin.
   * @param {string[]} cells
   * @param {number} periods
   */
  fit(cells, periods) {
    this.#waiting = null;
    this.#measure();
    const [grid, width, height] = [this.#grid, this.#width, this.#height];
    if (!grid || !this.node.checkVisibility()) {
      this.#waiting = () => this.fit(cells, periods);
      return;
    }
    const { unit } = grid;
    const least = (periods * unit) / Math.min(width, height);
    if (!cells.length)
      return this.moveTo({ left: -unit, top: unit - least * height, scale: least });
    const [left, top, right, bottom] = grid.bounds(cells);
    const across = (right - left + 2 * unit) / width;
    const scale = Math.max(least, across, (bottom - top + 2 * unit) / height);
    const corner = [left + right - scale * width, top + bottom - scale * height];
    this.moveTo({ left: corner[0] / 2, top: corner[1] / 2, scale });
  }

  /**
   * @param {number} factor above 1, more of the plane shows
   * @param {Point} about the point that stays where it is
   */
  zoom(factor, [x, y] = this.centre) {
    const { left, top, scale: before } = this.view;
    const unit = this.#grid?.unit ?? 1;
    const farthest = Math.max(before, unit / FARTHEST);
    const scale = Math.min(Math.max(before * factor, unit / CLOSEST), farthest);
    const ratio = scale / before;
    this.moveTo({ left: x + (left - x) * ratio, top: y + (top - y) * ratio, scale });
  }

  /**
   * Drag the plane by some pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const { left, top, scale } = this.view;
    this.moveTo({ left: left - dx * scale, top: top - dy * scale, scale });
  }

  /**
   * Pan no further than it takes to show a box.
   * @param {number[]} wanted
   */
  reveal(wanted) {
    const { box, view } = this;
    const [dx, dy] = [0, 1].map(
      (k) => Math.min(0, wanted[k] - box[k]) + Math.max(0, wanted[k + 2] - box[k + 2]),
    );
    this.moveTo({ left: view.left + dx, top: view.top + dy, scale: view.scale });
  }

  /** @param {View} view */
  moveTo(view) {
    this.view = view;
    this.#waiting = null;
    const [x, y, right, bottom] = this.box;
    const [width, height] = [right - x, bottom - y];
    this.node.setAttribute("viewBox", [x, y, width, height].join(" "));
    filled(this.paper, { x, y, width, height });
    this.#rule();
  }

  /** Lines are drawn a little beyond the view, so that a pan seldom has to draw them again. */
  #rule() {
    const [grid, box, ruled] = [this.#grid, this.box, this.#ruled];
    if (!grid) return;
    if (ruled && box.every((at, k) => (k < 2 ? at >= ruled[k] : at <= ruled[k]))) return;
    const [width, height] = [box[2] - box[0], box[3] - box[1]];
    const cells = Math.abs((width * height * grid.kinds.length) / grid.unit / grid.steps[1][1]);
    const spare = Math.min(width, height) / 8;
    const wider = box.map((at, k) => (k < 2 ? at - spare : at + spare));
    this.#ruled = cells > MOST_GRID_CELLS ? null : wider;
    this.lines.setAttribute("d", this.#ruled ? grid.path(grid.near(wider)) : "");
  }

  /** When only the height changes, as when a message grows, the cells stay where they are. */
  #measure() {
    const { width, height } = this.node.getBoundingClientRect();
    if (!width || !height) return;
    const turned = this.#width && width !== this.#width;
    const shift = turned ? [(width - this.#width) / 2, (height - this.#height) / 2] : [0, 0];
    [this.#width, this.#height] = [width, height];
    if (this.#waiting) this.#waiting();
    else this.pan(shift[0], shift[1]);
  }
}
