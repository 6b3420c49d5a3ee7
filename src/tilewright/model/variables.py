"""Blocks of variables, and matrices whose columns are such blocks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import add, matmul
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.costs import denoised

Kind = Literal["real", "integer", "binary"]


@dataclass(frozen=True, eq=False)
class Variable:
    """A block of variables under one name. Two blocks are the same only if they are one object."""

    name: str
    is_integer: bool
    lower: np.ndarray
    upper: np.ndarray
    """One bound for each variable of the block. It may be infinite."""
    is_scalar: bool = False
    is_shown: bool = True
    """Whether results give its values. Those that a rule needs for itself are not shown."""
    table: np.ndarray | None = None
    """For a model's `x`, the placements that it stands for."""

    @property
    def size(self) -> int:
        return len(self.lower)


def offsets_of(variables: Iterable[Variable]) -> tuple[dict[Variable, int], int]:
    """Each block once, in order, with the number of its first column; and how many columns."""
    blocks = list(dict.fromkeys(variables))
    *starts, width = accumulate((block.size for block in blocks), initial=0)
    return dict(zip(blocks, starts, strict=True)), width


class Terms(NamedTuple):
    """Weights on some blocks of variables. The matrix has the blocks' columns side by side."""

    variables: tuple[Variable, ...]
    matrix: sparse.csr_array

    def moved(self, offsets: Mapping[Variable, int], width: int) -> sparse.csr_array:
        """The matrix with each block's columns starting at its offset."""
        own, _ = offsets_of(self.variables)
        starts = np.array(list(own.values()), dtype=np.int64)
        shifts = np.array([offsets[block] for block in own], dtype=np.int64) - starts
        matrix, columns = self.matrix, self.matrix.indices
        if shifts.any():
            columns = columns + shifts[np.searchsorted(starts, columns, side="right") - 1]
        arrays = matrix.data, columns, matrix.indptr
        return sparse.csr_array(arrays, shape=(matrix.shape[0], width), copy=True)

    def plus(self, other: "Terms") -> "Terms":
        if self.variables == other.variables:
            return Terms(self.variables, _combined(add, self.matrix, other.matrix))
        offsets, width = offsets_of(self.variables + other.variables)
        if len(offsets) == len(self.variables) + len(other.variables):  # they share no block
            return Terms(tuple(offsets), sparse.hstack([self.matrix, other.matrix], format="csr"))
        ours, theirs = self.moved(offsets, width), other.moved(offsets, width)
        return Terms(tuple(offsets), _combined(add, ours, theirs))

    def summed(self, weights: sparse.csr_array) -> "Terms":
        """A row for each row of `weights`, which weighs these rows."""
        if _is_identity(self.matrix):  # as in `matrix @ x`
            return Terms(self.variables, weights.copy())
        return Terms(self.variables, _combined(matmul, weights, self.matrix))

    @staticmethod
    def stacked(parts: Sequence["Terms"]) -> "Terms":
        if len(parts) == 1:
            return parts[0]
        offsets, width = offsets_of(block for part in parts for block in part.variables)
        matrices = [part.moved(offsets, width) for part in parts]
        return Terms(tuple(offsets), sparse.vstack(matrices, format="csr"))


def _is_identity(matrix: sparse.csr_array) -> bool:
    size = matrix.shape[0]
    if not size == matrix.shape[1] == matrix.nnz:
        return False
    steps = np.arange(size + 1, dtype=matrix.indptr.dtype)
    in_place = np.array_equal(matrix.indptr, steps) and np.array_equal(matrix.indices, steps[:-1])
    return in_place and bool(np.all(matrix.data == 1))


def _combined(
    operation: Callable[..., sparse.csr_array], left: sparse.csr_array, right: sparse.csr_array
) -> sparse.csr_array:
    """The sum or product of two matrices, in which decimals that partly cancel stay decimals."""
    result = operation(left, right)
    if np.any(result.data % 1) and (np.any(left.data < 0) or np.any(right.data < 0)):
        sizes = operation(abs(left), abs(right)).multiply(result != 0)
        result.eliminate_zeros()
        result.sort_indices()
        sizes.sort_indices()
        result.data = denoised(result.data, sizes.data)
    return result
