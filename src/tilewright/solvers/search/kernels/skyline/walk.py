"""The compiled search of the skyline kernel.

All that is placed lies under a skyline of flat *segments*, and neighbouring segments differ in
height. A *valley* is a segment lower than both neighbours. Some piece must have its corner in the
left corner of a valley, so the search tries each shape there, in the narrowest valley.

Numbers are stored unsigned and read through `np.int64`, which spares every index its test for a
minus sign.
"""

from typing import Any

import numpy as np

from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.search.kernels.skyline.arrays import TIERS, Rules, State
from tilewright.solvers.search.kernels.skyline.lanes import plus, row, set_row, within

DECLINED, SEARCHED_OUT = -2, -1
_NONE = np.int64(1 << 62)
"""Above any valley, which is packed as its width, y and x with 21 bits each."""

Frame = Any
"""One record of `State.frames`."""


@inlined
def _place(rules: Rules, state: State, frame: Frame, number: int) -> None:
    shape, level, stop, start = rules.shapes[number], state.level, state.stop, state.start
    x, end, top = np.int64(frame.x), np.int64(frame.stop), np.int64(frame.y) + shape.height
    right = x + shape.width
    if right < end:
        level[right], stop[right], start[end] = frame.y, end, right
    elif level[end] == top:
        right = np.int64(stop[end])
    left = np.int64(start[x]) if level[start[x]] == top else x
    level[left], stop[left], start[right] = top, right, left
    frame.shape, frame.left, frame.right = number, left, right
    kind, totals = state.kinds[shape.kind], state.totals[0]
    totals.spare -= kind.area * (kind.left <= kind.optional)
    kind.left -= 1
    totals.stocked ^= kind.bit * (kind.left == 0)
    totals.used += kind.digit
    _credit(rules, state, shape.kind, -1)


@inlined
def _lift(rules: Rules, state: State, frame: Frame) -> None:
    shape, level, stop, start = rules.shapes[frame.shape], state.level, state.stop, state.start
    x, end = frame.x, frame.stop
    if frame.left < x:
        stop[frame.left], start[x] = x, frame.left
    if frame.right > end:
        level[end], stop[end], start[frame.right] = frame.y + shape.height, frame.right, end
    level[x], stop[x], start[end] = frame.y, end, x
    kind, totals = state.kinds[shape.kind], state.totals[0]
    totals.stocked |= kind.bit
    kind.left += 1
    totals.spare += kind.area * (kind.left <= kind.optional)
    totals.used -= kind.digit
    _credit(rules, state, shape.kind, 1)


@inlined
def _credit(rules: Rules, state: State, kind: int, copies: int) -> None:
    for way in range(2):
        funds = plus(row(state.funds, way), copies, row(rules.pays, 2 * kind + way))
        set_row(state.funds, way, funds)


@inlined
def _in_stock(state: State, number: int) -> bool:
    kind = state.kinds[number]
    return (kind.left > 0) & ((kind.left > kind.optional) | (kind.area <= state.totals[0].spare))


@inlined
def _survey(rules: Rules, state: State, frame: Frame) -> bool:
    """Whether the lines down and those across valleys are affordable. Picks the frame's valley."""
    level, stocked = state.level, np.int64(state.totals[0].stocked)
    ceiling = stocked * (rules.height + 1) + rules.height
    down = across = row(rules.down, 0)
    x, y, before, best = np.int64(0), np.int64(level[0]), np.int64(rules.height), _NONE
    while x < rules.width:
        end = np.int64(state.stop[x])
        after = np.int64(level[end])
        top = min(before, after)
        down = plus(down, end - x, row(rules.down, ceiling - y))
        line = (stocked & rules.reach[top, end]) * (rules.width + 1) + end - x
        across = plus(across, max(top - y, 0), row(rules.across, line))
        best = min(best, (end - x) << 42 | y << 21 | x if top > y else _NONE)
        x, y, before = end, after, y
    frame.x, frame.y = best & 2**21 - 1, best >> 21 & 2**21 - 1
    frame.stop = frame.x + (best >> 42)
    set_row(state.funds, 2, plus(row(state.funds, 0), -1, down))
    return within(down, row(state.funds, 0)) & within(across, row(state.funds, 1))


@inlined
def _open(rules: Rules, state: State, depth: int) -> None:
    """List the shapes for the frame's valley after which the lines down may be affordable."""
    frame, stocked = state.frames[depth], np.int64(state.totals[0].stocked)
    x, y, end, count = np.int64(frame.x), np.int64(frame.y), np.int64(frame.stop), 0
    near = stocked & rules.reach[y + 1, end]
    line = stocked * (rules.height + 1) + rules.height - y
    slack, cost = row(state.funds, 2), row(rules.down, line)
    width = np.uint64(end - x)
    for i in range(rules.fitting[near, width, 0]):
        number = rules.fitting[near, width, i + 1]
        shape = rules.shapes[number]
        rest = row(rules.down, line - min(np.int64(shape.height), rules.height - y))
        needed = plus(row(rules.pays, 2 * shape.kind), shape.width, rest)
        # Written always and kept by counting: a branch here could not be predicted.
        state.options[depth, count] = number
        count += (
            (rules.columns[y, x, number] >= 0)
            & _in_stock(state, shape.kind)
            & within(needed, plus(slack, shape.width, cost))
        )
    frame.options = frame.waiting = count


