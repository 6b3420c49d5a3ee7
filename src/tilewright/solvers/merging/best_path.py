"""Optimising by branch and bound over merged states, a whole layer at a time.

Of the partial tilings with one state, only the best goes on, and only if its bound beats the best
tiling so far. A sweep keeps so many states, those with the highest bounds. It is repeated wider
until none that it dropped could have done better.

Gains are added up exactly, as whole numbers. Bounds are floats, and are trusted only up to a slack
that covers their rounding errors.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.model.costs import WholeCosts, largest_of, step_of
from tilewright.model.model import Model
from tilewright.model.presolve.corner import cornered
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.solvers.contract import (
    Events,
    Finished,
    Found,
    Loaded,
    Progress,
)
from tilewright.solvers.cores import give_way
from tilewright.solvers.merging.frontier import Frontier
from tilewright.solvers.merging.prices import prices

FIRST_WIDTH, WIDENING = 128, 4
LP_SECONDS = 3.0
LARGEST_PRICED = 10**12
"""Larger gains are scaled down before they are priced, to suit the LP solver."""
LIMB_BITS = 60
MIX = np.uint64(0x9E3779B97F4A7C15)


class Swept(NamedTuple):
    columns: np.ndarray | None
    """The best solution met, if it gains enough."""
    hope: int | None
    """No state that was dropped for want of room could gain more. None if none was."""


def best(model: Model, problem: Problem, memory: float) -> Events:
    assert model.costs is not None
    costs, sign = WholeCosts.of(model.costs, model.constant), 1 if model.maximising else -1
    step = step_of(costs.whole)
    gains = sign * costs.whole // step
    needed = None  # what a solution must gain to beat the best so far
    problem = problem.changed(allowed=problem.allowed & cornered(model))
    paths = _Paths(problem, gains)
    yield Loaded("merging")
    for width in paths.widths(memory):
        columns, hope = paths.sweep(width, needed)
        if columns is not None:
            needed = sum(gains[columns].tolist()) + 1
            yield Found(columns[None])
        if hope is None or (needed is not None and hope < needed):
            optimum = None if needed is None else sign * step * (needed - 1)
            bound = None if optimum is None else costs.shown_bound(optimum, model.maximising)
            yield Finished(bound=bound)
            return
        yield Progress(bound=costs.shown_bound(sign * step * hope, model.maximising))
    yield Finished("memory")


class _Paths:
    def __init__(self, problem: Problem, gains: np.ndarray) -> None:
        problem = self._problem = tied(problem)
        members = (
            np.arange(len(gains))[:, None] if problem.members is None else problem.members[:-1]
        )
        largest_sum = largest_of(gains) * len(problem.cells) * members.shape[1]
        gains = gains if largest_sum < 2**LIMB_BITS else gains.astype(object)
        whole = np.append(gains, 0)[members].sum(axis=1)
        self._limbs = _in_limbs(np.append(whole, 0), largest_sum)
        self._unit = max(1, largest_of(whole) // LARGEST_PRICED)
        self._gains = (whole / self._unit).astype(float)
        """In units of `_unit`, as prices and bounds are."""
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

    def sweep(self, width: int, needed: int | None) -> Swept:
        """Seek the best solution that gains at least what is needed."""
        if width == FIRST_WIDTH * WIDENING:  # the LP is spared where one narrow sweep is enough
            tighter = prices(self._problem, self._gains, self._weights, LP_SECONDS)
            self._prices = min(self._prices, tighter, key=lambda each: round(each.bound, 3))
        frontier, (bound, laid, bare, slack), hope = self._frontier, self._prices, -math.inf
        floor = -math.inf if needed is None else needed / self._unit - slack
        keys = frontier.start[frontier.hopeless :]
        gained = np.zeros((len(self._limbs), len(keys)), dtype=np.int64)
        bounds, laid, trail = np.full(len(keys), bound), np.append(laid, 0), []
        for cell, moves, columns in self._steps:
            give_way()
            if not (len(keys) and columns):
                return Swept(None, self._whole_bound(hope))
            lost = bare[self._problem.order[cell]] * frontier.bare(cell, keys)
            sources, taken, keys = moves.applied(keys)
            chosen = np.array(columns, dtype=np.int32)[taken]
            gained = _carried(gained.take(sources, axis=1) + self._limbs.take(chosen, axis=1))
            bounds = bounds[sources] - laid[chosen] - lost[sources] * (chosen < 0)
            kept = self._best_of_each(keys, gained, np.flatnonzero(bounds >= floor))
            if len(kept) > width:
                kept = kept[np.argpartition(-bounds[kept], width)]
                hope, kept = max(hope, bounds[kept[width]]), kept[:width]
            keys, gained, bounds = keys[kept], gained.take(kept, axis=1), bounds[kept]
            trail.append((sources[kept].astype(np.int32), chosen[kept]))
        ends = np.flatnonzero(frontier.accepts(keys))
        if not len(ends):
            return Swept(None, self._whole_bound(hope))
        state, path = ends[np.lexsort(gained[:, ends])[-1]], []
        if needed is not None and _from_limbs(gained[:, state]) < needed:
            return Swept(None, self._whole_bound(hope))
        for sources, chosen in reversed(trail):
            if chosen[state] >= 0:
                path.append(chosen[state])
            state = sources[state]
        solution = self._problem.untied(np.array([path], dtype=np.int32))[0]
        return Swept(solution[solution >= 0], self._whole_bound(hope))

    def _whole_bound(self, bound: float) -> int | None:
        if bound == -math.inf:
            return None
        return math.floor(Fraction(bound + self._prices.slack) * self._unit)

    def _best_of_each(self, keys: np.ndarray, gained: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Hashes only bring equal keys together; where they collide, a worse twin may stay."""
        hashes = (keys[among] ^ keys[among] >> 29) @ self._mix
        order = among[np.lexsort([*-gained.take(among, axis=1), hashes])]
        return order[np.r_[True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1)][: len(order)]]


def _in_limbs(whole: np.ndarray, largest_sum: int) -> np.ndarray:
    """Integers of any size as rows of digits in base 2^60, the lowest first. One row is usual."""
    limbs = []
    for _ in range((largest_sum.bit_length() - 1) // LIMB_BITS):
        limbs.append(whole % 2**LIMB_BITS)
        whole = whole >> LIMB_BITS
    return np.array([*limbs, whole], dtype=np.int64)


def _carried(limbs: np.ndarray) -> np.ndarray:
    for low, high in pairwise(limbs):
        high += low >> LIMB_BITS
        low &= 2**LIMB_BITS - 1
    return limbs


def _from_limbs(limbs: np.ndarray) -> int:
    return sum(limb << (LIMB_BITS * place) for place, limb in enumerate(limbs.tolist()))
