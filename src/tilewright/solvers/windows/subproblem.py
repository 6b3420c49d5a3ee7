"""A window as an integer programme, with all that lies outside it held still."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.costs import with_narrow_gaps
from tilewright.model.programme import Programme
from tilewright.solvers.windows.packing import Packing

FEW_VARIABLES = 200
"""If the model has no more other variables than this, every window may change them all."""


class _Rows(NamedTuple):
    """Over the window's placements, and then the other variables that it may change."""

    matrix: sparse.csr_array
    lo: np.ndarray
    hi: np.ndarray


class Subproblem:
    """Its `programme` is maximised, and `present` holds its variables' values as things stand.

    While something lacks it is a *repair*, and gains for each cell that it covers and for coming
    nearer to the bounds of broken rows. After that, nothing may come to lack.
    """

    def __init__(self, packing: Packing, cells: np.ndarray) -> None:
        self._packing, conditions = packing, packing.conditions
        self._window = packing.window(cells)
        cells = np.union1d(cells, packing.cells_of(self._window.lifted))
        self.is_whole = len(cells) == len(packing.owner)
        self.is_repair = bool(packing.lack)
        self._columns = packing.candidates(self._window, cells)
        self._weights = conditions.of(self._columns).tocsr()
        self._free = self._free_variables()
        laid = np.isin(self._columns, self._window.lifted)
        present = np.r_[laid, conditions.values[self._free]]
        programme, present = self._repair(present) if self.is_repair else self._gain(present)
        self.programme = programme
        self.present = np.rint(present).astype(np.int64) if packing.is_integral else present

    def take(self, found: np.ndarray) -> None:
        """Lay the window as these values of the programme's variables say."""
        count = len(self._columns)
        self._packing.lay(self._window, self._columns[found[:count] > 0])
        self._packing.conditions.values[self._free] = found[count:][: len(self._free)]

    def _free_variables(self) -> np.ndarray:
        terms = self._packing.conditions.terms
        if self.is_whole or terms.shape[1] <= FEW_VARIABLES:
            return np.arange(terms.shape[1])
        return np.unique(terms[np.diff(self._weights.indptr) > 0].indices)

    def _gain(self, present: np.ndarray) -> tuple[Programme, np.ndarray]:
        packing = self._packing
        assert packing.gains is not None
        blocks = self._cell_rows(), self._piece_rows()[0], self._condition_rows()
        gains, other_gains = packing.gains[self._columns], packing.other_gains[self._free]
        if gains.dtype.kind == "i" and not other_gains.any():  # long gains slow CP-SAT down
            gains = with_narrow_gaps(gains, most=len(blocks[0].lo))
        costs = np.r_[gains, other_gains]
        return self._programme(_stacked(*blocks), costs, np.zeros(0)), present

    def _repair(self, present: np.ndarray) -> tuple[Programme, np.ndarray]:
        """Each broken row has one more variable: how far it is missed, never further than now."""
        packing, cells = self._packing, self._cell_rows()
        (pieces, sizes), conditions = self._piece_rows(), self._condition_rows()
        may_be_bare = cells._replace(lo=np.full(len(cells.lo), -np.inf))
        matrix, lo, hi = _stacked(may_be_bare, pieces, conditions)
        sums = matrix @ present
        excess = sums - sums.clip(lo, hi)
        broken = np.flatnonzero(abs(excess) > 1e-9)
        missed = np.ceil(abs(excess[broken])) if packing.is_integral else abs(excess[broken])
        entries = -np.sign(excess[broken]), (broken, np.arange(len(broken)))
        slack = sparse.csr_array(entries, shape=(len(lo), len(broken)))
        rows = _Rows(sparse.hstack([matrix, slack], format="csr"), lo, hi)
        penalties = np.r_[np.zeros(len(cells.lo)), sizes, np.ones(len(conditions.lo))]
        costs = np.r_[(cells.lo > 0) @ cells.matrix.astype(np.int64), -penalties[broken]]
        return self._programme(rows, costs.astype(np.int64), missed), np.r_[present, missed]

    def _programme(self, rows: _Rows, costs: np.ndarray, missed: np.ndarray) -> Programme:
        packing, free, ones = self._packing, self._free, np.ones(len(self._columns))
        conditions = packing.conditions
        is_whole = np.full(len(missed), packing.is_integral)
        return Programme.of_rows(
            *rows,
            lower=np.r_[0 * ones, conditions.lower[free], 0 * missed],
            upper=np.r_[ones, conditions.upper[free], missed],
            integer=np.r_[ones > 0, conditions.integer[free], is_whole],
            costs=costs,
            maximise=True,
        )

    def _cell_rows(self) -> _Rows:
        cover = self._packing.cover[:, self._columns].tocsr()
        cells = np.flatnonzero(np.diff(cover.indptr))
        lo = np.where(self._packing.required[cells], 1, -np.inf)
        return _Rows(self._widened(cover[cells]), lo, np.ones(len(cells)))

    def _piece_rows(self) -> tuple[_Rows, np.ndarray]:
        """With the size of each row's piece."""
        packing, count = self._packing, len(self._columns)
        pieces, kind = np.unique(packing.piece[self._columns], return_inverse=True)
        entries = np.ones(count, dtype=np.int64), (kind, np.arange(count))
        copies = self._widened(sparse.csr_array(entries, (len(pieces), count)))
        least, most = ((each - self._window.used)[pieces] for each in (packing.least, packing.most))
        # If more copies are due than there is room for, what lacks shows in `Packing.lack`.
        least = np.minimum(least, most)
        return _Rows(copies, np.where(least > 0, least, -np.inf), most), packing.sizes[pieces]

    def _condition_rows(self) -> _Rows:
        """Those that the window can change, without the bounds that it cannot break."""
        conditions = self._packing.conditions
        terms = conditions.terms[:, self._free]
        rows = np.flatnonzero(np.diff(self._weights.indptr) + np.diff(terms.indptr))
        held = conditions.values.copy()
        held[self._free] = 0
        outside = (self._window.placed + conditions.terms @ held)[rows]
        lo, hi = conditions.lo[rows] - outside, conditions.hi[rows] - outside
        rises, falls = conditions.directions
        lo[~falls[rows] & (lo <= 0)], hi[~rises[rows] & (hi >= 0)] = -np.inf, np.inf
        binds = np.isfinite(lo) | np.isfinite(hi)
        matrix = sparse.hstack([self._weights[rows], terms[rows]], format="csr")
        return _Rows(matrix[binds], lo[binds], hi[binds])

    def _widened(self, matrix: sparse.csr_array) -> sparse.csr_array:
        shape = matrix.shape[0], len(self._columns) + len(self._free)
        return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape)


def _stacked(*blocks: _Rows) -> _Rows:
    matrices, los, his = zip(*blocks, strict=True)
    matrix = sparse.vstack(matrices, format="csr", dtype=float)
    return _Rows(matrix, np.concatenate(los), np.concatenate(his))
