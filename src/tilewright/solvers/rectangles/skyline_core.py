"""The compiled part of the skyline search.

A *skyline* is the upper edge of what is packed: segment i is at height `ys[i]`, from `xs[i]` to
`xs[i + 1]`. An *order* of the items is turned into a layout by filling the lowest segment, again
and again, with the item that suits it best; the order settles ties. The search swaps or turns
items in the order, and keeps each change that loses nothing.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import compiled, inlined

WALL = 1 << 62
PERFECT = 8


class State(NamedTuple):
    items: np.ndarray
    """In their order, a row each: width, height, whether it may turn, and its number."""
    weights: np.ndarray
    """By number, what packing the item is worth."""
    waiting: np.ndarray
    """The rows of `items` that are not yet placed."""
    ground: np.ndarray
    """The skyline to build on: a row for each segment, of its left end and its height."""
    xs: np.ndarray
    ys: np.ndarray
    placed: np.ndarray
    best: np.ndarray
    """The latest layout and the best: a row for each placed item, of its number, x, y and width."""
    best_count: np.ndarray
    score: np.ndarray
    """The weight that the present order packs."""
    slack: int
    """Lengths that differ by no more than this count as equal when an item is chosen."""


@compiled
def improve(state: State, width: int, height: int, draws: np.ndarray, enough: float) -> None:
    """Try a change for each row of `draws`, which has two places in the order."""
    items = state.items
    for step in range(len(draws)):
        first, second = draws[step, 0], draws[step, 1]
        _change(items, first, second)
        score, count = _lay_out(state, width, height)
        if score < state.score[0]:
            _change(items, first, second)
        else:
            state.score[0], state.best_count[0] = score, count
            for row in range(count):
                for column in range(4):
                    state.best[row, column] = state.placed[row, column]
        if score >= enough:
            return


@inlined
def _change(items: np.ndarray, first: int, second: int) -> None:
    """Swap two items; or turn one, if `second` is past the end. Doing it twice undoes it."""
    if second < len(items):
        for column in range(4):
            items[first, column], items[second, column] = (
                items[second, column],
                items[first, column],
            )
    elif items[first, 2]:
        items[first, 0], items[first, 1] = items[first, 1], items[first, 0]


@inlined
def _lay_out(state: State, width: int, height: int) -> tuple[float, int]:
    waiting, xs, ys = state.waiting, state.xs, state.ys
    left = len(waiting)
    for row in range(left):
        for column in range(4):
            waiting[row, column] = state.items[row, column]
    segments, count, score = len(state.ground), 0, 0.0
    for segment in range(segments):
        xs[segment], ys[segment] = state.ground[segment, 0], state.ground[segment, 1]
    xs[segments] = width
    while left:
        low = 0
        for segment in range(segments):
            if ys[segment] < ys[low]:
                low = segment
        y, gap = ys[low], xs[low + 1] - xs[low]
        if y >= height:
            break
        before = ys[low - 1] if low else height
        after = ys[low + 1] if low + 1 < segments else height
        tall, short = max(before, after) - y, min(before, after) - y
        row, across, up = _best_item(waiting, left, gap, height - y, tall, short, state.slack)
        if row < 0:
            ys[low] = y + short
        else:
            x = xs[low] if before >= after else xs[low + 1] - across
            number = waiting[row, 3]
            state.placed[count, 0], state.placed[count, 1] = number, x
            state.placed[count, 2], state.placed[count, 3] = y, across
            count, left, score = count + 1, left - 1, score + state.weights[number]
            for later in range(row, left):
                for column in range(4):
                    waiting[later, column] = waiting[later + 1, column]
            segments = raise_part(xs, ys, segments, low, x, across, y + up)
        segments = join_level(xs, ys, segments)
    return score, count


@inlined
def _best_item(
    waiting: np.ndarray, left: int, gap: int, headroom: int, tall: int, short: int, slack: int
) -> tuple[int, int, int]:
    """The row that suits a gap best, or −1, with its width and height as it is to lie.

    The item goes against the taller side of the gap. It suits the gap if it leaves fewer
    steps in the skyline, and no strip that is too narrow for any item.
    """
    narrowest = lowest = WALL
    for row in range(left):
        across, up = waiting[row, 0], waiting[row, 1]
        if waiting[row, 2]:
            across = up = min(across, up)
        narrowest, lowest = min(narrowest, across), min(lowest, up)
    best, best_fit, best_across, best_up = -1, -WALL, 0, 0
    for row in range(left):
        across, up = waiting[row, 0], waiting[row, 1]
        for _ in range(1 + waiting[row, 2]):
            if across <= gap and up <= headroom:
                fit = 2 if abs(up - tall) <= slack or headroom - up <= slack else 0
                if gap - across <= slack:
                    fit += 6 if abs(up - short) <= slack else 4
                elif gap - across < narrowest:
                    fit -= 3
                if slack < headroom - up < lowest:
                    fit -= 5
                if fit > best_fit:
                    best, best_fit, best_across, best_up = row, fit, across, up
            across, up = up, across
        if best_fit == PERFECT:
            break
    return best, best_across, best_up


@inlined
def raise_part(
    xs: np.ndarray, ys: np.ndarray, segments: int, low: int, x: int, across: int, top: int
) -> int:
    """Put an item at one end of a segment, and return the number of segments."""
    if across == xs[low + 1] - xs[low]:
        ys[low] = top
        return segments
    for segment in range(segments, low, -1):
        xs[segment + 1], ys[segment] = xs[segment], ys[segment - 1]
    if x == xs[low]:
        xs[low + 1], ys[low] = x + across, top
    else:
        xs[low + 1], ys[low + 1] = x, top
    return segments + 1


@inlined
def join_level(xs: np.ndarray, ys: np.ndarray, segments: int) -> int:
    kept = 1
    for segment in range(1, segments):
        if ys[segment] != ys[kept - 1]:
            xs[kept], ys[kept] = xs[segment], ys[segment]
            kept += 1
    xs[kept] = xs[segments]
    return kept
