"""A moment's search in plain Python, which spares a tiny puzzle the loading of numba."""

import sys

import numpy as np

from tilewright.search import edges, small
from tilewright.search.brief import Brief
from tilewright.search.fold import fold_equalities
from tilewright.search.problem import UNBOUNDED, Problem

EFFORT = 400_000
"""Rows counted, at about ten million a second. It is not a time, so that runs repeat."""
MOST_SOLUTIONS = 1000
TINY = 400


def try_quickly(problem: Problem, brief: Brief) -> tuple[str, np.ndarray] | None:
    """A kernel's name and all the solutions wanted, or None if they take longer to find."""
    if brief.kernel or brief.checkpoint or brief.scheduler:
        return None
    wanted = None if brief.distinct or brief.counting else brief.limit
    room = min(wanted or MOST_SOLUTIONS, MOST_SOLUTIONS)
    if edges.suits(problem):
        name, outcome = "edges", edges.glance(problem, brief.seed, room)
    elif nodes := _allowance(problem, brief):
        folded = fold_equalities(problem)
        outcome = small.load(folded.problem, brief.seed).run(np.zeros(0, np.int32), nodes, room)
        name, outcome = "small", outcome._replace(solutions=folded.unfolded(outcome.solutions))
    else:
        return None
    if outcome.stack and len(outcome.solutions) != wanted:
        return None
    return name, outcome.solutions


def _allowance(problem: Problem, brief: Brief) -> int:
    effort = EFFORT * small.suits(problem)
    if brief.limit is None and "tilewright.search.compiling" in sys.modules:
        # Compiled code is at hand, so only a search that is surely short is worth the try.
        if problem.columns > TINY or (brief.counting and np.any(problem.hi == UNBOUNDED)):
            return 0
        effort //= 4
    rows = len(problem.required) // 2 + 4 * len(problem.lo) + 20
    return effort * 2000 // (rows * (2000 + problem.columns))
