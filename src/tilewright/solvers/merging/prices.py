"""A bound on what a solution gains, and what each choice loses from that bound.

Any multipliers of the rows give such a bound, once the cells' prices are raised until no column
gains more than it pays. So an inexact LP solution makes it weaker, never wrong.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.presolve.problem import UNBOUNDED, Problem


class Prices(NamedTuple):
    bound: float
    laid: np.ndarray
    """By column, what laying it loses."""
    bare: np.ndarray
    """By cell, what leaving it empty loses."""


def prices(problem: Problem, gains: np.ndarray, weights: np.ndarray, seconds: float = 0) -> Prices:
    """A cell is priced for as many as its weight says. The LP gets so many seconds."""
    columns, priced = np.flatnonzero(problem.allowed), np.flatnonzero(weights)
    matrix = sparse.vstack([problem.cover, problem.tally], format="csr", dtype=float)[:, columns]
    lo, hi = np.r_[problem.required, problem.lo], np.r_[np.ones(len(problem.required)), problem.hi]
    duals = np.zeros(len(lo))
    if seconds:
        rows = np.r_[priced, len(problem.cells) : len(lo)]
        duals[rows] = _duals(matrix[rows], lo[rows], hi[rows], gains[columns], seconds)
    duals = duals.clip(np.where(lo > -UNBOUNDED, -np.inf, 0), np.where(hi < UNBOUNDED, np.inf, 0))
    cells, areas = matrix[priced], weights[priced]
    excess = (gains[columns] - duals @ matrix) / np.maximum(areas @ cells, 1)
    if cells.nnz:
        duals[priced] += areas * np.maximum.reduceat(excess[cells.indices], cells.indptr[:-1])
    duals[priced] = np.where(lo[priced] > 0, duals[priced], duals[priced].clip(0))
    laid, bare = np.zeros(problem.columns), np.zeros(len(problem.cells))
    laid[columns], bare[priced] = duals @ matrix - gains[columns], duals[priced]
    return Prices(float(np.maximum(duals * lo, duals * hi).sum()), laid.clip(0), bare)


def _duals(
    matrix: sparse.csr_array, lo: np.ndarray, hi: np.ndarray, gains: np.ndarray, seconds: float
) -> np.ndarray:
    from scipy.optimize import linprog

    upper, lower, duals = hi < UNBOUNDED, lo > -UNBOUNDED, np.zeros(len(lo))
    rows, bounds = sparse.vstack([matrix[upper], -matrix[lower]]), np.r_[hi[upper], -lo[lower]]
    solved = linprog(-gains, rows, bounds, method="highs-ipm", options={"time_limit": seconds})
    if solved.success:
        duals[upper] -= solved.ineqlin.marginals[: upper.sum()]
        duals[lower] += solved.ineqlin.marginals[upper.sum() :]
    return duals
