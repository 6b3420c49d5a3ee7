"""The endgame: an exhaustive search of a small hole, for a tiling or else the fullest packing.

The moves that fit the hole are listed once, and sets of them are bitsets. Each node branches on
the cell with the fewest moves, and lastly leaves that cell empty if it can afford the waste.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.position import FREE, OWED, Position, clear, fits, walk

MOST_MOVES = 4096
MOST_CELLS = 2048
TOO_LARGE, UNFINISHED = -1, -2
CELL, NEXT, LEFT, OWING, LISTED, PLAYED = range(6)
"""The columns of the stack: the cell branched on, its next move to try, the cells not covered, the
area of the copies that must still be placed, how many cells are still coverable, and the move
being tried (−1 for leaving the cell empty)."""


class Hole(NamedTuple):
    moves: np.ndarray
    """Rows of shape and place, in the order of the pieces."""
    number: np.ndarray
    """By home view and kind, a free cell's number."""
    places: np.ndarray
    """The views that are home to a free cell."""
    covering: np.ndarray
    """By cell, the moves that cover it."""
    cells: np.ndarray
    """An order of the cells in which, at each level, the coverable ones come first."""
    alive: np.ndarray
    """By level, the moves that can still be played."""
    stack: np.ndarray
    used: np.ndarray
    span: np.ndarray
    """By piece, where its moves begin and end."""
    best: np.ndarray
    """The moves of the best packing, ended by a shape of −1."""
    deepest: np.ndarray
    """The most moves that the last search had in place at once."""

    @staticmethod
    def on(board: Board) -> "Hole":
        def numbers(*shape: int) -> np.ndarray:
            return np.zeros(shape, dtype=np.int64)

        covering, alive = np.zeros((2, MOST_CELLS + 2, MOST_MOVES // 64), dtype=np.uint64)
        pieces = len(board.stock.size)
        return Hole(
            numbers(MOST_MOVES, 2),
            numbers(len(board.empty), len(board.viewing.home)),
            numbers(MOST_CELLS),
            covering,
            numbers(MOST_CELLS),
            alive,
            numbers(MOST_CELLS + 2, 6),
            numbers(pieces),
            numbers(pieces, 2),
            numbers(MOST_CELLS + 1, 2),
            numbers(1),
        )


@compiled
def finish(
    board: Board,
    position: Position,
    hole: Hole,
    tree: np.ndarray,
    leaf: int,
    depth: int,
    waste: int,
    budget: int,
) -> int:
    """Fill a leaf's hole, leaving as few cells as can be and at most `waste`.

    Returns the cells left by `hole.best` (more than `waste` if there is no such packing).
    With no packing, `TOO_LARGE` or `UNFINISHED` says that the search was not whole.
    """
    clear(board, position)
    walk(board, position, tree, leaf, depth)
    count = _list_moves(board, position, hole) if position.totals[FREE] <= MOST_CELLS else TOO_LARGE
    if count == TOO_LARGE:
        return TOO_LARGE
    words, stack, grain = (count + 63) // 64, hole.stack, _grain(board)
    stack[0, LEFT] = stack[0, LISTED] = position.totals[FREE]
    stack[0, OWING] = position.totals[OWED]
    level, nodes, least, fresh = 0, 0, waste + 1, True
    hole.deepest[0] = 0
    while level >= 0 and least and nodes < budget:
        if fresh:
            nodes += 1
            hole.deepest[0] = max(hole.deepest[0], level)
            left = stack[level, LEFT]
            if left < least and (left or not stack[level, OWING]):
                least = left
                _keep(hole, level)
            # Only whole pieces cover cells, so the waste falls in steps.
            affordable = left - (left - least + grain) // grain * grain
            _branch(hole, level, words, affordable)
        else:
            _count(board, hole, stack[level, PLAYED], -1)
        fresh = _descend(board, hole, level, words, least > 1)
        level += 1 if fresh else -1
    return UNFINISHED if level >= 0 and least > waste else least


@inlined
def _grain(board: Board) -> int:
    grain = 0
    for piece in range(len(board.stock.size)):
        size = board.stock.size[piece] if board.stock.most[piece] else 0
        while size:
            grain, size = size, grain % size
    return max(grain, 1)


@inlined
def _list_moves(board: Board, position: Position, hole: Hole) -> int:
    home, shapes = board.viewing.home, board.shapes
    cells = places = count = 0
    for place in board.shown:
        before = cells
        for kind in range(len(home)):
            if not position.views[place] & home[kind]:
                hole.number[place, kind] = hole.cells[cells] = cells
                cells += 1
        if cells > before:
            hole.places[places] = place
            places += 1
    for shape in range(len(shapes.piece)):
        piece = shapes.piece[shape]
        hole.used[piece] = position.used[piece]
        if not shape or piece != shapes.piece[shape - 1]:
            hole.span[piece, 0] = count
        for place in hole.places[: places if hole.used[piece] < board.stock.most[piece] else 0]:
            if fits(board, position, shape, place):
                if count == MOST_MOVES:
                    return TOO_LARGE
                hole.moves[count, 0], hole.moves[count, 1] = shape, place
                count += 1
        hole.span[piece, 1] = count
    hole.covering[:cells, : (count + 63) // 64] = ZERO
    hole.alive[0] = ZERO
    for move in range(count):
        shape, place, bit = hole.moves[move, 0], hole.moves[move, 1], ONE << np.uint64(move % 64)
        hole.alive[0, move // 64] |= bit
        for i in range(shapes.start[shape], shapes.core[shape]):
            for kind in range(len(home)):
                if shapes.mask[i] & home[kind]:
                    hole.covering[hole.number[place + shapes.step[i], kind], move // 64] |= bit
    return count


@inlined
def _branch(hole: Hole, level: int, words: int, waste: int) -> None:
    """Choose the level's cell: −1 if more than `waste` cells, or all, cannot be covered."""
    frame, alive, cells = hole.stack[level], hole.alive[level], hole.cells
    frame[CELL], frame[NEXT] = -1, 0
    at, listed, fewest, best = 0, frame[LISTED], MOST_MOVES + 1, -1
    while at < listed and frame[LEFT] - listed <= waste:
        cell, moves = cells[at], 0
        for word in range(words):
            moves += popcount(alive[word] & hole.covering[cell, word])
        if not moves:
            listed -= 1
            cells[at], cells[listed] = cells[listed], cell
            continue
        if moves < fewest:
            fewest, best = moves, cell
        at += 1
    if frame[LEFT] - listed <= waste:
        frame[CELL], frame[LISTED] = best, listed


@inlined
def _descend(board: Board, hole: Hole, level: int, words: int, wasteful: bool) -> bool:
    """Set up the next level by this one's next branch, if it has one."""
    frame, below, alive = hole.stack[level], hole.stack[level + 1], hole.alive[level + 1]
    cell, move = frame[CELL], -1
    if cell < 0:
        return False
    for word in range(frame[NEXT] // 64, words):
        bits = hole.alive[level, word] & hole.covering[cell, word]
        if word == frame[NEXT] // 64:
            bits &= ~ZERO << np.uint64(frame[NEXT] % 64)
        if bits:
            move = 64 * word + lowest(bits)
            break
    if move < 0 and not wasteful:
        return False
    frame[PLAYED], frame[NEXT] = move, move + 1
    below[LEFT], below[OWING], below[LISTED] = frame[LEFT], frame[OWING], frame[LISTED]
    for word in range(words):
        alive[word] = hole.alive[level, word] & ~hole.covering[cell, word]
    if move < 0:
        frame[CELL] = -1
    else:
        _play(board, hole, move, alive[:words], below)
    return True


@inlined
def _play(board: Board, hole: Hole, move: int, alive: np.ndarray, frame: np.ndarray) -> None:
    shapes, stock, home = board.shapes, board.stock, board.viewing.home
    shape, place = hole.moves[move, 0], hole.moves[move, 1]
    for i in range(shapes.start[shape], shapes.core[shape]):
        for kind in range(len(home)):
            if shapes.mask[i] & home[kind]:
                covering = hole.covering[hole.number[place + shapes.step[i], kind]]
                for word in range(len(alive)):
                    alive[word] &= ~covering[word]
    piece = shapes.piece[shape]
    _count(board, hole, move, 1)
    frame[LEFT] -= stock.size[piece]
    if hole.used[piece] <= stock.least[piece]:
        frame[OWING] -= stock.size[piece]
    if hole.used[piece] == stock.most[piece]:
        for other in range(hole.span[piece, 0], hole.span[piece, 1]):
            alive[other >> 6] &= ~(ONE << np.uint64(other & 63))


@inlined
def _count(board: Board, hole: Hole, move: int, copies: int) -> None:
    if move >= 0:
        hole.used[board.shapes.piece[hole.moves[move, 0]]] += copies


@inlined
def _keep(hole: Hole, levels: int) -> None:
    count = 0
    for level in range(levels):
        move = hole.stack[level, PLAYED]
        if move >= 0:
            hole.best[count, 0], hole.best[count, 1] = hole.moves[move, 0], hole.moves[move, 1]
            count += 1
    hole.best[count, 0] = -1
