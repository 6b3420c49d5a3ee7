"""The compiled part of the dense kernel.

Each depth has its own bit sets of live moves and of open rows, so nothing is ever undone. Most
nodes have few live moves. So where at most 256 are left they are numbered afresh, and the tree
below is searched in four words: the *narrow* sets.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.search.kernels.stack import Stack

SOLVED, DEAD = -1, -2
NARROW = 4
NEVER = 2**62


class Tables(NamedTuple):
    clashes: np.ndarray
    covers: np.ndarray
    """By move: the moves that it rules out, itself among them; and the rows that it covers."""
    members: np.ndarray
    """By row, its moves."""
    steps: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    """Move m is in `rows[starts[m]:starts[m + 1]]`, which need not all be covered."""
    few: int
    """The most live moves that are numbered afresh."""


class State(NamedTuple):
    live: np.ndarray
    open: np.ndarray
    taken: np.ndarray
    busy: np.ndarray
    """The words of the deepest `live` that are not zero."""
    narrow_live: np.ndarray
    narrow_members: np.ndarray
    names: np.ndarray
    """By narrow number, the move."""


@compiled
def clash(starts: np.ndarray, moves: np.ndarray, clashes: np.ndarray) -> None:
    """Mark any two moves that share a row. A move's own bit comes with its first row."""
    for row in range(len(starts) - 1):
        mask = ZERO
        for k in range(starts[row], starts[row + 1]):
            word = moves[k] >> 6
            mask |= ONE << np.uint64(moves[k] & 63)
            if k + 1 == starts[row + 1] or moves[k + 1] >> 6 != word:
                for other in range(starts[row], starts[row + 1]):
                    clashes[moves[other], word] |= mask
                mask = ZERO


@inlined
def _take(tables: Tables, state: State, depth: int, move: int) -> None:
    here, below, own = np.uint64(depth), np.uint64(depth + 1), np.uint64(move)
    state.taken[here] = move
    for word in range(np.uint64(state.live.shape[1])):
        state.live[below, word] = state.live[here, word] & ~tables.clashes[own, word]
    for word in range(np.uint64(state.open.shape[1])):
        state.open[below, word] = state.open[here, word] & ~tables.covers[own, word]


@inlined
def _busy(state: State, depth: int) -> tuple[np.uint64, int]:
    """Note the words with live moves. Returns how many there are, and how many moves."""
    here, busy, moves = np.uint64(depth), ZERO, 0
    for word in range(np.uint64(state.live.shape[1])):
        state.busy[busy] = word
        busy += np.uint64(state.live[here, word] != ZERO)
        moves += popcount(state.live[here, word])
    return busy, moves


@inlined
def _narrow(tables: Tables, state: State, depth: int, busy: np.uint64) -> None:
    for row in range(np.uint64(len(state.narrow_members))):
        for each in range(NARROW):
            state.narrow_members[row, each] = ZERO
    for each in range(NARROW):
        state.narrow_live[depth, each] = ~ZERO
    number = ZERO
    for k in range(busy):
        bits = state.live[depth, state.busy[k]]
        while bits:
            move = state.busy[k] * np.uint64(64) + np.uint64(lowest(bits))
            bits &= bits - ONE
            state.names[number] = move
            word, bit = number >> np.uint64(6), ONE << (number & np.uint64(63))
            for at in range(tables.starts[move], tables.starts[move + ONE]):
                state.narrow_members[tables.rows[at], word] |= bit
            number += ONE


@inlined
def _take_narrow(tables: Tables, state: State, depth: int, move: int) -> None:
    here, below, own = np.uint64(depth), np.uint64(depth + 1), np.uint64(move)
    state.taken[here], members, live = move, state.narrow_members, state.narrow_live
    a = b = c = d = ZERO
    for at in range(tables.starts[own], tables.starts[own + ONE]):
        row = tables.rows[at]
        a, b, c, d = (
            a | members[row, 0],
            b | members[row, 1],
            c | members[row, 2],
            d | members[row, 3],
        )
    live[below, 0], live[below, 1] = live[here, 0] & ~a, live[here, 1] & ~b
    live[below, 2], live[below, 3] = live[here, 2] & ~c, live[here, 3] & ~d
    for word in range(np.uint64(state.open.shape[1])):
        state.open[below, word] = state.open[here, word] & ~tables.covers[own, word]


