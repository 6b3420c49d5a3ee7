"""The rows of a model's rules and constraints, and how a packing stands with them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from tilewright.model.model import Model
from tilewright.model.others import TOLERANCE


class Conditions:
    """`lo ≤ placed + terms @ values ≤ hi`, where `placed` is what the pieces laid add to each row.

    The blocks of rows are never joined, since on a large floor they are most of the memory.
    """

    def __init__(self, model: Model) -> None:
        self._blocks = [block.rows.matrix for block in model.blocks]
        self._ends = np.cumsum([0, *(matrix.shape[0] for matrix in self._blocks)])
        self.lo = np.concatenate([np.zeros(0), *(block.rows.lo for block in model.blocks)])
        self.hi = np.concatenate([np.zeros(0), *(block.rows.hi for block in model.blocks)])
        self.placed = np.zeros(len(self.lo))
        others = model.others
        self.side = len(self.lo) - (len(others.lo) if others else 0)
        """So many rows come first, and have only small whole weights on placements."""
        self.terms = sparse.csr_array((self.side, others.size if others else 0))
        self.lower = self.upper = np.zeros(0)
        self.integer = np.zeros(0, dtype=bool)
        if others:
            self.terms = sparse.vstack([self.terms, others.matrix], format="csr")
            self.lower, self.upper, self.integer = others.lower, others.upper, others.integer
        self.values = np.zeros(len(self.lower))
        self.bound_variables(self.lower, self.upper)

    def bound_variables(self, lower: np.ndarray, upper: np.ndarray) -> None:
        """Give the other variables these bounds, and values within them."""
        self.lower = np.where(self.integer, np.ceil(lower), lower)
        self.upper = np.where(self.integer, np.floor(upper), upper)
        self.values = self.values.clip(self.lower, self.upper)

    def of(self, columns: np.ndarray) -> sparse.csc_array:
        """All the rows, over only these columns."""
        parts = [matrix[:, columns] for matrix in self._blocks]
        if not parts:
            return sparse.csc_array((0, len(columns)), dtype=np.int64)
        return sparse.vstack(parts, format="csc")

    def added_by(self, columns: np.ndarray) -> np.ndarray:
        ones = np.ones(len(columns))
        return np.concatenate([np.zeros(0), *(each[:, columns] @ ones for each in self._blocks)])

    @property
    def excess(self) -> np.ndarray:
        """By row, how far it is above its upper bound, or (negative) below its lower one."""
        if not self.terms.nnz and self.side == len(self.lo):
            return np.asarray(self.placed - self.placed.clip(self.lo, self.hi))
        sums = self.placed + self.terms @ self.values
        excess = sums - sums.clip(self.lo, self.hi)
        return np.where(abs(excess) > TOLERANCE / 2, excess, 0)

    @cached_property
    def directions(self) -> tuple[np.ndarray, np.ndarray]:
        """By row, whether one more piece or another value could raise it; and could lower it."""
        rises, falls = np.zeros((2, len(self.lo)), dtype=bool)
        for matrix, first in zip(self._blocks, self._ends, strict=False):
            rises[first:][matrix.indices[matrix.data > 0]] = True
            falls[first:][matrix.indices[matrix.data < 0]] = True
        rises[self.side :] = falls[self.side :] = True
        return rises, falls

    @cached_property
    def caps(self) -> tuple[np.ndarray, np.ndarray]:
        """The bounds that must hold all along, since no further piece could mend them."""
        rises, falls = self.directions
        return np.where(rises, -np.inf, self.lo), np.where(falls, np.inf, self.hi)

    def largest(self, by_column: np.ndarray) -> np.ndarray:
        """By row, the largest of these numbers among its columns; 0 if it has none."""
        largest = np.zeros(len(self.lo), dtype=by_column.dtype)
        for matrix, first in zip(self._blocks, self._ends, strict=False):
            by_entry = np.repeat(by_column, np.diff(matrix.indptr))
            np.maximum.at(largest[first:], matrix.indices, by_entry)
        return largest

    def columns_in(self, rows: np.ndarray) -> np.ndarray:
        """The columns that have a weight in some row of this mask."""
        found = [np.zeros(0, dtype=np.int64)]
        for matrix, first in zip(self._blocks, self._ends, strict=False):
            entries = np.flatnonzero(rows[first:][matrix.indices])
            found.append(np.searchsorted(matrix.indptr, entries, side="right") - 1)
        return np.unique(np.concatenate(found))
