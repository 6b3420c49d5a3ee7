"""The geometry of rectangles or boxes that lie parallel to the axes.

All lengths are whole numbers. A *box* is an array of two rows: its least and its greatest corner.
A row of a table is a piece, its orientation, its least corner, and then, where there are many
sheets, the number of its sheet.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from tilewright.model.geometry import Geometry

LONGEST_BITSET = 1 << 22
"""Sums up to this length are the bits of one integer. Longer ones are kept in a set."""


@dataclass(frozen=True, eq=False)
class BoxGeometry(Geometry):
    """Pieces may touch here: a spacing has been added to their sizes and to the region's."""

    origin: np.ndarray
    """Corners in a table have this added. All else here is measured from it."""
    extent: np.ndarray
    """The region is the box from the origin to this corner, less the obstacles."""
    sizes: tuple[np.ndarray, ...]
    """By piece, a row for each orientation with its length along each axis."""
    obstacles: np.ndarray
    """Boxes inside the extent that do not overlap each other."""
    room: int
    """The area or volume of the region. No packing covers more."""
    exact: bool = True
    """False if the obstacles take more than they should, as steps along a slanting wall do.
    A search that finds nothing better has then proved nothing."""
    fixed: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """Where each fixed piece lies, in its orientation 0."""
    covers: bool = False
    """Whether nothing may stay empty."""
    many_sheets: bool = False
    """Whether the goal is to use the fewest copies of the region."""
    past_limits: str | None = None
    """If it stands in for a model of cells that is too large, a clause that says so."""

    @property
    def dimension(self) -> int:
        return len(self.extent)

    @property
    def oversized(self) -> np.ndarray:
        """By piece, whether it is too large for the extent in every orientation."""
        return np.array([not (sizes <= self.extent).all(axis=1).any() for sizes in self.sizes])

    @property
    def why_uncountable(self) -> str:
        if self.past_limits:
            return f"{self.past_limits}, so it cannot be counted or listed"
        return "packings in real units cannot be counted or listed; ask for one, or name a lattice"

    @property
    def blocked(self) -> np.ndarray:
        """The boxes that no loose piece may overlap: the obstacles and the fixed pieces."""
        fixed = [(at, at + self.sizes[piece][0]) for piece, at in self.fixed.items()]
        boxes = np.array(fixed, dtype=np.int64).reshape(-1, 2, self.dimension)
        return np.concatenate([self.obstacles, boxes])


def sums(
    parts: Iterable[tuple[Iterable[int], float]],
    longest: int,
    starts: Iterable[int] = (0,),
    at_most: int = LONGEST_BITSET + 1,
) -> np.ndarray | None:
    """The *normal positions* along one axis: where a row of pieces can end, in rising order.

    Each part is a piece's possible lengths, with its number of copies. A row begins at one of
    `starts`. The answer is None if more than `at_most` sums lie within `longest`.
    """
    steps = _steps(parts, longest)
    starts = [int(start) for start in starts if start <= longest]
    if longest > LONGEST_BITSET:
        reached = set(starts)
        for lengths in steps:
            reached |= {end + n for end in reached for n in lengths if end + n <= longest}
            if len(reached) > at_most:
                return None
        return np.array(sorted(reached), dtype=np.int64)
    bits, mask = sum(1 << start for start in set(starts)), (2 << longest) - 1
    for lengths in steps:
        before = bits
        for length in lengths:
            bits |= before << length
        bits &= mask
    if bits.bit_count() > at_most:
        return None
    packed = np.frombuffer(bits.to_bytes(longest // 8 + 1, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))


def _steps(parts: Iterable[tuple[Iterable[int], float]], longest: int) -> Iterable[list[int]]:
    """Sets of lengths, such that taking at most one from each gives every sum."""
    for given, copies in parts:
        lengths = sorted({int(length) for length in given if length <= longest})
        if lengths and copies < longest // lengths[0]:
            yield from [lengths] * int(copies)
            continue
        for length in lengths:  # the copies cannot run out, so doubling reaches every multiple
            while length <= longest:
                yield [length]
                length *= 2


def rounded_down(points: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each length, the greatest of these sorted points that does not pass it."""
    return points[np.searchsorted(points, lengths, side="right") - 1]


def raster_points(normal: np.ndarray, length: int) -> np.ndarray:
    """The normal positions that remain if pieces are first pushed to the far end.

    `normal` must have every sum of any number of copies. There are often far fewer raster
    points, and they still hold a best packing.
    """
    return np.unique(rounded_down(normal, length - normal[normal <= length]))


def overlapping(boxes: np.ndarray, box: np.ndarray) -> np.ndarray:
    """Which of the boxes share more than a side with this one."""
    return ((boxes[:, 0] < box[1]) & (boxes[:, 1] > box[0])).all(axis=1)


def grid_points(axes: Iterable[np.ndarray]) -> np.ndarray:
    """Every point with one coordinate from each list, by z, then y, then x."""
    grids = np.meshgrid(*list(axes)[::-1], indexing="ij")
    return np.stack([grid.ravel() for grid in grids[::-1]], axis=1)
