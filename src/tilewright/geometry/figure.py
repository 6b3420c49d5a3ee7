"""A shape on a lattice, as an outline and as cells. Either is worked out from the other."""

import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from tilewright.geometry.cells import CellIndex, located, normalised, ordered, ranges, translated
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require
from tilewright.stopping import stop_if_unwanted


class Figure:
    """Everything here is in whole numbers: the outline's vertices are the lattice's points."""

    marks: np.ndarray | None = None
    """Colours and side labels, a row each: one of the lattice's `mark_points`, then a number."""

    def __init__(self, lattice: Lattice, shape: shapely.Geometry | np.ndarray) -> None:
        self.lattice = lattice
        if isinstance(shape, np.ndarray):
            self.cells = ordered(shape.astype(np.int64))
            self.size = len(shape)
        else:
            self.outline = shape
            self.size = round(shape.area * len(lattice.kinds) / lattice.grain**2)

    @cached_property
    def cells(self) -> np.ndarray:
        require("max_cells", self.size, "it has {} cells")
        return cells_centred_in(self.lattice, self.outline)

    @cached_property
    def outline(self) -> shapely.Geometry:
        """Of a flat figure only."""
        stop_if_unwanted()
        open_sides = self.index.find(self.lattice.neighbours(self.cells)) < 0
        cell, side = np.nonzero(open_sides)
        corners = self.lattice.cell_corners(self.cells[cell])
        each = np.arange(len(cell))
        sides = np.stack([corners[each, side], corners[each, (side + 1) % corners.shape[1]]], 1)
        faces = shapely.get_parts(shapely.polygonize(shapely.linestrings(sides)))
        # Sides run anticlockwise round their cells, so round a hole they run the other way.
        ours = set(map(tuple, sides.reshape(-1, 4).tolist()))
        parts = [
            face
            for face in shapely.orient_polygons(faces)
            if tuple(shapely.get_coordinates(face.exterior)[:2].ravel().tolist()) in ours
        ]
        return tidy(shapely.multipolygons(parts))

    @cached_property
    def index(self) -> CellIndex:
        return CellIndex(self.cells, len(self.lattice.kinds))

    def moved(self, matrix: np.ndarray) -> "Figure":
        """Turned or mirrored, then slid until its least coordinates are zero."""
        if (key := matrix.tobytes()) not in self._images:
            self._images[key] = self._moved(matrix)
        return self._images[key]

    @cached_property
    def _images(self) -> dict[bytes, "Figure"]:
        """Kept, since a script uses the same pieces in puzzle after puzzle."""
        return {}

    @cached_property
    def reach(self) -> np.ndarray:
        """The greatest coordinates of its cells."""
        return np.asarray(self.cells[:, :-1].max(axis=0))

    def _moved(self, matrix: np.ndarray) -> "Figure":
        cells = self.lattice.moved(self.cells, matrix)
        figure = Figure(self.lattice, normalised(cells))
        if self.marks is not None:
            slide = 2 * self.lattice.stride * cells[:, :-1].min(axis=0)
            figure.marks = ordered(np.c_[self.marks[:, :-1] @ matrix.T - slide, self.marks[:, -1]])
        return figure

    def marked(self, marks: np.ndarray | None) -> "Figure":
        marks = marks if marks is not None and len(marks) else None
        if marks is self.marks:
            return self
        figure = copy(self)
        for derived in "key", "paint", "_images":
            figure.__dict__.pop(derived, None)
        figure.marks = marks
        return figure

    @cached_property
    def paint(self) -> np.ndarray:
        """By cell, the mark at its centre and then on each side; −1 for none."""
        points = self.lattice.mark_points(self.cells)
        if self.marks is None:
            return np.full(points.shape[:2], -1)
        which = located(points.reshape(-1, points.shape[2]), self.marks[:, :-1])
        return np.append(self.marks[:, -1], -1)[which].reshape(points.shape[:2])

    def at(self, position: np.ndarray) -> np.ndarray:
        return translated(self.cells, position)

    @cached_property
    def key(self) -> bytes:
        """Equal for figures whose cells and marks are slides of each other."""
        return normalised(self.cells).tobytes() + (
            b"" if self.marks is None else b"+" + self.paint.tobytes()
        )

    @cached_property
    def anchor(self) -> np.ndarray:
        """The cells' centroids added up: a point, in whole numbers, that moves with the shape."""
        return self.lattice.centroids(self.cells).sum(axis=0)


