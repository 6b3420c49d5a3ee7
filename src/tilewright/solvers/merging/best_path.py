"""Optimising by branch and bound over merged states, a whole layer at a time.

Of the partial tilings with one state, only the best goes on, and only if its bound beats the best
tiling so far. A sweep keeps so many states, those with the highest bounds. It is repeated wider
until none that it dropped could have done better.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tilewright.model.costs import LARGEST_COST, PRECISION, scaled
from tilewright.model.model import Model
from tilewright.model.presolve.corner import cornered
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.solvers.contract import (
    SETTING_UP,
    Events,
    Finished,
    Found,
    Loaded,
    Progress,
    Request,
)
from tilewright.solvers.merging.frontier import Frontier
from tilewright.solvers.merging.prices import prices
from tilewright.stopping import OutOfTime, awaiting, stop_if_unwanted

FIRST_WIDTH, WIDENING = 128, 4
LP_SECONDS = 3.0
MIX = np.uint64(0x9E3779B97F4A7C15)


class Swept(NamedTuple):
    columns: np.ndarray | None
    """The best solution met, if it beats the floor."""
    hope: float
    """No state that was dropped for want of room could gain more."""


def best(model: Model, problem: Problem, request: Request, memory: float) -> Events:
    assert model.costs is not None
    (costs, scale, step), sign = scaled(model.costs), 1 if model.maximise else -1
    gains, floor, deadline = sign * costs, -math.inf, request.deadline
    slack = max(step / 100, 1e-12 * abs(gains).max() * len(problem.cells))  # sums of prices round
    margin = max(step - slack, step / 2) if step else PRECISION * LARGEST_COST
    problem = problem.changed(allowed=problem.allowed & cornered(model))
    try:
        paths = yield from awaiting(partial(_Paths, problem, gains), deadline, SETTING_UP)
        yield Loaded("merging")
        for width in paths.widths(memory):
            sweep = partial(paths.sweep, width, floor + margin)
            columns, hope = yield from awaiting(sweep, deadline, Progress())
            if columns is not None:
                floor = math.fsum(gains[columns])
                yield Found(columns[None])
            if hope < floor + margin or hope == -math.inf:
                yield Finished(bound=sign * floor / scale + 0.0 if floor > -math.inf else None)
                return
            bound = (hope + slack) // step * step if step else hope
            yield Progress(bound=sign * bound / scale)
    except OutOfTime:
        yield Finished("time")
    else:
        yield Finished("memory")


class _Paths:
    def __init__(self, problem: Problem, gains: np.ndarray) -> None:
        problem = self._problem = tied(problem)
        members = (
            np.arange(len(gains))[:, None] if problem.members is None else problem.members[:-1]
        )
        self._gains = np.append(gains, 0)[members].sum(axis=1)
        frontier = self._frontier = Frontier(problem)
        steps = (
            (cell, frontier.moves(cell), frontier.columns(cell)) for cell in range(frontier.cells)
        )
        self._steps = [step for step in steps if not frontier.idle(step[0])]
        self._weights = frontier.weights[np.argsort(problem.order)]
        self._prices = prices(problem, self._gains, self._weights)
        self._mix = np.cumprod(np.full(frontier.words, MIX))

    def widths(self, memory: float) -> Iterator[int]:
        """A state takes 8 bytes a layer for the way back, and its key for each move at hand."""
        moves = max((len(columns) for *_, columns in self._steps), default=1)
        each, width = 8 * len(self._steps) + 16 * moves * (self._frontier.words + 4), FIRST_WIDTH
        while width * each <= memory:
            yield width
            width *= WIDENING

    def sweep(self, width: int, floor: float) -> Swept:
        """Seek the best solution that gains at least the floor."""
        if width == FIRST_WIDTH * WIDENING:  # the LP is spared where one narrow sweep is enough
            tighter = prices(self._problem, self._gains, self._weights, LP_SECONDS)
            self._prices = min(self._prices, tighter, key=lambda each: round(each.bound, 3))
        frontier, (bound, laid, bare), hope = self._frontier, self._prices, -math.inf
        keys = frontier.start[frontier.hopeless :]
        gained, bounds, trail = np.zeros(len(keys)), np.full(len(keys), bound), []
        gains, laid = np.append(self._gains, 0), np.append(laid, 0)
        for cell, moves, columns in self._steps:
            stop_if_unwanted()
            if not (len(keys) and columns):
                return Swept(None, hope)
            lost = bare[self._problem.order[cell]] * frontier.bare(cell, keys)
            sources, taken, keys = moves.applied(keys)
            chosen = np.array(columns, dtype=np.int32)[taken]
            gained = gained[sources] + gains[chosen]
            bounds = bounds[sources] - laid[chosen] - lost[sources] * (chosen < 0)
            kept = self._best_of_each(keys, gained, np.flatnonzero(bounds >= floor))
            if len(kept) > width:
                kept = kept[np.argpartition(-bounds[kept], width)]
                hope, kept = max(hope, bounds[kept[width]]), kept[:width]
            keys, gained, bounds = keys[kept], gained[kept], bounds[kept]
            trail.append((sources[kept].astype(np.int32), chosen[kept]))
        ends = np.flatnonzero(frontier.accepts(keys) & (gained >= floor))
        if not len(ends):
            return Swept(None, hope)
        state, path = ends[gained[ends].argmax()], []
        for sources, chosen in reversed(trail):
            path += [chosen[state]] * bool(chosen[state] >= 0)
            state = sources[state]
        solution = self._problem.untied(np.array([path], dtype=np.int32))[0]
        return Swept(solution[solution >= 0], hope)

    def _best_of_each(self, keys: np.ndarray, gained: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Hashes only bring equal keys together; where they collide, a worse twin may stay."""
        order = among[np.lexsort([-gained[among], (keys[among] ^ keys[among] >> 29) @ self._mix])]
        return order[np.r_[True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1)][: len(order)]]
