// The board of a dissection. It is the flat board, with pieces that lie at any place and angle.

import { FlatBoard } from "./flat_board.js";
import { Shapes } from "./shapes.js";
import { edgesOf, plus, snap, turned } from "./snapping.js";

/** How far a piece is moved to snap it, and by one arrow key. The region is 100 across. */
const [REACH, NUDGE] = [4, 5];

export class FreeBoard extends FlatBoard {
  /** @override */
  advice =
    "Drag pieces from the tray; they snap to corners and edges. Click one to choose it, and again to turn it.";

  /**
   * @param {FreePuzzle} puzzle
   * @param {BoardListener} listener
   */
  constructor(puzzle, listener) {
    super(puzzle, listener, new FreeShapes(puzzle));
  }
}

class FreeShapes extends Shapes {
  /** @param {FreePuzzle} puzzle */
  constructor(puzzle) {
    super(puzzle);
    this.outlines = puzzle.outlines;
    this.walls = edgesOf(puzzle.walls);
    this.radian = 180 / Math.PI / puzzle.angleUnit;
    this.fullTurn = Math.round(360 / puzzle.angleUnit);
  }

  /**
   * @param {number} orientation
   * @param {number} radians to turn it on by
   */
  #turnedOn(orientation, radians) {
    const angle = Math.floor(orientation / 2) + Math.round(radians * this.radian);
    return 2 * ((angle + this.fullTurn) % this.fullTurn) + (orientation % 2);
  }

  /**
   * Where a point of the piece as drawn lies in an orientation.
   * @param {number} orientation
   * @param {Point} point
   */
  #oriented(orientation, [x, y]) {
    return turned([orientation % 2 ? -x : x, y], Math.floor(orientation / 2) / this.radian);
  }

  /**
   * About its centre. Mirrored rings are reversed, so that the inside stays on the same side.
   * @param {Row} row
   */
  #rings([piece, orientation]) {
    return this.outlines[piece].rings.map((ring) => {
      const points = ring.map((point) => this.#oriented(orientation, point));
      return orientation % 2 ? points.reverse() : points;
    });
  }

  /**
   * @override
   * @param {Row} row
   * @returns {Orientation}
   */
  of(row) {
    const [piece, orientation] = row;
    const { turns, flips } = this.outlines[piece];
    const [drawn] = this.pieces[piece].orientations;
    const rings = this.#rings(row);
    const [xs, ys] = [0, 1].map((axis) => rings.flat().map((point) => point[axis]));
    // A mirror turns the angle the other way.
    const mirrored = 2 * ((this.fullTurn - Math.floor(orientation / 2)) % this.fullTurn);
    const step = (this.pieces[piece].angle * Math.PI) / 180;
    return {
      ...drawn,
      path: rings.map((ring) => `M${ring.join(" ")}Z`).join(""),
      box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)],
      room: [...this.#oriented(orientation, drawn.room), drawn.room[2]],
      turn: turns ? this.#turnedOn(orientation, step) : undefined,
      flip: flips ? mirrored + 1 - (orientation % 2) : undefined,
    };
  }

  /**
   * @override
   * @param {Row} row
   */
  alike(row) {
    return [row[1]];
  }

  /**
   * @override
   * @param {Row} row
   * @param {Point} point
   */
  snapped(row, point) {
    const [piece, orientation] = row;
    // A piece lies outside the others, so their edges are walls in reverse.
    const around = this.others.flatMap((other) =>
      this.#rings(other).map((ring) => ring.map((at) => plus(at, this.centre(other))).reverse()),
    );
    const walls = [...this.walls, ...edgesOf(around)];
    const how = { reach: REACH, turns: this.outlines[piece].turns };
    const { turn, centre } = snap(edgesOf(this.#rings(row)), point, walls, how);
    const place = centre.map((at) => Math.round(at / this.steps[0][0]));
    return [piece, this.#turnedOn(orientation, turn), ...place];
  }

  /**
   * @override
   * @param {Row} row
   * @param {Point} direction
   */
  nudged(row, direction) {
    return this.snapped(row, plus(this.centre(row), direction, NUDGE));
  }
}
