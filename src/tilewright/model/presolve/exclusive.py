"""A problem in the form that kernels take.

Forbidden columns are left out. A tally that allows at most one of its columns becomes a row like a
cell's, since kernels handle those much faster than sums.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries, parted


class Exclusive(NamedTuple):
    """Column k here is the problem's column `columns[k]`; those left out are in no solution."""

    columns: np.ndarray
    exclusive: sparse.csc_array
    """Rows covered at most once: those of the problem's `cover`, then tallies of at most 1."""
    required: np.ndarray
    tally: sparse.csc_array
    """The other tallies, but for those that cannot be broken."""
    bounds: np.ndarray
    """Four rows: each tally's lo and hi, and the most that one column adds and takes away."""
    spare: int
    """No solution leaves more cells empty than this."""
    pieces: int
    """How many of the tallies count pieces. The others are side rows."""

    @staticmethod
    def of(problem: Problem) -> "Exclusive":
        tally, lo, hi = problem.tally, problem.lo, problem.hi
        rows, owners = tally.indices, owner_of_entries(tally)
        fall = _largest(len(lo), rows, -tally.data * problem.allowed[owners])
        usable = problem.allowed.copy()
        usable[owners[(fall[rows] == 0) & (tally.data > hi[rows])]] = False
        rise = _largest(len(lo), rows, tally.data * usable[owners])
        once = (fall == 0) & (hi == 1) & (lo <= 1)
        idle = (lo <= -fall * problem.longest) & (hi >= rise * problem.longest)
        kept = ~once & ~idle
        exclusive = _with_rows(problem.cover, once, rows, owners) if once.any() else problem.cover
        tally = tally if kept.all() else parted(tally, kept)[0]
        columns = np.flatnonzero(usable)
        if not usable.all():
            exclusive, tally = exclusive[:, columns], tally[:, columns]
        required = np.concatenate([problem.required, lo[once] > 0])
        bounds = np.array([lo[kept], hi[kept], rise[kept], fall[kept]])
        return Exclusive(
            columns,
            exclusive,
            required,
            tally,
            bounds,
            _spare(problem, usable),
            int(kept[: len(lo) - problem.side].sum()),
        )


def _with_rows(
    cover: sparse.csc_array, wanted: np.ndarray, rows: np.ndarray, owners: np.ndarray
) -> sparse.csc_array:
    """The cover, with the `wanted` rows of another matrix below it, as ones. That matrix's entries
    are in these rows and columns (`owners`)."""
    (height, width), own = cover.shape, wanted[rows]
    rows, owners = (height - 1 + wanted.cumsum())[rows[own]], owners[own]
    indices = np.insert(cover.indices, cover.indptr[1:][owners], rows)
    starts = cover.indptr + owners.searchsorted(np.arange(width + 1))
    starts = starts.astype(np.int32 if len(indices) < 2**31 else np.int64)
    shape = height + int(wanted.sum()), width
    return sparse.csc_array((np.ones(len(indices), cover.dtype), indices, starts), shape)


def _largest(count: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    largest = np.zeros(count, dtype=np.int64)
    np.maximum.at(largest, rows, values)
    return largest


def _spare(problem: Problem, usable: np.ndarray) -> int:
    """An upper bound on the cells that a solution leaves empty.

    Each piece that must be used covers at least some area. Those areas can be added up if the
    pieces share no column.
    """
    cells = len(problem.cells)
    optional = cells - int(problem.required[:cells].sum())
    if not optional:
        return 0
    areas = np.diff(problem.cover[:cells].indptr).astype(np.int64)
    by_row = problem.tally.tocsr()
    taken = np.zeros(problem.columns, dtype=bool)
    needed = 0.0
    for row in np.flatnonzero(problem.lo[: len(problem.lo) - problem.side] > 0):
        span = slice(by_row.indptr[row], by_row.indptr[row + 1])
        columns, weights = by_row.indices[span], by_row.data[span]
        useful = usable[columns] & (weights > 0)
        columns, weights = columns[useful], weights[useful]
        if len(columns) and not taken[columns].any():
            taken[columns] = True
            needed += problem.lo[row] * (areas[columns] / weights).min()
    return max(0, min(optional, int(cells - needed + 1e-6)))
