"""One position on a board, which walks from leaf to leaf of a tree of moves."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import inlined
from tilewright.solvers.guided.board import Board

DEPTH, FREE, OWED = range(3)
PARENT, SHAPE, PLACE = range(3)
"""The columns of a tree. Its row 0 is the root, and a node comes after its parent."""


class Position(NamedTuple):
    views: np.ndarray
    used: np.ndarray
    """By piece, the copies placed."""
    stocked: np.ndarray
    """By piece, 1 if it has a copy left."""
    totals: np.ndarray
    """The moves made, the free cells, and the area of the copies that must still be placed."""
    trail: np.ndarray
    """By depth, the node of the tree that has been played."""
    ahead: np.ndarray
    steps: np.ndarray
    """The nodes that the last walk took back, negated, and then those that it played."""

    @staticmethod
    def on(board: Board) -> "Position":
        used, totals = np.zeros_like(board.stock.size), np.zeros(3, dtype=np.int64)
        trail, ahead = np.zeros((2, board.area + 1), dtype=np.int64)
        steps = np.zeros(2 * board.area, dtype=np.int64)
        return Position(
            board.empty.copy(), used, used.astype(np.uint8), totals, trail, ahead, steps
        )


@inlined
def clear(board: Board, position: Position) -> None:
    for place in board.shown:
        position.views[place] = board.empty[place]
    position.totals[:] = 0
    position.totals[FREE] = board.area
    for piece in range(len(position.used)):
        position.totals[OWED] += board.stock.least[piece] * board.stock.size[piece]
        position.used[piece], position.stocked[piece] = 0, board.stock.most[piece] > 0


@inlined
def walk(board: Board, position: Position, tree: np.ndarray, node: int, depth: int) -> int:
    """Go to a node: back to the last move in common, then forward. Returns the number of steps."""
    reached, common, count = position.totals[DEPTH], depth, 0
    while common > 0 and (common > reached or position.trail[common] != node):
        position.ahead[common] = node
        node, common = tree[node, PARENT], common - 1
    for level in range(reached, common, -1):
        position.steps[count] = -position.trail[level]
        count += 1
    for level in range(common + 1, depth + 1):
        position.steps[count] = position.trail[level] = position.ahead[level]
        count += 1
    for step in position.steps[:count]:
        _play(board, position, tree[abs(step), SHAPE], tree[abs(step), PLACE], np.sign(step))
    position.totals[DEPTH] = depth
    return count


@inlined
def rows_of(board: Board, shape: int) -> range:
    """A shape's rows of `Shapes.step` and `Shapes.mask`.

    Indices are unsigned in the busy loops, since numba tests each signed one for being negative.
    """
    start = board.shapes.start
    return range(np.uint64(start[np.uint64(shape)]), np.uint64(start[np.uint64(shape + 1)]))


@inlined
def fits(board: Board, position: Position, shape: int, place: int) -> bool:
    shapes = board.shapes
    for i in range(shapes.start[shape], shapes.core[shape]):
        if position.views[place + shapes.step[i]] & shapes.mask[i]:
            return False
    return permitted(board, shape, place)


@inlined
def permitted(board: Board, shape: int, place: int) -> bool:
    row = board.shapes.bans[np.uint64(shape)]
    return not (row and board.shapes.banned[np.uint64(row + place)])


@inlined
def affordable(board: Board, position: Position, shape: int) -> bool:
    """Whether one more copy of its piece leaves room for the pieces that must be placed."""
    piece = np.uint64(board.shapes.piece[np.uint64(shape)])
    spare = position.totals[FREE] - position.totals[OWED]
    return bool(position.used[piece] < board.stock.least[piece] or board.stock.size[piece] <= spare)


@inlined
def _play(board: Board, position: Position, shape: int, place: int, sign: int) -> None:
    shapes, stock = board.shapes, board.stock
    for i in rows_of(board, shape):
        position.views[np.uint64(place + shapes.step[i])] ^= shapes.mask[i]
    piece = np.uint64(shapes.piece[np.uint64(shape)])
    copy = position.used[piece] + (sign > 0)
    position.used[piece] += sign
    position.stocked[piece] = position.used[piece] < stock.most[piece]
    position.totals[FREE] -= sign * stock.size[piece]
    position.totals[OWED] -= sign * stock.size[piece] * (copy <= stock.least[piece])
