"""From a puzzle on a lattice to the columns and rows of its model."""

import numpy as np

from tilewright.model import placements
from tilewright.model.encoding import Encoding
from tilewright.model.geometry import LatticeGeometry
from tilewright.puzzle.lattice.imposed import symmetry_rows
from tilewright.puzzle.lattice.marked import MarkedRuns
from tilewright.puzzle.lattice.misfits import tell_misfits
from tilewright.puzzle.lattice.rules import rule_rows
from tilewright.puzzle.lattice.shapes import ShapePuzzle


def encoding(puzzle: ShapePuzzle, geometry: LatticeGeometry, told: np.ndarray) -> Encoding:
    """One binary variable for each placement, and one row for each cell and each piece.

    Pieces that have no placement are named, but for those in the mask `told`.
    """
    puzzle.require_room(geometry)
    runs = placements.runs(geometry)
    marks = MarkedRuns(puzzle) if geometry.is_marked else None
    table, matrix = placements.gathered(geometry, map(marks.fitting, runs) if marks else runs)
    placed = np.bincount(table[:, 0], minlength=len(told)) > 0
    tell_misfits(puzzle, ~placed & ~told)
    return Encoding.of(
        table,
        matrix,
        cells=geometry.cells,
        centres=puzzle.centres,
        required=puzzle.required,
        counts=puzzle.counts,
        seams=marks.seams() if marks else None,
        stated=[*symmetry_rows(puzzle, table), *rule_rows(puzzle, table, matrix)],
    )
