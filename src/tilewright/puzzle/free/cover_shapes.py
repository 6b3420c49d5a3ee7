"""From the shapes that a user gives to the clean geometry of a dissection."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
import shapely

from tilewright.errors import InputError, about, quoted
from tilewright.geometry.cleaning import cleaned
from tilewright.geometry.discretise import Shape, discretise
from tilewright.geometry.drawings import drawn_cells
from tilewright.geometry.lattices import SQUARE
from tilewright.geometry.rings import Rings, area, rings_of
from tilewright.limits import require
from tilewright.model.dissection import Dissection
from tilewright.puzzle.free.cover_verify import MARGIN, valid
from tilewright.puzzle.piece import Piece
from tilewright.stopping import stop_if_unwanted

USUAL_TOLERANCE = 1e-4
"""Of the region's diagonal."""
FINEST_TOLERANCE = 1e-12
"""Of the largest coordinate. Floating-point arithmetic is not much finer."""
LEAST_WIDTH = 3 * MARGIN
"""Of a piece, in tolerances. The verifier could not tell a thinner one from a gap."""


class Shapes(NamedTuple):
    region: shapely.Geometry
    pieces: list[shapely.Geometry]
    """As the user gave them, but in the region's scale. They may not be valid polygons."""
    geometry: Dissection


def read(
    region: Shape | str,
    pieces: Sequence[Piece],
    moves: list[str | None],
    counts: np.ndarray,
    tolerance: float | None,
    fit: bool,
) -> Shapes:
    """A piece whose moves are None is fixed."""
    titles = [f"piece {quoted(piece.name)}" for piece in pieces]
    outline = polygons("region", region)
    shapes = [polygons(title, piece.shape) for title, piece in zip(titles, pieces, strict=True)]
    if fit:
        shapes = _fitted(outline, shapes, moves, counts)
    tolerance = _tolerance(tolerance, outline, shapes, titles)
    whole = _cleaned("region", outline, tolerance)
    rings = [_cleaned(title, shape, tolerance) for title, shape in zip(titles, shapes, strict=True)]
    fixed = [shape for shape, move in zip(shapes, moves, strict=True) if not move]
    hole = [*rings_of(outline), *(ring[::-1] for shape in fixed for ring in rings_of(shape))]
    return Shapes(outline, shapes, Dissection(whole, hole, rings, moves, tolerance))


def polygons(title: str, shape: Shape | str) -> shapely.Geometry:
    """Cells and drawings are unit squares."""
    with about(title):
        if not isinstance(shape, shapely.Geometry):
            cells = drawn_cells(shape, SQUARE)[0] if isinstance(shape, str) else shape
            figure, frame = discretise(SQUARE, cells)
            shape = frame.shape(figure)
        require("max_vertices", shapely.get_num_coordinates(shape), "it has {} vertices")
        if shape.is_empty:
            raise InputError("it is empty")
        if (shapely.get_type_id(shapely.get_parts(shape)) != shapely.GeometryType.POLYGON).any():
            raise InputError(f"it is a {shape.geom_type}; give a polygon or a multipolygon")
        if not (np.abs(shapely.get_coordinates(shape)) < 1e15).all():
            raise InputError("a coordinate is not a number below 10^15")
        if not valid(shape).area:
            raise InputError("it has no area")
        return shapely.force_2d(shape)


def _fitted(
    region: shapely.Geometry,
    shapes: list[shapely.Geometry],
    moves: list[str | None],
    counts: np.ndarray,
) -> list[shapely.Geometry]:
    """Scaling the loose pieces, and not the region, keeps tilings in the region's coordinates."""
    if (counts[:, 0] != counts[:, 1]).any():
        raise InputError("fit needs the pieces' area, so give each piece one count, not a range")
    areas, loose = shapely.area(shapes) * counts[:, 0], np.array([bool(move) for move in moves])
    left = region.area - areas[~loose].sum()
    if left <= 0 or not areas[loose].sum():
        raise InputError("fit needs loose pieces, and room for them beside the fixed ones")
    scale = math.sqrt(left / areas[loose].sum())
    return [
        shapely.transform(shape, lambda points: points * scale) if move else shape
        for shape, move in zip(shapes, moves, strict=True)
    ]


def _tolerance(
    given: float | None, region: shapely.Geometry, shapes: list[shapely.Geometry], titles: list[str]
) -> float:
    if given is not None and not (isinstance(given, Real) and 0 < given < math.inf):
        raise InputError(f"tolerance must be a length above 0, not {given!r}")
    left, bottom, right, top = region.bounds
    tolerance = float(given or USUAL_TOLERANCE * math.hypot(right - left, top - bottom))
    for title, shape in zip(["the region", *titles], [region, *shapes], strict=True):
        # Twice its area over its outline is at most its width, and settles most shapes at once.
        if 2 * shape.area / shape.length > LEAST_WIDTH * tolerance:
            continue
        width = 2 * shapely.maximum_inscribed_circle(valid(shape)).length
        if given is None:
            tolerance = min(tolerance, width / LEAST_WIDTH)
        elif width < LEAST_WIDTH * tolerance:
            raise InputError(
                f"the tolerance {given:g} is too large for {title}, which is {width:.3g} wide; "
                f"give at most {0.99 * width / LEAST_WIDTH:.3g}"
            )
    finest = FINEST_TOLERANCE * np.abs(shapely.total_bounds([region, *shapes])).max()
    if tolerance < finest:
        raise InputError(
            f"the tolerance {tolerance:.3g} is finer than such large coordinates can be held; "
            f"give at least {1.01 * finest:.3g}, or draw the shapes nearer the origin"
        )
    return tolerance


def _cleaned(title: str, shape: shapely.Geometry, tolerance: float) -> Rings:
    stop_if_unwanted()
    with about(title):
        rings = cleaned(rings_of(shape), tolerance)
        if area(rings) <= 0:
            raise InputError(f"nothing is left of it at the tolerance {tolerance:.3g}")
        return rings
