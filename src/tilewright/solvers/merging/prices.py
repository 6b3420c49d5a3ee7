"""A bound on what a solution gains, and what each choice loses from that bound.

Any multipliers of the rows give such a bound, once the cells' prices are raised until no column
gains more than it pays. So an inexact LP solution makes it weaker, never wrong.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.presolve.problem import UNBOUNDED, Problem
from tilewright.model.programme import Programme
from tilewright.solvers.backends.highs_library import loaded, run_in_turns


class Prices(NamedTuple):
    bound: float
    laid: np.ndarray
    """By column, what laying it loses."""
    bare: np.ndarray
    """By cell, what leaving it empty loses."""
    slack: float
    """The most that rounding can move the bound, with all the losses of one solution taken off."""


def prices(problem: Problem, gains: np.ndarray, weights: np.ndarray, seconds: float = 0) -> Prices:
    """Prices from areas alone, or from the LP if it is solved within `seconds`.

    Covering a cell settles `weight` cells of the board, so its price is raised that many times as
    fast. A cell of weight 0 has no price.
    """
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
    terms = np.maximum(duals * lo, duals * hi)
    # A solution has a step for each cell. A step's loss is a sum over the rows of one column.
    steps, longest = len(problem.cells), np.bincount(matrix.indices).max(initial=0)
    largest = (abs(duals) @ abs(matrix) + abs(gains[columns])).max(initial=0)
    slack = np.finfo(float).eps * steps * ((steps + longest) * largest + abs(terms).sum())
    return Prices(math.fsum(terms), laid.clip(0), bare, float(slack))


def _duals(
    matrix: sparse.csr_array, lo: np.ndarray, hi: np.ndarray, gains: np.ndarray, seconds: float
) -> np.ndarray:
    """The LP's dual values by row, or zeros if time runs out."""
    lo, hi = np.where(lo > -UNBOUNDED, lo, -np.inf), np.where(hi < UNBOUNDED, hi, np.inf)
    programme = Programme.of_rows(
        matrix, lo, hi, upper=np.inf, integer=False, costs=gains, maximise=True
    )
    lp = loaded(programme, solver="ipm", threads=1, time_limit=seconds)
    run_in_turns(lp)
    if lp.getModelStatus().name != "kOptimal":
        return np.zeros(len(lo))
    return np.bincount(programme.rows, lp.getSolution().row_dual, minlength=len(lo))
