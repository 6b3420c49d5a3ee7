// The board of an edge puzzle. A position has a row [tile, turns, column, row] for each place.

import { ARROWS, svg } from "./dom.js";
import { lettering } from "./lettering.js";
import { follow, pointIn } from "./pointer.js";
import { legend, sideDrawer } from "./sides.js";

const SIDE = 100;
const SQUARE = { x: -50, y: -50, width: SIDE, height: SIDE };
const SWAP_SIGN = "M-8-4H8l-4-4M8 4H-8l4 4";
const TURN_SIGN = "M7 2A7 7 0 1 1 5-5l2.5 2.5M8-9v7H1";

/** @param {string} name */
function tag(name) {
  const text = lettering(name, { width: 29, height: 26, largest: 9 });
  const [width, height] = [Math.max(13, text.width + 5), Math.max(13, text.height + 3)];
  const plate = svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6.5 });
  return svg("g", { class: "tag" }, plate, text.node);
}

/** @param {boolean} fixed or else it only may not turn */
function pin(fixed) {
  const sign = fixed ? svg("circle", { r: 4 }) : svg("path", { d: "M0-5L5 4H-5Z" });
  const title = svg("title", {}, fixed ? "Fixed in place" : "May not turn");
  return svg("g", { class: "pin", transform: "translate(-29 -29)" }, sign, title);
}

/** @implements {Board} */
export class EdgeBoard {
  advice = "Click a tile to turn it; drag it onto another to swap them.";
  caution = "Matches may drop on the way.";
  /** @type {Position} */
  #position = [];
  /** @type {number[]} By tile, in quarter turns. They add up, so that a tile never spins back. */
  #angles = [];
  /** @type {number | null} The place whose tile has been picked up by a key. */
  #picked = null;
  #giveUp = () => {};

  /**
   * @param {EdgePuzzle} puzzle
   * @param {BoardListener} listener
   */
  constructor(puzzle, listener) {
    this.puzzle = puzzle;
    this.listener = listener;
    const drawSide = sideDrawer(puzzle.labels);
    this.faces = puzzle.tiles.map(({ sides }) =>
      svg(
        "g",
        { class: "face" },
        svg("rect", { ...SQUARE, class: "card" }),
        ...sides.map(drawSide),
        svg("rect", { ...SQUARE, class: "rim" }),
        svg("rect", { class: "ring", x: -48, y: -48, width: 96, height: 96, rx: 3 }),
      ),
    );
    this.titles = puzzle.tiles.map(() => svg("title"));
    this.tiles = this.faces.map((face, number) => this.#tile(face, number));
    const [width, height] = [puzzle.columns * SIDE, puzzle.rows * SIDE];
    this.layer = svg("g", {}, ...this.tiles);
    this.seams = svg("path", { class: "seams" });
    this.hints = svg("g", { class: "hints" });
    const viewBox = `-8 -8 ${width + 16} ${height + 16}`;
    this.node = svg(
      "svg",
      { class: "board edges", viewBox, role: "group", "aria-label": "Board" },
      svg("rect", { class: "frame", x: -6, y: -6, width: width + 12, height: height + 12, rx: 9 }),
      this.layer,
      this.seams,
      this.hints,
    );
    this.supply = [legend(puzzle.labels)];
  }

  /**
   * @param {SVGGElement} face
   * @param {number} number
   */
  #tile(face, number) {
    const { name, fixed, turns } = this.puzzle.tiles[number];
    const node = svg("g", { class: "tile", role: "button", "data-tile": number });
    node.append(this.titles[number], face, tag(name));
    if (!turns) node.append(pin(fixed));
    node.classList.toggle("fixed", fixed);
    node.onpointerdown = (event) => event.button === 0 && this.#press(event, node);
    return node;
  }

  begin() {}

