"""Rows that only fix or forbid columns.

To fix a column is to forbid those that overlap it and to require its cells, so no solver needs
more than a mask of the columns that are allowed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.model import Model, narrowed, reencoded, without_side_rows
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.model.rows import Rows, owner_of_entries

ROUNDS = 20
"""How often bounds are propagated. A row that is not settled by then stays in the problem."""


class Presolved(NamedTuple):
    problem: Problem
    """With the model's solutions, and only the side rows that still bind."""
    fixed: np.ndarray
    """By column, whether every solution has it."""


def presolve(problem: Problem) -> Presolved:
    allowed, fixed = problem.allowed, np.zeros(problem.columns, dtype=bool)
    if not problem.side:
        return Presolved(problem, fixed)
    rows, weights, owners = (
        problem.tally.indices,
        problem.tally.data,
        owner_of_entries(problem.tally),
    )
    taken = np.zeros(len(problem.required), dtype=np.int32)
    for last in range(ROUNDS, -1, -1):
        free = (allowed & ~fixed)[owners]
        reach = np.zeros((2, len(problem.lo)), dtype=np.int64)
        for end, sign in zip(reach, (-1, 1), strict=True):
            np.add.at(end, rows, weights * (fixed[owners] | free & (sign * weights > 0)))
        above, below = problem.hi - reach[0], reach[1] - problem.lo
        overshoots, is_needed = abs(weights) > above[rows], abs(weights) > below[rows]
        forbids = owners[free & np.where(weights > 0, overshoots, is_needed)]
        fixes = owners[free & np.where(weights > 0, is_needed, overshoots)]
        forbids = np.r_[forbids, _elsewhere(problem, allowed & ~fixed, reach[0] < problem.lo)]
        if not last or not len(forbids) + len(fixes):
            break
        allowed = allowed.copy()
        allowed[forbids], fixed[fixes] = False, True
        if len(fixes):
            taken = problem.cover @ fixed.astype(np.int32)
            allowed &= taken @ problem.cover == np.diff(problem.cover.indptr) * fixed
    binding = (reach[0] < problem.lo) | (reach[1] > problem.hi)
    settled = replace(problem, allowed=allowed, required=problem.required | (taken > 0))
    return Presolved(settled.keeping(binding[len(binding) - problem.side :]), fixed)


def _elsewhere(problem: Problem, free: np.ndarray, owed: np.ndarray) -> np.ndarray:
    """More columns to forbid. If a side row can be met only by placements of one piece, and that
    piece has one copy, then it cannot lie anywhere else."""
    pieces, first = problem.relaxed, len(problem.lo) - problem.side
    rows = np.flatnonzero(owed[first:] & (problem.side_rows.matrix.minimum(0).sum(axis=1) == 0))
    if not len(rows) or not (single := pieces.tally[pieces.hi == 1]).nnz:
        return np.zeros(0, dtype=np.int64)
    needs = sparse.csr_array(problem.side_rows.matrix[rows].multiply(free) > 0, dtype=np.int64)
    shared = sparse.coo_array(needs @ single.T)
    within = shared.data == needs.sum(axis=1)[shared.row]
    return np.unique(
        (single.tocsr()[shared.col[within]] > needs[shared.row[within]]).multiply(free).nonzero()[1]
    )


def reduced(model: Model) -> tuple[Model, np.ndarray]:
    """The model without side rows or the columns that they rule out; and the columns left."""
    side = [block.rows for block in model.blocks if block.terms is None]
    if not any(len(rows.lo) for rows in side):
        return model, np.arange(model.variables)
    if all(_settles_nothing(rows, model) for rows in side):
        return without_side_rows(model), np.arange(model.variables)
    problem = tied(presolve(Problem.of(model)).problem)
    columns = np.flatnonzero(problem.allowed)
    columns = np.unique(problem.untied(columns[:, None]))
    columns = columns[columns >= 0]
    lo = np.r_[problem.required, model.lo[model.cell_rows :]]
    fewer = narrowed(without_side_rows(model), columns)
    return reencoded(fewer, replace(fewer.encoding, lo=lo)), columns


def _settles_nothing(rows: Rows, model: Model) -> bool:
    """A quick test that spares a large floor's rules the copies that `presolve` makes of them."""
    matrix, lo, hi = rows
    if (matrix.data != 1).any() or (hi < 1).any() or (lo == hi).any():
        return False
    if (lo > 0).any() and (model.hi[model.cell_rows :] == 1).any():  # see `_elsewhere`
        return False
    return bool((matrix.sum(axis=1) > lo).all())


def binding_rows(model: Model) -> int:
    """How many side rows do more than fix or forbid."""
    return len(model.side.lo) and presolve(Problem.of(model)).problem.side
