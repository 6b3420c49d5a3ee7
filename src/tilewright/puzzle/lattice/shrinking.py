"""Dividing every length of a puzzle by a common factor, where that keeps the answer.

The lowest corner of what is still bare is a corner of the region or of a piece that is placed, and
in an exact cover some piece has its own lowest corner there. So if all corners of each shape are
a multiple of k periods apart, every piece of every cover lies on the lattice that is k times as
coarse, and the covers of the two puzzles correspond one to one.

A packing may lie between the coarse lines. On squares and cubes, rounding each position down
gives another packing of the same pieces, so the best one is kept, but a count is not.
"""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import shapely

from tilewright.geometry.discretise import Shape
from tilewright.geometry.figure import Figure, Frame
from tilewright.puzzle.free.box_shapes import lattice_keys
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.protocol import SavedPlacement, Shrunk

LEAST_CELLS = 200
"""A smaller puzzle is solved in less time than it takes to shrink it."""


def shrunk(puzzle: Any, keeps_every_tiling: bool) -> Shrunk | None:
    """For a `LatticePuzzle`. None if it has no common factor, or if the answer might change."""
    lattice, sizes = puzzle.frame.lattice, [puzzle.figure.size, *puzzle.areas.tolist()]
    if sizes[0] < LEAST_CELLS or math.gcd(*sizes) < 2**lattice.dimension:
        return None
    if lattice.contacts or not _is_plain(puzzle):
        return None
    if not GOALS[puzzle.goal].covers and (keeps_every_tiling or not lattice.is_rectangular):
        return None
    # A fixed piece is measured from the region's corner, and a loose one from its own.
    origin, anchors, factor = _corners(puzzle.figure)[0], [], 0
    for figure, is_placed in zip(
        [puzzle.figure, *puzzle.drawn], [True, *puzzle.pinned], strict=True
    ):
        corners = _corners(figure)
        anchors.append(origin if is_placed else corners[0])
        factor = math.gcd(factor, int(np.gcd.reduce(corners - anchors[-1], axis=None)))
    if factor % lattice.grain or factor == lattice.grain:
        return None
    factor //= lattice.grain
    figures = zip([puzzle.figure, *puzzle.drawn], anchors, strict=True)
    region, *shapes = (_smaller(figure, anchor, factor) for figure, anchor in figures)
    pieces = [replace(p, shape=shape) for p, shape in zip(puzzle.pieces, shapes, strict=True)]
    small = replace(puzzle, region=region, pieces=pieces, cell_size=None)
    scale = factor**lattice.dimension if GOALS[puzzle.goal].measure == "cells" else 1
    return Shrunk(small, factor, scale, _Enlarger(puzzle, small, origin, factor))


def _is_plain(puzzle: Any) -> bool:
    """Whether nothing but the shapes limits where a piece may lie."""
    is_marked = puzzle.is_marked or puzzle.figure.marks is not None
    return not is_marked and set(lattice_keys(puzzle)) <= {"cell_size", "rule"}


def _corners(figure: Figure) -> np.ndarray:
    """Of a solid, points that show every plane in which it has a face. The first is its least."""
    if figure.lattice.dimension == 2:
        return shapely.get_coordinates(figure.outline).astype(np.int64)
    cells = figure.cells
    points = [least := cells[:, :3].min(axis=0, keepdims=True)]
    for axis, step in enumerate(np.eye(3, 4, dtype=np.int64)):
        starts = cells[figure.index.find(cells - step) < 0, axis]
        ends = cells[figure.index.find(cells + step) < 0, axis] + 1
        points.append(least + np.outer(np.union1d(starts, ends) - least[0, axis], step[:3]))
    return np.concatenate(points)


def _smaller(figure: Figure, anchor: np.ndarray, factor: int) -> Shape:
    """The figure, shrunk towards a point."""
    if figure.lattice.dimension == 3:
        steps, rest = np.divmod(figure.cells[:, :3] - anchor, factor)
        return list(map(tuple, (anchor + steps[~rest.any(axis=1)]).tolist()))
    frame = Frame(figure.lattice, np.zeros(2))
    return shapely.transform(
        figure.outline, lambda p: frame.outward(anchor + (p - anchor) / factor)
    )


class _Enlarger:
    """From a table of the small puzzle to one of the large."""

    def __init__(self, large: Any, small: Any, origin: np.ndarray, factor: int) -> None:
        self._large, self._small, self._origin, self._factor = large, small, origin, factor
        self._at_zero = cache(self._placed_at_zero)

    def __call__(self, table: np.ndarray) -> np.ndarray:
        rows = [self._at_zero(*pair) for pair in table[:, :2].tolist()]
        enlarged = np.array(rows, dtype=np.int64).reshape(table.shape)
        enlarged[:, 2:] += self._factor * table[:, 2:].astype(np.int64)
        return enlarged

    def _placed_at_zero(self, piece: int, orientation: int) -> list[int]:
        figure, large = self._small.orientations[piece][orientation], self._large
        if figure.lattice.dimension == 3:
            block = np.indices([self._factor] * 3).reshape(3, -1).T
            cells = (self._grown(figure.cells[:, None, :3]) + block).reshape(-1, 3)
            saved = SavedPlacement("", cells=tuple(map(tuple, cells.tolist())))
        else:
            shape = shapely.transform(figure.outline, lambda p: large.frame.outward(self._grown(p)))
            saved = SavedPlacement("", wkt=shapely.to_wkt(shape, rounding_precision=-1))
        row: list[int] = large.restored(piece, saved)
        return row

    def _grown(self, points: np.ndarray) -> np.ndarray:
        return self._origin + (points - self._origin) * self._factor
