"""The compiled part of the dense kernel.

Each depth has its own bit sets of live moves and of open rows, so nothing is ever undone.
"""

from typing import NamedTuple

import numpy as np

from tilewright.search.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.search.compiled.compiling import compiled, inlined
from tilewright.search.kernels.stack import Stack

SOLVED, DEAD = -1, -2


class Tables(NamedTuple):
    clashes: np.ndarray
    covers: np.ndarray
    """By move: the moves that it rules out, itself among them; and the rows that it covers."""
    members: np.ndarray
    """By row, its moves."""
    steps: np.ndarray


class State(NamedTuple):
    live: np.ndarray
    open: np.ndarray
    taken: np.ndarray
    busy: np.ndarray
    """The words of the deepest `live` that are not zero."""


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
def _branch(tables: Tables, state: State, depth: int) -> int:
    """The open row with the fewest live moves, or SOLVED, or DEAD."""
    here, busy = np.uint64(depth), ZERO
    for word in range(np.uint64(state.live.shape[1])):
        state.busy[busy] = word
        busy += np.uint64(state.live[here, word] != ZERO)
    best, fewest = SOLVED, 2**62
    for word in range(np.uint64(state.open.shape[1])):
        bits = state.open[here, word]
        while bits:
            row = int(np.int64(word)) * 64 + lowest(bits)
            bits &= bits - ONE
            count = 0
            for k in range(busy):
                at = state.busy[k]
                count += popcount(state.live[here, at] & tables.members[np.uint64(row), at])
            if not count:
                return DEAD
            if count < fewest:
                best, fewest = row, count
    return best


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
    while True:
        nodes += 1
        row = _branch(tables, state, base + levels)
        if row >= 0:
            end = stack.next[levels] = stack.first[levels]
            for word in range(state.live.shape[1]):
                bits = state.live[base + levels, word] & tables.members[row, word]
                while bits:
                    stack.moves[end] = word * 64 + lowest(bits)
                    bits &= bits - ONE
                    end += 1
            levels += 1
            stack.first[levels] = end
        else:
            if row == SOLVED:
                size = 0
                for depth in range(base + levels):
                    if tables.steps[state.taken[depth]] >= 0:
                        stack.solutions[found, size] = tables.steps[state.taken[depth]]
                        size += 1
                for k in range(size, stack.solutions.shape[1]):
                    stack.solutions[found, k] = -1
                found += 1
            while levels and stack.next[levels - 1] == stack.first[levels]:
                levels -= 1
        if not levels or nodes >= budget or found == len(stack.solutions):
            return found, nodes, levels
        _take(tables, state, base + levels - 1, np.int64(stack.moves[stack.next[levels - 1]]))
        stack.next[levels - 1] += 1