class BoxFigure(Figure):
    """A box of cubes, which is cut into cells only when they are read."""

    def __init__(self, lattice: Lattice, sides: list[int]) -> None:
        self.lattice, self.sides, self.size = lattice, sides, math.prod(sides)

    @cached_property
    def cells(self) -> np.ndarray:
        require("max_cells", self.size, "it has {} cells")
        return ordered(np.indices([*self.sides, 1]).reshape(4, -1).T.astype(np.int64))


@dataclass(frozen=True, eq=False)
class Frame:
    """Where a lattice lies in the user's coordinates."""

    lattice: Lattice
    origin: np.ndarray
    scale: float = 1.0

    def outward(self, points: np.ndarray) -> np.ndarray:
        # Rounding keeps 3 from showing as 2.9999999999999996.
        return np.round(points @ self.lattice.basis * self.scale + self.origin, 12) + 0.0

    def inward(self, shape: shapely.Geometry) -> shapely.Geometry:
        """The user's shape in cell sides from the lattice's origin."""
        return shapely.transform(shape, lambda xy: (xy - self.origin[:2]) / self.scale)

    def shape(self, figure: Figure, position: np.ndarray | int = 0) -> shapely.Geometry:
        slide = np.asarray(position, dtype=np.int64) * self.lattice.grain
        return shapely.transform(figure.outline, lambda points: self.outward(points + slide))

    def centres(self, cells: np.ndarray) -> np.ndarray:
        return self.outward(self.lattice.centroids(cells) / len(self.lattice.kinds[0]))


def tidy(shape: shapely.Geometry) -> shapely.Geometry:
    """One spelling of a shape: corners only, anticlockwise, and a polygon if in one part."""
    whole = shapely.orient_polygons(shapely.normalize(corners_only(shape)))
    return whole.geoms[0] if len(whole.geoms) == 1 else whole


def corners_only(shape: shapely.Geometry) -> shapely.MultiPolygon:
    """Without vertices in the middle of straight edges, some of which `simplify` leaves."""
    parts = shapely.get_parts(shapely.remove_repeated_points(shape))
    rings, part = shapely.get_rings(parts, return_index=True)
    vertices, ring = shapely.get_coordinates(rings, return_index=True)
    first = np.flatnonzero(ring[:-1] == ring[1:])
    onward, ring = vertices[first + 1] - vertices[first], ring[first]
    before = np.arange(len(first)) - 1
    starts = np.flatnonzero(np.diff(ring, prepend=-1))
    before[starts] = np.append(starts[1:], len(first)) - 1
    (ax, ay), (bx, by) = onward[before].T, onward.T
    bends = np.abs(ax * by - ay * bx) >= 1e-3 * (ax * bx + ay * by)
    bends |= (np.bincount(ring, bends) < 3)[ring]
    rings = shapely.linearrings(vertices[first[bends]], indices=ring[bends])
    return shapely.multipolygons(shapely.polygons(rings, indices=part))


def edges(shape: shapely.Geometry) -> tuple[np.ndarray, np.ndarray]:
    """The vertices of all rings, and for each edge the number of the vertex it starts from."""
    rings = shapely.get_rings(shapely.get_parts(shape))
    vertices, ring = shapely.get_coordinates(rings, return_index=True)
    return vertices, np.flatnonzero(ring[:-1] == ring[1:])


def cells_centred_in(lattice: Lattice, outline: shapely.Geometry) -> np.ndarray:
    """Scan each line of centroids, so that the work grows with the cells and not their box."""
    vertices, first = edges(outline)
    ends = np.stack([vertices[first], vertices[first + 1]], axis=1)
    centroids = lattice.corners.mean(axis=1)[:, None, None, :]
    (x0, y0), (x1, y1) = np.moveaxis(((ends - centroids) / lattice.grain).reshape(-1, 2, 2), 0, -1)
    low, high = (np.ceil(bound(y0, y1)).astype(np.int64) for bound in (np.minimum, np.maximum))
    edge = np.repeat(np.arange(len(low)), high - low)
    y, kind = ranges(low, high - low), edge // len(first)
    x = x0[edge] + (y - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    enter, leave = np.lexsort((x, y, kind)).reshape(-1, 2).T
    left = np.ceil(x[enter]).astype(np.int64)
    runs = np.ceil(x[leave]).astype(np.int64) - left
    rest = np.repeat(np.stack([y[enter], kind[enter]], axis=1), runs, axis=0)
    return ordered(np.column_stack([ranges(left, runs), rest]))
