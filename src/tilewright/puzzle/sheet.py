"""Several pieces in one drawing."""

from collections import defaultdict

from tilewright.errors import InputError, quoted
from tilewright.geometry import lattices
from tilewright.geometry.drawings import drawn_cells
from tilewright.geometry.parts import parts
from tilewright.limits import require
from tilewright.puzzle.piece import Piece


def from_sheet(drawing: str, lattice: str = "square") -> list[Piece]:
    """The pieces of one drawing, in the order of reading.

    Args:
        drawing: The cells of each letter or digit are a piece of that name.
        lattice: The lattice on which it is drawn.

    Example:
        >>> [piece.name for piece in tw.from_sheet("II.OO\\n...OO")]
        ['I', 'O']
    """
    grid, drawn = lattices.lattice(lattice), defaultdict(list)
    cells, marks = drawn_cells(drawing, grid, coloured=True)
    for cell, mark in zip(cells.tolist(), marks or (), strict=True):
        drawn[mark].append(tuple(cell))
    require("max_pieces", len(drawn), "it has {} pieces")
    for mark in drawn:
        if not mark.isalnum():
            raise InputError(
                f"{quoted(mark)} names no piece; draw each in a letter, and dots between"
            )
    for mark, own in drawn.items():
        if (count := parts(grid, own)) > 1:
            raise InputError(
                f"{quoted(mark)} is in {count} parts, which could be one piece or {count}; give "
                "each part its own letter, or give the one piece its own drawing, as ascii"
            )
    return [Piece(own, mark) for mark, own in drawn.items()]
