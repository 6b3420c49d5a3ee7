"""Optimising by choosing the pieces first, where what counts is which pieces are used.

A *choice* is a number of copies for each piece. Those whose area suits the region are taken in
order of their worth, as solutions of a knapsack problem, and each is searched out. The first that
can be laid is optimal. An LP cannot see this bound, since it may use a fraction of a piece.
"""

import heapq
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilewright.model.costs import WholeCosts
from tilewright.model.model import Model
from tilewright.model.presolve.corner import cornered
from tilewright.model.presolve.problem import Problem
from tilewright.model.symmetry import group
from tilewright.solvers.contract import Events, Finished, Found, Loaded, Offer, Progress, Request
from tilewright.solvers.cores import give_way
from tilewright.solvers.outline import outline_of
from tilewright.solvers.registry import KERNELS
from tilewright.solvers.search.forms import form_for, method
from tilewright.solvers.search.preparation import MANY_COLUMNS, preparation_of
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak
from tilewright.solvers.search.worker import SearchJob, Worker
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import HEARTBEAT

MOST_PIECES = 30
"""In a tiling. With more, a choice that cannot be laid is seldom searched out."""
MOST_STEPS = 2_000_000
"""Of the knapsack's table: its areas, times the numbers of copies of all the pieces."""


class Item(NamedTuple):
    """A piece, as the knapsack sees it."""

    area: int
    gain: int
    copies: range


def refusal(model: Model, request: Request) -> str | None:
    if request.task != "optimise" or request.options:
        return "only optimises, and takes no options"
    if not (model.lattice and model.objective and model.objective.by_piece):
        return "needs a cost for each piece"
    areas = np.diff(model.matrix[: len(model.cells)].indptr)
    if (areas != model.pieces.areas[model.table[:, 0]]).any():
        return "needs pieces that have the same area wherever they lie"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    if model.variables > MANY_COLUMNS or outline_of(model, request).pieces > MOST_PIECES:
        return None
    if sum(len(item.copies) for item in _items(model)) * len(model.cells) > MOST_STEPS:
        return None
    return Offer("the best choices of pieces can be tried in turn", after=0.3)


def run(model: Model, request: Request) -> Events:
    assert model.objective is not None
    problem = preparation_of(model, request).problem
    costs, maximise = WholeCosts.of(model.objective.costs), model.objective.maximise
    needed, room = int(problem.required[: len(model.cells)].sum()), len(model.cells)
    pieces, symmetries, pushed = model.table[:, 0], group(model), cornered(model)
    if pushed.all():
        symmetries = symmetries[(pieces[symmetries] == pieces).all(axis=1)]
    else:  # the mirror image of a packing that is pushed into a corner is not
        problem, symmetries = problem.changed(allowed=problem.allowed & pushed), symmetries[:1]
    first = replace(request, task="first", limit=1)
    yield Loaded("knapsack")
    for gain, choice in choices(_items(model), needed, room):
        bound = costs.shown_bound(gain if maximise else -gain, maximise)
        yield Progress(bound=bound)
        found = yield from _laid(_with_choice(problem, choice), symmetries, first)
        if found is not None:
            yield Found(found)
            yield Finished(bound=bound)
            return
    yield Finished()


def _items(model: Model) -> list[Item]:
    assert model.objective is not None
    whole = WholeCosts.of(model.objective.costs).whole.tolist()
    sign, items = 1 if model.objective.maximise else -1, []
    places = np.bincount(model.table[:, 0], minlength=len(whole))
    for piece, (least, most) in enumerate(model.pieces.counts.tolist()):
        area = int(model.pieces.areas[piece])
        fitting = int(min(most, places[piece], len(model.cells) // area))
        items.append(Item(area, sign * whole[piece], range(int(least), fitting + 1)))
    return items


def choices(items: list[Item], needed: int, room: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each choice with an area from `needed` to `room`, after its gain. The best come first."""
    # best[k][a] is the most that the items from k on can gain, if those before have the area a.
    best = [dict.fromkeys(range(needed, room + 1), 0)]
    for item in reversed(items):
        give_way()
        before: dict[int, int] = {}
        for copies in item.copies:
            for area, later in best[0].items():
                if (start := area - copies * item.area) >= 0:
                    gain = later + copies * item.gain
                    before[start] = max(gain, before.get(start, gain))
        best.insert(0, before)
    # Since those figures are exact, every partial choice that is taken up leads to a whole one.
    # Among equals the longest goes first, so the queue stays short.
    queue: list[tuple[int, int, tuple[int, ...], int, int]] = []
    if 0 in best[0]:
        queue.append((-best[0][0], 0, (), 0, 0))
    while queue:
        _, _, choice, area, gain = heapq.heappop(queue)
        if len(choice) == len(items):
            yield gain, choice
            continue
        item, rest = items[len(choice)], best[len(choice) + 1]
        for copies in item.copies:
            filled, gained = area + copies * item.area, gain + copies * item.gain
            if filled in rest:
                longer = (*choice, copies)
                heapq.heappush(
                    queue, (-gained - rest[filled], -len(longer), longer, filled, gained)
                )


def _with_choice(problem: Problem, choice: tuple[int, ...]) -> Problem:
    """The pieces' tallies come first."""
    lo, hi = problem.lo.copy(), problem.hi.copy()
    lo[: len(choice)] = hi[: len(choice)] = choice
    return problem.changed(lo=lo, hi=hi)


def _laid(
    problem: Problem, symmetries: np.ndarray, request: Request
) -> Generator[Progress, None, np.ndarray | None]:
    """A batch of one solution; None if there is none."""
    kernel = next(name for name in KERNELS if _is_likely(name, problem))
    breaking = SymmetryBreak.of(problem, symmetries, method(kernel).preference)
    job = SearchJob(problem, breaking, problem.side_rows, symmetries[:1], request)
    worker, shard = Worker(job, kernel), Shard()
    while True:
        harvest = worker(shard, HEARTBEAT)
        if harvest.found:
            return job.meant(harvest.solutions)[:1]
        if harvest.rest is None:
            return None
        shard = harvest.rest
        yield Progress()


def _is_likely(kernel: str, problem: Problem) -> bool:
    if not method(kernel).FINDS_ONE or method(kernel).promise(problem) != "likely":
        return False
    form = form_for(kernel, problem)
    return form is not None and form.side == problem.side
