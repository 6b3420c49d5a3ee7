"""Checking a dissection's tilings with shapely.

This shares nothing with the search. It takes the user's own shapes, not the cleaned ones, and
lays them by the numbers in the table. It then looks for a gap, an overlap or a part that sticks
out, and lets one pass only if it is nowhere thicker than four times the tolerance.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely import affinity

from tilewright.errors import WrongTiling, quoted
from tilewright.geometry.discretise import point_text

MARGIN = 2
"""In tolerances: pieces are shrunk by this to test for overlaps, and grown by it for gaps."""


def valid(shape: shapely.Geometry) -> shapely.Geometry:
    """Rounding may make an outline that touches itself cross itself a little."""
    flat = shapely.force_2d(shape)
    return shapely.make_valid(flat, method="structure", keep_collapsed=False)


def laid(
    shape: shapely.Geometry, centroid: complex, flipped: int, x: float, y: float, degrees: float
) -> shapely.Geometry:
    """The shape, mirrored and turned about its centroid, which is then moved to (x, y)."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    across = -1 if flipped else 1
    a, b, d, e = cos * across, -sin, sin * across, cos
    cx, cy = centroid.real, centroid.imag
    return affinity.affine_transform(shape, [a, b, d, e, x - a * cx - b * cy, y - d * cx - e * cy])


class Verifier:
    """A placement is the piece, whether it is flipped, x, y and degrees, as real numbers."""

    def __init__(
        self,
        region: shapely.Geometry,
        shapes: Sequence[shapely.Geometry],
        centroids: np.ndarray,
        moves: Sequence[str | None],
        names: Sequence[str],
        counts: np.ndarray,
        tolerance: float,
    ) -> None:
        self._centroids, self._moves, self._names = centroids, moves, names
        self._counts, self._tolerance = counts, tolerance
        self._region, margin = valid(region), MARGIN * tolerance
        # Growing it fills the slivers between its own parts.
        self._room = self._region.buffer(tolerance, join_style="mitre")
        shapely.prepare(self._room)
        own = [valid(shape) for shape in shapes]
        self._cores = shapely.buffer(own, -margin, quad_segs=2)
        self._halos = shapely.buffer(own, margin, join_style="mitre")
        self._laid = lru_cache(maxsize=2**14)(self._lay)

    def check(self, placements: np.ndarray, partial: bool = False) -> None:
        """Raises WrongTiling. A partial tiling may leave gaps, and pieces over."""
        pieces = placements[:, 0].astype(int)
        if not ((pieces >= 0) & (pieces < len(self._names))).all():
            raise WrongTiling("it has a piece that the puzzle has not")
        self._check_counts(np.bincount(pieces, minlength=len(self._names)), partial)
        shapes = [self._laid(*row) for row in placements.tolist()]
        cores, halos = np.array(shapes, object).reshape(-1, 2).T
        one, other = shapely.STRtree(cores).query(cores, "intersects")
        if (one < other).any():
            a, b = one[one < other][0], other[one < other][0]
            names = f"{quoted(self._names[pieces[a]])} and {quoted(self._names[pieces[b]])}"
            raise WrongTiling(f"pieces {names} overlap at {_place(cores[a] & cores[b])}")
        if not partial:
            bare = self._region - shapely.union_all(halos)
            # The region's own hairs and needles need no cover.
            if not bare.is_empty and not (bare := bare.buffer(-self._tolerance / 2)).is_empty:
                raise WrongTiling(f"nothing covers the region at {_place(bare)}")

    def _check_counts(self, used: np.ndarray, partial: bool) -> None:
        least, most = self._counts.T
        wrong = np.flatnonzero((used > most) | ((used < least) & (not partial)))
        if len(wrong):
            piece = wrong[0]
            bound = (
                f"most {most[piece]:g}" if used[piece] > most[piece] else f"least {least[piece]:g}"
            )
            name = quoted(self._names[piece])
            raise WrongTiling(f"it has {used[piece]} of piece {name}, but must have at {bound}")

    def _lay(
        self, number: float, flipped: int, x: float, y: float, degrees: float
    ) -> tuple[shapely.Geometry, shapely.Geometry]:
        """A placement that is allowed by itself, shrunk and grown."""
        piece = int(number)
        name, moves, centroid = (
            quoted(self._names[piece]),
            self._moves[piece],
            self._centroids[piece],
        )
        if flipped and moves != "flip":
            raise WrongTiling(f"piece {name} is flipped, which its moves do not allow")
        if moves in ("slide", None) and min(degrees % 360, -degrees % 360) > 1e-9:
            raise WrongTiling(f"piece {name} is turned, which its moves do not allow")
        if moves is None and abs(complex(x, y) - centroid) > self._tolerance:
            raise WrongTiling(f"piece {name} is fixed, but does not lie where it is drawn")
        core = laid(self._cores[piece], centroid, flipped, x, y, degrees)
        if not self._room.covers(core):
            raise WrongTiling(f"piece {name} sticks out at {_place(core - self._room)}")
        return core, laid(self._halos[piece], centroid, flipped, x, y, degrees)


def _place(shape: shapely.Geometry) -> str:
    return point_text(shapely.get_coordinates(shape.representative_point())[0])
