"""Reading a puzzle's shapes as rectangles or boxes, in whole numbers."""

import math
from collections.abc import Collection
from dataclasses import fields
from itertools import permutations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely

from tilewright.errors import InputError, about, quoted
from tilewright.geometry.discretise import Shape, discretise, polygonal
from tilewright.geometry.lattices import CUBE, SQUARE
from tilewright.geometry.notations import Cuboid
from tilewright.limits import limit, require
from tilewright.model.walls import is_upright
from tilewright.puzzle.free.choice import FREE
from tilewright.puzzle.free.decimals import DIGITS, Unit
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice.marks import undrawn

LEAST_LARGE_PIECE = 64
"""In cells. If all pieces are smaller, the cells are no fine unit, and their limits hold."""
PACKING_KEYS = (
    "region",
    "pieces",
    "lattice",
    "moves",
    "goal",
    "name",
    "source",
    "spacing",
    "margin",
)
STEPS_ON_A_SLANT = 10_000
"""Where a wall slants, positions are at least this many to the region's longer side."""


class Measures(NamedTuple):
    """A puzzle's lengths as whole numbers of `fine`, which is the last digit that is read."""

    fine: Unit
    region: shapely.Geometry | np.ndarray
    """An outline, or a box."""
    drawn: np.ndarray
    """By piece, its least and greatest corner."""
    spacing: int
    margin: int
    unit: Unit
    """The unit of positions in a table."""

    @property
    def step(self) -> int:
        """`unit` in units of `fine`."""
        return 10 ** (self.fine.places - self.unit.places)


def measures(puzzle: Any) -> Measures:
    """Of a `Puzzle`. Raises InputError if a piece is not a rectangle or a box."""
    with about("region"):
        region = _outline_or_box(puzzle.region, is_solid=_is_solid(puzzle))
    is_solid = isinstance(region, np.ndarray)
    boxes = []
    for piece in puzzle.pieces:
        with about(f"piece {quoted(piece.name)}"):
            boxes.append(_piece_box(piece.shape, is_solid))
    gaps = [_gap("spacing", puzzle.spacing), _gap("margin", puzzle.margin)]
    points = region if is_solid else shapely.get_coordinates(region)
    fine = Unit.finest(max(abs(points).max(), np.abs(boxes).max(), *gaps))
    drawn, (spacing, margin) = fine.count(boxes), fine.count(gaps).tolist()
    is_fixed = np.array([piece.fixed for piece in puzzle.pieces])
    loose = drawn[:, 0] + fine.count_within(np.diff(boxes, axis=1)[:, 0])
    drawn[~is_fixed, 1] = loose[~is_fixed]
    sides = drawn[:, 1] - drawn[:, 0]
    if not sides.all():
        name = quoted(puzzle.names[sides.min(axis=1).argmin()])
        raise InputError(f"piece {name}: it is too thin, as lengths are read to {DIGITS} digits")
    whole = [*sides.ravel(), *drawn[is_fixed].ravel()]
    whole += [spacing, margin]
    if is_solid:
        region = fine.count(region)
        whole += [*region.ravel()]
    else:
        with about("region"):
            region = polygonal(shapely.transform(region, lambda xy: fine.count(xy).astype(float)))
        whole += _wall_positions(region)
    return Measures(fine, region, drawn, spacing, margin, fine.coarsest(whole))


def _wall_positions(outline: shapely.Geometry) -> list[int]:
    """The lengths that a unit of positions must divide."""
    points = shapely.get_coordinates(outline).astype(np.int64)
    if is_upright(outline):
        return points.ravel().tolist()
    return [10 ** int(math.log10(max(1, np.ptp(points, axis=0).max() / STEPS_ON_A_SLANT)))]


def _gap(key: str, length: object) -> float:
    if length is None:
        return 0.0
    if isinstance(length, bool) or not isinstance(length, Real) or not 0 <= float(length) < 1e15:
        raise InputError(f"{key} must be a length of 0 or more, not {length!r}")
    return float(length)


def _is_solid(puzzle: Any) -> bool:
    region = puzzle.region
    if puzzle.lattice == CUBE.name or isinstance(region, Cuboid):
        return True
    if isinstance(region, str | shapely.Geometry):
        return False
    return all(np.size(cell) == 3 for cell in region[:1])


def _outline_or_box(shape: Shape | str, is_solid: bool) -> Any:
    if isinstance(shape, Cuboid):
        if not is_solid:
            raise InputError("it is a box, but the region is flat")
        return np.array([(0, 0, 0), shape.sides], dtype=float)
    if isinstance(shape, shapely.Geometry):
        if is_solid:
            raise InputError("it is flat, but boxes are packed; give it three lengths")
        outline = polygonal(shape)
        require("max_vertices", shapely.get_num_coordinates(outline), "it has {} vertices")
        return outline
    lattice = CUBE if is_solid else SQUARE
    figure = discretise(lattice, undrawn(lattice, shape, coloured=False)[0]).figure
    if not is_solid:
        return figure.outline
    corners = np.array([figure.cells[:, :3].min(axis=0), figure.cells[:, :3].max(axis=0) + 1])
    if np.prod(corners[1] - corners[0], dtype=float) != figure.size:
        raise InputError("it must be a whole box, for a packing off the lattice")
    return corners.astype(float)


