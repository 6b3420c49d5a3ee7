"""Checking a packing of boxes in whole numbers, from the shapes as the user gave them.

Nothing here comes from the model: no obstacles, no positions, and no sizes with a spacing added.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from tilewright.errors import WrongTiling, quoted

BOXES_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class BoxVerifier:
    """Lengths are whole numbers of one unit. A box is its least and its greatest corner."""

    region: shapely.Geometry | np.ndarray
    """An outline, or a box."""
    names: Sequence[str]
    drawn: np.ndarray
    """By piece, its box as it was drawn."""
    moves: Sequence[str | None]
    """None for a fixed piece."""
    counts: np.ndarray
    spacing: int
    margin: int
    covers: bool

    def check(
        self, pieces: np.ndarray, boxes: np.ndarray, sheets: np.ndarray, partial: bool
    ) -> None:
        """Raise WrongTiling unless these placements are a packing, or part of one."""
        for fault, wrong in (
            ("is not an allowed move of the piece", ~self._are_moves(pieces, boxes)),
            (self._outside_words, ~self._are_inside(boxes)),
        ):
            if wrong.any():
                raise WrongTiling(f"a placement of {self._name(pieces[wrong.argmax()])} {fault}")
        if pair := _clash(boxes, sheets, self.spacing):
            fault = "overlap, or are nearer than the spacing" if self.spacing else "overlap"
            raise WrongTiling(f"{' and '.join(self._name(pieces[k]) for k in pair)} {fault}")
        self._check_counts(pieces, partial)
        if self.covers and not partial and 2 * _volume(boxes) != self._twice_the_room():
            raise WrongTiling("part of the region is not covered")

    def _name(self, piece: int) -> str:
        return f"piece {quoted(self.names[piece])}"

    @property
    def _outside_words(self) -> str:
        return "is outside the region" + (", or within the margin" if self.margin else "")

    def _are_moves(self, pieces: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        drawn, moves = self.drawn[pieces], np.array(self.moves, dtype=object)[pieces]
        own, placed = drawn[:, 1] - drawn[:, 0], boxes[:, 1] - boxes[:, 0]
        allowed = (np.sort(own, axis=1) == np.sort(placed, axis=1)).all(axis=1)
        allowed &= (moves != "slide") | (own == placed).all(axis=1)
        allowed &= (moves != "upright") | (own[:, 2:] == placed[:, 2:]).all(axis=1)
        is_fixed = np.array([move is None for move in self.moves])[pieces]
        return allowed & (~is_fixed | (drawn == boxes).all(axis=(1, 2)))

    def _are_inside(self, boxes: np.ndarray) -> np.ndarray:
        low, high = boxes[:, 0] - self.margin, boxes[:, 1] + self.margin
        if isinstance(self.region, np.ndarray):
            return ((low >= self.region[0]) & (high <= self.region[1])).all(axis=1)
        crossings, is_cut = np.zeros(len(boxes), dtype=np.int64), np.zeros(len(boxes), dtype=bool)
        for start, end in _sides(self.region):
            is_cut |= _cut_by(low, high, start, end)
            crossings += _passes_right_of_middle(low, high, start, end)
        # A box that no side cuts is wholly inside or outside, and its middle tells which.
        return ~is_cut & (crossings % 2 == 1)

    def _check_counts(self, pieces: np.ndarray, partial: bool) -> None:
        copies, (least, most) = np.bincount(pieces, minlength=len(self.names)), self.counts.T
        for words, bounds, wrong in (
            ("at most", most, copies > most),
            ("at least", least, (copies < least) & (not partial)),
        ):
            if wrong.any():
                piece = int(wrong.argmax())
                raise WrongTiling(
                    f"{self._name(piece)} is used {copies[piece]} times, "
                    f"but must be used {words} {bounds[piece]:.0f}"
                )

    def _twice_the_room(self) -> int:
        if isinstance(self.region, np.ndarray):
            return 2 * _volume(self.region[None])
        return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in _sides(self.region))


def _volume(boxes: np.ndarray) -> int:
    return int((boxes[:, 1] - boxes[:, 0]).astype(object).prod(axis=1).sum())


def _sides(outline: shapely.Geometry) -> list[tuple[list[int], list[int]]]:
    """Each with the region on its left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(outline)))
    loops = [shapely.get_coordinates(ring).astype(np.int64).tolist() for ring in rings]
    return [side for loop in loops for side in pairwise(loop)]


def _turn(start: list[int], end: list[int], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Above 0 for points on the left of a line. Python's integers cannot overflow."""
    (x0, y0), (x1, y1) = start, end
    return (x1 - x0) * (y.astype(object) - y0) - (y1 - y0) * (x.astype(object) - x0)


def _cut_by(low: np.ndarray, high: np.ndarray, start: list[int], end: list[int]) -> np.ndarray:
    """Which boxes have part of a side strictly inside them."""
    near = (low < np.maximum(start, end)) & (high > np.minimum(start, end))
    cut = near[:, 0] & near[:, 1]
    if cut.any():
        low, high = low[cut], high[cut]
        corners = [(x[:, 0], y[:, 1]) for x in (low, high) for y in (low, high)]
        turns = np.array([_turn(start, end, x, y) for x, y in corners])
        cut[cut] = (turns > 0).any(axis=0) & (turns < 0).any(axis=0)
    return cut


def _passes_right_of_middle(
    low: np.ndarray, high: np.ndarray, start: list[int], end: list[int]
) -> np.ndarray:
    x, y = (low + high).T  # twice the middle, which is whole
    below, above = sorted(([2 * n for n in point] for point in (start, end)), key=lambda p: p[1])
    passes = (below[1] <= y) & (y < above[1])
    passes[passes] = _turn(below, above, x[passes], y[passes]) > 0
    return passes


def _clash(boxes: np.ndarray, sheets: np.ndarray, spacing: int) -> tuple[int, int] | None:
    """Two boxes on one sheet that are not `spacing` apart along any axis."""
    low, high = boxes[:, 0], boxes[:, 1] + spacing
    # The tree only names the pairs that may clash. It sees ranks, which floats hold exactly.
    x, y = (
        np.unique([low[:, a], high[:, a]], return_inverse=True)[1].reshape(2, -1) for a in (0, 1)
    )
    x = x + np.unique(sheets, return_inverse=True)[1] * 2 * len(boxes)
    outlines = shapely.box(x[0], y[0], x[1] - 0.5, y[1] - 0.5)
    tree = shapely.STRtree(outlines)
    for begin in range(0, len(boxes), BOXES_AT_ONCE):
        first, second = tree.query(outlines[begin : begin + BOXES_AT_ONCE])
        first += begin
        meet = ((low[first] < high[second]) & (low[second] < high[first])).all(axis=1)
        if len(found := np.flatnonzero(meet & (first < second))):
            return int(first[found[0]]), int(second[found[0]])
    return None
