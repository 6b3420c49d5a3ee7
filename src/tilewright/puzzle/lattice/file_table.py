"""A puzzle on a lattice as the keys of a puzzle file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely

from tilewright.geometry.discretise import Shape
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import LATTICES
from tilewright.geometry.words import from_word
from tilewright.puzzle.piece import Piece
from tilewright.puzzle.rules.rule import Rule
from tilewright.puzzle.statement import Puzzle
from tilewright.puzzle.writer import Table, fields, stated

SPARSEST_DRAWING = 20  # characters for each cell


def of(puzzle: Puzzle, lattice: Lattice, rules: Sequence[Rule]) -> Table:
    keys = "name source lattice moves goal symmetry overhang wrap coloured lies_on match border"
    region = _shape(lattice, puzzle.region, listed=puzzle.colours is not None)
    return fields(puzzle, keys) | {
        "region": stated(region | fields(puzzle, "colours cell_size rule")),
        "optional": None if puzzle.optional is None else _shape(lattice, puzzle.optional),
        "pieces": [_piece(lattice, piece) for piece in puzzle.pieces],
        "rules": [_rule(lattice, rule.table) for rule in rules],
    }


def _piece(lattice: Lattice, piece: Piece) -> Table:
    if piece.sides is None:
        listed = piece.colours is not None or piece.back is not None
        shape = _shape(lattice, piece.shape, listed)
    else:
        shape = _stepped(lattice, piece.shape)
    rest = fields(piece, "sides colours back count moves cost fixed")
    return stated({"name": piece.name} | shape | rest)


def _rule(lattice: Lattice, table: Mapping[str, Any]) -> Table:
    written = dict(table)
    if not isinstance(table.get("zone", {}), Mapping):
        written["zone"] = _shape(lattice, table["zone"])
    return {key: value for key, value in written.items() if value is not None}


def _shape(lattice: Lattice, shape: Shape | str, listed: bool = False) -> Table:
    """With `listed`, cells keep their order, which is that of their colours."""
    if isinstance(shape, str):
        return {"ascii": _lines(shape)}
    if isinstance(shape, shapely.Geometry):
        size = shape.bounds[2:]
        if shapely.equals_identical(shape, shapely.box(0, 0, *size)):
            return {"rectangle": size}
        return {"wkt": shapely.to_wkt(shape, rounding_precision=-1)}
    cells = np.array(shape, dtype=float).astype(np.int64)
    size = cells.max(axis=0) + 1
    drawable = lattice in (LATTICES["square"], LATTICES["cube"]) and cells.min() >= 0
    if listed or not drawable or size.prod(dtype=float) > SPARSEST_DRAWING * len(cells):
        return {"cells": cells}
    if len(size) == 3 and size.prod() == len(cells):
        return {"box": size}
    marks = np.full(size, ".")
    marks[tuple(cells.T)] = "#"
    layers = np.atleast_3d(marks).T[:, ::-1].tolist()
    return {"ascii": _lines("\n\n".join("\n".join(map("".join, rows)) for rows in layers))}


def _stepped(lattice: Lattice, shape: Any) -> Table:
    """An outline edge for edge, as the labels of its sides need: a word, if it is one."""
    points = np.rint(shapely.get_coordinates(shape) @ lattice.inverse)
    letter = {tuple(step): name for name, step in reversed(list(lattice.letters.items()))}
    letters = [letter.get(tuple(step), "") for step in np.diff(points, axis=0).tolist()]
    word = "".join(letters)
    if all(letters) and shapely.equals_exact(from_word(word, lattice), shape, 1e-9):
        return {"word": word}
    return {"wkt": shapely.to_wkt(shape, rounding_precision=-1)}


def _lines(drawing: str) -> object:
    """Each row on a line of its own, the first too."""
    import tomlkit

    text = tomlkit.string(drawing.strip("\n") + "\n", multiline=True).as_string()
    return tomlkit.value('"""\n' + text.removeprefix('"""'))
