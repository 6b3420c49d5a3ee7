"""From a puzzle to its model."""

from functools import singledispatch
from typing import Any

import numpy as np
from scipy import sparse

from tilewright.model.builders import imposed, placements, tiles
from tilewright.model.builders.placements import Columns
from tilewright.model.builders.seams import seam_rows
from tilewright.model.model import Model
from tilewright.model.rows import Block, Rows
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.protocol import AnyPuzzle

SIDE_ROWS = (imposed.rows,)
"""Each yields the blocks of one kind that a puzzle states, with their rows."""


@singledispatch
def _columns(puzzle: Any) -> Columns:
    return placements.columns(puzzle)


_columns.register(TilePuzzle, tiles.columns)


def build(puzzle: AnyPuzzle) -> Model:
    """One binary variable per placement, one row per cell and one per piece."""
    table, matrix, cells, centres, structure = columns = _columns(puzzle)
    required = puzzle.required
    if structure.seams:
        seams = seam_rows(structure.seams)
        parts = [matrix[: len(cells)], seams.matrix, matrix[len(cells) :]]
        matrix, required = sparse.vstack(parts, format="csc"), np.r_[required, seams.lo]
    side, stated = Rows.none(len(table)), list[Block]()
    for block, rows in (each for kind in SIDE_ROWS for each in kind(puzzle, columns)):
        side, stated = side.plus(rows), [*stated, block]
    return Model(
        puzzle,
        table,
        matrix,
        lo=np.r_[required, puzzle.counts[:, 0]],
        hi=np.r_[np.ones(len(required)), puzzle.counts[:, 1]],
        cell_rows=len(required),
        cells=cells,
        centres=centres,
        side=side,
        costs=None if puzzle.weights is None else puzzle.weights[table[:, 0]],
        maximise=GOALS[puzzle.goal].maximise,
        structure=structure,
        stated=tuple(stated),
    )
