"""The integer program of a packing of boxes, on few positions and with few rows.

Any packing can be pushed towards the origin until each piece rests on others, so only sums of
the pieces' lengths are needed as positions (see `packing.sums`). That keeps a best packing as long
as nothing depends on where a piece lies. Two boxes overlap only if both hold one of a few points,
and those points take the place of cells.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import ranges
from tilewright.limits import limit, require
from tilewright.model.encoding import Encoding
from tilewright.model.model import Model
from tilewright.model.packing import (
    BoxGeometry,
    grid_points,
    overlapping,
    rounded_down,
    sums,
)
from tilewright.model.rows import RowBlock, Rows
from tilewright.model.variables import Terms, Variable
from tilewright.stopping import stop_if_unwanted

MOST_UNBOUNDED_SUMS = 100_000
LARGEST_COEFFICIENT = 10**5
SHEETS = Variable("sheets", True, np.zeros(1), np.full(1, np.inf), is_scalar=True, is_shown=False)
SHEETS_USED = Terms((SHEETS,), sparse.csr_array(np.ones((1, 1))))
"""The objective of `min-sheets`."""


class _Shape(NamedTuple):
    piece: int
    orientation: int
    size: np.ndarray
    positions: list[np.ndarray]
    """By axis."""


def encode(geometry: BoxGeometry, counts: np.ndarray, sheets: int = 1) -> Encoding:
    """Columns are in the order of sheet, piece, orientation, then position (z, y, x)."""
    shapes = _shapes(geometry, counts)
    points = [_points(geometry, shapes, axis) for axis in range(geometry.dimension)]
    entries = sum(_entries(shape, points) for shape in shapes)
    require("max_nonzeros", entries * sheets, "the model would have up to {} non-zeros")
    require("max_cells", math.prod(map(len, points)) * sheets, "the model would have {} points")
    table, sizes = _placements(geometry, shapes)
    held = _points_held(table[:, 2:], sizes, points)
    cells = grid_points(points)
    if geometry.covers:
        wanted = np.ones(len(cells), dtype=bool)
        for low, high in geometry.obstacles:
            wanted &= ((cells < low) | (cells >= high)).any(axis=1)
    else:
        wanted = np.bincount(held.indices, minlength=len(cells)) > 0
    held, cells = held[np.flatnonzero(wanted)], cells[wanted] + geometry.origin
    table[:, 2:] += geometry.origin
    if geometry.many_sheets:
        held = sparse.block_diag([held] * sheets, format="csc")
        table, cells = _on_each_sheet(table, sheets), _on_each_sheet(cells, sheets)
    columns = np.arange(len(table) + 1)
    ones = np.ones(len(table), dtype=np.int8)
    counted = sparse.csc_array((ones, table[:, 0], columns), (len(counts), len(table)))
    matrix = sparse.csc_array(sparse.vstack([held, counted], format="csc"))
    matrix.sort_indices()
    matrix.indices, matrix.indptr = (x.astype(np.int32) for x in (matrix.indices, matrix.indptr))
    stated: tuple[RowBlock, ...] = ()
    if geometry.many_sheets:
        stated = _sheet_rows(table, np.tile(sizes, (sheets, 1)), geometry, counts, sheets)
    return Encoding.of(
        table,
        matrix,
        cells=cells if geometry.many_sheets else np.c_[cells, np.zeros(len(cells), np.int64)],
        centres=cells,
        required=np.full(len(cells), geometry.covers),
        counts=counts,
        stated=stated,
    )


def _shapes(geometry: BoxGeometry, counts: np.ndarray) -> list[_Shape]:
    axes = [_Axis(geometry, counts, axis) for axis in range(geometry.dimension)]
    shapes, placements = [], 0
    for piece, sizes in enumerate(geometry.sizes):
        stop_if_unwanted()
        for orientation, size in enumerate(sizes):
            positions = [axis.positions(n) for axis, n in zip(axes, size.tolist(), strict=True)]
            if piece in geometry.fixed:
                positions = [np.array([at]) for at in geometry.fixed[piece]]
            placements += math.prod(map(len, positions))
            require("max_nonzeros", placements, "the model would have over {} non-zeros")
            if all(map(len, positions)):
                shapes.append(_Shape(piece, orientation, size, positions))
    return shapes


class _Axis:
    def __init__(self, geometry: BoxGeometry, counts: np.ndarray, axis: int) -> None:
        self._length = int(geometry.extent[axis])
        loose = [piece for piece in range(len(counts)) if piece not in geometry.fixed]
        parts = [(geometry.sizes[piece][:, axis].tolist(), counts[piece, 1]) for piece in loose]
        starts = [0, *geometry.blocked[:, 1, axis]]
        most = limit("max_cells")
        normal = sums(parts, self._length, starts, most)
        require("max_cells", most + (normal is None), "one side has at least {} positions")
        assert normal is not None
        self._normal, self._unbounded = normal, None
        if len(starts) == 1 and not geometry.covers:
            endless = [(lengths, math.inf) for lengths, _ in parts]
            self._unbounded = sums(endless, self._length, at_most=MOST_UNBOUNDED_SUMS)

    def positions(self, length: int) -> np.ndarray:
        normal = self._normal[self._normal <= self._length - length]
        if self._unbounded is None or not len(normal):
            return normal
        return np.unique(rounded_down(self._unbounded, self._length - length - normal))


def _points(geometry: BoxGeometry, shapes: list[_Shape], axis: int) -> np.ndarray:
    """The coordinates at which overlaps, and in a cover gaps, are looked for."""
    none = np.zeros(0, dtype=np.int64)
    starts = np.unique(np.concatenate([none, *(shape.positions[axis] for shape in shapes)]))
    ends = np.concatenate([none, *(shape.positions[axis] + shape.size[axis] for shape in shapes)])
    if geometry.covers:
        lines = np.unique(np.r_[0, starts, ends, geometry.obstacles[:, :, axis].ravel()])
        return lines[lines < geometry.extent[axis]]
    # A start is needed only if something ends before the next; else the next has all that it has.
    return np.unique(rounded_down(starts, ends - 1))


def _spans(starts: np.ndarray, lengths: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each interval, the first point within it, and how many there are."""
    first = np.searchsorted(points, starts)
    return first, np.searchsorted(points, starts + lengths) - first


