"""The size of a search tree, from random walks down it.

This is Knuth's estimator with a population, stratified as in Chen's heuristic sampling. A round
keeps some nodes of each level, spread evenly over the areas that they have filled, and weights
them for those that were dropped. Every round is unbiased.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilewright.solvers.search.worker import Worker
from tilewright.solvers.shards.schedule import Account
from tilewright.solvers.shards.shard import Fork, Shard
from tilewright.stopping import StopToken, Stopwatch, stop_if_unwanted

FIRST_POPULATION = 4
ROUNDS = 6
STRATA = 12
TIMING_SHARE = 0.2
LEAF_SECONDS, LEAF_NODES = 5e-5, 50
"""A subtree that takes less is searched out instead of sampled."""
VAST = 1e280
"""Weights stop here, so that sums stay finite."""


class Figure(NamedTuple):
    """A mean and its standard error."""

    value: float
    error: float = 0.0

    def plus(self, known: int) -> "Figure":
        return Figure(self.value + known, self.error)


class Tree(NamedTuple):
    nodes: Figure
    found: Figure
    rate: float
    """Nodes a second on one core."""
    exact: bool = False
    """Whether it was searched out."""

    @property
    def seconds(self) -> float:
        return self.nodes.value / self.rate


class _Brood(NamedTuple):
    """Nodes of one weight: the first `depth` steps of `path`, then one of `steps`."""

    path: tuple[int, ...]
    depth: int
    area: int
    steps: Iterable[int]
    weight: float


def sample(worker: Worker, seconds: float, seed: int) -> Tree:
    """Time the start of the search, and sample the rest, all within so many seconds. If a first
    sample says that the search would end in the time left, it is searched out instead."""
    worker.load()
    budget = StopToken(seconds)
    begun = _searched(worker, Account(), StopToken(seconds * TIMING_SHARE))
    if not begun.open:
        return _searched_out(begun)
    rate = begun.nodes / begun.seconds
    sampler = Sampler(worker, rate, seed)
    nodes, found = sampler.weigh(begun.open, budget.seconds_left / 4, budget)
    is_within_reach = nodes.value / rate <= budget.seconds_left
    if not is_within_reach and budget.seconds_left > seconds / 3:
        nodes, found = sampler.weigh(begun.open, budget.seconds_left, budget)
    sampled = Tree(nodes.plus(begun.nodes), found.plus(begun.found), rate)
    if not is_within_reach:
        return sampled
    begun = _searched(worker, begun, budget)
    if not begun.open:
        return _searched_out(begun)
    if begun.nodes < sampled.nodes.value:
        return sampled
    # The sample said that it would be over by now: it missed a large tree behind a narrow neck.
    size, finds = (n / max(begun.fraction, 1e-6) for n in (begun.nodes, begun.found))
    return Tree(Figure(size, size), Figure(finds, finds), begun.nodes / begun.seconds)


def _searched_out(account: Account) -> Tree:
    rate = account.nodes / account.seconds
    return Tree(Figure(account.nodes), Figure(account.found), rate, exact=True)


def _searched(worker: Worker, account: Account, budget: StopToken) -> Account:
    """Go on with a search of one shard, for at least one turn."""
    while account.open and not (account.shards and budget.fired):
        stop_if_unwanted()
        harvest = worker(account.open[0], min(0.1, budget.seconds_left / 2))
        harvest = harvest._replace(seconds=max(harvest.seconds, 1e-6))
        account = replace(account.plus(harvest), open=(harvest.rest,) if harvest.rest else ())
    return account


class Sampler:
    def __init__(self, worker: Worker, rate: float, seed: int) -> None:
        self._worker, self._leaf = worker, max(LEAF_NODES, int(rate * LEAF_SECONDS))
        self._random = np.random.default_rng(abs(seed))
        problem = worker.job.problem
        self._areas = np.r_[np.diff(problem.cover.indptr), np.ones(len(problem.cells), int)]

    def weigh(
        self, shards: Iterable[Shard], seconds: float, at_most: StopToken
    ) -> tuple[Figure, Figure]:
        """The nodes that these begun shards hold, and what they add to the count.

        Rounds are begun for so many seconds. One that is under way ends when `at_most` fires.
        """
        roots, allowed = self._roots(shards), StopToken(seconds)
        rounds, population = list[tuple[int, float, float]](), FIRST_POPULATION
        while not (rounds and allowed.fired):
            watch = Stopwatch()
            figures = self._round(roots, population, at_most)
            if at_most.fired and rounds:  # a round that was cut short is too low
                break
            rounds.append((population, *figures))
            # Where most branches die young, a few large rounds see further than many small ones.
            if watch.seconds < seconds / ROUNDS / 2:
                population *= 2
        populations, sizes, counts = zip(*rounds, strict=True)
        return _mean(sizes, populations), _mean(counts, populations)

    def _roots(self, shards: Iterable[Shard]) -> dict[int, list[_Brood]]:
        roots = defaultdict(list)
        for path, _, forks in shards:
            areas = np.cumsum([0, *self._areas[list(path)]]).tolist()
            for depth, steps, _ in [*forks, Fork(len(path) - 1, path[-1:], 0)]:
                roots[depth].append(_Brood(path, depth, areas[depth], steps, 1.0))
        return roots

    def _round(
        self, roots: dict[int, list[_Brood]], population: int, at_most: StopToken
    ) -> tuple[float, float]:
        """One estimate of the nodes and of the count; too low if the time ends first."""
        nodes = found = 0.0
        broods: list[_Brood] = []
        depth, deepest = 0, max(roots, default=0)
        while broods or depth <= deepest:
            kept, broods = self._thinned(broods + roots.get(depth, []), population), []
            depth += 1
            for path, area, weight in kept:
                stop_if_unwanted()
                if at_most.fired and nodes:
                    return nodes, found
                outcome = self._worker.run(path, self._leaf, 64)
                nodes += weight * (1 if outcome.stack else max(1, outcome.nodes))
                if outcome.stack:
                    broods.append(_Brood(path, depth, area, outcome.stack[0].steps, weight))
                elif len(outcome.solutions):
                    found += weight * self._worker.job.worth(outcome.solutions)
        return nodes, found

    def _thinned(
        self, broods: list[_Brood], population: int
    ) -> list[tuple[tuple[int, ...], int, float]]:
        """The path, area and weight of about so many of the nodes."""
        nodes = [(brood, int(step)) for brood in broods for step in brood.steps]
        if not nodes:
            return []
        areas = np.array([brood.area for brood, _ in nodes]) + self._areas[[n[1] for n in nodes]]
        weights = np.array([brood.weight for brood, _ in nodes])
        strata = (areas - areas.min()) * STRATA // (np.ptp(areas) + 1)
        totals = np.bincount(strata, weights)
        chances = np.minimum(1, weights / totals[strata] * population / np.count_nonzero(totals))
        order = self._random.permutation(len(nodes))
        marks = np.floor(np.cumsum([self._random.random(), *chances[order]]))
        return [
            (
                (*nodes[k][0].path[: nodes[k][0].depth], nodes[k][1]),
                int(areas[k]),
                min(VAST, float(weights[k] / chances[k])),
            )
            for k in order[np.diff(marks) > 0]
        ]


def _mean(values: tuple[float, ...], weights: tuple[int, ...]) -> Figure:
    shares = [weight / sum(weights) for weight in weights]
    mean = sum(value * share for value, share in zip(values, shares, strict=True))
    if len(values) == 1:
        return Figure(mean, mean)
    deviations = ((v - mean) * math.sqrt(share) for v, share in zip(values, shares, strict=True))
    return Figure(mean, math.hypot(*deviations) / math.sqrt(len(values) - 1))
