"""From a user's shape to figures: finding how it lies on a lattice, or saying why it does not."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.figure import BoxFigure, Figure, Frame, corners_only, edges, tidy
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import CUBE, QUARTER_SQUARE, SQUARE
from tilewright.geometry.notations import Cuboid, whole_lengths
from tilewright.limits import require
from tilewright.stopping import stop_if_unwanted

Shape: TypeAlias = shapely.Geometry | Sequence[Sequence[int]] | np.ndarray | Cuboid
"""A shapely polygon or multipolygon, a list of cells, or a box."""

SNAP = 0.01
FARTHEST = 10**8  # keeps every coordinate within 32 bits


class Fit(NamedTuple):
    figure: Figure
    frame: Frame


def discretise(lattice: Lattice, shape: Shape, slide: bool = True) -> Fit:
    """The shape as drawn if it fits so; otherwise, with `slide`, slid onto the lattice."""
    stop_if_unwanted()
    if isinstance(shape, Cuboid):
        if lattice is not CUBE:
            raise InputError('a box needs lattice = "cube" or "free"; a flat one is a rectangle')
        return Fit(BoxFigure(lattice, whole_lengths(shape.sides)), Frame(lattice, np.zeros(3)))
    if not isinstance(shape, shapely.Geometry):
        return Fit(
            Figure(lattice, listed(lattice, shape)), Frame(lattice, np.zeros(lattice.dimension))
        )
    if lattice.dimension == 3:
        flat, frame = discretise(SQUARE, shape, slide)
        x, y = flat.cells[:, 0], flat.cells[:, 1]
        if lattice.contacts:  # a square layer of balls lies diagonally
            x, y = x - y, x + y
        layer = Figure(lattice, np.column_stack([x, y, np.zeros((len(x), 2), dtype=np.int64)]))
        return Fit(layer, Frame(lattice, np.append(frame.origin, 0)))
    small = shapely.get_num_coordinates(shape) <= 200 and _box_area(shape) <= 100
    return (_kept_fit if small else _outline_fit)(lattice, shape, slide)


def _box_area(shape: shapely.Geometry) -> float:
    left, bottom, right, top = shape.bounds
    return float((right - left) * (top - bottom))


def as_drawn(frame: Frame, shape: Shape) -> Figure:
    """A shape that is given in a region's coordinates."""
    own = frame.inward(shape) if isinstance(shape, shapely.Geometry) else shape
    return discretise(frame.lattice, own, slide=False).figure


def every_fit(figure: Figure) -> list[Figure]:
    """Each way that a figure's shape fits without turning, at position zero, in a fixed order."""
    lattice, figures = figure.lattice, [figure]
    if len(lattice.vertices) > 1:
        vertices, first = edges(figure.outline)
        points = vertices.astype(np.int64)
        for slide in lattice.vertices - points[0]:
            slid = points + slide
            if (
                (slide % lattice.grain).any()
                and lattice.is_vertex(slid).all()
                and lattice.along_sides(slid[first], slid[first + 1]).all()
            ):
                other = Figure(lattice, shapely.set_coordinates(figure.outline, slid))
                if figure.marks is not None:
                    other = other.marked(
                        figure.marks + np.append(2 * len(lattice.kinds[0]) * slide, 0)
                    )
                if figure.marks is None or (other.paint >= 0).sum() == len(figure.marks):
                    figures.append(other)
    at_zero = [each.moved(lattice.point_group[0]) for each in figures]
    return sorted(at_zero, key=lambda each: each.cells.tolist())


def polygonal(shape: shapely.Geometry) -> shapely.Geometry:
    """The shape as valid polygons. An outline may touch itself, but not cross itself."""
    if shape.is_empty:
        raise InputError("it is empty")
    if (shapely.get_type_id(shapely.get_parts(shape)) != shapely.GeometryType.POLYGON).any():
        raise InputError(f"it is a {shape.geom_type}; give a polygon or a multipolygon")
    shape = shapely.multipolygons(shapely.get_parts(shapely.force_2d(shape)))
    if not (np.abs(shapely.get_coordinates(shape)) < 1e15).all():
        raise InputError("a coordinate is not a number below 10^15")
    if shape.is_valid:
        return shape
    mended = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    spiked = shapely.make_valid(shape).geom_type == "GeometryCollection"
    if mended.area > 0 and np.isclose(mended.area, shape.area, rtol=1e-9, atol=0):
        return mended
    cause, _, place = shapely.is_valid_reason(shape).rstrip("]").partition("[")
    where = point_text([float(number) for number in place.split()])
    if "intersection" in cause and (mended.area > 0 or not spiked):
        raise InputError(f"its outline crosses or overlaps itself at {where}")
    raise InputError(f"its outline is not a valid polygon at {where}: {cause.lower()}")


