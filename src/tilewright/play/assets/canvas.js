// Painting the cells of one shape, by mouse, fingers or keys.

import { ARROWS, svg } from "./dom.js";
import { numbers } from "./grid.js";
import { pointIn } from "./pointer.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Picture
 * @property {import("./grid.js").Grid} grid
 * @property {Cells} shape
 * @property {Cells} beneath shown in grey
 * @property {(colour: string) => string} fill
 * @property {string} subject each subject has a view of its own
 * @property {number} periods how many show across, at least, when the view is first set
 */
/** @typedef {{first: string, point: Point, rubs: boolean, cells: Set<string>}} Stroke */

export class Canvas {
  /** The colour to paint with, and what a drag does. */
  brush = { colour: "", tool: /** @type {"cells" | "block" | "move"} */ ("cells") };
  #picture;
  /** @type {Map<string, import("./viewport.js").View>} By subject. */
  #views = new Map();
  /** @type {Map<number, PointerEvent>} The latest event of each pointer that is down. */
  #pointers = new Map();
  /** @type {string | null} The cell that the keys are on. */
  #cursor = null;
  /** @type {Stroke | null} */
  #stroke = null;

  /**
   * @param {SVGSVGElement} node
   * @param {Picture} picture to begin with
   * @param {(shape: Cells) => void} painted hears of each finished stroke
   */
  constructor(node, picture, painted) {
    this.node = node;
    this.painted = painted;
    this.viewport = new Viewport(node);
    this.ghost = svg("path", { class: "ghost" });
    this.cursor = svg("path", { class: "cursor" });
    this.cells = svg("g");
    node.append(this.viewport.paper, this.ghost, this.viewport.lines, this.cells, this.cursor);
    node.onpointerdown = (event) => this.#press(event);
    node.onpointermove = (event) => this.#move(event);
    node.onpointerup = node.onpointercancel = (event) => this.#release(event);
    node.oncontextmenu = (event) => event.preventDefault();
    node.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    node.onkeydown = (event) => {
      if (this.#key(event)) event.preventDefault();
    };
    this.#picture = { ...picture, subject: "" };
    this.show(picture);
  }

  /** @param {Picture} picture */
  show(picture) {
    const before = this.#picture.subject;
    this.#picture = picture;
    this.viewport.use(picture.grid);
    if (picture.subject !== before) {
      this.#views.set(before, this.viewport.view);
      const view = this.#views.get(picture.subject);
      if (view) this.viewport.moveTo(view);
      else this.fit();
      this.#point(null);
    }
    this.ghost.setAttribute("d", picture.grid.path(Object.keys(picture.beneath)));
    this.#draw(picture.shape);
  }

  /** Show all that is painted. */
  fit() {
    const { shape, beneath, periods } = this.#picture;
    this.viewport.fit([...Object.keys(shape), ...Object.keys(beneath)], periods);
  }

  /** @param {Cells} shape */
  #draw(shape) {
    this.cells.replaceChildren(...this.#picture.grid.painted(shape, this.#picture.fill));
  }

  /**
   * A stroke that starts on a cell which the brush would not change rubs out.
   * @param {Point} point
   */
  #begin(point) {
    const first = this.#picture.grid.at(point);
    const rubs = this.#picture.shape[first] === this.brush.colour;
    const stroke = { first, point, rubs, cells: new Set() };
    this.#reach(stroke, first);
    return stroke;
  }

  /**
   * @param {Stroke} stroke
   * @param {string} cell
   */
  #reach(stroke, cell) {
    if (this.brush.tool !== "block") stroke.cells.add(cell);
    else stroke.cells = new Set(this.#picture.grid.periods(numbers(stroke.first), numbers(cell)));
  }

  /** @param {Stroke} stroke */
  #result({ cells, rubs }) {
    const shape = { ...this.#picture.shape };
    for (const cell of cells) {
      if (rubs) delete shape[cell];
      else shape[cell] = this.brush.colour;
    }
    return shape;
  }

  /**
   * A second finger, or any mouse button but the first, moves the view.
   * @param {PointerEvent} event
   */
  #press(event) {
    this.node.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    const paints = event.button === 0 && this.#pointers.size === 1 && this.brush.tool !== "move";
    this.#stroke = paints ? this.#begin(pointIn(this.node, event)) : null;
    this.#draw(this.#stroke ? this.#result(this.#stroke) : this.#picture.shape);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    if (this.#stroke) return this.#drag(this.#stroke, pointIn(this.node, event));
    const fingers = this.#pointers.size;
    this.viewport.pan((event.x - before.x) / fingers, (event.y - before.y) / fingers);
    const other = [...this.#pointers.values()].find((each) => each !== event);
    if (!other) return;
    const [was, is] = [before, event].map(({ x, y }) => Math.hypot(x - other.x, y - other.y));
    const middle = { clientX: (event.x + other.x) / 2, clientY: (event.y + other.y) / 2 };
    if (was && is) this.viewport.zoom(was / is, pointIn(this.node, middle));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const stroke = this.#stroke;
    this.#pointers.delete(event.pointerId);
    this.#stroke = null;
    if (stroke && event.type === "pointerup") this.painted(this.#result(stroke));
    else this.#draw(this.#picture.shape);
  }

  /**
   * @param {Stroke} stroke
   * @param {Point} to
   */
  #drag(stroke, to) {
    const [from, { box }] = [stroke.point, this.viewport];
    const point = to.map((at, k) => Math.min(Math.max(at, box[k]), box[k + 2]));
    // A quick pointer skips cells, so the way between its reports is walked.
    const distance = Math.hypot(point[0] - from[0], point[1] - from[1]);
    const stops = this.brush.tool === "block" ? 1 : Math.ceil(20 * distance);
    for (let n = 1; n <= stops; n++) {
      const stop = from.map((at, k) => at + ((point[k] - at) * n) / stops);
      this.#reach(stroke, this.#picture.grid.at(stop));
    }
    stroke.point = point;
    this.#draw(this.#result(stroke));
  }

  /**
   * Scrolling pans. With Ctrl it zooms, which is also how a touchpad reports a pinch.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    event.preventDefault();
    if (this.#stroke) return;
    if (!event.ctrlKey) this.viewport.pan(-event.deltaX, -event.deltaY);
    else this.viewport.zoom(Math.exp(event.deltaY / 300), pointIn(this.node, event));
  }

  /** @param {string | null} cell */
  #point(cell) {
    const { grid } = this.#picture;
    this.#cursor = cell;
    this.cursor.setAttribute("d", cell ? grid.path([cell]) : "");
    if (cell) this.viewport.reveal(grid.bounds([cell]));
  }

  /**
   * Whether the key was of use. Left and right go through the cells of a period.
   * @param {KeyboardEvent} event
   */
  #key({ key }) {
    if (!ARROWS[key] && key !== " " && key !== "Enter") return false;
    const { grid } = this.#picture;
    if (!this.#cursor) this.#point(grid.at(this.viewport.centre));
    else if (ARROWS[key]) {
      const [[x, y, kind], [dx, dy]] = [numbers(this.#cursor), ARROWS[key]];
      const kinds = grid.kinds.length;
      const column = x + Math.floor((kind + dx) / kinds);
      this.#point(`${column},${y - dy},${(kind + dx + kinds) % kinds}`);
    } else this.painted(this.#result(this.#begin(grid.centre(this.#cursor))));
    return true;
  }
}
