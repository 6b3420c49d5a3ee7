// The board of a tiling puzzle. A position lists the placements on it, the latest last.

import { ARROWS, follow, html, pointIn, svg } from "./dom.js";
import { Shapes, hatching, painted, without } from "./shapes.js";
import { Tray } from "./tray.js";

export class FlatBoard {
  advice = "Drag pieces from the tray. Click one to choose it, and again to turn it.";
  #position = [];
  /** The piece in hand: {piece} in the tray, or {piece, index, pivot} on the board. */
  #chosen = null;
  #carried = null;
  #giveUp = () => {};

  constructor(puzzle, stage, moved) {
    this.moved = moved;
    this.shapes = new Shapes(puzzle);
    this.tray = new Tray(this.shapes, (event, piece) => this.#press(event, { piece }));
    const [x, y, width, height] = puzzle.box;
    const margin = 0.04 * Math.max(width, height);
    this.box = [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
    this.placed = svg("g", { class: "placed" });
    this.marks = svg("path", { class: "marks", fill: "url(#hatching)" });
    this.hints = svg("g", { class: "hints" });
    this.shadow = svg("g", { class: "shadow" });
    const ground = ["region", "optional", "grid"].map((name) =>
      svg("path", { class: name, d: puzzle[name] }),
    );
    const rim = svg("path", { class: "rim", d: puzzle.region });
    this.board = svg("svg", { class: "board flat", viewBox: this.box.join(" "), role: "group" });
    this.board.append(
      hatching(margin / 2.5),
      ground[0],
      painted(puzzle.paint),
      ...ground.slice(1),
      rim,
      this.placed,
      svg("path", { class: "zones", d: puzzle.zones }),
      this.marks,
      this.shadow,
      this.hints,
    );
    if (puzzle.joins.length) {
      const inside = svg("path", { d: puzzle.region, "clip-rule": "evenodd" });
      this.board.append(svg("clipPath", { id: "inside" }, inside));
      for (const layer of [this.placed, this.shadow, this.hints]) {
        layer.setAttribute("clip-path", "url(#inside)");
      }
    }
    this.board.style.aspectRatio = `${this.box[2]} / ${this.box[3]}`;
    this.hand = svg("svg", { class: "hand" });
    this.tools = Object.entries({ turn: "↻ Turn", flip: "⇄ Flip", back: "Take back" }).map(
      ([name, label]) => html("button", { id: name }, label),
    );
    for (const tool of this.tools) {
      tool.onclick = () => (tool.id === "back" ? this.#takeBack() : this.#reorient(tool.id));
    }
    stage.replaceChildren(
      this.board,
      ...(puzzle.rules.length ? [html("p", { class: "rules" }, puzzle.rules.join(" "))] : []),
      html("div", { class: "tools" }, ...this.tools),
      this.tray.node,
      this.hand,
    );
    for (const node of [this.board, this.tray.node]) {
      node.oncontextmenu = (event) => event.preventDefault();
      node.addEventListener("focusin", ({ target }) => {
        const { piece, index } = target.dataset;
        const handle = { piece: Number(piece), index: index && Number(index) };
        if (piece && !this.#isChosen(handle)) this.#choose(handle);
      });
    }
  }

  begin({ tray }) {
    this.tray.fill(tray);
  }

  show(position) {
    this.#giveUp();
    const known = new Set(this.#position.map(String));
    this.#position = position;
    this.marks.setAttribute("d", "");
    this.placed.replaceChildren(...position.map((row, index) => this.#piece(row, index, known)));
    this.tray.show(position);
    this.#choose(null);
  }

  #at(row, attributes, named) {
    const transform = `translate(${this.shapes.centre(row)})`;
    const echoes = this.shapes
      .echoes(row)
      .map((shift) => svg("g", { transform: `translate(${shift})` }, this.shapes.draw(row, named)));
    return svg("g", { ...attributes, transform }, this.shapes.draw(row, named), ...echoes);
  }

  #piece(row, index, known) {
    const { name, fixed } = this.shapes.pieces[row[0]];
    const node = this.#at(
      row,
      { class: fixed ? "piece fixed" : "piece", "aria-label": name },
      true,
    );
    node.classList.toggle("new", !known.has(String(row)));
    if (fixed) return node;
    Object.assign(node.dataset, { piece: row[0], index, row });
    node.setAttribute("tabindex", 0);
    node.setAttribute("role", "button");
    node.onpointerdown = (event) => this.#press(event, { piece: row[0], index });
    return node;
  }

  mark({ marks }) {
    this.marks.setAttribute("d", marks);
  }

  hint(step) {
    const rows = !step ? [] : (step.remove ?? [step.place]);
    const kind = step?.place ? "hinted place" : "hinted remove";
    this.hints.replaceChildren(
      ...rows.map((row) => this.#at(row, { class: kind, "data-row": row })),
    );
    this.tray.only("wanted", step?.place?.[0]);
    if (step?.place) this.tray.offer(step.place);
  }

  after(position, step) {
    if (step.place) return [...position, step.place];
    return without(position, step.remove, this.shapes.joins);
  }

  /** Whether the key was of use. */
  key({ key, target }) {
    const move = { r: "turn", f: "flip" }[key.toLowerCase()];
    if (this.#carried && key === "Escape") this.#giveUp();
    else if (!this.#chosen) return false;
    else if (move) this.#reorient(move);
    else if (this.#carried) return false;
    else if (this.#chosen.index !== undefined) return this.#keyOnBoard(key, target);
    else if ((key === "Enter" || key === " ") && target.matches(".slot")) {
      const [x, y, width, height] = this.box;
      this.#put(this.shapes.snapped(this.#row(), [x + width / 2, y + height / 2]));
    } else return false;
    return true;
  }

  #keyOnBoard(key, target) {
    const row = this.#row();
    if (ARROWS[key]) {
      const next = this.shapes.nudged(row, ARROWS[key]);
      if (this.#overBoard(next)) this.#put(next);
    } else if (key.toLowerCase() === "g") {
      const alike = this.shapes.alike(row);
      const next = alike[(alike.indexOf(row[1]) + 1) % alike.length];
      this.#put(this.shapes.snapped(row, this.shapes.centre(row), [next]));
    } else if (key === "Delete" || key === "Backspace") this.#takeBack();
    else if (key === "Enter" && target.matches(".piece")) {
      this.tray.node.querySelector(".slot:enabled")?.focus();
    } else return false;
    return true;
  }

  #press(press, handle) {
    if (press.button === 1) return;
    this.#giveUp();
    const again = this.#isChosen(handle);
    if (!again) this.#choose(handle);
    if (press.button === 2) return this.#reorient("flip");
    const node = this.#node();
    // A piece is held where it was pressed, or by its middle if that was beside it.
    const onIt = press.target.closest(".shape");
    const grab = onIt ? pointIn(onIt, press) : this.shapes.of(this.#row()).room.slice(0, 2);
    const carried = { row: this.#row(), grab };
    this.#giveUp = follow(press, {
      click: () => again && this.#reorient("turn"),
      begin: () => {
        this.#carried = carried;
        this.hand.replaceChildren(svg("g", {}, this.shapes.draw(carried.row, true)));
        node.classList.add("lifted");
        this.board.classList.add("dragging");
      },
      drag: (event) => this.#carry(Object.assign(carried, { event })),
      end: () => {
        this.#carried = null;
        this.hand.replaceChildren();
        this.shadow.replaceChildren();
        node.classList.remove("lifted");
        this.board.classList.remove("dragging");
      },
      drop: () => (carried.landing ? this.#put(carried.landing) : this.#takeBack(carried.row)),
    });
  }

  #carry(carried) {
    const { row, grab, event } = carried;
    const centre = pointIn(this.board, event).map((at, k) => at - grab[k]);
    const { a: scale, e, f } = this.board.getScreenCTM().translate(...centre);
    this.hand.firstChild.setAttribute("transform", `translate(${e} ${f}) scale(${scale})`);
    const near = this.shapes.snapped(row, centre);
    carried.landing = this.#overBoard(near) ? near : null;
    this.shadow.replaceChildren(...(carried.landing ? [this.#at(near, {})] : []));
  }

  #overBoard(row) {
    return this.shapes
      .centre(row)
      .every((at, k) => at > this.box[k] && at < this.box[k] + this.box[k + 2]);
  }

  #reorient(move) {
    const row = this.#carried?.row ?? this.#row();
    const next = [row[0], this.shapes.of(row)[move]];
    if (next[1] === undefined) return;
    let node;
    if (this.#carried) {
      this.hand.firstChild.replaceChildren((node = this.shapes.draw(next, true)));
      this.#carry(Object.assign(this.#carried, { row: next }));
    } else if (this.#chosen.index === undefined) node = this.tray.lay(next);
    else {
      // Turning about one point throughout keeps the piece from wandering as it snaps.
      const pivot = this.#chosen.pivot ?? this.shapes.centre(row);
      this.#put(this.shapes.snapped(next, pivot));
      this.#chosen.pivot = pivot;
      node = this.#node().firstChild;
    }
    this.shapes.swing(node, row[0], move);
  }

  #others() {
    return this.#position.filter((_, index) => index !== this.#chosen.index);
  }

  #put(row) {
    if (String(row) === String(this.#row())) return;
    const position = [...this.#others(), row];
    this.moved(position);
    this.#choose({ piece: row[0], index: position.length - 1 });
    this.#node().classList.remove("new");
    this.#node().focus({ preventScroll: true });
  }

  #takeBack(row = this.#row()) {
    if (this.#chosen.index !== undefined) this.moved(this.#others());
    this.tray.lay(row);
    this.#choose({ piece: row[0] });
    this.#node().focus({ preventScroll: true });
  }

  #row() {
    return this.#position[this.#chosen.index] ?? this.tray.row(this.#chosen.piece);
  }

  #node() {
    return this.placed.children[this.#chosen.index] ?? this.tray.slots[this.#chosen.piece];
  }

  #isChosen({ piece, index }) {
    return this.#chosen?.piece === piece && this.#chosen.index === index;
  }

  #choose(handle) {
    this.#chosen = handle;
    this.board.parentNode.querySelector(".chosen")?.classList.remove("chosen");
    if (handle) this.#node().classList.add("chosen");
    const may = handle ? { ...this.shapes.of(this.#row()), back: handle.index } : {};
    for (const tool of this.tools) tool.disabled = may[tool.id] === undefined;
  }
}
