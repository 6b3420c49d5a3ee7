// The pieces that are not on the board, each lying in some orientation.

import { html, keepingFocus, svg } from "./dom.js";

const MOST_EMPTY_SLOTS = 8;

export class Tray {
  /**
   * @param {import("./shapes.js").Shapes} shapes
   * @param {(event: PointerEvent, piece: number) => void} pressed
   */
  constructor(shapes, pressed) {
    this.shapes = shapes;
    this.lying = shapes.pieces.map(() => 0);
    const boxes = shapes.pieces.flatMap((piece) => (piece.fixed ? [] : piece.orientations));
    const extents = boxes.map(({ box }) => Math.max(box[2] - box[0], box[3] - box[1]));
    /** The side of a slot's picture, in which the largest piece fits. */
    this.span = 1.06 * Math.max(0, ...extents);
    this.pictures = shapes.pieces.map(() => svg("svg", { "aria-hidden": "true" }));
    this.captions = shapes.pieces.map(() => html("span"));
    this.slots = shapes.pieces.map(({ name }, piece) => {
      const attributes = { class: "slot", "data-piece": piece, "data-focus": `slot ${piece}` };
      const slot = html("button", attributes, this.pictures[piece], this.captions[piece]);
      slot.title = name;
      slot.onpointerdown = (event) => slot.disabled || pressed(event, piece);
      return slot;
    });
    this.node = html("div", { class: "tray", role: "group", "aria-label": "Pieces" });
    const scroll = (/** @type {WheelEvent} */ { deltaY }) => this.node.scrollBy(deltaY, 0);
    this.node.addEventListener("wheel", scroll, { passive: true });
  }

  /** @param {Row[]} rows each a piece and its orientation */
  fill(rows) {
    const loose = rows.filter(([piece]) => !this.shapes.pieces[piece].fixed);
    keepingFocus(() => this.node.replaceChildren(...loose.map(([piece]) => this.slots[piece])));
    this.node.classList.toggle("few", loose.length <= 4);
    for (const row of loose) this.lay(row);
  }

  /** @param {number} piece */
  row(piece) {
    return [piece, this.lying[piece]];
  }

  /**
   * Lay a piece in an orientation. Gives its new picture.
   * @param {Row} row
   */
  lay(row) {
    const [left, top, right, bottom] = this.shapes.of(row).box;
    const [picture, shape, { span }] = [this.pictures[row[0]], this.shapes.draw(row), this];
    const viewBox = [(left + right - span) / 2, (top + bottom - span) / 2, span, span];
    this.lying[row[0]] = row[1];
    picture.setAttribute("viewBox", viewBox.join(" "));
    picture.replaceChildren(shape);
    return shape;
  }

  /** @param {Position} position */
  show(position) {
    const used = this.slots.map(() => 0);
    for (const [piece] of position) used[piece] += 1;
    this.slots.forEach((slot, piece) => {
      const { name, most } = this.shapes.pieces[piece];
      const left = most === null ? "∞" : most - used[piece];
      this.captions[piece].textContent = most === 1 ? name : `${name} × ${left}`;
      slot.disabled = left === 0;
      slot.hidden = left === 0 && this.slots.length > MOST_EMPTY_SLOTS;
    });
    // With no piece to give the focus to, keys can still scroll the tray.
    this.node.tabIndex = this.slots.every((slot) => slot.disabled || !slot.isConnected) ? 0 : -1;
    this.node.classList.toggle("many", this.slots.length > 6);
  }

  focus() {
    this.node.querySelector(/** @type {"button"} */ (".slot:enabled"))?.focus();
  }

  /**
   * Mark the piece that a hint places, and bring it into view, lying as it is needed.
   * @param {Row | undefined} row
   */
  offer(row) {
    for (const [piece, slot] of this.slots.entries()) {
      slot.classList.toggle("wanted", piece === row?.[0]);
    }
    if (!row) return;
    this.lay(row);
    const slot = this.slots[row[0]].getBoundingClientRect();
    const tray = this.node.getBoundingClientRect();
    if (slot.left < tray.left || slot.right > tray.right) {
      this.node.scrollLeft += (slot.left + slot.right - tray.left - tray.right) / 2;
    }
  }

  /**
   * Whether a pointer is over the tray.
   * @param {PointerEvent} event
   */
  holds({ clientX: x, clientY: y }) {
    const { left, top, right, bottom } = this.node.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom;
  }

  /**
   * A finger that drags a piece scrolls the tray for as long as it is inside. The browser may not
   * do that itself, as it would then take every drag that starts sideways.
   * @param {PointerEvent} before
   * @param {PointerEvent} now
   */
  scrollWith(before, now) {
    if (now.pointerType === "mouse" || !this.holds(now)) return;
    this.node.scrollLeft += before.clientX - now.clientX;
  }
}
