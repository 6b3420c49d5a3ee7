"""Whether a puzzle lies on the lattice `free`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, choose, quoted
from tilewright.geometry.discretise import SNAP, Shape, discretise, point_text
from tilewright.geometry.figure import edges
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import LATTICES, SQUARE
from tilewright.geometry.notations import Cuboid
from tilewright.limits import limit
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import Piece

FREE = "free"
FEW_VERTICES = 200
FREE_KEYS = ("tolerance", "fit", "spacing", "margin")
"""Keys that only the lattice `free` has."""


def lattice_named(name: str | Lattice) -> str:
    return name.name if isinstance(name, Lattice) else choose("lattice", name, [*LATTICES, FREE])


def lattice_of(puzzle: Any) -> tuple[str, str | None]:
    """The lattice of a `Puzzle`; and what is off the unit squares, if that has decided it."""
    keys = [
        key
        for key in FREE_KEYS
        if getattr(puzzle, key) is not None and getattr(puzzle, key) is not False
    ]
    if puzzle.lattice is not None:
        name = lattice_named(puzzle.lattice)
        if keys and name != FREE:
            raise InputError(f'{keys[0]} goes with lattice = "free", not "{name}"')
        return name, None
    if keys or GOALS[puzzle.goal].measure == "sheets" or isinstance(puzzle.region, Cuboid):
        return FREE, None
    # With a cell size, the region is meant to be off the squares, and the pieces on them.
    cause = None if puzzle.cell_size is not None else _first_off(puzzle.region, puzzle.pieces)
    return FREE if cause else SQUARE.name, cause


def _first_off(region: Shape | str, pieces: Sequence[Piece]) -> str | None:
    """The first vertex or edge that is off the unit squares, in words; None if there is none."""
    for name, shape in _polygons(region, pieces):
        is_small = shapely.get_num_coordinates(shape) <= FEW_VERTICES
        if fault := (_kept_off_squares if is_small else _off_squares)(shape):
            return f"{name}: {fault}"
    return None


def _polygons(
    region: Shape | str, pieces: Sequence[Piece]
) -> Iterator[tuple[str, shapely.Geometry]]:
    shapes = [("region", region), *((f"piece {quoted(p.name)}", p.shape) for p in pieces)]
    for name, shape in shapes:
        if isinstance(shape, shapely.Polygon | shapely.MultiPolygon) and not shape.is_empty:
            yield name, shape


@lru_cache(maxsize=128)
def _is_plainly_square(shape: shapely.Geometry) -> bool:
    """It is remembered, since a batch of small puzzles has the same pieces again and again."""
    vertices, first = edges(shape)
    if not np.isfinite(vertices).all():
        return True  # either lattice says what is wrong
    steps = vertices[first + 1] - vertices[first]
    return not steps.all(axis=1).any() and not ((vertices - vertices[0]) % 1).any()


def _off_squares(shape: shapely.Geometry) -> str | None:
    if _is_plainly_square(shape):
        return None
    vertices, first = edges(shape)
    steps = vertices[first + 1] - vertices[first]
    # A vertex on the side of a square is near a whole number in x or in y.
    seen = vertices - vertices.min(axis=0)
    astray = np.abs(seen - seen.round()).min(axis=1)
    if len(vertices) <= limit("max_vertices") or astray.max() <= 4 * SNAP:
        try:
            discretise(SQUARE, shape)
            return None
        except InputError as error:
            if "square" in str(error):
                return str(error).partition(";")[0]
    if astray.max() > 0:
        return f"vertex {point_text(vertices[astray.argmax()])} is not on the square lattice"
    start = first[np.abs(steps).min(axis=1).argmax()]
    ends = f"from {point_text(vertices[start])} to {point_text(vertices[start + 1])}"
    return f"the edge {ends} does not run along square cell sides"


_kept_off_squares = lru_cache(maxsize=1024)(_off_squares)
"""For small shapes, which a script uses in puzzle after puzzle."""
