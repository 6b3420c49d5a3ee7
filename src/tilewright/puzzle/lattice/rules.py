"""The rows of a puzzle's rules, a block for each."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.limits import require
from tilewright.model.rows import Block, Rows
from tilewright.puzzle.lattice.placements import Columns
from tilewright.puzzle.protocol import AnyPuzzle


def rows(puzzle: AnyPuzzle, columns: Columns) -> Iterator[tuple[Block, Rows]]:
    if not puzzle.conditions:
        return
    covers = sparse.csr_array(columns.matrix[: len(columns.cells)], dtype=np.int32)
    nonzeros = columns.matrix.nnz
    for number, rule in enumerate(puzzle.conditions, 1):
        parts = rule.rows(covers, columns.table[:, 0])
        matrices = [sparse.csr_array(part.matrix, dtype=np.int64) for part in parts]
        lo, hi = (
            np.repeat([part[side] for part in parts], [each.shape[0] for each in matrices]) * 1.0
            for side in (1, 2)
        )
        matrix = sparse.vstack([Rows.none(len(columns.table)).matrix, *matrices], format="csc")
        matrix.eliminate_zeros()
        require(
            "max_nonzeros",
            nonzeros := nonzeros + matrix.nnz,
            "with its rules the model has {} non-zeros",
        )
        yield Block("rule", len(lo), f"rule {number}, {rule.key}"), Rows(matrix, lo, hi)
