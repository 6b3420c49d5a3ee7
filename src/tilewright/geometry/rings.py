"""A polygon as rings of complex numbers, so that turning it is one multiplication.

A ring lists its corners once each, with the polygon's inside on the left of every edge. So an
outer ring runs anticlockwise, and the ring of a hole clockwise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

Rings = Sequence[np.ndarray]


class Motion(NamedTuple):
    """Mirror in the y axis if `flipped`, then turn about the origin, then slide by `shift`."""

    flipped: bool = False
    turn: complex = 1
    """Of length 1."""
    shift: complex = 0

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (-np.conj(points) if self.flipped else points) * self.turn + self.shift

    def after(self, first: "Motion") -> "Motion":
        """The motion that makes the first, and then this one."""
        turn = first.turn.conjugate() if self.flipped else first.turn
        shift = complex(self(np.asarray(first.shift)))
        return Motion(self.flipped != first.flipped, self.turn * turn, shift)

    def of_rings(self, rings: Rings) -> Rings:
        """Mirrored rings are reversed, so that the inside stays on the left."""
        return [self(ring[::-1] if self.flipped else ring) for ring in rings]


def as_complex(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] + 1j * pairs[..., 1]


def as_pairs(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], axis=-1)


def rings_of(shape: shapely.Geometry) -> Rings:
    """The rings of polygons that may run either way round, and need not be valid."""
    rings = []
    for polygon in shapely.get_parts(shape):
        for number, outline in enumerate(shapely.get_rings(polygon)):
            ring = as_complex(shapely.get_coordinates(outline)[:-1])
            is_outer = number == 0
            rings.append(ring if (area([ring]) > 0) == is_outer else ring[::-1])
    return rings


def shape_of(rings: Rings) -> shapely.Geometry:
    """The points that lie within an odd number of rings, as valid polygons."""
    outlines = shapely.multipolygons([shapely.polygons(as_pairs(ring)) for ring in rings])
    return shapely.make_valid(outlines if len(rings) > 1 else outlines.geoms[0])


def edges_of(rings: Rings) -> tuple[np.ndarray, np.ndarray]:
    """Where each edge starts, and where it ends."""
    none = np.zeros(0, complex)
    ends = [np.concatenate([ring[1:], ring[:1]]) for ring in rings]
    return np.concatenate([none, *rings]), np.concatenate([none, *ends])


def area(rings: Rings) -> float:
    starts, ends = edges_of(rings)
    origin = starts[:1]  # far from the true origin, the products would lose their digits
    return float((np.conj(starts - origin) * (ends - origin)).imag.sum() / 2)


def perimeter(rings: Rings) -> float:
    starts, ends = edges_of(rings)
    return float(np.abs(ends - starts).sum())


def centroid(rings: Rings) -> complex:
    starts, ends = edges_of(rings)
    origin = starts[0]
    starts, ends = starts - origin, ends - origin
    doubled_areas = (np.conj(starts) * ends).imag
    return complex(origin + (starts + ends) @ doubled_areas / (3 * doubled_areas.sum()))
