"""A board, the way its tiling is written down, and the check of that as it goes by.

The three cells of an L-tromino meet at one point, its *knee*. Each cell is a byte that names which
of the cell's corners is its piece's knee, and its piece's colour. Such bytes are a tiling exactly
if every point is named by three cells or by none: any three cells around a point are an L.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.errors import SolverFailed

RIGHT, BELOW = 1, 2
"""A corner is a sum of these; 0 is the top left."""
NO_PIECE = 8
CORNER = 15
"""The bits of a byte that hold a corner or NO_PIECE. Those above hold the colour."""
COLOUR_SHIFT = 4


class HoledSquare(NamedTuple):
    side: int
    hole: tuple[int, int]
    """Column and row from the top left."""


class Band(NamedTuple):
    """Checked rows of a tiling."""

    cells: np.ndarray
    knees: np.ndarray
    """Whether each corner point of those cells is a knee: one more row, and one more column."""
    hole: tuple[int, int] | None
    """Row and column in this band."""


def pointing(corners: np.ndarray) -> list[np.ndarray]:
    """For each inner point, whether each of its four cells, in reading order, names it."""
    around = corners[:-1, :-1], corners[:-1, 1:], corners[1:, :-1], corners[1:, 1:]
    return [cells == RIGHT + BELOW - place for place, cells in enumerate(around)]


def checked(board: HoledSquare, bands: Iterable[np.ndarray], coloured: bool) -> Iterator[Band]:
    """All rows, each as soon as the next shows it to be right. Knows nothing of their making."""
    (column, row), top = board.hole, 0
    for framed in _framed(board.side, bands):
        corners = framed & CORNER
        votes = reduce(np.add, (named.view(np.uint8) for named in pointing(corners)))
        knees = votes == 3
        _demand(np.count_nonzero(votes) == np.count_nonzero(knees), top, "a piece is not an L")
        cells = corners[1:-1, 1:-1]
        hole = (row - top, column) if top <= row < top + len(cells) else None
        bare = cells > RIGHT + BELOW
        _demand(np.count_nonzero(bare) == bool(hole), top, "the wrong cells are covered")
        _demand(not hole or cells[hole] == NO_PIECE, top, "the hole is covered")
        if coloured:
            shown = _well_coloured(corners[1:, 1:-1], framed[1:, 1:-1] >> COLOUR_SHIFT)
            _demand(shown, top, "the colours do not show the pieces")
        top += len(cells)
        _demand(top <= board.side, top, "there are too many rows")
        yield Band(framed[1:-1, 1:-1], knees, hole)
    _demand(top == board.side, top, "rows are missing")


def _framed(side: int, bands: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The rows again, in runs that have their neighbours all round; NO_PIECE is off the board."""
    outside = kept = np.full((1, side + 2), NO_PIECE, dtype=np.uint8)
    for band in bands:
        framed = np.full((len(kept) + len(band), side + 2), NO_PIECE, dtype=np.uint8)
        framed[: len(kept)], framed[len(kept) :, 1:-1] = kept, band
        kept = framed[-2:]
        if len(framed) > 2:
            yield framed
    yield np.concatenate([kept, outside])


def _well_coloured(corners: np.ndarray, colours: np.ndarray) -> bool:
    """Whether there are at most four colours, and neighbours have one exactly if in one piece."""
    covered = corners != NO_PIECE
    for step, first, second in (RIGHT, np.s_[:, :-1], np.s_[:, 1:]), (BELOW, np.s_[:-1], np.s_[1:]):
        together = (corners[first] ^ corners[second] == step) & (corners[first] > corners[second])
        alike = colours[first] == colours[second]
        if np.any((together != alike) & covered[first] & covered[second]):
            return False
    return bool(colours.max() < 4)


def _demand(holds: bool, row: int, fault: str) -> None:
    if not holds:
        raise SolverFailed(f"from row {row} on, {fault}; the constructed board failed verification")
