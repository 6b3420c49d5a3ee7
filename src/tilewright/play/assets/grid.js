// A flat lattice on the screen. A cell is named "x,y,kind", and a box is [left, top, right, bottom].

import { svg } from "./dom.js";

/** @param {string} cell */
export const numbers = (cell) => cell.split(",").map(Number);

export class Grid {
  /** @param {Lattice} lattice */
  constructor({ steps, kinds }) {
    this.steps = steps;
    this.kinds = kinds;
    /** The width of one period. */
    this.unit = steps[0][0];
  }

  /** @param {string} cell */
  corners(cell) {
    const [[x, y, kind], [a, b]] = [numbers(cell), this.steps];
    return this.kinds[kind].map((point) => point.map((at, k) => at + x * a[k] + y * b[k]));
  }

  /** @param {string} cell */
  centre(cell) {
    const corners = this.corners(cell);
    return [0, 1].map((k) => corners.reduce((sum, at) => sum + at[k], 0) / corners.length);
  }

  /** @param {string[]} cells */
  path(cells) {
    /** @param {string} cell */
    const loop = (cell) => this.corners(cell).map((at) => at.map((value) => value.toFixed(3)));
    return cells.map((cell) => `M${loop(cell).join(" ")}Z`).join("");
  }

  /** @param {string[]} cells */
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

  /**
   * The cells of the periods that reach into a box.
   * @param {number[]} box
   */
  near([left, top, right, bottom]) {
    const [a, b] = this.steps;
    const cells = [];
    for (let y = Math.floor(bottom / b[1]) - 1; y <= top / b[1] + 1; y++) {
      const [first, last] = [left, right].map((at) => Math.floor((at - y * b[0]) / a[0]));
      for (let x = first - 1; x <= last + 1; x++) cells.push(...this.periods([x, y], [x, y]));
    }
    return cells;
  }

  /**
   * The cells of the parallelogram of periods between two corners.
   * @param {number[]} one
   * @param {number[]} other
   */
  periods([x0, y0], [x1, y1]) {
    const cells = [];
    for (let y = Math.min(y0, y1); y <= Math.max(y0, y1); y++) {
      for (let x = Math.min(x0, x1); x <= Math.max(x0, x1); x++) {
        cells.push(...this.kinds.map((_, kind) => `${x},${y},${kind}`));
      }
    }
    return cells;
  }

  /** @param {Point} point */
  at([x, y]) {
    const near = this.near([x, y, x, y]);
    const found = near.find((cell) =>
      this.corners(cell).every(([ax, ay], k, all) => {
        const [bx, by] = all[(k + 1) % all.length];
        return (bx - ax) * (y - ay) - (by - ay) * (x - ax) <= 1e-3;
      }),
    );
    return found ?? near[0];
  }

  /**
   * A path for each colour in a shape.
   * @param {Cells} shape
   * @param {(colour: string) => string} fill
   */
  painted(shape, fill) {
    const groups = Map.groupBy(Object.keys(shape), (cell) => shape[cell]);
    return [...groups].map(([colour, cells]) =>
      svg("path", { class: "cells", d: this.path(cells), fill: fill(colour) }),
    );
  }
}
