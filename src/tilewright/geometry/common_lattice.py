"""Finding a scaled and turned lattice that all tilings of a dissection must keep to.

Let the region and each piece be made of equal squares, or of equal equilateral triangles. Some
piece has a vertex in a convex corner of the region, and an edge along a side of that corner. Any
turn that lays one line of these lattices on another keeps the lattice, so that piece lies on the
region's lattice, and the same holds for the hole that it leaves. Half squares have no such proof:
a turn by 45° lays their edges on the lattice's lines, but not their vertices on its points.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.geometry.figure import Figure, tidy
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import SQUARE, TRIANGLE
from tilewright.geometry.rings import Rings, area, as_complex, as_pairs, edges_of, shape_of

LEAST_SIDE = 20
"""Of a cell, in tolerances. Any shapes lie near a lattice that is fine enough."""
MOST_CELLS_A_PIECE = 100
"""With more, searching the polygons is quicker than searching the cells."""
MOST_DIVISIONS = 8
"""Into how many cell sides the shortest edge may be divided."""


class CommonLattice(NamedTuple):
    lattice: Lattice
    origin: complex
    side: complex
    """The lattice's first translation, in the region's coordinates."""
    region: Figure
    pieces: dict[int, tuple[Figure, complex]]
    """By loose piece, its figure, and the direction in its drawing that runs along x there."""

    def outward(self, points: np.ndarray) -> np.ndarray:
        """Pairs in cell sides, as complex numbers in the region's coordinates."""
        return as_complex(points) * self.side + self.origin


def common_lattice(
    region: Rings, shapes: Sequence[Rings], moves: Sequence[str | None], tolerance: float
) -> CommonLattice | None:
    """Pieces whose moves are None are left out."""
    loose = [piece for piece, move in enumerate(moves) if move]
    if not region or not loose:
        return None
    heading = _heading(region)
    headings = {k: heading if moves[k] == "slide" else _heading(shapes[k]) for k in loose}
    starts, ends = edges_of([*region, *(ring for piece in loose for ring in shapes[piece])])
    lengths = np.abs(ends - starts)
    mean_area = np.mean([area(shapes[piece]) for piece in loose])
    for divisions in range(1, MOST_DIVISIONS + 1):
        steps = np.round(lengths * divisions / lengths.min())
        side = float(lengths @ steps / (steps @ steps))
        if side < LEAST_SIDE * tolerance or mean_area > MOST_CELLS_A_PIECE * side**2:
            break
        if np.abs(lengths - steps * side).max() > 2 * tolerance:
            continue
        for lattice in SQUARE, TRIANGLE:
            whole = _figure(lattice, region, side * heading, tolerance)
            own = {k: _figure(lattice, shapes[k], side * headings[k], tolerance) for k in loose}
            pieces = {k: (figure, headings[k]) for k, figure in own.items() if figure}
            if whole and len(pieces) == len(loose):
                return CommonLattice(lattice, region[0][0], side * heading, whole, pieces)
    return None


def _heading(rings: Rings) -> complex:
    """The direction of the longest edge, which is the surest."""
    starts, ends = edges_of(rings)
    longest = max((ends - starts).tolist(), key=abs)
    return longest / abs(longest)


def _figure(lattice: Lattice, rings: Rings, side: complex, tolerance: float) -> Figure | None:
    """With its first vertex at the origin; None if it is not on the lattice."""
    snapped = []
    for ring in rings:
        seen = (ring - rings[0][0]) / side
        points = np.round(as_pairs(seen) @ lattice.inverse).astype(np.int64)
        error = np.abs(as_complex(points @ lattice.basis) - seen).max() * abs(side)
        if error > tolerance or not lattice.along_sides(points, np.roll(points, -1, axis=0)).all():
            return None
        snapped.append(as_complex(points))
    return Figure(lattice, tidy(shape_of(snapped)))
