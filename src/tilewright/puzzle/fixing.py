"""A puzzle with some placements of a tiling fixed in place, as a challenge."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, quoted
from tilewright.geometry.figure import Figure
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.lattice.statement import ShapePuzzle
from tilewright.puzzle.piece import Count, Piece
from tilewright.puzzle.protocol import AnyPuzzle

NAMELESS_RULES = ("meet", "fault_free")


def fixed_table(puzzle: ShapePuzzle | TilePuzzle) -> np.ndarray:
    """The placements that the puzzle itself fixes."""
    if isinstance(puzzle, TilePuzzle):
        return puzzle.given[puzzle.pinned]
    rows = [[piece, 0, *puzzle.position(piece)] for piece in np.flatnonzero(puzzle.pinned).tolist()]
    return np.array(rows, dtype=np.int64).reshape(-1, 2 + len(puzzle.axes))


def cell_owners(puzzle: ShapePuzzle, table: np.ndarray) -> np.ndarray:
    """By cell, which placement covers it, or −1. Fixed pieces may overlap or stick out."""
    owners = np.full(puzzle.figure.size + 1, -1)
    for number, row in enumerate(table):
        owners[puzzle.surface.find(puzzle.orientations[row[0]][row[1]].at(row[2:]))] = number
    return owners[:-1]


def copies_left(puzzle: AnyPuzzle, table: np.ndarray) -> np.ndarray:
    """By piece, the least and the most copies that remain once these are placed."""
    used = np.bincount(table[:, 0], minlength=len(puzzle.names))
    return np.maximum(puzzle.counts - used[:, None], 0)


@singledispatch
def with_fixed(puzzle: Any, table: np.ndarray) -> AnyPuzzle:
    """A fixed copy of a repeated piece becomes a piece of its own: "L#2", "L#3"…"""
    raise InputError(f"{puzzle.name} has no shapes to fix")


@with_fixed.register
def _(puzzle: ShapePuzzle, table: np.ndarray) -> AnyPuzzle:
    pieces = []
    for number, left in enumerate(copies_left(puzzle, table)):
        piece, rows = puzzle.pieces[number], table[table[:, 0] == number]
        if not len(rows):
            pieces.append(piece)
            continue
        made = [replace(piece, count=_count(left))] * bool(left[1])
        made += [
            _fixed_piece(puzzle, piece, puzzle.orientations[number][r[1]], r[2:]) for r in rows
        ]
        if len(made) > 1 and any(rule.key not in NAMELESS_RULES for rule in puzzle.conditions):
            raise InputError(
                f"a fixed copy of {quoted(piece.name)} would be a piece of its own, "
                "to which the rules do not apply"
            )
        pieces += made
    return replace(puzzle, pieces=pieces)


@with_fixed.register
def _(puzzle: TilePuzzle, table: np.ndarray) -> AnyPuzzle:
    """A fixed tile stays where it is listed, so the loose ones are listed round the fixed."""
    table = np.r_[fixed_table(puzzle), table]
    loose = [
        tile if tile.count is None else replace(tile, count=_count(left))
        for tile, left in zip(puzzle.tiles, copies_left(puzzle, table), strict=True)
        if left[1]
    ]
    tiles, place = [], 0
    for number, orientation, column, row in table[np.lexsort(table.T)].tolist():
        while place < row * puzzle.columns + column:
            room = row * puzzle.columns + column - place
            fitting = [tile for tile in loose if _places(tile.count) <= room]
            if not fitting:
                raise InputError("no order of the tiles lists each fixed one at its place")
            tiles.append(loose.pop(loose.index(max(fitting, key=lambda t: _places(t.count)))))
            place += _places(tiles[-1].count)
        tiles.append(replace(puzzle.tiles[number].lying(orientation), fixed=True))
        place += 1
    return replace(puzzle, tiles=tiles + loose)


def _places(count: Any) -> int:
    return 1 if count is None else max(1, count[0])


def _count(left: np.ndarray) -> Count:
    return [int(each) if each < np.inf else "any" for each in left]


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
