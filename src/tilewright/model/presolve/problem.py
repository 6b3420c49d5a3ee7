"""A model as kernels see it: cells that are covered at most once, and tallies.

A *tally* is any other row: a weighted sum of columns that must stay within bounds, such as the
number of copies of a piece.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tilewright.model.boxes import Boxes, boxes
from tilewright.model.model import Model
from tilewright.model.rows import Rows, parted
from tilewright.model.seams import Seams
from tilewright.model.sweep import sweep

UNBOUNDED = 2**61


@dataclass(frozen=True, eq=False)
class Problem:
    """A solution is a set of allowed columns that covers no cell twice and every required cell
    once, and has `lo ≤ tally @ x ≤ hi`. Every column covers at least one cell of `cells`.
    """

    cover: sparse.csc_array
    """Cells by columns, with sorted indices. The seams' rows follow those of `cells`."""
    required: np.ndarray
    """For each row of `cover`, whether it must be covered."""
    tally: sparse.csc_array
    """The rows that count pieces, then the side rows, with int64 coefficients of any sign."""
    lo: np.ndarray
    hi: np.ndarray
    """Bounds of the tallies, as int64; `±UNBOUNDED` stands for none."""
    allowed: np.ndarray
    """For each column, whether it may be chosen."""
    cells: np.ndarray
    """As in the model: each cell's integer x, y (and z), then its kind."""
    centres: np.ndarray
    side: int = 0
    """How many of the tallies are side rows."""
    seams: Seams | None = None
    members: np.ndarray | None = None
    """Columns that must be chosen together are *tied* into a class. The least of a class stands
    for all of it, and only that one is allowed. Row j lists the class of column j, padded with −1.
    A last row is all −1, so that the padding of a solution can be looked up too."""
    spatial: bool = True
    """Whether the cells lie in a plane or in space, so that it makes sense to sweep over them."""
    boxes: Boxes | None = None
    """Each column's corner and sides, if the region and every column are boxes."""
    colours: sparse.csc_array | None = None
    """As in the model's encoding. No two columns of a solution may clash by them."""

    @staticmethod
    def of(model: Model) -> "Problem":
        split = model.cell_rows
        matrix, lo, hi = model.rows
        cover, tally = parted(matrix, np.arange(len(lo)) < split)
        cover.data = cover.data.astype(model.matrix.dtype, copy=False)
        tally.data = tally.data.astype(np.int64)
        tally.eliminate_zeros()
        lo, hi = (np.clip(b[split:], -UNBOUNDED, UNBOUNDED).astype(np.int64) for b in (lo, hi))
        allowed = np.ones(model.variables, dtype=bool)
        required = model.lo[:split] > 0
        return Problem(
            cover,
            required,
            tally,
            lo,
            hi,
            allowed,
            model.cells,
            model.centres,
            side=len(model.side.lo),
            seams=model.seams,
            spatial=bool(model.lattice or model.seams),
            boxes=boxes(model),
            colours=model.encoding.colours,
        )

    @property
    def columns(self) -> int:
        return len(self.allowed)

    @cached_property
    def order(self) -> np.ndarray:
        """The cells in the order of a sweep."""
        return sweep(self.centres, self.cover)

    def changed(self, **fields: Any) -> "Problem":
        """A problem on the same cells, which keeps their order."""
        problem = replace(self, **fields)
        problem.__dict__["order"] = self.order
        return problem

    def keeping(self, side_rows: np.ndarray) -> "Problem":
        """With only those side rows that this mask has."""
        kept = np.r_[np.ones(len(self.lo) - self.side, dtype=bool), side_rows]
        bounds = {"lo": self.lo[kept], "hi": self.hi[kept]}
        return replace(self, tally=self.tally[kept], side=int(side_rows.sum()), **bounds)

    @cached_property
    def relaxed(self) -> "Problem":
        return self.keeping(np.zeros(self.side, dtype=bool)) if self.side else self

    @cached_property
    def side_rows(self) -> Rows:
        first = len(self.lo) - self.side
        return Rows(self.tally[first:], self.lo[first:], self.hi[first:])

    def untied(self, solutions: np.ndarray) -> np.ndarray:
        if self.members is None or not len(solutions):
            return solutions
        columns = self.members[solutions].reshape(len(solutions), -1)
        return np.sort(columns, axis=1)[:, ::-1][:, : (columns >= 0).sum(axis=1).max()]

    @cached_property
    def longest(self) -> int:
        """No solution has more columns than this."""
        sizes = np.diff(self.cover.indptr)
        return len(self.required) // int(sizes.min()) if len(sizes) else 0
