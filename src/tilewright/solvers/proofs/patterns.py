"""Ways to sort cells into classes, so that a proof may give one weight to a whole class.

A proof that repeats with a short period is the easiest to read, and is found on a board of any
size, since placements a period apart count as one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.model import Model
from tilewright.solvers.cores import give_way
from tilewright.stopping import StopToken

PERIODS = (1, 2, 3, 4, 5, 6, 8)


class Pattern(NamedTuple):
    classes: np.ndarray
    """By cell, its class."""
    matrix: sparse.csc_array
    """The model's, with the rows of each class added up, and fewer columns if some are alike."""
    size: np.ndarray
    required: np.ndarray
    """By class, its cells, and how many of them must be covered."""


def patterns(model: Model, budget: StopToken) -> Iterator[Pattern]:
    """Periodic patterns, the shortest first; then each cell in a class of its own."""
    cells = len(model.cells)
    for period in PERIODS:
        give_way()
        if budget.fired:
            return
        kinds = model.cells[:, -1]
        _, classes = np.unique(_keys(kinds, model.cells[:, :-1], period), return_inverse=True)
        if 2 * (classes.max() + 1) > cells:
            break
        piece, orientation = model.table[:, :2].T.astype(np.int64)
        shapes = piece * (orientation.max(initial=0) + 1) + orientation
        _, kept = np.unique(_keys(shapes, model.table[:, 2:], period), return_index=True)
        yield _pattern(model, classes, model.matrix[:, kept])
    if not budget.fired:
        yield _pattern(model, np.arange(cells), model.matrix)


def _keys(first: np.ndarray, positions: np.ndarray, period: int) -> np.ndarray:
    keys = first.astype(np.int64)
    for axis in positions.T:
        keys = keys * period + axis % period
    return keys


def _pattern(model: Model, classes: np.ndarray, columns: sparse.csc_array) -> Pattern:
    size = np.bincount(classes)
    row = np.r_[classes, len(size) + np.arange(len(model.lo) - len(classes))]
    entries = np.ones(columns.nnz, dtype=np.int32), row[columns.indices], columns.indptr.copy()
    matrix = sparse.csc_array(entries, shape=(row[-1] + 1, columns.shape[1]))
    matrix.sum_duplicates()
    return Pattern(classes, matrix, size, np.bincount(classes, model.lo[: len(classes)]))


def placement_weights(model: Model, weights: np.ndarray) -> np.ndarray:
    """By placement, the integer weights of its cells added up."""
    by_row = np.r_[weights, np.zeros(len(model.lo) - len(weights), dtype=np.int64)]
    return by_row @ model.matrix