def _outline_fit(lattice: Lattice, shape: shapely.Geometry, slide: bool) -> Fit:
    # A vertex in the middle of a straight edge need not be on the lattice.
    shape = corners_only(polygonal(shape))
    vertices, first = edges(shape)
    if np.ptp(vertices, axis=0).max() > FARTHEST:
        raise InputError(f"it is more than {FARTHEST:,} cells across")
    faults = []
    for guess in _origins(lattice, vertices) if slide else [np.zeros(2)]:
        points = _nearest_vertices(lattice, vertices - guess)
        error = vertices - guess - points @ lattice.basis
        origin = guess
        if guess.any() and np.abs(error).max() < 3 * SNAP:  # the guess bears its vertex's error
            middle = (error.max(axis=0) + error.min(axis=0)) / 2
            origin, error = guess + middle, error - middle
        off = np.flatnonzero(np.hypot(*error.T)[first] > SNAP + 1e-9)
        astray = np.flatnonzero(~lattice.along_sides(points[first], points[first + 1]))
        if len(off):
            at = first[off[0]]
            text = (
                f"vertex {point_text(vertices[at])} is not on the {lattice.name} lattice; "
                f"the nearest is {point_text(vertices[at] - error[at])}"
            )
            # If the shape lies partly on the lattice as drawn, the rest of it is at fault,
            # even though sliding it might leave fewer vertices off.
            anchored = len(first) - len(off) > 1 or not vertices.any(axis=1).all()
            faults.append((-1 if anchored and not guess.any() else len(off), 0, text))
        elif len(astray):
            start, end = map(point_text, vertices[first[astray[0]] :][:2])
            text = f"the edge from {start} to {end} does not run along {lattice.name} cell sides"
            faults.append((0, len(astray), text))
        else:
            snapped = polygonal(shapely.set_coordinates(shape, points))
            return Fit(Figure(lattice, tidy(snapped)), Frame(lattice, np.round(origin, 9)))
    raise InputError(min(faults, key=lambda fault: fault[:2])[2])


_kept_fit = lru_cache(maxsize=1024)(_outline_fit)
"""A script uses the same small shapes in puzzle after puzzle."""


def _origins(lattice: Lattice, vertices: np.ndarray) -> Iterator[np.ndarray]:
    """Where the lattice might lie. Several vertices are tried, since any may be the stray one."""
    near = np.abs(vertices).max() <= FARTHEST
    if near:
        yield np.zeros(2)
    for vertex in vertices[[0, 1, len(vertices) // 2]]:
        for point in lattice.vertices:
            origin = vertex - point @ lattice.basis
            periods = np.floor(origin @ lattice.inverse / lattice.grain + 1e-9) * near
            yield origin - periods * lattice.grain @ lattice.basis


def _nearest_vertices(lattice: Lattice, xy: np.ndarray) -> np.ndarray:
    points = np.clip(xy @ lattice.inverse, -(2.0**40), 2.0**40)[:, None, :]
    options = np.round((points - lattice.vertices) / lattice.grain) * lattice.grain
    options += lattice.vertices
    nearest = (((options - points) @ lattice.basis) ** 2).sum(axis=2).argmin(axis=1)
    return options[np.arange(len(xy)), nearest].astype(np.int64)


def listed(lattice: Lattice, shape: Shape) -> np.ndarray:
    """The cells in the order given. A whole square of `quarter-square` is four in a row."""
    kinds = len(lattice.kinds)
    form = "[x, y, z]" if lattice.dimension == 3 else "[x, y]"
    if kinds > 1:
        form = f"[x, y, 0 {'or' if kinds == 2 else 'to'} {kinds - 1}]"
    binary = isinstance(shape, np.ndarray) and np.isin(shape, (0, 1)).all()
    advice = "; write a matrix as tw.from_matrix(…)" if binary else ""
    wrong = InputError(f"a cell of the {lattice.name} lattice is {form}, in whole numbers{advice}")
    try:
        given = np.array(shape, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise wrong from None
    if not given.size:
        raise InputError("it is empty")
    if given.ndim != 2 or not np.isfinite(given).all() or (given % 1).any():
        raise wrong
    if np.abs(given).max() > FARTHEST:
        raise InputError(f"a coordinate is past {FARTHEST:,}")
    require("max_cells", len(given), "it has {} cells")
    cells, width = given.astype(np.int64), given.shape[1]
    if lattice is QUARTER_SQUARE and width == 2:  # whole squares
        cells = np.column_stack([cells.repeat(kinds, axis=0), np.tile(range(kinds), len(cells))])
    elif kinds == 1 and 2 <= width <= lattice.dimension:
        cells = np.pad(cells, ((0, 0), (0, lattice.dimension + 1 - width)))
    elif kinds == 1 or width != 3 or not np.isin(cells[:, -1], range(kinds)).all():
        raise wrong
    if lattice.contacts and len(odd := cells[cells.sum(axis=1) % 2 == 1]):
        raise InputError(f"{odd[0, :3].tolist()} is no place for a ball: x + y + z must be even")
    figure = Figure(lattice, cells)
    if len(twice := np.flatnonzero((figure.cells[1:] == figure.cells[:-1]).all(axis=1))):
        raise InputError(
            f"the cell {figure.cells[twice[0], :width].tolist()} is listed twice{advice}"
        )
    return cells


def point_text(xy: Sequence[float] | np.ndarray) -> str:
    return f"({', '.join(f'{round(float(number), 5) + 0.0:.12g}' for number in xy)})"