def _entries(shape: _Shape, points: list[np.ndarray]) -> int:
    each_axis = map(_spans, shape.positions, shape.size, points)
    held = math.prod(int(counts.sum()) for _, counts in each_axis)
    return held + math.prod(map(len, shape.positions))


def _placements(geometry: BoxGeometry, shapes: list[_Shape]) -> tuple[np.ndarray, np.ndarray]:
    """The table of those that are clear of the obstacles, and each one's size."""
    rows = [np.zeros((0, 2 + 2 * geometry.dimension), dtype=np.int64)]
    for piece, orientation, size, positions in shapes:
        corners = grid_points(positions)
        for obstacle in [] if piece in geometry.fixed else geometry.blocked:
            stop_if_unwanted()
            corners = corners[~overlapping(np.stack([corners, corners + size], axis=1), obstacle)]
        same = np.tile([piece, orientation, *size], (len(corners), 1))
        rows.append(np.column_stack([same[:, :2], corners, same[:, 2:]]))
    table, sizes = np.split(np.concatenate(rows), [2 + geometry.dimension], axis=1)
    return np.ascontiguousarray(table), sizes


def _points_held(
    corners: np.ndarray, sizes: np.ndarray, points: list[np.ndarray]
) -> sparse.csc_array:
    """Points by placements: 1 where the placement holds the point."""
    owner, point = np.arange(len(corners)), np.zeros(len(corners), dtype=np.int64)
    for axis in reversed(range(len(points))):
        stop_if_unwanted()
        first, counts = (x[owner] for x in _spans(corners[:, axis], sizes[:, axis], points[axis]))
        point = ranges(point * len(points[axis]) + first, counts)
        owner = owner.repeat(counts)
    starts = np.searchsorted(owner, np.arange(len(corners) + 1))
    shape = math.prod(map(len, points)), len(corners)
    return sparse.csc_array((np.ones(len(point), dtype=np.int8), point, starts), shape)


def _on_each_sheet(rows: np.ndarray, sheets: int) -> np.ndarray:
    return np.column_stack([np.tile(rows, (sheets, 1)), np.arange(sheets).repeat(len(rows))])


def _sheet_rows(
    table: np.ndarray, sizes: np.ndarray, geometry: BoxGeometry, counts: np.ndarray, sheets: int
) -> tuple[RowBlock, ...]:
    """Rows that tie the placements to a variable for each sheet, which is 1 if it is used."""
    used = Variable("used", True, np.zeros(sheets), np.ones(sheets), is_shown=False)
    unit = np.maximum(np.gcd.reduce(sizes, axis=0, initial=0), 1)
    room = math.prod((geometry.extent // unit).tolist())
    areas = (sizes // unit).prod(axis=1, dtype=float)
    if room > LARGEST_COEFFICIENT:  # rounded so that every packing still keeps to the row
        areas = np.ceil(areas * (LARGEST_COEFFICIENT / room))
        room = LARGEST_COEFFICIENT + int(counts[:, 0].sum())
    places = table[:, -1], np.arange(len(table))
    filled = sparse.csc_array((areas, places), (sheets, len(table)))
    each = np.eye(sheets)

    def block(meaning: str, placed: Any, weights: np.ndarray, lowest: float) -> RowBlock:
        height = len(weights)
        matrix = sparse.csc_array((height, len(table))) if placed is None else placed
        rows = Rows(matrix, np.full(height, lowest), np.zeros(height))
        return RowBlock("sheets", meaning, rows, Terms((used, SHEETS), sparse.csr_array(weights)))

    nothing = np.zeros((sheets, 1))
    return (
        block(
            "only a sheet that is used holds pieces", filled, np.c_[-room * each, nothing], -np.inf
        ),
        block("sheets are used in turn", None, np.c_[each[1:] - each[:-1], nothing[1:]], -np.inf),
        block("the number of sheets", None, np.array([[*np.ones(sheets), -1]]), 0),
    )


def keeps_optimum(model: Model) -> bool:
    """Whether the model's positions are sure to hold a best packing, or one at all.

    A user's own rows and costs may depend on position. Their values cannot show that they do not:
    a row about a place where no column lies is all zeros.
    """
    geometry = model.geometry
    assert isinstance(geometry, BoxGeometry)
    if geometry.covers:  # its pieces can lie nowhere else
        return geometry.exact
    has_own_costs = model.objective is not None and not model.objective.by_piece
    return geometry.exact and model.is_plain and not has_own_costs