@inlined
def _branch(tables: Tables, state: State, depth: int, busy: np.uint64, narrow: bool) -> int:
    """The open row with the fewest live moves, or SOLVED, or DEAD."""
    here, members, live = np.uint64(depth), state.narrow_members, state.narrow_live
    a, b, c, d = live[here, 0], live[here, 1], live[here, 2], live[here, 3]
    least = NEVER  # the count and then the row, so that choosing takes no branch
    for word in range(np.uint64(state.open.shape[1])):
        bits = state.open[here, word]
        while bits:
            row = word * np.uint64(64) + np.uint64(lowest(bits))
            bits &= bits - ONE
            if narrow:
                count = popcount(a & members[row, 0]) + popcount(b & members[row, 1])
                count += popcount(c & members[row, 2]) + popcount(d & members[row, 3])
            else:
                count = 0
                for k in range(busy):
                    at = state.busy[k]
                    count += popcount(state.live[here, at] & tables.members[row, at])
            if not count:
                return DEAD
            least = min(least, count << 32 | int(np.int64(row)))
    return SOLVED if least == NEVER else least & 2**32 - 1


@inlined
def _list(
    tables: Tables, state: State, stack: Stack, depth: int, row: int, end: int, narrow: bool
) -> int:
    """Append a row's live moves to the stack's, which reach to `end`. Returns the new end."""
    live = state.narrow_live if narrow else state.live
    members = state.narrow_members if narrow else tables.members
    for word in range(live.shape[1]):
        bits = live[depth, word] & members[row, word]
        while bits:
            number = word * 64 + lowest(bits)
            stack.moves[end] = state.names[number] if narrow else number
            bits &= bits - ONE
            end += 1
    return end


@compiled
def search(
    tables: Tables, state: State, stack: Stack, path: np.ndarray, budget: int
) -> tuple[int, int, int]:
    """Returns the number of solutions, of nodes, and of levels left on the stack."""
    base = len(path)
    found = nodes = levels = stack.first[0] = 0
    for depth in range(base):
        move = np.int64(path[depth])
        if move < 0 or not state.live[depth, move >> 6] >> np.uint64(move & 63) & ONE:
            return 0, 1, 0
        _take(tables, state, np.int64(depth), move)
    narrow_from, busy = NEVER, ZERO
    while True:
        nodes += 1
        depth = base + levels
        if depth <= narrow_from:
            busy, moves = _busy(state, depth)
            narrow_from = depth if moves <= tables.few else NEVER
        if depth > narrow_from:
            row = _branch(tables, state, depth, busy, np.bool_(True))
        else:
            row = _branch(tables, state, depth, busy, np.bool_(False))
        if row >= 0:
            if depth == narrow_from:
                _narrow(tables, state, depth, busy)
            end = stack.next[levels] = stack.first[levels]
            levels += 1
            stack.first[levels] = _list(tables, state, stack, depth, row, end, depth >= narrow_from)
        else:
            if row == SOLVED:
                size = 0
                for k in range(depth):
                    if tables.steps[state.taken[k]] >= 0:
                        stack.solutions[found, size] = tables.steps[state.taken[k]]
                        size += 1
                for k in range(size, stack.solutions.shape[1]):
                    stack.solutions[found, k] = -1
                found += 1
            while levels and stack.next[levels - 1] == stack.first[levels]:
                levels -= 1
        if not levels or nodes >= budget or found == len(stack.solutions):
            return found, nodes, levels
        depth, move = base + levels - 1, np.int64(stack.moves[stack.next[levels - 1]])
        if depth >= narrow_from:
            _take_narrow(tables, state, depth, move)
        else:
            _take(tables, state, depth, move)
        stack.next[levels - 1] += 1
