// The board of an edge puzzle. A position has a row [tile, turns, column, row] for each place.

import { ARROWS, follow, html, pointIn, svg } from "./dom.js";
import { legend, sideDrawer } from "./sides.js";

const SIDE = 100;

export class EdgeBoard {
  advice = "Click a tile to turn it; drag it onto another to swap them.";
  caution = "Matches may drop on the way.";
  #position = [];
  #angles = [];
  #picked = null;
  #giveUp = () => {};

  constructor(puzzle, stage, moved) {
    this.puzzle = puzzle;
    this.moved = moved;
    this.drawSide = sideDrawer(puzzle.labels);
    this.tiles = puzzle.tiles.map((tile, number) => this.#tile(tile, number));
    const [width, height] = [puzzle.columns * SIDE, puzzle.rows * SIDE];
    this.layer = svg("g", {}, ...this.tiles);
    this.seams = svg("path", { class: "seams" });
    this.hints = svg("g", { class: "hints" });
    this.board = svg(
      "svg",
      { class: "board edges", viewBox: `-8 -8 ${width + 16} ${height + 16}`, role: "group" },
      svg("rect", { class: "frame", x: -6, y: -6, width: width + 12, height: height + 12, rx: 9 }),
      this.layer,
      this.seams,
      this.hints,
    );
    this.board.style.aspectRatio = `${width + 16} / ${height + 16}`;
    const rules = html("p", { class: "rules" }, puzzle.rules.join(" "));
    stage.replaceChildren(this.board, rules, legend(puzzle.labels));
  }

  #tile(tile, number) {
    const square = { x: -50, y: -50, width: SIDE, height: SIDE };
    const sides = tile.sides.map(this.drawSide);
    const face = svg("g", { class: "face" }, svg("rect", { ...square, class: "card" }), ...sides);
    const ring = svg("rect", { class: "ring", x: -48, y: -48, width: 96, height: 96, rx: 3 });
    const node = svg("g", { class: "tile", role: "button", "data-tile": number }, face);
    face.append(svg("rect", { ...square, class: "rim" }), ring);
    const name = tile.name.slice(0, 12);
    const width = Math.min(28, 8 + 5 * name.length);
    const tag = [
      svg("rect", { x: -width / 2, y: -6.5, width, height: 13, rx: 6.5 }),
      svg("text", { "font-size": Math.min(9, 42 / name.length) }, name),
    ];
    node.append(svg("g", { class: "tag" }, ...tag));
    if (!tile.turns) {
      const rule = svg("title", {}, tile.fixed ? "Fixed in place" : "May not turn");
      node.append(
        tile.fixed
          ? svg("circle", { class: "pin", cy: -11, r: 4 })
          : svg("path", { class: "pin", d: "M0-16L5-7H-5Z" }),
        rule,
      );
    }
    node.classList.toggle("fixed", tile.fixed);
    node.onpointerdown = (event) => event.button === 0 && this.#press(event, number);
    return node;
  }

  begin() {}

  show(position) {
    this.#giveUp();
    this.#position = position;
    this.#pick(null);
    this.seams.setAttribute("d", "");
    const reachable = this.#focused() ?? 0;
    position.forEach(([number, turns, column, row], place) => {
      const node = this.tiles[number];
      const { name, sides } = this.puzzle.tiles[number];
      const before = this.#angles[number] ?? turns;
      this.#angles[number] = before + ((((turns - before + 1) % 4) + 4) % 4) - 1; // the short way
      node.firstChild.style.transform = `rotate(${90 * this.#angles[number]}deg)`;
      node.style.setProperty("--angle", `${90 * turns}deg`);
      this.#slide(node, this.#centre(place));
      const shown = sides.map((_, k) => sides[(k + 4 - turns) % 4]).join(" ");
      node.setAttribute(
        "aria-label",
        `Row ${row + 1}, column ${column + 1}: tile ${name}, ${shown}`,
      );
      node.setAttribute("tabindex", place === reachable ? 0 : -1);
      Object.assign(node.dataset, { place, turns });
    });
  }

  mark({ wrong }) {
    const lines = wrong.flatMap((sides, place) => {
      const [x, y] = this.#centre(place);
      const [near, far] = [21, 50];
      const each = [
        `M${x - near},${y - far}h42`,
        `M${x + far},${y - near}v42`,
        `M${x - near},${y + far}h42`,
        `M${x - far},${y - near}v42`,
      ];
      return each.filter((_, k) => sides[k]);
    });
    this.seams.setAttribute("d", lines.join(""));
  }

