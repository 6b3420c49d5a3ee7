// Painting the cells of one shape. A shape is an object from "x,y,kind" to a colour, or to "".

import { ARROWS, pointIn, svg } from "./dom.js";

const numbers = (cell) => cell.split(",").map(Number);
const MOST_GRID_CELLS = 60_000;

/** A flat lattice on the screen: two steps, and the corners of each cell of one period. */
export class Grid {
  constructor({ steps, kinds }) {
    Object.assign(this, { steps, kinds });
  }

  corners(cell) {
    const [[x, y, kind], [a, b]] = [numbers(cell), this.steps];
    return this.kinds[kind].map((point) => point.map((at, k) => at + x * a[k] + y * b[k]));
  }

  centre(cell) {
    const corners = this.corners(cell);
    return [0, 1].map((k) => corners.reduce((sum, at) => sum + at[k], 0) / corners.length);
  }

  path(cells) {
    const loop = (cell) => this.corners(cell).map((at) => at.map((value) => value.toFixed(3)));
    return cells.map((cell) => `M${loop(cell).join(" ")}Z`).join("");
  }

  /** As [left, top, right, bottom]. */
  bounds(cells) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const point of cells.flatMap((cell) => this.corners(cell))) {
      point.forEach((at, k) => {
        box[k] = Math.min(box[k], at);
        box[k + 2] = Math.max(box[k + 2], at);
      });
    }
    return box;
  }

  /** The cells of the periods that reach into a box. */
  near([left, top, right, bottom]) {
    const [[a, b], cells] = [this.steps, []];
    for (let y = Math.floor(bottom / b[1]) - 1; y <= top / b[1] + 1; y++) {
      const [first, last] = [left, right].map((at) => Math.floor((at - y * b[0]) / a[0]));
      for (let x = first - 1; x <= last + 1; x++) cells.push(...this.periods([x, y], [x, y]));
    }
    return cells;
  }

  /** The cells of the parallelogram of periods between two corners. */
  periods([x0, y0], [x1, y1]) {
    const cells = [];
    for (let y = Math.min(y0, y1); y <= Math.max(y0, y1); y++) {
      for (let x = Math.min(x0, x1); x <= Math.max(x0, x1); x++) {
        cells.push(...this.kinds.map((_, kind) => `${x},${y},${kind}`));
      }
    }
    return cells;
  }

  at([x, y]) {
    return this.near([x, y, x, y]).find((cell) =>
      this.corners(cell).every(([ax, ay], k, all) => {
        const [bx, by] = all[(k + 1) % all.length];
        return (bx - ax) * (y - ay) - (by - ay) * (x - ax) <= 1e-3;
      }),
    );
  }

  /** A path for each colour in a shape. */
  painted(shape, fill) {
    const groups = Map.groupBy(Object.keys(shape), (cell) => shape[cell]);
    return [...groups].map(([colour, cells]) =>
      svg("path", { class: "cells", d: this.path(cells), fill: fill(colour) }),
    );
  }
}

export class Canvas {
  /** The colour to paint with, and whether a drag fills a block. */
  brush = { colour: "", block: false };
  #cursor = null;
  #stroke = null;

  /** `painted(shape)` hears of each finished stroke. */
  constructor(node, painted) {
    Object.assign(this, { node, painted });
    [this.lines, this.ghost, this.cursor] = ["grid", "ghost", "cursor"].map((name) =>
      svg("path", { class: name }),
    );
    this.paper = svg("rect", { class: "region" });
    this.cells = svg("g");
    node.append(this.paper, this.ghost, this.lines, this.cells, this.cursor);
    node.onpointerdown = (event) => event.button === 0 && this.#press(event);
    node.onpointermove = (event) => this.#stroke && this.#drag(pointIn(node, event));
    node.onpointerup = () => this.#stroke && this.#finish();
    node.onpointercancel = () => {
      this.#stroke = null;
      this.#draw(this.shape);
    };
    node.onkeydown = (event) => this.#key(event) && event.preventDefault();
  }

