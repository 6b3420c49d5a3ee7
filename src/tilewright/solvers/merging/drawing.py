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
from tilewright.solvers.merging.frontier import Frontier
from tilewright.solvers.merging.layers import Layers, TooManyStates
from tilewright.stopping import stop_if_unwanted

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
    for cell in range(frontier.cells):
        for layer in maker.advance(frontier.moves(cell), layers[-1]):  # noqa: B007
            stop_if_unwanted()
        layers.append(np.array(layer))
        if (memory := memory - 2 * layers[-1].nbytes) < 0:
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
