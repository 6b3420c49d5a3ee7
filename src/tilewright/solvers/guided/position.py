"""One position on a board, which walks from leaf to leaf of a tree of moves."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ZERO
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
    """The entries, through all kinds, whose piece has a copy left."""
    totals: np.ndarray
    """The moves made, the free cells, and the area of the copies that must still be placed."""
    trail: np.ndarray
    """By depth, the node of the tree that has been played."""
    ahead: np.ndarray
    shown: np.ndarray
    """The views that had a free cell after the last `approach`."""

    @staticmethod
    def on(board: Board) -> "Position":
        stocked = np.zeros(board.entries.shape.size // 64, dtype=np.uint64)
        used, totals = np.zeros_like(board.stock.size), np.zeros(3, dtype=np.int64)
        trail = np.zeros(board.area + 1, dtype=np.int64)
        views, shown = board.empty.copy(), board.shown.copy()
        return Position(views, used, stocked, totals, trail, trail.copy(), shown)


@inlined
def clear(board: Board, position: Position) -> None:
    for place in board.shown:
        position.views[place] = board.empty[place]
    position.stocked[:] = ZERO
    position.used[:] = 0
    position.totals[:] = 0
    position.totals[FREE] = board.area
    for piece in range(len(position.used)):
        position.totals[OWED] += board.stock.least[piece] * board.stock.size[piece]
        if board.stock.most[piece]:
            _toggle_stocked(board, position, piece)


@inlined
def walk(board: Board, position: Position, tree: np.ndarray, node: int, depth: int) -> None:
    """Go to a node: back to the last move in common, then forward."""
    reached, common = position.totals[DEPTH], depth
    while common > 0 and (common > reached or position.trail[common] != node):
        position.ahead[common] = node
        node, common = tree[node, PARENT], common - 1
    for level in range(common + 1, reached + 1):
        _play(board, position, tree, position.trail[level], -1)
    for level in range(common + 1, depth + 1):
        position.trail[level] = position.ahead[level]
        _play(board, position, tree, position.trail[level], 1)
    position.totals[DEPTH] = depth


@inlined
def approach(
    board: Board, position: Position, tree: np.ndarray, leaves: np.ndarray, depth: int
) -> int:
    """Go to the last move that all these leaves share. Returns how much of `shown` it fills."""
    first, last, count = leaves[0], leaves[-1], 0
    while first != last:
        first, last, depth = tree[first, PARENT], tree[last, PARENT], depth - 1
    clear(board, position)
    walk(board, position, tree, first, depth)
    for place in board.shown:
        position.shown[count] = place
        count += position.views[place] != board.viewing.scales[-1]
    return count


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
def affordable(board: Board, position: Position, piece: int) -> bool:
    """Whether one more copy leaves room for the pieces that must be placed."""
    spare = position.totals[FREE] - position.totals[OWED]
    return bool(position.used[piece] < board.stock.least[piece] or board.stock.size[piece] <= spare)


@inlined
def _play(board: Board, position: Position, tree: np.ndarray, node: int, sign: int) -> None:
    shapes, stock = board.shapes, board.stock
    shape, place = tree[node, SHAPE], tree[node, PLACE]
    for i in range(np.uint64(shapes.start[shape]), np.uint64(shapes.start[shape + 1])):
        position.views[np.uint64(place + shapes.step[i])] ^= shapes.mask[i]
    piece = shapes.piece[shape]
    copy = position.used[piece] + (sign > 0)
    position.used[piece] += sign
    position.totals[FREE] -= sign * stock.size[piece]
    if copy <= stock.least[piece]:
        position.totals[OWED] -= sign * stock.size[piece]
    if copy == stock.most[piece]:
        _toggle_stocked(board, position, piece)


@inlined
def _toggle_stocked(board: Board, position: Position, piece: int) -> None:
    entries = board.entries
    for i in range(np.uint64(entries.start[piece]), np.uint64(entries.start[piece + 1])):
        position.stocked[np.uint64(entries.word[i])] ^= entries.mask[i]