  /** @param {Position} position */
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
      this.faces[number].style.transform = `rotate(${90 * this.#angles[number]}deg)`;
      node.style.setProperty("--angle", `${90 * turns}deg`);
      this.#slide(node, this.#centre(place));
      const shown = sides.map((_, k) => sides[(k + 4 - turns) % 4]).join(", ");
      const title = `Row ${row + 1}, column ${column + 1}: tile ${name}, ${shown}`;
      this.titles[number].textContent = title;
      node.tabIndex = place === reachable ? 0 : -1;
      Object.assign(node.dataset, { place, turns });
    });
  }

  /** @param {Verdict} verdict */
  mark({ wrong = [] }) {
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

  /** @param {Step | null} step */
  hint(step) {
    const places = step?.swap ?? (step?.turn === undefined ? [] : [step.turn]);
    const signs = places.map((place) =>
      svg(
        "g",
        { class: "hinted", transform: `translate(${this.#centre(place)})`, "data-place": place },
        svg("rect", { x: -47, y: -47, width: 94, height: 94, rx: 5 }),
        svg("circle", { r: 14 }),
        svg("path", { d: step?.swap ? SWAP_SIGN : TURN_SIGN }),
      ),
    );
    this.hints.replaceChildren(...signs);
  }

  /**
   * @param {Position} position
   * @param {Partial<Step>} step
   */
  after(position, { turn, swap }) {
    const rows = position.map((row) => [...row]);
    if (turn !== undefined) rows[turn][1] = (rows[turn][1] + 1) % 4;
    if (swap) {
      const [one, other] = swap;
      rows[one].splice(0, 2, ...position[other].slice(0, 2));
      rows[other].splice(0, 2, ...position[one].slice(0, 2));
    }
    return rows;
  }

  /** @param {KeyboardEvent} event */
  key({ key }) {
    const place = this.#focused();
    if (ARROWS[key]) this.#focus(place === null ? 0 : this.#neighbour(place, ARROWS[key]));
    else if (place === null) return false;
    else if (key === "Enter" || key.toLowerCase() === "r") this.#turn(place);
    else if (key === " " && this.#picked !== null) {
      this.#swap(this.#picked, place);
      this.#focus(place);
    } else if (key === " ") this.#pick(this.#loose(place) ? place : null);
    else if (key === "Escape" && this.#picked !== null) this.#pick(null);
    else return false;
    return true;
  }

  /**
   * @param {PointerEvent} press
   * @param {SVGGElement} node
   */
  #press(press, node) {
    this.#giveUp();
    const place = Number(node.dataset.place);
    if (!this.#loose(place)) return;
    const [grab, home] = [pointIn(this.node, press), this.#centre(place)];
    this.#giveUp = follow(press, {
      click: () => this.#turn(place),
      begin: () => {
        this.layer.append(node);
        node.focus({ preventScroll: true });
        this.node.classList.add("dragging");
        node.classList.add("lifted");
      },
      drag: (event) => {
        const point = pointIn(this.node, event);
        const under = this.#placeAt(point);
        this.#slide(node, [home[0] + point[0] - grab[0], home[1] + point[1] - grab[1]]);
        this.#only("target", under !== place && this.#loose(under) ? under : null);
      },
      end: () => {
        this.node.classList.remove("dragging");
        node.classList.remove("lifted");
        this.#only("target", null);
        this.#slide(node, home);
      },
      drop: (event) => this.#swap(place, this.#placeAt(pointIn(this.node, event))),
    });
  }

  /** @param {number} place */
  #turn(place) {
    if (!this.puzzle.tiles[this.#position[place][0]].turns) return;
    this.listener.moved(this.after(this.#position, { turn: place }));
  }

  /**
   * @param {number} place
   * @param {number | null} other
   */
  #swap(place, other) {
    this.#pick(null);
    if (other === null || other === place || !this.#loose(other)) return;
    this.listener.moved(this.after(this.#position, { swap: [place, other] }));
  }

  /** @param {number | null} place */
  #loose(place) {
    return place !== null && !this.puzzle.tiles[this.#position[place][0]].fixed;
  }

  /** @param {number | null} place */
  #pick(place) {
    this.#picked = place;
    this.#only("picked", place);
  }

  /**
   * Give a class to the tile in one place, and take it from the others.
   * @param {string} name
   * @param {number | null} place
   */
  #only(name, place) {
    for (const [k, [number]] of this.#position.entries()) {
      this.tiles[number].classList.toggle(name, k === place);
    }
  }

  /** @param {number} place */
  #focus(place) {
    for (const [k, [number]] of this.#position.entries()) {
      this.tiles[number].tabIndex = k === place ? 0 : -1;
    }
    this.tiles[this.#position[place][0]].focus();
  }

  #focused() {
    const place = this.#position.findIndex(
      ([number]) => this.tiles[number] === document.activeElement,
    );
    return place < 0 ? null : place;
  }

  /**
   * The next place in a direction, or the same one at the border.
   * @param {number} place
   * @param {Point} direction
   */
  #neighbour(place, [dx, dy]) {
    const [x, y] = this.#centre(place);
    return this.#placeAt([x + dx * SIDE, y + dy * SIDE]) ?? place;
  }

  /** @param {number} place */
  #centre(place) {
    const { columns } = this.puzzle;
    return [((place % columns) + 0.5) * SIDE, (Math.floor(place / columns) + 0.5) * SIDE];
  }

  /** @param {Point} point */
  #placeAt(point) {
    const { rows, columns } = this.puzzle;
    const [column, row] = point.map((at) => Math.floor(at / SIDE));
    const inside = column >= 0 && column < columns && row >= 0 && row < rows;
    return inside ? row * columns + column : null;
  }

  /**
   * @param {SVGGElement} node
   * @param {Point} point
   */
  #slide(node, [x, y]) {
    node.style.transform = `translate(${x}px, ${y}px)`;
  }
}
