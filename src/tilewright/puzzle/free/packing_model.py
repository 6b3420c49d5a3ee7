"""From a puzzle of rectangles or boxes to its model."""

from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.errors import TooLarge
from tilewright.limits import limit
from tilewright.model import packing_encoding
from tilewright.model.encoding import Encoding
from tilewright.model.model import Model
from tilewright.model.packing import BoxGeometry
from tilewright.model.walls import box_walls, polygon_walls
from tilewright.puzzle.free.choice import FREE
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice.misfits import tell_misfits


def geometry_of(puzzle: Any) -> BoxGeometry:
    """Of a `PackingPuzzle`. Each piece carries the spacing on its far sides."""
    read = puzzle.measures
    spacing, margin = read.spacing // read.step, read.margin // read.step
    sizes = tuple(each + spacing for each in puzzle.sizes)
    if isinstance(read.region, np.ndarray):
        walls = box_walls(read.region // read.step, spacing, margin)
    else:
        grain = int(np.gcd.reduce(np.concatenate(sizes), axis=None))
        walls = polygon_walls(read.region, read.step, spacing, margin, grain)
    geometry = BoxGeometry(
        walls.origin,
        walls.extent,
        sizes,
        walls.obstacles,
        walls.room,
        walls.exact,
        fixed={row[0]: tuple(row[2:] - walls.origin) for row in puzzle.fixed_table()},
        covers=GOALS[puzzle.goal].covers,
        many_sheets=puzzle.many_sheets,
        past_limits=_past_limits(puzzle),
    )
    # If a piece that is needed is too large, the answer will say so.
    tell_misfits(puzzle, geometry.oversized & (puzzle.counts[:, 0] == 0))
    return geometry


def _past_limits(puzzle: Any) -> str | None:
    if puzzle.lattice == FREE or puzzle.many_sheets:
        return None
    passed = "--max-cells" if puzzle.room > limit("max_cells") else "--max-nonzeros"
    return f"its model on the {puzzle.lattice} lattice is past the limit {passed}"


def completed(model: Model, geometry: BoxGeometry) -> Model:
    """With the objective of `min-sheets`, which is no sum of the pieces' costs."""
    if model.objective is None or not geometry.many_sheets:
        return model
    return replace(model, objective=replace(model.objective, terms=packing_encoding.SHEETS_USED))


def encoding(puzzle: Any, geometry: BoxGeometry) -> Encoding:
    if geometry.past_limits:
        raise TooLarge(f'{geometry.past_limits}; lattice = "free" gives a small one')
    sheets = _enough_sheets(geometry, puzzle.counts) if geometry.many_sheets else 1
    return packing_encoding.encode(geometry, puzzle.counts, sheets)


def _enough_sheets(geometry: BoxGeometry, counts: np.ndarray) -> int:
    """As many as the greedy packing takes."""
    from tilewright.solvers.rectangles.greedy import greedy
    from tilewright.solvers.rectangles.job import Record, Reduction

    record = Record(Reduction(geometry, counts, [0] * len(counts)).job)
    for _ in greedy(record.job, record, seed=0):
        pass
    return 1 if record.layout is None else max(1, -int(record.value))