def _piece_box(shape: Shape | str, is_solid: bool) -> np.ndarray:
    if not is_solid and _is_plain_rectangle(shape):
        return np.reshape(shapely.bounds(shape), (2, 2))
    read = _outline_or_box(shape, is_solid)
    if is_solid:
        return np.asarray(read)
    # Points in the middle of a side, and the noise of a turned drawing, do no harm.
    if not math.isclose(read.area, read.envelope.area, rel_tol=1e-10):
        raise InputError(
            "only rectangles with sides along the axes can be packed off the lattice; "
            "for other shapes, name a lattice"
        )
    return np.reshape(read.bounds, (2, 2))


def _is_plain_rectangle(shape: object) -> bool:
    """As `tw.rectangle` and a cut list give it. This is far quicker than the general test."""
    if not isinstance(shape, shapely.Polygon) or not 0 < shape.area < 1e15:
        return False
    return bool(shapely.equals_identical(shape, shapely.box(*shape.bounds)))


def orientations(sides: list[int], moves: str | None) -> np.ndarray:
    """A piece's lengths along the axes in each way that it may lie; as drawn first."""
    turning = {None: 0, "slide": 0, "upright": 2}.get(moves, len(sides))
    ways = ((*way, *sides[turning:]) for way in permutations(sides[:turning]))
    return np.array(list(dict.fromkeys(ways)), dtype=np.int64)


def is_packing(puzzle: Any) -> bool:
    """Whether a `Puzzle` is to be read as rectangles or boxes in real units."""
    goal = GOALS[puzzle.goal]
    if goal.measure == "sheets":
        if puzzle.lattice not in (FREE, SQUARE.name, CUBE.name):
            raise InputError(
                f"min-sheets is for rectangles and boxes, not the {puzzle.lattice} lattice"
            )
        return True
    if puzzle.lattice != FREE:
        return _is_too_fine(puzzle)
    has_gaps = puzzle.spacing is not None or puzzle.margin is not None
    return not goal.covers or has_gaps or _is_solid(puzzle)


def _is_too_fine(puzzle: Any) -> bool:
    """Whether a `square` or `cube` puzzle is one of boxes that is past the limits as one of cells.

    Such a puzzle is read as on the lattice `free`. Its pieces still get whole positions.
    """
    room = _cells(puzzle.region)
    if puzzle.lattice not in (SQUARE.name, CUBE.name) or room**2 < limit("max_nonzeros"):
        return False
    areas = [_cells(piece.shape) for piece in puzzle.pieces]
    if not min(areas) or max(areas) < LEAST_LARGE_PIECE or lattice_keys(puzzle):
        return False
    try:
        read = measures(puzzle)
    except InputError:
        return False  # they are not all boxes, or the lattice will say what is wrong
    is_solid = isinstance(read.region, np.ndarray)
    if read.unit.places > 0 or not (is_solid or is_upright(read.region)):
        return False
    if room > limit("max_cells"):
        return True
    # A cover may have a common factor, by which it can still be counted on the lattice.
    return not GOALS[puzzle.goal].covers and _nonzeros(puzzle, read) > limit("max_nonzeros")


def _cells(shape: object) -> float:
    """Of an outline or a box; 0 for anything else."""
    if isinstance(shape, shapely.Geometry):
        return float(shape.area)
    if isinstance(shape, np.ndarray) and shape.shape[1:] == (3,):
        return len(shape)
    return math.prod(shape.sides) if isinstance(shape, Cuboid) else 0


def _nonzeros(puzzle: Any, read: Measures) -> float:
    """Of the model on the lattice, if the region fills its bounds: cells times positions."""
    is_solid = isinstance(read.region, np.ndarray)
    corners = read.region if is_solid else np.reshape(shapely.bounds(read.region), (2, 2))
    extent, total = (corners[1] - corners[0]) / read.step, 0.0
    for piece, (low, high) in zip(puzzle.pieces, read.drawn // read.step, strict=True):
        if not piece.fixed:
            sizes = orientations((high - low).tolist(), piece.moves or puzzle.moves or "turn")
            total += (np.maximum(extent - sizes + 1, 0) * sizes).prod(axis=1).sum()
    return total * _cells(puzzle.region) / extent.prod()


def lattice_keys(puzzle: Any, taken: Collection[str] = PACKING_KEYS) -> list[str]:
    """The keys of a `Puzzle` that are given, but are not among those that its kind takes."""
    given = [
        key.name
        for key in fields(puzzle)
        if key.name not in taken and not _is_default(getattr(puzzle, key.name), key.default)
    ]
    marks = ("colours", "back", "sides")
    return given + [k for k in marks if any(getattr(p, k) is not None for p in puzzle.pieces)]


def _is_default(value: object, default: object) -> bool:
    if isinstance(value, list | tuple | dict):
        return not value
    return value is default or (isinstance(value, str) and value == default)
