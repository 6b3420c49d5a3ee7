// The board of a tiling puzzle. A position lists the placements on it, the latest last.

import { captions, choiceAt } from "./choices.js";
import { ARROWS, button, html, isIn, svg } from "./dom.js";
import { follow, pointIn, screenMatrix } from "./pointer.js";
import { afterStep, hatching, hintedRows, painted, Shapes } from "./shapes.js";
import { Tray } from "./tray.js";

/**
 * @typedef {object} Handle a piece in the tray, or one on the board
 * @property {number} piece
 * @property {number} [index] in the position, if it is on the board
 * @property {Point} [pivot] what it has been turned about
 */
/**
 * @typedef {object} Carried
 * @property {Row} row
 * @property {Point} grab where it is held, from its centre
 * @property {PointerEvent} event the pointer's latest
 * @property {Row | null} landing where it would lie if it were dropped now
 */

/** @implements {Board} */
export class FlatBoard {
  advice = "Drag pieces from the tray. Click one to choose it, and again to turn it.";
  /** @type {Position} */
  #position = [];
  /** @type {SVGGElement[]} The picture of each placement. */
  #nodes = [];
  /** @type {Handle | null} */
  #chosen = null;
  /** @type {Carried | null} */
  #carried = null;
  #giveUp = () => {};

