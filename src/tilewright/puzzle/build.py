"""From a puzzle to its model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from tilewright.model.model import Model
from tilewright.model.rows import Block, Rows
from tilewright.model.seams import with_seams
from tilewright.puzzle.cover import options
from tilewright.puzzle.cover.exact_cover import ExactCover
from tilewright.puzzle.edges import tiles
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice import imposed, placements, rules
from tilewright.puzzle.lattice.placements import Columns
from tilewright.puzzle.protocol import AnyPuzzle

SIDE_ROWS = (imposed.rows, rules.rows, options.rows)
"""Each yields the blocks of one kind that a puzzle states, with their rows."""


@singledispatch
def _columns(puzzle: Any) -> Columns:
    return placements.columns(puzzle)


_columns.register(TilePuzzle, tiles.columns)
_columns.register(ExactCover, options.columns)


def build(puzzle: AnyPuzzle) -> Model:
    """One binary variable per placement, one row per cell and one per piece."""
    table, matrix, cells, centres, structure = columns = _columns(puzzle)
    if seams := structure.seams:
        matrix = with_seams(matrix, len(cells), seams)
    between = matrix.shape[0] - len(cells) - len(puzzle.names)
    required = np.r_[puzzle.required, np.full(between, bool(seams and seams.full))]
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


def digests(model: Model) -> Iterator[str]:
    """Its own, and the one that it had when every label had a row at every seam."""
    yield model.digest
    if (seams := model.structure.seams) and seams.width < seams.labels:
        cells, plain = len(model.cells), seams._replace(width=seams.labels)
        kept = np.r_[:cells, model.cell_rows : len(model.lo)]
        between = np.ones(len(seams.cells) * seams.labels)
        lo, hi = (np.insert(bounds[kept], cells, between) for bounds in (model.lo, model.hi))
        yield replace(
            model, matrix=with_seams(model.matrix[kept], cells, plain), lo=lo, hi=hi
        ).digest
