"""The rows of a puzzle's rules, a block for each."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.errors import about
from tilewright.limits import limit, require
from tilewright.model.rows import RowBlock, Rows
from tilewright.model.variables import Terms
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.rules.rule import Rule
from tilewright.stopping import stop_if_unwanted

ESTIMATE_MARGIN = 1.5
"""A rule is refused on an estimate only if that is so many times the limit."""


def rule_rows(
    puzzle: ShapePuzzle, table: np.ndarray, cover: sparse.csc_array
) -> Iterator[RowBlock]:
    """`cover` has the rows of the cells and the pieces."""
    if not puzzle.conditions:
        return
    covers = sparse.csr_array(cover[: len(puzzle.required)], dtype=np.int32)
    nonzeros = cover.nnz
    for number, rule in enumerate(puzzle.conditions, 1):
        with about(f"rule {number}"):
            rows, own = _rows(rule, covers, table[:, 0], nonzeros)
        nonzeros += rows.matrix.nnz + sum(part.nnz for part in own)
        block = RowBlock("rule", f"rule {number}, {rule.key}", rows)
        if linked := rule.linked(table[:, 0]):
            terms = Terms(linked.variables, sparse.vstack(own, format="csr"))
            block = block._replace(terms=terms, witness=linked.witness)
        yield block


def _rows(
    rule: Rule, covers: sparse.csr_array, pieces: np.ndarray, nonzeros: int
) -> tuple[Rows, list[sparse.csr_array]]:
    """The rows, and their weights on the rule's own variables, a batch at a time.

    They are refused as soon as they are seen to take a model of so many `nonzeros` past the limit.
    """
    estimate = rule.estimate(covers, pieces)
    if estimate > ESTIMATE_MARGIN * limit("max_nonzeros"):
        rounded = float(f"{nonzeros + estimate:.2g}")
        require("max_nonzeros", rounded, "with it the model would have about {} non-zeros")
    parts, own = [], []
    for part in rule.rows(covers, pieces):
        stop_if_unwanted()
        matrix = sparse.csr_array(part.matrix, dtype=np.int64)
        matrix.eliminate_zeros()
        nonzeros += matrix.nnz
        if part.own is not None:
            own.append(sparse.csr_array(part.own, dtype=np.int64))
            own[-1].eliminate_zeros()
            nonzeros += own[-1].nnz
        require("max_nonzeros", nonzeros, "with it the model has at least {} non-zeros")
        lo, hi = (np.full(matrix.shape[0], bound, dtype=float) for bound in (part.lo, part.hi))
        parts.append(Rows(matrix, lo, hi))
    return Rows.stacked(parts, len(pieces)), own
