"""Telling an array of cells from a matrix of zeros and ones."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import InputError

MOST_BINARY_CELLS = 8
"""A list of different cells whose coordinates are all 0 or 1 is no longer than a 2×2×2 box."""


class CellArray(np.ndarray):
    """An array whose rows are known to be cells, so that it is never taken for a matrix."""

    letters: frozenset[str] = frozenset()
    """If the cells were drawn, the letters and digits that they were drawn in."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # Cells stay cells when they are shifted or scaled. Sums and comparisons are plain.
        plain = np.asarray(array)
        if plain.shape == self.shape and plain.dtype != bool:
            return plain.view(CellArray)
        return plain[()] if plain.ndim == 0 else plain

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def cell_array(cells: ArrayLike) -> CellArray:
    return np.asarray(cells).view(CellArray)


def require_not_matrix(shape: object) -> None:
    """Refuse zeros and ones that make sense both as a matrix and as a list of cells.

    Tuples are always cells. So is anything with a row of zeros, which a matrix has no use for.
    """
    if isinstance(shape, CellArray) or not isinstance(shape, list | np.ndarray):
        return
    if getattr(shape, "ndim", 2) != 2 or not 0 < len(shape) <= MOST_BINARY_CELLS:
        return
    if not all(isinstance(row, list | np.ndarray) for row in shape):
        return
    rows = [list(row) if isinstance(row, list) else row.tolist() for row in shape]
    binary = all(np.isscalar(value) and value in (0, 1) for row in rows for value in row)
    if not binary or not all(any(row) and len(row) in (2, 3) for row in rows):
        return
    if len(rows) == 1 and sum(rows[0]) == 1:
        return  # one cell, on either reading
    matrix = [[int(value) for value in row] for row in rows]
    raise InputError(
        f"{matrix} could be a matrix or a list of cells; write tw.from_matrix({matrix}) for the "
        f"matrix, or tuples for the cells: {[tuple(row) for row in matrix]}"
    )
