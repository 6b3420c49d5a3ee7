"""The forms in which a kernel may search a problem, and what kind of problem it is."""

from importlib import import_module
from typing import cast

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.solvers.search.kernels.contract import Method

FEW_KINDS_BITS = 8


def method(kernel: str) -> Method:
    return cast(Method, import_module(f"tilewright.solvers.search.kernels.{kernel}"))


def form_for(kernel: str, problem: Problem) -> Problem | None:
    """What a kernel would search: the whole problem if it can, or else the problem without its
    side rows, whose solutions must then be filtered. None if it can search neither."""
    if problem.colours is not None and not getattr(method(kernel), "TAKES_COLOURS", False):
        return None
    forms = [tied(problem), problem.relaxed] if problem.side else [tied(problem)]
    return next(filter(method(kernel).suits, forms), None)


def gentle(problem: Problem) -> bool:
    """Whether a good share of the solutions without the side rows is likely to keep them."""
    if not problem.side:
        return True
    matrix, lo, hi = problem.side_rows
    if (lo > 0).any() or (hi < 0).any() or not problem.columns:
        return False
    cover = problem.cover[: len(problem.cells)]
    chance = 1 / np.maximum(cover.sum(axis=1, dtype=int), 1) @ cover / np.diff(cover.indptr)
    # A row that takes k of its columns to break, where it expects m, breaks about m^k / k! times.
    heaviest = np.maximum(abs(matrix).max(axis=1).toarray().ravel(), 1)
    needed = np.minimum(np.minimum(hi, -lo) // heaviest + 1, 20)
    factorials = np.cumprod(np.arange(1.0, 21))[needed - 1]
    return bool((((matrix != 0) @ chance) ** needed / factorials).sum() < 1)


def few_kinds(problem: Problem) -> bool:
    """Whether some piece is plentiful, and the pieces left can be in only a few states."""
    pieces = problem.relaxed
    most = pieces.hi[np.bincount(pieces.tally.indices, minlength=len(pieces.lo)) > 2]
    choices = np.sort(np.log2(np.maximum(most[most < problem.longest], 0) + 1))
    # The area filled tells the count of one piece from those of the others.
    return bool(np.any(most > 2) and choices[:-1].sum() <= FEW_KINDS_BITS)
