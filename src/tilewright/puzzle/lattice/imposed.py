"""The rows of a required symmetry: a shape lies in a place exactly when one lies in each image."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import numbered
from tilewright.model.rows import RowBlock, Rows
from tilewright.puzzle.lattice.shapes import ShapePuzzle


def symmetry_rows(puzzle: ShapePuzzle, table: np.ndarray) -> Iterator[RowBlock]:
    if not puzzle.imposed or not (count := len(table)):
        return
    keys = puzzle.looks.keys(table)
    images = [puzzle.looks.moved(keys, isometry) for isometry in puzzle.imposed]
    own, *moved = numbered(np.concatenate([keys, *images])).reshape(-1, count)
    pairs = np.concatenate([np.column_stack([own, image]) for image in moved])
    pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
    shape = (max(own.max(), pairs.max(initial=0)) + 1, count)
    alike = sparse.csr_array((np.ones(count, np.int64), (own, np.arange(count))), shape)
    matrix, zeros = sparse.csc_array(alike[pairs[:, 0]] - alike[pairs[:, 1]]), np.zeros(len(pairs))
    yield RowBlock("symmetry", "a required symmetry", Rows(matrix, zeros, zeros))
