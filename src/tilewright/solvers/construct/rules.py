"""Two ways to tile a board, each of which gives any rows of the tiling without the others."""

from typing import NamedTuple

import numpy as np

from tilewright.geometry.four_colours import four_colours
from tilewright.solvers.construct.board import BELOW, COLOUR_SHIFT, NO_PIECE, RIGHT, HoledSquare

PERIOD = 6
TILE = 256

_INWARD = np.array([[RIGHT + BELOW, BELOW], [RIGHT, 0]], dtype=np.uint8)
"""Four cells that name the point between them."""
_QUARTERS = np.tile(_INWARD, (NO_PIECE + 1, 1, 1))
"""By the corner that a block lacks, those that its quarters lack."""
_QUARTERS.reshape(-1, 4)[range(4), range(4)] = range(4)


class Induction(NamedTuple):
    """Golomb's, for a side of 2^n.

    A block lacks one cell: the hole, or a corner that a larger block's piece took. The quarter with
    that cell lacks the same. A piece at the centre takes the inner corner of the other three.
    """

    coarse: HoledSquare
    """The board with a cell for each tile."""
    tiles: np.ndarray
    """Blocks of one size, worked out in full, by what they lack."""

    @staticmethod
    def of(board: HoledSquare) -> "Induction":
        size = min(board.side, TILE)
        coarse, fine = zip(*(divmod(at, size) for at in board.hole), strict=True)
        tiles = np.zeros((NO_PIECE + 1, size, size), dtype=np.uint8)
        for lacks in *range(4), NO_PIECE:
            tiles[lacks] = _halved(HoledSquare(size, fine), lacks, 0, size)
        # Pieces inside 2×2 blocks alternate like a chessboard. No two of the others touch.
        y, x = np.indices((size, size), dtype=np.uint8)
        colours = (1 + (y // 2 + x // 2) % 2) * (tiles == _INWARD[y % 2, x % 2])
        return Induction(HoledSquare(board.side // size, coarse), tiles | colours << COLOUR_SHIFT)

    def rows(self, top: int, bottom: int) -> np.ndarray:
        coarse, fine = np.divmod(np.arange(top, bottom), self.tiles.shape[1])
        lacks = _halved(self.coarse, NO_PIECE, coarse[0], coarse[-1] + 1)
        return self.tiles[lacks[coarse - coarse[0]], fine[:, None]].reshape(bottom - top, -1)


def _halved(block: HoledSquare, lacks: int, top: int, bottom: int) -> np.ndarray:
    """Some rows of a block that lacks a corner, or its hole if `lacks` is NO_PIECE."""
    column, row = block.hole
    parts, first = np.full((1, 1), lacks, dtype=np.uint8), 0
    for level in reversed(range(block.side.bit_length() - 1)):
        parts = _QUARTERS[parts].swapaxes(1, 2).reshape(2 * len(parts), -1)
        parts = parts[(top >> level) - 2 * first : ((bottom - 1) >> level) - 2 * first + 1]
        first = top >> level
        if lacks == NO_PIECE and first <= row >> level < first + len(parts):
            parts[(row >> level) - first, column >> level] = NO_PIECE
    return parts


class Reduction(NamedTuple):
    """Chu and Johnsonbaugh's, for any side: 2×3 rectangles all round a small core with the hole.

    Outside the core's rows and columns everything repeats every PERIOD cells.
    """

    pattern: np.ndarray
    """The board cut down to one period and then the core, both down and across."""
    across: np.ndarray
    down: np.ndarray
    """For each column and row of the board, that of the pattern."""

    def rows(self, top: int, bottom: int) -> np.ndarray:
        return self.pattern[self.down[top:bottom]].take(self.across, axis=1)


def rule_for(board: HoledSquare) -> Induction | Reduction | None:
    """None if the board has no tiling."""
    side = board.side
    if side % 3 == 0:
        return None
    if side.bit_count() == 1:
        return Induction.of(board)
    # Cores of side 7, 8, 10 and 11 can be tiled wherever the hole is. Only side 5 is its own core.
    size = min(side, PERIOD + side % PERIOD)
    left, top = (min(at - at % PERIOD, side - size) for at in board.hole)
    core = _searched(size, size, (board.hole[0] - left, board.hole[1] - top))
    if core is None:
        return None
    corners = np.block([[_strip(PERIOD), _strip(size)], [_transposed(_strip(size)), core]])
    pattern = corners | _colours(corners) << COLOUR_SHIFT
    return Reduction(pattern, _stretched(side, left, size), _stretched(side, top, size))


def _stretched(side: int, start: int, size: int) -> np.ndarray:
    before, after = np.arange(start) % PERIOD, np.arange(side - start - size) % PERIOD
    return np.concatenate([before, PERIOD + np.arange(size), after])


def _strip(width: int) -> np.ndarray:
    """PERIOD rows of 2×3 rectangles, upright but for one lying stack if the width is odd."""
    upright = _searched(2, 3)
    assert upright is not None
    stacks = [np.tile(_transposed(upright), (3, 1))] * (width % 2)
    return np.hstack([*stacks, np.tile(upright, (2, width // 2 - width % 2))])


def _transposed(corners: np.ndarray) -> np.ndarray:
    return np.array([0, BELOW, RIGHT, RIGHT + BELOW], dtype=np.uint8)[corners.T]


def _searched(width: int, height: int, *holes: tuple[int, int]) -> np.ndarray | None:
    """A small rectangle, by covering its first free cell in every way."""
    starting: dict[int, list[tuple[int, dict[int, int]]]] = {}
    for y, x, lacking in np.ndindex(height - 1, width - 1, 4):
        piece = {
            (y + place // 2) * width + x + place % 2: RIGHT + BELOW - place
            for place in range(4)
            if place != lacking
        }
        starting.setdefault(min(piece), []).append((sum(1 << cell for cell in piece), piece))
    corners, failed = np.full(width * height, NO_PIECE, dtype=np.uint8), set()

    def covers(taken: int) -> bool:
        free = (~taken & taken + 1).bit_length() - 1
        for cells, piece in [] if taken in failed else starting.get(free, []):
            if not cells & taken and covers(taken | cells):
                corners[list(piece)] = list(piece.values())
                return True
        failed.add(taken)
        return free == len(corners)

    tiled = covers(sum(1 << y * width + x for x, y in holes))
    return corners.reshape(height, width) if tiled else None


def _colours(corners: np.ndarray) -> np.ndarray:
    """Colours for a pattern that stay right however often its periods are repeated."""
    y, x = np.indices(corners.shape)
    knees = (y + (corners & BELOW > 0)) * len(corners) + x + (corners & RIGHT)
    pieces = np.unique(np.where(corners == NO_PIECE, -1, knees), return_inverse=True)[1] - 1
    pieces = pieces.reshape(corners.shape)
    size = len(corners) - PERIOD
    lines = _stretched(size + 3 * PERIOD, 2 * PERIOD, size)
    sample = pieces[np.ix_(lines, lines)]
    touching: list[set[int]] = [set() for _ in range(pieces.max() + 1)]
    for grid in sample, sample.T:
        for a, b in zip(grid[:-1].ravel().tolist(), grid[1:].ravel().tolist(), strict=True):
            if a != b and min(a, b) >= 0:
                touching[a].add(b)
                touching[b].add(a)
    return np.array([*four_colours([sorted(near) for near in touching]), 0], dtype=np.uint8)[pieces]
