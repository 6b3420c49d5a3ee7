"""Rows of a model, and the blocks that say what they mean."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.geometry.cells import ranges
from tilewright.model.variables import Terms


class Rows(NamedTuple):
    """`lo ≤ matrix @ x ≤ hi`. Coefficients are integers; bounds are floats, whole or infinite."""

    matrix: sparse.csc_array
    lo: np.ndarray
    hi: np.ndarray

    @staticmethod
    def none(columns: int) -> "Rows":
        return Rows(sparse.csc_array((0, columns), dtype=np.int64), np.zeros(0), np.zeros(0))

    @staticmethod
    def stacked(parts: Sequence["Rows"], columns: int) -> "Rows":
        if not parts:
            return Rows.none(columns)
        matrices, los, his = zip(*parts, strict=True)
        matrix = sparse.vstack(matrices, format="csc", dtype=np.int64)
        return Rows(matrix, np.concatenate(los), np.concatenate(his))

    def plus(self, more: "Rows") -> "Rows":
        if not len(more.lo):
            return self
        matrix = sparse.vstack([self.matrix, more.matrix], format="csc")
        return Rows(matrix, np.r_[self.lo, more.lo], np.r_[self.hi, more.hi])

    def broken(self, batch: np.ndarray) -> np.ndarray:
        """By solution, the first row that it breaks, or −1."""
        matrix, rows = self.matrix.tocsc(), len(self.lo)
        sizes = np.append(np.diff(matrix.indptr), 0)
        first, step = np.full(len(batch), -1), max(1, 2**20 // max(1, rows))
        for at in range(0, len(batch) * bool(rows), step):
            part = batch[at : at + step]
            owners, slots = np.nonzero(sizes[part])
            columns, sums = part[owners, slots], np.zeros((len(part), rows), dtype=np.int64)
            entries = ranges(matrix.indptr[columns], sizes[columns])
            places = np.repeat(owners * rows, sizes[columns]) + matrix.indices[entries]
            np.add.at(sums.ravel(), places, matrix.data[entries].astype(np.int64))
            wrong = (sums < self.lo) | (sums > self.hi)
            first[at : at + step] = np.where(wrong.any(axis=1), wrong.argmax(axis=1), -1)
        return first


class Heading(NamedTuple):
    """What some consecutive rows mean."""

    kind: str
    """cells, seams, pieces, symmetry, rule or added."""
    size: int
    meaning: str
    """What an exported file says of each row."""


class RowBlock(NamedTuple):
    """Consecutive rows that mean one thing."""

    kind: str
    meaning: str
    rows: Rows
    """The weights on the placements, and the bounds."""
    terms: Terms | None = None
    """The weights on other variables. With them the rows are *linked*: see `others.py`. Rows whose
    weights are not small whole numbers are linked too, with no variable in their terms."""
    name: str = ""
    is_scalar: bool = False
    scale: float = 1
    """What the rows have been multiplied by since the user stated them."""
    witness: Callable[[np.ndarray], np.ndarray] | None = None
    """For a rule with variables of its own: values that meet the rows, if any do. For each of some
    solutions, it is given what the placements add to each row."""

    @property
    def heading(self) -> Heading:
        meaning = f"constraint {json.dumps(self.name)[:160]}" if self.name else self.meaning
        return Heading(self.kind, len(self.rows.lo), meaning)

    def narrowed(self, columns: np.ndarray) -> "RowBlock":
        """With only these columns."""
        return self._replace(rows=self.rows._replace(matrix=self.rows.matrix[:, columns]))


def owner_of_entries(matrix: sparse.csc_array) -> np.ndarray:
    """The column of each stored entry."""
    return np.repeat(np.arange(matrix.shape[1], dtype=np.int32), np.diff(matrix.indptr))


def parted(
    matrix: sparse.csc_array, upper: np.ndarray
) -> tuple[sparse.csc_array, sparse.csc_array]:
    """The rows that a mask has, and the others. SciPy's indexing has a large fixed cost."""
    rows, starts, (height, width) = matrix.indices, matrix.indptr, matrix.shape
    above, count = upper[rows], int(upper.sum())
    below = np.flatnonzero(~above)
    lower_starts = np.searchsorted(below, starts).astype(starts.dtype)
    number = (np.where(upper, upper.cumsum(), (~upper).cumsum()) - 1).astype(rows.dtype)
    upper_rows = rows[above] if upper[:count].all() else number[rows[above]]
    return (
        sparse.csc_array((matrix.data[above], upper_rows, starts - lower_starts), (count, width)),
        sparse.csc_array(
            (matrix.data[below], number[rows[below]], lower_starts), (height - count, width)
        ),
    )


def padded(solutions: Iterable[ArrayLike]) -> np.ndarray:
    """Solutions as one batch: a row each, padded with −1."""
    rows = [np.asarray(columns, dtype=np.int32) for columns in solutions]
    batch = np.full((len(rows), max(map(len, rows), default=0)), -1, dtype=np.int32)
    for row, columns in zip(batch, rows, strict=True):
        row[: len(columns)] = columns
    return batch