  /** `beneath` shows in grey. The view only grows while `subject` stays, so cells keep still. */
  show({ grid, shape, beneath, fill, subject, size }) {
    const fresh = subject !== this.subject;
    Object.assign(this, { grid, shape, fill, subject });
    const cells = [...Object.keys(shape), ...Object.keys(beneath)];
    const [left, top, right, bottom] = cells.length ? grid.bounds(cells) : [0, -1, 1, 0];
    const [unit, { width, height }] = [grid.steps[0][0], this.node.getBoundingClientRect()];
    const wanted = [left - unit, top - unit, right + unit, bottom + unit];
    const fits = this.box?.every((at, k) => (k < 2 ? at <= wanted[k] + 0.5 : at >= wanted[k] - 0.5));
    if (fresh || !fits) {
      const extent = [wanted[2] - wanted[0], wanted[3] - wanted[1]];
      const least = fresh ? (size * unit) / Math.min(width, height) : this.scale;
      this.scale = Math.max(least, extent[0] / width, extent[1] / height);
      const [w, h] = [this.scale * width, this.scale * height];
      const [x, y] = cells.length
        ? [(left + right - w) / 2, (top + bottom - h) / 2]
        : [-unit, unit - h];
      this.#frame([x, y, x + w, y + h]);
    }
    if (fresh) this.#point(null);
    this.ghost.setAttribute("d", grid.path(Object.keys(beneath)));
    this.#draw(shape);
  }

  zoom(factor) {
    const [left, top, right, bottom] = this.box;
    const [dx, dy] = [right - left, bottom - top].map((side) => (side * (factor - 1)) / 2);
    this.scale *= factor;
    this.#frame([left - dx, top - dy, right + dx, bottom + dy]);
  }

  #frame(box) {
    const [x, y, width, height] = [box[0], box[1], box[2] - box[0], box[3] - box[1]];
    const { steps, kinds } = this.grid;
    const crowd = Math.abs((width * height * kinds.length) / steps[0][0] / steps[1][1]);
    this.box = box;
    this.node.setAttribute("viewBox", [x, y, width, height].join(" "));
    for (const [name, value] of Object.entries({ x, y, width, height })) {
      this.paper.setAttribute(name, value);
    }
    this.lines.setAttribute("d", crowd > MOST_GRID_CELLS ? "" : this.grid.path(this.grid.near(box)));
  }

  #draw(shape) {
    this.cells.replaceChildren(...this.grid.painted(shape, this.fill));
  }

  /** A stroke that starts on a cell which the brush would not change rubs out. */
  #begin(cell, point) {
    const rubs = this.shape[cell] === this.brush.colour;
    this.#stroke = { first: cell, point, rubs, cells: new Set() };
    this.#reach(cell);
  }

  #reach(cell) {
    const stroke = this.#stroke;
    if (!this.brush.block) stroke.cells.add(cell);
    else stroke.cells = new Set(this.grid.periods(numbers(stroke.first), numbers(cell)));
  }

  #result() {
    const shape = { ...this.shape };
    for (const cell of this.#stroke.cells) {
      if (this.#stroke.rubs) delete shape[cell];
      else shape[cell] = this.brush.colour;
    }
    return shape;
  }

  #press(event) {
    const point = pointIn(this.node, event);
    this.node.setPointerCapture(event.pointerId);
    this.#begin(this.grid.at(point), point);
    this.#draw(this.#result());
  }

  #drag(to) {
    const from = this.#stroke.point;
    const point = to.map((at, k) => Math.min(Math.max(at, this.box[k]), this.box[k + 2]));
    // A quick pointer skips cells, so the way between its reports is walked.
    const stops = this.brush.block ? 1 : Math.ceil(20 * Math.hypot(point[0] - from[0], point[1] - from[1]));
    for (let n = 1; n <= stops; n++) {
      this.#reach(this.grid.at(from.map((at, k) => at + ((point[k] - at) * n) / stops)));
    }
    this.#stroke.point = point;
    this.#draw(this.#result());
  }

  #finish() {
    const shape = this.#result();
    this.#stroke = null;
    this.painted(shape);
  }

  #point(cell) {
    this.#cursor = cell;
    this.cursor.setAttribute("d", cell ? this.grid.path([cell]) : "");
  }

  /** Whether the key was of use. Left and right go through the cells of a period. */
  #key({ key }) {
    if (!ARROWS[key] && key !== " " && key !== "Enter") return false;
    const [left, top, right, bottom] = this.box;
    if (!this.#cursor) this.#point(this.grid.at([(left + right) / 2, (top + bottom) / 2]));
    else if (ARROWS[key]) {
      const [[x, y, kind], [dx, dy], n] = [numbers(this.#cursor), ARROWS[key], this.grid.kinds.length];
      this.#point(`${x + Math.floor((kind + dx) / n)},${y - dy},${(kind + dx + n) % n}`);
    } else {
      this.#begin(this.#cursor);
      this.#finish();
    }
    return true;
  }
}
