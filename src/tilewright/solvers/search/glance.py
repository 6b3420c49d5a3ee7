"""A short search in plain Python. It spares a tiny puzzle the time that numba takes to load."""

from typing import Any, NamedTuple

import numpy as np

from tilewright.model.model import Model
from tilewright.model.presolve.problem import UNBOUNDED, Problem
from tilewright.model.presolve.ties import tied
from tilewright.solvers.contract import ALONE, Effort, Events, Finished, Loaded, Offer, Request
from tilewright.solvers.search.checkpoint import Standing
from tilewright.solvers.search.family import why
from tilewright.solvers.search.forms import method
from tilewright.solvers.search.kernels.contract import Outcome
from tilewright.solvers.search.preparation import Preparation, preparation_of
from tilewright.solvers.search.symmetry_breaking import stabilisers
from tilewright.solvers.shards.schedule import Account

TAKES_COLOURS = True
EFFORT = 400_000
"""In rows counted, at about twenty million a second. Unlike a time, it is the same in every run."""
FIRST_EFFORT = 4
"""Times as much for one tiling, which may come at any node. Loading numba takes longer."""
EDGES_NODES, FEW_PIECES, FEW_COLUMNS = 20_000, 8, 400
MOST_SOLUTIONS = 1000
LARGE_MODEL = 1_000_000
ROOT = np.zeros(0, np.int32)


class _Plan(NamedTuple):
    kernel: str
    form: Problem
    nodes: int


def refusal(model: Model, request: Request) -> str | None:
    if model.nonzeros > LARGE_MODEL:
        return "takes only small models"
    return request.beyond(model, "first", "list", "count")


def offer(model: Model, request: Request) -> Offer | None:
    prepared = preparation_of(model, request)
    if prepared.options.kernel or not request.shared.once(_plan, prepared):
        return None
    return Offer(why(request), head_start=ALONE)


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    plan = request.shared.once(_plan, prepared)
    assert plan
    room = MOST_SOLUTIONS
    if request.limit and plan.form.side == prepared.problem.side:
        room = min(room, request.limit)
    kernel: Any = method(plan.kernel)
    outcome = kernel.uncompiled(plan.form, request.seed).run(ROOT, plan.nodes, room)
    if (found := enough(prepared, plan.form, outcome)) is None:
        yield Finished("limit")
        return
    standing = Standing(prepared)
    yield Loaded(plan.kernel)
    yield Effort(outcome.nodes)
    if request.task == "count":
        worth = int(stabilisers(found, prepared.group).sum()) if len(found) else 0
        standing.record(Account((), worth))
    else:
        yield from standing.listing([found])
    yield standing.end()


def enough(prepared: Preparation, form: Problem, outcome: Outcome) -> np.ndarray | None:
    """The solutions of one search from the root, if they are all there are or all that's wanted."""
    problem, found = prepared.problem, form.untied(outcome.solutions)
    if problem.side:
        found = found[problem.side_rows.broken(found) < 0]
    is_searched_out = not outcome.stack
    return found if is_searched_out or prepared.request.still_wanted(len(found)) == 0 else None


def _plan(prepared: Preparation) -> _Plan | None:
    problem, request = prepared.problem, prepared.request
    if problem.seams and (form := prepared.form("edges")):
        return _Plan("edges", form, EDGES_NODES)
    if not method("small").suits(problem):
        return None
    effort = EFFORT * FIRST_EFFORT if request.limit == 1 else EFFORT
    most_pieces = min(problem.longest, sum(problem.relaxed.hi.tolist()))
    if request.limit is None and most_pieces > FEW_PIECES:
        endless = request.task == "count" and UNBOUNDED in problem.relaxed.hi
        if endless or problem.columns > FEW_COLUMNS:
            return None
        effort //= 4
    rows = len(problem.required) // 2 + 4 * len(problem.lo) + 20
    return _Plan("small", tied(problem), effort * 2000 // (rows * (2000 + problem.columns)) + 1)
