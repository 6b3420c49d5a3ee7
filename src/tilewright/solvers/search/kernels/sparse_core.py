"""The compiled part of the sparse kernel.

The live columns, which overlap nothing chosen, are one bit set. A row's columns are a sparse bit
set, so covering or counting a row handles up to 64 columns at a stroke. No sizes are kept up to
date: a row is counted when a branch is chosen, and only until it is no better than the best.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.search.kernels.stack import Stack

WINDOW = 4096
"""How many open cells are looked at for a branch, so that a node of a huge board stays cheap."""
SOLVED, DEAD = -1, -2
MANY = 2**62


class Sets(NamedTuple):
    """Set i has the bits `masks[k]` of word `words[k]`, for `first[i] ≤ k < first[i + 1]`."""

    first: np.ndarray
    words: np.ndarray
    masks: np.ndarray


class Colours(NamedTuple):
    """Column j rules out the columns of each of `items[starts[j]:starts[j + 1]]`, but for those of
    the shade that is `spared` there."""

    starts: np.ndarray
    items: np.ndarray
    spared: np.ndarray
    item_sets: Sets
    shade_sets: Sets


class Tables(NamedTuple):
    starts: np.ndarray
    rows: np.ndarray
    """Column j covers `rows[starts[j]:starts[j + 1]]`. The cells come first, in sweep order."""
    row_sets: Sets
    required: np.ndarray
    tally_starts: np.ndarray
    tallies: np.ndarray
    weights: np.ndarray
    """Likewise, column j adds `weights` to `tallies`."""
    tally_sets: Sets
    """Set 2t has the columns that raise tally t, and set 2t + 1 those that lower it."""
    bounds: np.ndarray
    """For each tally: lo, hi, the largest rise and the largest fall."""
    steps: np.ndarray
    cells: int
    spare: int
    colours: Colours


class State(NamedTuple):
    live: np.ndarray
    open: np.ndarray
    """A bit for each cell and each other required row that is not covered."""
    sums: np.ndarray
    taken: np.ndarray
    marks: np.ndarray
    """Move `taken[d]` killed the columns in the trail from `marks[d]` to `marks[d + 1]`."""
    trail_words: np.ndarray
    trail_masks: np.ndarray
    suspects: np.ndarray
    """The rows that were last found without a column. They are likely to be so again."""


@compiled
def transpose(
    starts: np.ndarray,
    rows: np.ndarray,
    last: np.ndarray,
    ends: np.ndarray,
    words: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Append each column to the sets of its rows. With no `words`, only `ends` moves."""
    for column in range(len(starts) - 1):
        for k in range(starts[column], starts[column + 1]):
            row = rows[k]
            if last[row] != column >> 6:
                last[row] = column >> 6
                ends[row] += 1
            if len(words):
                words[ends[row] - 1] = column >> 6
                masks[ends[row] - 1] |= ONE << np.uint64(column & 63)


@inlined
def _count(sets: Sets, which: int, live: np.ndarray, enough: int) -> int:
    """Counts from the last word, since a sweep kills the first columns first."""
    count, k, first = 0, np.uint64(sets.first[which + 1]), np.uint64(sets.first[which])
    while k > first and count < enough:
        k -= ONE
        count += popcount(live[sets.words[k]] & sets.masks[k])
    return count


@inlined
def _first_live(sets: Sets, which: int, live: np.ndarray) -> int:
    k = sets.first[which]
    while not live[sets.words[k]] & sets.masks[k]:
        k += 1
    return int(sets.words[k] * 64 + lowest(live[sets.words[k]] & sets.masks[k]))


@inlined
def _kill(sets: Sets, which: int, state: State, mark: int) -> int:
    end = np.uint64(mark)
    for k in range(np.uint64(sets.first[which]), np.uint64(sets.first[which + 1])):
        word = sets.words[k]
        killed = state.live[word] & sets.masks[k]
        state.live[word] ^= killed
        state.trail_words[end] = word
        state.trail_masks[end] = killed
        end += np.uint64(killed != ZERO)
    return int(np.int64(end))


@inlined
def _kill_other_colours(colours: Colours, entry: int, state: State, mark: int) -> int:
    """A shade's words are among its item's, and in the same order."""
    sets, item = colours.item_sets, colours.items[entry]
    shades, shade = colours.shade_sets, colours.spared[entry]
    at, stop = shades.first[shade], shades.first[shade + 1]
    for k in range(sets.first[item], sets.first[item + 1]):
        word, mask = sets.words[k], sets.masks[k]
        if at < stop and shades.words[at] == word:
            mask &= ~shades.masks[at]
            at += 1
        killed = state.live[word] & mask
        if killed:
            state.live[word] ^= killed
            state.trail_words[mark] = word
            state.trail_masks[mark] = killed
            mark += 1
    return mark