  /**
   * @param {Omit<FlatPuzzle, "kind">} puzzle
   * @param {BoardListener} listener
   */
  constructor(puzzle, listener, shapes = new Shapes(puzzle)) {
    this.listener = listener;
    this.shapes = shapes;
    this.tray = new Tray(this.shapes, (event, piece) => this.#press(event, { piece }));
    const [x, y, width, height] = puzzle.box;
    const margin = 0.04 * Math.max(width, height);
    this.box = [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
    this.placed = svg("g", { class: "placed" });
    this.marks = svg("path", { class: "marks", fill: "url(#hatching)" });
    this.hints = svg("g", { class: "hints" });
    this.shadow = svg("g", { class: "shadow" });
    const viewBox = this.box.join(" ");
    this.node = svg(
      "svg",
      { class: "board flat", viewBox, role: "group", "aria-label": "Board" },
      hatching(margin / 2.5),
      svg("path", { class: "region", d: puzzle.region }),
      painted(puzzle.paint),
      svg("path", { class: "optional", d: puzzle.optional }),
      svg("path", { class: "grid", d: puzzle.grid }),
      svg("path", { class: "rim", d: puzzle.region }),
      this.placed,
      svg("path", { class: "zones", d: puzzle.zones }),
      this.marks,
      this.shadow,
      this.hints,
    );
    if (puzzle.joins.length) this.#clipTo(puzzle.region);
    if (puzzle.choices) this.#offer(puzzle.choices);
    /** The piece that is being carried, above the whole page. */
    this.hand = svg("g");
    this.tools = {
      turn: button("↻ Turn", () => this.#reorient("turn"), { id: "turn" }),
      flip: button("⇄ Flip", () => this.#reorient("flip"), { id: "flip" }),
      back: button("Take back", () => this.#takeBack(), { id: "back" }),
    };
    this.supply = [
      html("div", { class: "tools" }, ...Object.values(this.tools)),
      this.tray.node,
      svg("svg", { class: "hand" }, this.hand),
    ];
    for (const node of [this.node, this.tray.node]) {
      node.addEventListener("contextmenu", (event) => event.preventDefault());
    }
    this.tray.node.addEventListener("focusin", () => this.#chooseFocused());
  }

  /**
   * Pieces that cross a joined side show only inside the region.
   * @param {string} region
   */
  #clipTo(region) {
    const inside = svg("path", { d: region, "clip-rule": "evenodd" });
    this.node.append(svg("clipPath", { id: "inside" }, inside));
    for (const layer of [this.placed, this.shadow, this.hints]) {
      layer.setAttribute("clip-path", "url(#inside)");
    }
  }

  /** @param {Choices} choices */
  #offer(choices) {
    this.placed.before(captions(choices));
    this.node.classList.add("choosing");
    this.node.onpointerdown = (press) => {
      const parameters = choiceAt(choices, pointIn(this.node, press));
      if (!parameters || press.button !== 0 || isIn(press, ".piece")) return;
      const ignore = () => {};
      const click = () => this.listener.chose(parameters);
      follow(press, { click, begin: ignore, drag: ignore, end: ignore, drop: ignore });
    };
  }

  /** @param {GameState} state */
  begin({ tray = [] }) {
    this.tray.fill(tray);
  }

  /** @param {Position} position */
  show(position) {
    this.#giveUp();
    const focused = this.#focused();
    const known = new Set(this.#position.map(String));
    this.#position = position;
    this.#chosen = null;
    this.marks.setAttribute("d", "");
    this.#nodes = position.map((row, index) => this.#piece(row, index, !known.has(String(row))));
    this.placed.replaceChildren(...this.#nodes);
    this.tray.show(position);
    if (focused) this.#refocus(focused);
    this.#choose(this.#focused());
  }

  /**
   * Give the focus back to a piece, which may have gone to the tray or left it.
   * @param {Handle} handle
   */
  #refocus({ piece, index }) {
    const slot = this.tray.slots[piece];
    const stayed = index !== undefined && this.#position[index]?.[0] === piece;
    const onBoard = stayed ? index : this.#position.findLastIndex((row) => row[0] === piece);
    const inTray = !slot.disabled && (index === undefined || onBoard < 0);
    (inTray ? slot : this.#nodes[onBoard])?.focus({ preventScroll: true });
  }

  /**
   * A placement where it lies, and where it shows again across joined sides.
   * @param {Row} row
   * @param {Attributes} attributes
   * @param {boolean} named
   */
  #at(row, attributes, named = false) {
    const transform = `translate(${this.shapes.centre(row)})`;
    const echoes = this.shapes
      .echoes(row)
      .map((shift) => svg("g", { transform: `translate(${shift})` }, this.shapes.draw(row, named)));
    return svg("g", { ...attributes, transform }, this.shapes.draw(row, named), ...echoes);
  }

  /**
   * @param {Row} row
   * @param {number} index
   * @param {boolean} isNew
   */
  #piece(row, index, isNew) {
    const [piece] = row;
    const { name, fixed } = this.shapes.pieces[piece];
    const role = fixed ? "img" : "button";
    const node = this.#at(row, { class: "piece", role }, true);
    node.prepend(svg("title", {}, name));
    node.classList.toggle("new", isNew);
    node.classList.toggle("fixed", fixed);
    if (fixed) return node;
    Object.assign(node.dataset, { piece, index, row });
    node.tabIndex = 0;
    node.onpointerdown = (event) => this.#press(event, { piece, index });
    node.onfocus = () => this.#chooseFocused();
    return node;
  }

  /** @param {Verdict} verdict */
  mark({ marks = "" }) {
    this.marks.setAttribute("d", marks);
  }

  /** @param {Step | null} step */
  hint(step) {
    const kind = step?.place ? "hinted place" : "hinted remove";
    const outlines = hintedRows(step).map((row) =>
      this.#at(row, { class: kind, "data-row": String(row) }),
    );
    this.hints.replaceChildren(...outlines);
    this.tray.offer(step?.place);
  }

  /**
   * @param {Position} position
   * @param {Step} step
   */
  after(position, step) {
    return afterStep(position, step, this.shapes.joins);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const [{ key }, chosen] = [event, this.#chosen];
    if (this.#carried && key === "Escape") this.#giveUp();
    else if (!chosen) return false;
    else if (key.toLowerCase() === "r") this.#reorient("turn");
    else if (key.toLowerCase() === "f") this.#reorient("flip");
    else if (this.#carried) return false;
    else if (chosen.index !== undefined) return this.#keyOnBoard(event, chosen);
    else if ((key === "Enter" || key === " ") && isIn(event, ".slot")) {
      const [x, y, width, height] = this.box;
      this.#put(chosen, this.shapes.snapped(this.#row(chosen), [x + width / 2, y + height / 2]));
    } else return false;
    return true;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Handle} chosen
   */
  #keyOnBoard(event, chosen) {
    const [{ key }, row] = [event, this.#row(chosen)];
    if (ARROWS[key]) {
      const next = this.shapes.nudged(row, ARROWS[key]);
      if (this.#overBoard(next)) this.#put(chosen, next);
    } else if (key.toLowerCase() === "g") {
      const alike = this.shapes.alike(row);
      const next = alike[(alike.indexOf(row[1]) + 1) % alike.length];
      this.#put(chosen, this.shapes.snapped(row, this.shapes.centre(row), [next]));
    } else if (key === "Delete" || key === "Backspace") this.#takeBack();
    else if (key === "Enter" && isIn(event, ".piece")) this.tray.focus();
    else return false;
    return true;
  }

  /**
   * @param {PointerEvent} press
   * @param {Handle} handle
   */
  #press(press, handle) {
    if (press.button === 1) return;
    this.#giveUp();
    const again = this.#isChosen(handle);
    if (!again) this.#choose(handle);
    if (press.button === 2) return this.#reorient("flip");
    const [node, row] = [this.#nodeOf(handle), this.#row(handle)];
    // A piece is held where it was pressed, or by its middle if that was beside it.
    const shape = press.target instanceof Element ? press.target.closest(".shape") : null;
    const onIt = shape instanceof SVGGElement;
    const grab = onIt ? pointIn(shape, press) : this.shapes.of(row).room.slice(0, 2);
    /** @type {Carried} */
    const carried = { row, grab, event: press, landing: null };
    this.#giveUp = follow(press, {
      click: () => again && this.#reorient("turn"),
      begin: () => {
        this.#carried = carried;
        this.hand.replaceChildren(this.shapes.draw(row, true));
        node.classList.add("lifted");
        this.node.classList.add("dragging");
      },
      drag: (event) => {
        if (handle.index === undefined) this.tray.scrollWith(carried.event, event);
        carried.event = event;
        this.#carry(carried);
      },
      end: () => {
        this.#carried = null;
        this.hand.replaceChildren();
        this.shadow.replaceChildren();
        node.classList.remove("lifted");
        this.node.classList.remove("dragging");
      },
      drop: () =>
        carried.landing ? this.#put(handle, carried.landing) : this.#takeBack(carried.row),
    });
  }

  /** @param {Carried} carried */
  #carry(carried) {
    const { row, grab, event } = carried;
    const centre = pointIn(this.node, event).map((at, k) => at - grab[k]);
    const { a: scale, e, f } = screenMatrix(this.node).translate(centre[0], centre[1]);
    this.hand.setAttribute("transform", `translate(${e} ${f}) scale(${scale})`);
    const inTray = this.tray.holds(event);
    this.hand.classList.toggle("in-tray", inTray);
    const near = this.shapes.snapped(row, centre);
    carried.landing = !inTray && this.#overBoard(near) ? near : null;
    this.shadow.replaceChildren(...(carried.landing ? [this.#at(near, {})] : []));
  }

  /** @param {Row} row */
  #overBoard(row) {
    return this.shapes
      .centre(row)
      .every((at, k) => at > this.box[k] && at < this.box[k] + this.box[k + 2]);
  }

  /** @param {"turn" | "flip"} move */
  #reorient(move) {
    const [chosen, carried] = [this.#chosen, this.#carried];
    if (!chosen) return;
    const row = carried?.row ?? this.#row(chosen);
    const orientation = this.shapes.of(row)[move];
    if (orientation === undefined) return;
    const next = [row[0], orientation];
    let shape;
    if (carried) {
      shape = this.shapes.draw(next, true);
      this.hand.replaceChildren(shape);
      carried.row = next;
      this.#carry(carried);
    } else if (chosen.index === undefined) shape = this.tray.lay(next);
    else {
      // Turning about one point throughout keeps the piece from wandering as it snaps.
      const pivot = chosen.pivot ?? this.shapes.centre(row);
      const handle = this.#put(chosen, this.shapes.snapped(next, pivot));
      handle.pivot = pivot;
      shape = this.#nodeOf(handle).children[1]; // after its title
    }
    this.shapes.swing(shape, row[0], move);
  }

  /**
   * Move a piece to a place on the board. Gives its new handle.
   * @param {Handle} handle
   * @param {Row} row
   * @returns {Handle}
   */
  #put(handle, row) {
    if (String(row) === String(this.#row(handle))) return handle;
    const others = this.#position.filter((_, index) => index !== handle.index);
    this.listener.moved([...others, row]);
    const moved = { piece: row[0], index: others.length };
    this.#choose(moved);
    this.#nodeOf(moved).classList.remove("new");
    this.#nodeOf(moved).focus({ preventScroll: true });
    return moved;
  }

  /** @param {Row} [lying] how the chosen piece is to lie in the tray, if not as it does now */
  #takeBack(lying) {
    if (!this.#chosen) return;
    const { piece, index } = this.#chosen;
    const row = lying ?? this.#row(this.#chosen);
    if (index !== undefined) this.listener.moved(this.#position.toSpliced(index, 1));
    this.tray.lay(row);
    this.#choose({ piece });
    this.tray.slots[piece].focus({ preventScroll: true });
  }

  /** @param {Handle} handle */
  #row({ piece, index }) {
    return index === undefined ? this.tray.row(piece) : this.#position[index];
  }

  /** @param {Handle} handle */
  #nodeOf({ piece, index }) {
    return index === undefined ? this.tray.slots[piece] : this.#nodes[index];
  }

  /** @returns {Handle | null} */
  #focused() {
    const node = document.activeElement;
    if (!node?.matches(".piece, .slot")) return null;
    const piece = Number(node.getAttribute("data-piece"));
    const index = node.getAttribute("data-index");
    return index === null ? { piece } : { piece, index: Number(index) };
  }

  #chooseFocused() {
    const handle = this.#focused();
    if (handle && !this.#isChosen(handle)) this.#choose(handle);
  }

  /** @param {Handle} handle */
  #isChosen({ piece, index }) {
    return this.#chosen?.piece === piece && this.#chosen.index === index;
  }

  /** @param {Handle | null} handle */
  #choose(handle) {
    this.#chosen = handle;
    this.shapes.others = this.#position.filter((_, index) => index !== handle?.index);
    for (const holder of [this.node, this.tray.node]) {
      holder.querySelector(".chosen")?.classList.remove("chosen");
    }
    if (handle) this.#nodeOf(handle).classList.add("chosen");
    const lying = handle && this.shapes.of(this.#row(handle));
    this.tools.turn.ariaDisabled = String(lying?.turn === undefined);
    this.tools.flip.ariaDisabled = String(lying?.flip === undefined);
    this.tools.back.ariaDisabled = String(handle?.index === undefined);
  }
}
