"""Some placements of a tiling, turned into pieces that are fixed in place."""

from dataclasses import replace

import numpy as np
import shapely

from tilewright.errors import InputError, quoted
from tilewright.geometry.figure import Figure
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.piece import Piece, as_count


def pieces_with_fixed(puzzle: ShapePuzzle, table: np.ndarray) -> list[Piece]:
    """A fixed copy of a repeated piece becomes a piece of its own: "L#2", "L#3"…"""
    pieces = []
    for number, left in enumerate(puzzle.copies_left(table)):
        piece, rows = puzzle.pieces[number], table[table[:, 0] == number]
        if not len(rows):
            pieces.append(piece)
            continue
        made = [replace(piece, count=as_count(left))] if left[1] else []
        made += [
            _fixed_piece(puzzle, piece, puzzle.orientations[number][r[1]], r[2:]) for r in rows
        ]
        if len(made) > 1 and any(rule.names_pieces for rule in puzzle.conditions):
            raise InputError(
                f"a fixed copy of {quoted(piece.name)} would be a piece of its own, "
                "to which the rules do not apply"
            )
        pieces += made
    return pieces


def _fixed_piece(puzzle: ShapePuzzle, piece: Piece, figure: Figure, position: np.ndarray) -> Piece:
    lattice, names = figure.lattice, [*puzzle.mark_names, "#"]
    cells = figure.at(position)
    colours = (
        [names[mark] for mark in figure.paint[:, 0]] if figure.paint[:, 0].max() >= 0 else None
    )
    fixed = Piece(
        list(map(tuple, (cells if len(lattice.kinds) > 1 else cells[:, :-1]).tolist())),
        piece.name,
        cost=piece.cost,
        fixed=True,
        colours=colours,
    )
    if piece.sides is None:
        return fixed
    # Labels go with the edges of an outline: here, one edge for each side of a cell.
    corners, steps = lattice.cell_corners(cells).tolist(), {}
    for cell, side in np.argwhere(figure.paint[:, 1:] >= 0).tolist():
        start, end = (tuple(corners[cell][(side + k) % len(corners[cell])]) for k in (0, 1))
        steps[start] = end, names[figure.paint[cell, side + 1]]
    ring, labels = [next(iter(steps))], []
    while ring[-1] in steps:
        end, label = steps.pop(ring[-1])
        ring.append(end)
        labels.append(label)
    if len(labels) != (figure.paint[:, 1:] >= 0).sum():
        raise InputError(f"piece {quoted(piece.name)} touches itself, and cannot be fixed")
    outline = shapely.Polygon(puzzle.frame.outward(np.array(ring)))
    return replace(fixed, shape=outline, sides=labels, colours=colours and colours[:1])
