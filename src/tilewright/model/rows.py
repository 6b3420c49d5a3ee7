"""Rows of a model, and the blocks that say what they mean."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse


class Rows(NamedTuple):
    """`lo ≤ matrix @ x ≤ hi`. Coefficients are integers; bounds are floats, whole or infinite."""

    matrix: sparse.csc_array
    lo: np.ndarray
    hi: np.ndarray

    @staticmethod
    def none(columns: int) -> "Rows":
        return Rows(sparse.csc_array((0, columns), dtype=np.int64), np.zeros(0), np.zeros(0))

    def plus(self, more: "Rows") -> "Rows":
        if not len(more.lo):
            return self
        matrix = sparse.vstack([self.matrix, more.matrix], format="csc")
        return Rows(matrix, np.r_[self.lo, more.lo], np.r_[self.hi, more.hi])

    def broken(self, batch: np.ndarray) -> np.ndarray:
        """By solution, the first row that it breaks, or −1."""
        touched = np.append(np.diff(self.matrix.tocsc().indptr) > 0, False)
        owners, slots = np.nonzero(touched[batch])
        shape = (len(batch), self.matrix.shape[1])
        chosen = sparse.csr_array((np.ones_like(owners), (owners, batch[owners, slots])), shape)
        first, step = np.full(len(batch), -1), max(1, 2**22 // max(1, len(self.lo)))
        for at in range(0, len(batch) * bool(len(self.lo)), step):
            sums = (chosen[at : at + step] @ self.matrix.T).toarray()
            wrong = (sums < self.lo) | (sums > self.hi)
            first[at : at + step] = np.where(wrong.any(axis=1), wrong.argmax(axis=1), -1)
        return first


class Block(NamedTuple):
    """Consecutive rows that mean one thing."""

    kind: str
    """cells, seams, pieces, symmetry, rule or added."""
    size: int
    meaning: str = "an added constraint"
    """What an exported file says of each row."""


def owner_of_entries(matrix: sparse.csc_array) -> np.ndarray:
    """The column of each stored entry."""
    return np.repeat(np.arange(matrix.shape[1], dtype=np.int32), np.diff(matrix.indptr))


def padded(solutions: Iterable[ArrayLike]) -> np.ndarray:
    """Solutions as one batch: a row each, padded with −1."""
    rows = [np.asarray(columns, dtype=np.int32) for columns in solutions]
    batch = np.full((len(rows), max(map(len, rows), default=0)), -1, dtype=np.int32)
    for row, columns in zip(batch, rows, strict=True):
        row[: len(columns)] = columns
    return batch