@inlined
def _take(tables: Tables, state: State, depth: int, move: int) -> None:
    mark = state.marks[depth]
    if move < 0:
        mark = _kill(tables.row_sets, ~move, state, mark)
    else:
        for k in range(tables.starts[move], tables.starts[move + 1]):
            row = np.int64(tables.rows[k])
            mark = _kill(tables.row_sets, row, state, mark)
            if row < tables.cells or tables.required[row]:
                state.open[row >> 6] ^= ONE << np.uint64(row & 63)
        for k in range(tables.colours.starts[move], tables.colours.starts[move + 1]):
            mark = _kill_other_colours(tables.colours, k, state, mark)
        for k in range(tables.tally_starts[move], tables.tally_starts[move + 1]):
            tally = tables.tallies[k]
            state.sums[tally] += tables.weights[k]
            if state.sums[tally] >= tables.bounds[1, tally] and not tables.bounds[3, tally]:
                mark = _kill(tables.tally_sets, 2 * tally, state, mark)
    state.taken[depth] = move
    state.marks[depth + 1] = mark


@inlined
def _undo(tables: Tables, state: State, depth: int) -> None:
    for k in range(np.uint64(state.marks[depth]), np.uint64(state.marks[depth + 1])):
        state.live[state.trail_words[k]] |= state.trail_masks[k]
    move = state.taken[depth]
    if move >= 0:
        for k in range(tables.starts[move], tables.starts[move + 1]):
            row = tables.rows[k]
            if row < tables.cells or tables.required[row]:
                state.open[row >> 6] ^= ONE << np.uint64(row & 63)
        for k in range(tables.tally_starts[move], tables.tally_starts[move + 1]):
            state.sums[tables.tallies[k]] -= tables.weights[k]


@inlined
def _branch(tables: Tables, state: State) -> int:
    """The open row with the fewest ways on, or SOLVED, or DEAD. Past the rows, the number is that
    of a tally's set which needs every live column that it has."""
    forced = -1
    for tally in range(len(state.sums)):
        for side in range(2):
            gap = (tables.bounds[side, tally] - state.sums[tally]) * (1 - 2 * side)
            if gap > 0:
                stride = tables.bounds[2 + side, tally]
                needed = (gap + stride - 1) // stride if stride else MANY
                count = _count(tables.tally_sets, 2 * tally + side, state.live, needed + 1)
                if count < needed:
                    return DEAD
                if count == needed and forced < 0:
                    forced = 2 * tally + side
    for row in state.suspects:
        is_open = tables.required[row] & (state.open[row >> 6] >> np.uint64(row & 63) & ONE > 0)
        if is_open and not _count(tables.row_sets, row, state.live, np.int64(1)):
            return DEAD
    if forced >= 0:
        return len(tables.required) + forced
    best, fewest, empty, seen, word = SOLVED, MANY, 0, 0, 0
    while word < len(state.open):
        bits = state.open[word]
        while bits:
            row = word * 64 + lowest(bits)
            bits &= bits - ONE
            count = _count(tables.row_sets, row, state.live, fewest)
            if count:
                seen += 1
                count += not tables.required[row]
                if count < fewest:
                    best, fewest = row, count
            else:
                empty += 1
                if tables.required[row] or empty > tables.spare:
                    for k in range(len(state.suspects) - 1, 0, -1):
                        state.suspects[k] = state.suspects[k - 1]
                    state.suspects[0] = row
                    return DEAD
        word = max(word + 1, tables.cells >> 6 if seen > WINDOW else 0)
    return best


@compiled
def search(
    tables: Tables, state: State, stack: Stack, path: np.ndarray, budget: int
) -> tuple[int, int, int]:
    """Returns the number of solutions, of nodes, and of levels left on the stack."""
    sets, base = tables.row_sets, len(path)
    found = nodes = levels = state.marks[0] = stack.first[0] = 0
    for depth in range(base):
        move = np.int64(path[depth])
        if move >= len(tables.starts) - 1:
            return 0, 1, 0
        if move >= 0 and not state.live[move >> 6] >> np.uint64(move & 63) & ONE:
            return 0, 1, 0
        _take(tables, state, np.int64(depth), move)
    while True:
        nodes += 1
        row = _branch(tables, state)
        if row >= len(tables.required):
            end = stack.next[levels] = stack.first[levels]
            stack.moves[end] = _first_live(
                tables.tally_sets, row - len(tables.required), state.live
            )
            levels += 1
            stack.first[levels] = end + 1
        elif row >= 0:
            end = stack.next[levels] = stack.first[levels]
            for k in range(sets.first[row], sets.first[row + 1]):
                bits = state.live[sets.words[k]] & sets.masks[k]
                while bits:
                    stack.moves[end] = sets.words[k] * 64 + lowest(bits)
                    bits &= bits - ONE
                    end += 1
            if not tables.required[row]:
                stack.moves[end] = ~row
                end += 1
            levels += 1
            stack.first[levels] = end
        else:
            if row == SOLVED:
                size = 0
                for depth in range(base + levels):
                    if state.taken[depth] >= 0:
                        stack.solutions[found, size] = tables.steps[state.taken[depth]]
                        size += 1
                for k in range(size, stack.solutions.shape[1]):
                    stack.solutions[found, k] = -1
                found += 1
            while levels:
                _undo(tables, state, base + levels - 1)
                if stack.next[levels - 1] < stack.first[levels]:
                    break
                levels -= 1
        if not levels or nodes >= budget or found == len(stack.solutions):
            return found, nodes, levels
        _take(tables, state, base + levels - 1, np.int64(stack.moves[stack.next[levels - 1]]))
        stack.next[levels - 1] += 1
