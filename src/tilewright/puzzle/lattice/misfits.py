"""Naming the pieces that fit nowhere. A goal that lets a piece be left out would hide them."""

from functools import lru_cache

import numpy as np

from tilewright.errors import quoted, warn
from tilewright.geometry.extents import corner_points, fits_room, room_of
from tilewright.geometry.figure import Figure
from tilewright.limits import limit
from tilewright.puzzle.lattice.shapes import ShapePuzzle

MOST_NAMED = 10


def oversized(puzzle: ShapePuzzle) -> np.ndarray:
    """By piece, whether it is too large for the region. This needs no placements."""
    if puzzle.figure.size <= limit("max_cells") < puzzle.areas.sum():
        return np.zeros(len(puzzle.pieces), dtype=bool)  # the limit's own message will tell
    if puzzle.overhang:
        return np.zeros(len(puzzle.pieces), dtype=bool)
    found = puzzle.areas > puzzle.figure.size
    if len(puzzle.surface.joins):
        return found
    room = tuple(room_of(puzzle.figure).tolist())
    for number, (piece, figure) in enumerate(zip(puzzle.pieces, puzzle.drawn, strict=True)):
        moves = "slide" if piece.fixed else str(piece.moves or puzzle.moves)
        found[number] |= not _fits(figure, moves, room)
    return found


@lru_cache(maxsize=64)
def _fits(figure: Figure, moves: str, room: tuple[float, ...]) -> bool:
    """Cached, since a script uses the same pieces in puzzle after puzzle."""
    return fits_room(corner_points(figure), figure.lattice.moves(moves), np.array(room))


def tell_misfits(puzzle: ShapePuzzle, misfits: np.ndarray) -> None:
    """`misfits` is a mask over the pieces. Those of which there are no copies go unnamed."""
    numbers = np.flatnonzero(misfits & (puzzle.counts[:, 1] > 0))
    if not len(numbers):
        return
    names = ", ".join(quoted(puzzle.pieces[number].name) for number in numbers[:MOST_NAMED])
    if len(numbers) > MOST_NAMED:
        names += f" and {len(numbers) - MOST_NAMED:,} more"
    subject = f"piece {names} fits" if len(numbers) == 1 else f"pieces {names} fit"
    warn(f"{subject} nowhere in the region")
