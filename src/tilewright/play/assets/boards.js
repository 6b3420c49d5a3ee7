// The board for each kind of puzzle. A new kind takes a class that implements `Board`, its
// description in `Puzzles`, and a line here.

import { EdgeBoard } from "./edge_board.js";
import { FlatBoard } from "./flat_board.js";
import { FreeBoard } from "./free_board.js";
import { SolidBoard } from "./solid_board.js";

/** @type {{[Kind in keyof Puzzles]: new (puzzle: Puzzles[Kind], listener: BoardListener) => Board}} */
const BOARDS = { edges: EdgeBoard, flat: FlatBoard, free: FreeBoard, solid: SolidBoard };

/**
 * @template {keyof Puzzles} Kind
 * @param {Puzzles[Kind] & {kind: Kind}} puzzle
 * @param {BoardListener} listener
 * @returns {Board}
 */
export const boardFor = (puzzle, listener) => new BOARDS[puzzle.kind](puzzle, listener);