  hint(step) {
    const places = !step ? [] : (step.swap ?? [step.turn]);
    const sign = step?.swap ? "M-8-4H8l-4-4M8 4H-8l4 4" : "M7 2A7 7 0 1 1 5-5l2.5 2.5M8-9v7H1";
    this.hints.replaceChildren(
      ...places.map((place) =>
        svg(
          "g",
          { class: "hinted", transform: `translate(${this.#centre(place)})`, "data-place": place },
          svg("rect", { x: -47, y: -47, width: 94, height: 94, rx: 5 }),
          svg("circle", { r: 14 }),
          svg("path", { d: sign }),
        ),
      ),
    );
  }

  after(position, step) {
    const rows = position.map((row) => [...row]);
    if (!step.swap) rows[step.turn][1] = (rows[step.turn][1] + 1) % 4;
    step.swap?.forEach((place, k) =>
      rows[place].splice(0, 2, ...position[step.swap[1 - k]].slice(0, 2)),
    );
    return rows;
  }

  /** Whether the key was of use. */
  key({ key }) {
    const place = this.#focused();
    if (ARROWS[key]) {
      const [column, row] = this.#position[place ?? 0].slice(2);
      const [dx, dy] = place === null ? [0, 0] : ARROWS[key];
      this.#focus(this.#placeAt([(column + dx + 0.5) * SIDE, (row + dy + 0.5) * SIDE]) ?? place);
    } else if (place === null) return false;
    else if (key === "Enter" || key.toLowerCase() === "r") this.#turn(place);
    else if (key === " " && this.#picked === null) this.#pick(this.#loose(place) ? place : null);
    else if (key === " ") {
      this.#swap(this.#picked, place);
      this.#focus(place);
    } else if (key === "Escape" && this.#picked !== null) this.#pick(null);
    else return false;
    return true;
  }

  #press(press, number) {
    this.#giveUp();
    const node = this.tiles[number];
    const place = Number(node.dataset.place);
    if (!this.#loose(place)) return;
    const [grab, home] = [pointIn(this.board, press), this.#centre(place)];
    const under = (event) => this.#placeAt(pointIn(this.board, event));
    this.#giveUp = follow(press, {
      click: () => this.#turn(place),
      begin: () => {
        this.layer.append(node);
        this.board.classList.add("dragging");
        node.classList.add("lifted");
      },
      drag: (event) => {
        this.#slide(
          node,
          pointIn(this.board, event).map((at, k) => home[k] + at - grab[k]),
        );
        this.#only(
          "target",
          under(event) !== place && this.#loose(under(event)) ? under(event) : null,
        );
      },
      end: () => {
        this.board.classList.remove("dragging");
        node.classList.remove("lifted");
        this.#only("target", null);
        this.#slide(node, home);
      },
      drop: (event) => this.#swap(place, under(event)),
    });
  }

  #turn(place) {
    if (!this.puzzle.tiles[this.#position[place][0]].turns) return;
    this.moved(this.after(this.#position, { turn: place }));
  }

  #swap(place, other) {
    this.#pick(null);
    if (other === place || !this.#loose(other)) return;
    this.moved(this.after(this.#position, { swap: [place, other] }));
  }

  #loose(place) {
    return place !== null && !this.puzzle.tiles[this.#position[place][0]].fixed;
  }

  #pick(place) {
    this.#picked = place;
    this.#only("picked", place);
  }

  #only(name, place) {
    this.#position.forEach(([number], k) => this.tiles[number].classList.toggle(name, k === place));
  }

  #focus(place) {
    this.#position.forEach(([number], k) =>
      this.tiles[number].setAttribute("tabindex", k === place ? 0 : -1),
    );
    this.tiles[this.#position[place][0]].focus();
  }

  #focused() {
    const place = this.#position.findIndex(
      ([number]) => this.tiles[number] === document.activeElement,
    );
    return place < 0 ? null : place;
  }

  #centre(place) {
    const { columns } = this.puzzle;
    return [((place % columns) + 0.5) * SIDE, (Math.floor(place / columns) + 0.5) * SIDE];
  }

  #placeAt(point) {
    const { rows, columns } = this.puzzle;
    const [column, row] = point.map((at) => Math.floor(at / SIDE));
    return column >= 0 && column < columns && row >= 0 && row < rows
      ? row * columns + column
      : null;
  }

  #slide(node, [x, y]) {
    node.style.transform = `translate(${x}px, ${y}px)`;
  }
}
