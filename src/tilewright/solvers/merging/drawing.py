"""Uniform draws from merged states: keep every layer, then walk back by the numbers of ways."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.model.rows import padded
from tilewright.model.sweep import anchors, ranks, touches
from tilewright.solvers.merging.frontier import Frontier
from tilewright.solvers.merging.layers import Layers, TooManyStates
from tilewright.stopping import stop_if_unwanted

MARGIN = 4
Way = tuple[np.ndarray, int]
"""A state of the layer before, with its number of ways, and the column that leads on from it."""


def draws(problem: Problem, count: int, seed: int, memory: float) -> np.ndarray:
    """So many solutions; none if there are none."""
    problem, chance = tied(problem), random.Random(seed)
    frontier, maker = Frontier(problem), Layers(memory / 2)
    words, layers = (
        frontier.words,
        [np.c_[frontier.start, np.ones(1, np.uint64)][frontier.hopeless :]],
    )
    widths = _widths(problem)
    for cell in range(frontier.cells):
        for layer in maker.advance(frontier.moves(cell), layers[-1]):  # noqa: B007
            stop_if_unwanted()
        layers.append(np.array(layer))
        memory -= 2 * layers[-1].nbytes
        # Later layers that are at least as wide will hardly be smaller. Give up now if they are
        # far from fitting, rather than when the memory is full.
        as_wide = np.count_nonzero(widths[cell + 1 :] >= widths[cell])
        if 2 * layers[-1].nbytes * as_wide > MARGIN * memory:
            raise TooManyStates
    if not (ends := [(state, -1) for state in layers[-1][frontier.accepts(layers[-1])]]):
        return np.zeros((0, 0), dtype=np.int32)
    keys = [_chosen(ends, words, chance)[0][:words].tobytes() for _ in range(count)]
    solutions: list[list[int]] = [[] for _ in keys]
    for cell in reversed(range(frontier.cells)):
        stop_if_unwanted()
        ways = _ways_to(set(keys), frontier, cell, layers[cell])
        for number, solution in enumerate(solutions):
            state, column = _chosen(ways[keys[number]], words, chance)
            keys[number] = state[:words].tobytes()
            if column >= 0:
                solution.append(column)
    return problem.untied(padded(solutions))


def _widths(problem: Problem) -> np.ndarray:
    """By place in the sweep, how many later cells the placements up to there can reach."""
    cells = len(problem.cells)
    cover = problem.cover[:cells]
    rank = ranks(problem.order, cells)
    first_reached = np.minimum(rank, touches(cover, anchors(cover, rank), cells)[0])
    return np.bincount(first_reached, minlength=cells).cumsum() - np.arange(1, cells + 1)


def _ways_to(
    keys: Iterable[bytes], frontier: Frontier, cell: int, layer: np.ndarray
) -> dict[bytes, list[Way]]:
    ways, columns = defaultdict(list), frontier.columns(cell)
    sums = np.frombuffer(b"".join(keys), np.uint64).reshape(-1, frontier.words).sum(axis=1)
    states, moves, after = frontier.moves(cell).applied(layer[:, : frontier.words])
    for way in np.flatnonzero(np.isin(after.sum(axis=1), sums)):
        ways[after[way].tobytes()].append((layer[states[way]], columns[moves[way]]))
    return ways


def _chosen(ways: list[Way], words: int, chance: random.Random) -> Way:
    """One of the ways, drawn in proportion to their counts. Those may be too large for a float."""
    weights = [int.from_bytes(state[words:].tobytes(), "little") for state, _ in ways]
    ticket = chance.randrange(sum(weights))
    return ways[bisect_right(list(accumulate(weights)), ticket)]
