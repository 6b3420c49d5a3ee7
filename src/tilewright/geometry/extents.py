"""Quick tests of size that need no placements, and do not cut an outline into cells."""

import numpy as np
import shapely

from tilewright.geometry.figure import Figure

SLACK = 0.05  # in points, since vertices snap to the lattice


def corner_points(figure: Figure) -> np.ndarray:
    """Points of the lattice whose convex hull is the figure's."""
    if "outline" in vars(figure):
        return shapely.get_coordinates(figure.outline)
    return figure.lattice.cell_corners(figure.cells).reshape(-1, figure.lattice.dimension)


def room_of(region: Figure) -> np.ndarray:
    """At least the region's extent along each axis of its lattice, in points."""
    if "outline" in vars(region):
        return np.asarray(np.ptp(corner_points(region), axis=0))
    lattice = region.lattice
    period = np.ptp(lattice.corners.reshape(-1, lattice.dimension), axis=0)
    return np.asarray(np.ptp(region.cells[:, :-1], axis=0) * lattice.grain + period)


def fits_room(points: np.ndarray, moves: np.ndarray, room: np.ndarray) -> bool:
    """Whether, after one of the moves, the points span no more than the room along each axis."""
    return any((np.ptp(points @ move.T, axis=0) <= room + SLACK).all() for move in moves)
