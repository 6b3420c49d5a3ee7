"""The compiled part of the bitboard kernel.

A node is three numbers: the first free `cell` of the sweep; a `window` with a bit for it and each
of the next 63 cells, which slides along a board of any length; and a `stock` with a bit for each
other row that is covered at most once, then a field for each tally.

A move belongs to the first cell that it covers, and a cell's moves come in pages of 64: move m is
bit `m % 64` of page `m // 64`. One table look-up for each byte of the window and of the stock's
bits gives exactly the moves of a page that fit, so none is tried in vain.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.search.kernels.stack import Stack

Word = np.uint64


class Tables(NamedTuple):
    fits: np.ndarray
    """By page, byte and value of that byte, the moves that fit it. There are `near` bytes for the
    window, after its first bit, and `far` for the stock. The first three of the window and two of
    the stock come first, since every problem has them and so they need no loop."""
    masks: np.ndarray
    """Move m adds `masks[2m]` to its own cell's window, and `masks[2m + 1]` to the stock."""
    steps: np.ndarray
    cells: Word
    pages: Word
    near: Word
    far: Word
    start: Word
    guards: Word
    lifts: Word
    """Adding it to the stock sets every guard bit exactly if no tally is too low."""
    required: Word
    exclusive: Word


class State(NamedTuple):
    ahead: np.ndarray
    """Each cell's window with only the path's moves made."""
    taken: np.ndarray
    pending: np.ndarray
    """Six words for each page with moves left: cell, window, stock, depth, page, and the moves."""


@inlined
def _fitting(tables: Tables, page: Word, window: Word, stock: Word) -> Word:
    fits, byte, size, eight = tables.fits, Word(255), Word(256), Word(8)
    at, window = page * (tables.near + tables.far) * size, window >> ONE
    moves = (
        fits[at + (window & byte)]
        & fits[at + Word(256) + (window >> eight & byte)]
        & fits[at + Word(512) + (window >> Word(16) & byte)]
        & fits[at + Word(768) + (stock & byte)]
        & fits[at + Word(1024) + (stock >> eight & byte)]
    )
    at += Word(1280)
    for k in range(Word(3), tables.near):
        moves &= fits[at + (window >> eight * k & byte)]
        at += size
    for k in range(Word(2), tables.far):
        moves &= fits[at + (stock >> eight * k & byte)]
        at += size
    return moves


@inlined
def _slide(ahead: np.ndarray, cell: Word, window: Word) -> tuple[Word, Word]:
    """Move on to the first free cell. Returns it and its window."""
    while not ~window:
        cell += Word(64)
        window = ahead[cell]
    gap = Word(lowest(~window))
    return cell + gap, window >> gap | ahead[cell + gap]


@inlined
def _follow(tables: Tables, state: State, path: np.ndarray) -> tuple[bool, Word]:
    """Make the path's moves, which may lie anywhere. Returns whether they fit, and the stock."""
    stock, ahead = tables.start, state.ahead
    for depth in range(len(path)):
        if path[depth] < 0:
            return False, stock
        move = state.taken[depth] = Word(path[depth])
        cell = np.int64(move // (Word(64) * tables.pages))
        mask, added = tables.masks[move + move], tables.masks[move + move + ONE]
        if ahead[cell] & mask or stock & added & tables.exclusive:
            return False, stock
        stock += added
        if stock & tables.guards:
            return False, stock
        for gap in range(64):
            ahead[cell + gap] |= mask >> Word(gap)
            if gap <= cell:
                ahead[cell - gap] |= mask << Word(gap)
    return True, stock


@inlined
def _report(tables: Tables, state: State, stack: Stack, stock: Word, base: int, depth: int) -> None:
    """Write out the levels from `base` to `depth`, where the move `taken[depth]` is to be made."""
    cell, window = ZERO, state.ahead[0]
    end = stack.first[0] = 0
    for level in range(base, depth + 1):
        cell, window = _slide(state.ahead, cell, window)
        taken = state.taken[level]
        for page in range(cell * tables.pages, (cell + ONE) * tables.pages):
            moves = _fitting(tables, page, window, stock)
            while moves:
                move = stack.moves[end] = Word(64) * page + Word(lowest(moves))
                moves &= moves - ONE
                end += 1
                if move == taken:
                    stack.next[level - base] = end - (level == depth)
        stack.first[level - base + 1] = end
        window |= tables.masks[taken + taken]
        stock += tables.masks[taken + taken + ONE]


@inlined
def _push(pending: np.ndarray, top: Word, entry: tuple[Word, ...]) -> Word:
    for k in range(6):
        pending[top + Word(k)] = entry[k]
    return top + Word(6) * Word(entry[5] != ZERO)


@compiled
def search(
    tables: Tables, state: State, stack: Stack, path: np.ndarray, budget: int
) -> tuple[int, int, int]:
    """Returns the number of solutions, of nodes, and of levels left on the stack."""
    fitted, root = _follow(tables, state, path)
    if not fitted:
        return 0, 1, 0
    pending, taken = state.pending, state.taken
    cell, window, stock, depth, top = ZERO, state.ahead[0], root, Word(len(path)), ZERO
    found = nodes = 0
    while True:
        nodes += 1
        cell, window = _slide(state.ahead, cell, window)
        page, moves = (cell + ONE) * tables.pages - ONE, ZERO
        if stock & tables.guards:
            pass
        elif cell < tables.cells:
            while True:
                moves = _fitting(tables, page, window, stock)
                if page == cell * tables.pages:
                    break
                top = _push(pending, top, (cell, window, stock, depth, page, moves))
                page -= ONE
        elif not ~(stock + tables.lifts) & (tables.guards | tables.required):
            size = 0
            for level in range(depth):
                if tables.steps[taken[level]] >= 0:
                    stack.solutions[found, size] = tables.steps[taken[level]]
                    size += 1
            for k in range(size, stack.solutions.shape[1]):
                stack.solutions[found, k] = -1
            found += 1
            budget *= found < len(stack.solutions)
        if not moves:
            if not top:
                return found, nodes, 0
            top -= Word(6)
            cell, window, stock = pending[top], pending[top + ONE], pending[top + Word(2)]
            depth, page = pending[top + Word(3)], pending[top + Word(4)]
            moves = pending[top + Word(5)]
        move = taken[depth] = Word(64) * page + Word(lowest(moves))
        if nodes >= budget:
            _report(tables, state, stack, root, len(path), np.int64(depth))
            return found, nodes, int(np.int64(depth)) - len(path) + 1
        top = _push(pending, top, (cell, window, stock, depth, page, moves & (moves - ONE)))
        window |= tables.masks[move + move]
        stock += tables.masks[move + move + ONE]
        depth += ONE
