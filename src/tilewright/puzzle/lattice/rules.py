"""The rows of a puzzle's rules, a block for each."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.limits import require
from tilewright.model.rows import RowBlock, Rows
from tilewright.puzzle.protocol import AnyPuzzle


def rule_rows(puzzle: AnyPuzzle, table: np.ndarray, cover: sparse.csc_array) -> Iterator[RowBlock]:
    """`cover` has the rows of the cells and the pieces."""
    if not puzzle.conditions:
        return
    covers = sparse.csr_array(cover[: len(puzzle.required)], dtype=np.int32)
    nonzeros = cover.nnz
    for number, rule in enumerate(puzzle.conditions, 1):
        parts = rule.rows(covers, table[:, 0])
        matrices = [sparse.csr_array(part.matrix, dtype=np.int64) for part in parts]
        lo, hi = (
            np.repeat([part[side] for part in parts], [each.shape[0] for each in matrices]) * 1.0
            for side in (1, 2)
        )
        matrix = sparse.vstack([Rows.none(len(table)).matrix, *matrices], format="csc")
        matrix.eliminate_zeros()
        require(
            "max_nonzeros",
            nonzeros := nonzeros + matrix.nnz,
            "with its rules the model has {} non-zeros",
        )
        yield RowBlock("rule", f"rule {number}, {rule.key}", Rows(matrix, lo, hi))