@inlined
def _has_failed(rules: Rules, state: State, frame: Frame) -> bool:
    """Look the state up, and leave its key and slot in the frame if it has one."""
    low, high = np.uint64(state.totals[0].used), np.uint64(0)
    bits = np.uint64(rules.segment_bits)
    x, segments = np.int64(0), 0
    while x < rules.width:
        high = high << bits | low >> (np.uint64(64) - bits)
        low = low << bits | np.uint64(state.level[x] * rules.width + x)
        x, segments = np.int64(state.stop[x]), segments + 1
    if segments > rules.key_segments:
        return False
    mixed = (low ^ high * np.uint64(0xC2B2AE3D27D4EB4F)) * np.uint64(0x9E3779B97F4A7C15)
    slot = np.int64((mixed >> np.uint64(32)) * np.uint64(len(state.failed)) >> np.uint64(32))
    frame.slot, frame.key0, frame.key1 = slot, np.int64(low), np.int64(high)
    known = False
    for tier in range(TIERS):
        entry = state.failed[np.uint64(slot), tier]
        known |= (entry.key0 == frame.key0) & (entry.key1 == frame.key1)
    return known


@inlined
def _remember(state: State, frame: Frame, work: int) -> None:
    """A key only overwrites one that took about as many nodes to fail."""
    entry = state.failed[frame.slot, (work >= 8) + (work >= 64) + (work >= 512)]
    entry.key0, entry.key1 = frame.key0, frame.key1


@inlined
def _follow(rules: Rules, state: State, path: np.ndarray) -> int:
    """Lay the path on an empty board, and give its depth, DECLINED or SEARCHED_OUT."""
    state.level[0], state.stop[0], state.start[rules.width] = 0, rules.width, 0
    state.level[rules.width], state.start[0] = rules.height + 1, rules.width
    for depth, column in enumerate(path):
        if column < 0:
            return DECLINED
        number, frame, x = rules.places[column, 0], state.frames[depth], 0
        while x < rules.places[column, 1]:
            x = state.stop[x]
        if x != rules.places[column, 1] or state.level[x] != rules.places[column, 2]:
            return DECLINED
        if x + rules.shapes[number].width > state.stop[x]:
            return DECLINED
        if not _in_stock(state, rules.shapes[number].kind):
            return SEARCHED_OUT
        frame.x, frame.stop, frame.y = x, state.stop[x], state.level[x]
        _place(rules, state, frame, number)
    return len(path)


@inlined
def _is_full(rules: Rules, state: State) -> bool:
    return state.level[0] == rules.height and state.stop[0] == rules.width


@inlined
def _record(rules: Rules, state: State, path: np.ndarray, depth: int, out: np.ndarray) -> None:
    for i in range(len(out)):
        frame = state.frames[i]
        if i < len(path):
            out[i] = path[i]
        else:
            out[i] = rules.columns[frame.y, frame.x, frame.shape] if i < depth else -1


@compiled
def walk(
    rules: Rules, state: State, path: np.ndarray, budget: int, out: np.ndarray
) -> tuple[int, int, int]:
    """Search below `path`. Gives the depth of the last open frame, nodes spent and rows filled."""
    root = depth = _follow(rules, state, path)
    if root < 0:
        return root, 1, 0
    if _is_full(rules, state):
        _record(rules, state, path, depth, out[0])
        return SEARCHED_OUT, 1, 1
    if not _survey(rules, state, state.frames[depth]):
        return SEARCHED_OUT, 1, 0
    _open(rules, state, depth)
    nodes, found = 1, 0
    while True:
        frame = state.frames[depth]
        if frame.waiting == 0:
            if depth == root:
                return SEARCHED_OUT, nodes, found
            if frame.slot >= 0 and frame.found == found:
                _remember(state, frame, nodes - frame.nodes)
            depth -= 1
            _lift(rules, state, state.frames[depth])
            continue
        if nodes >= budget or found == len(out):
            return depth, nodes, found
        frame.waiting -= 1
        _place(rules, state, frame, state.options[depth, frame.waiting])
        nodes, depth = nodes + 1, depth + 1
        child = state.frames[depth]
        child.found, child.nodes, child.slot, child.waiting = found, nodes, -1, 0
        if _is_full(rules, state):
            _record(rules, state, path, depth, out[found])
            found += 1
            continue
        if not _survey(rules, state, child):
            continue
        _open(rules, state, depth)
        # Two ways to one skyline mostly meet where a piece has just come level with a neighbour.
        levelled = frame.right - frame.left > rules.shapes[frame.shape].width
        if child.waiting and levelled and _has_failed(rules, state, child):
            child.slot, child.waiting = -1, 0
