"""A model's placements and its matrix: the part that is built on first use."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from tilewright.model.frozen import freeze
from tilewright.model.rows import RowBlock
from tilewright.model.seams import Seams, with_seams


@dataclass(frozen=True, eq=False)
class Encoding:
    """`lo ≤ matrix @ x ≤ hi`, with a column for each placement. The rows are, in order:

    - `cell_rows` rows that are covered at most once, and exactly once where `lo` is 1. The first
      `len(cells)` of them are the cells; the rows of seams or of secondary items follow.
      Every column covers at least one cell.
    - rows that count pieces, with any bounds: one for each piece, unless the model is anonymous.
    """

    table: np.ndarray
    """One row per column: piece, orientation, then the integers of the offset."""
    matrix: sparse.csc_array
    """Zeros and ones, with sorted indices."""
    lo: np.ndarray
    hi: np.ndarray
    cell_rows: int
    cells: np.ndarray
    """One row per cell: its period's x, y (and z), then its kind within the period."""
    centres: np.ndarray
    """One row per cell: its centroid in the plane or in space, in cell sides."""
    seams: Seams | None = None
    stated: tuple[RowBlock, ...] = ()
    """Further rows that the problem states, such as those of its rules."""
    colours: sparse.csc_array | None = None
    """Coloured items by columns, if no rows stand for them; see `model/colours.py`. Such an
    encoding is only for solvers with `TAKES_COLOURS`."""

    def __post_init__(self) -> None:
        freeze(self.table, self.matrix, self.lo, self.hi, self.cells, self.centres)

    @staticmethod
    def of(
        table: np.ndarray,
        matrix: sparse.csc_array,
        *,
        cells: np.ndarray,
        centres: np.ndarray,
        required: np.ndarray,
        counts: np.ndarray,
        seams: Seams | None = None,
        stated: Iterable[RowBlock] = (),
    ) -> "Encoding":
        """From a matrix with the rows of the cells, of any secondary items, and of the pieces.

        `required` says by cell whether it must be covered, and `counts` bounds each piece.
        """
        if seams:
            matrix = with_seams(matrix, len(cells), seams)
        cell_rows = matrix.shape[0] - len(counts)
        between = np.full(cell_rows - len(cells), bool(seams and seams.full))
        lo = np.concatenate([required, between, counts[:, 0]])
        hi = np.concatenate([np.ones(cell_rows), counts[:, 1]])
        return Encoding(table, matrix, lo, hi, cell_rows, cells, centres, seams, tuple(stated))

    def narrowed(self, columns: np.ndarray) -> "Encoding":
        """With only these columns."""
        return replace(
            self,
            table=self.table[columns],
            matrix=self.matrix[:, columns],
            seams=self.seams and self.seams._replace(sides=self.seams.sides[:, columns]),
            stated=tuple(block.narrowed(columns) for block in self.stated),
            colours=None if self.colours is None else self.colours[:, columns],
        )

    def without_seams(self) -> "Encoding":
        """With only the rows of the cells and the pieces."""
        kept = np.r_[: len(self.cells), self.cell_rows : len(self.lo)]
        return replace(
            self,
            matrix=self.matrix[kept],
            lo=self.lo[kept],
            hi=self.hi[kept],
            cell_rows=len(self.cells),
            seams=None,
        )
