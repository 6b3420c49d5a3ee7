"""A puzzle as a puzzle file. Read back, it has the same model, column for column."""

from collections.abc import Mapping
from functools import singledispatch
from numbers import Integral, Real
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.discretise import Shape
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import LATTICES
from tilewright.geometry.words import from_word
from tilewright.puzzle.edges.order import USUAL, likelier_order
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.lattice.statement import ShapePuzzle
from tilewright.puzzle.piece import Piece
from tilewright.puzzle.protocol import AnyPuzzle

Table = dict[str, Any]
DEFAULTS: Table = {
    "source": "",
    "goal": "cover",
    "match": "case",
    "symmetry": [],
    "wrap": [],
    "rules": [],
    "coloured": False,
    "lies_on": {},
    "rule": "inside",
    "cost": 1,
    "fixed": False,
    "turns": 0,
}
SPARSEST_DRAWING = 20  # characters for each cell


def puzzle_file(puzzle: AnyPuzzle) -> str:
    """The text of a puzzle file that states this puzzle, and needs no other file."""
    import tomlkit

    return tomlkit.dumps(_stated(_table(puzzle)))


@singledispatch
def _table(puzzle: AnyPuzzle) -> Table:
    raise InputError(f"{puzzle.name} has no shapes, so no puzzle file can state it")


@_table.register
def _(puzzle: ShapePuzzle) -> Table:
    lattice = puzzle.frame.lattice
    keys = "name source lattice moves goal symmetry wrap coloured lies_on match border"
    region = _shape(lattice, puzzle.region, listed=puzzle.colours is not None)
    return _fields(puzzle, keys) | {
        "region": _stated(region | _fields(puzzle, "colours cell_size rule")),
        "optional": None if puzzle.optional is None else _shape(lattice, puzzle.optional),
        "pieces": [_piece(lattice, piece) for piece in puzzle.pieces],
        "rules": [_rule(lattice, rule.table) for rule in puzzle.conditions],
    }


@_table.register
def _(puzzle: TilePuzzle) -> Table:
    tiles = [
        _fields(tile, "name sides turns fixed count")
        | {"moves": None if tile.moves == puzzle.moves else tile.moves}
        for tile in puzzle.tiles
    ]
    return _fields(puzzle, "name source moves goal match border") | {
        "order": USUAL if likelier_order(puzzle) else None,
        "board": [puzzle.rows, puzzle.columns],
        "tiles": list(map(_stated, tiles)),
    }


def _piece(lattice: Lattice, piece: Piece) -> Table:
    if piece.sides is None:
        listed = piece.colours is not None or piece.back is not None
        shape = _shape(lattice, piece.shape, listed)
    else:
        shape = _stepped(lattice, piece.shape)
    rest = _fields(piece, "sides colours back count moves cost fixed")
    return _stated({"name": piece.name} | shape | rest)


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


def _fields(of: object, keys: str) -> Table:
    return {key: getattr(of, key) for key in keys.split()}


def _stated(table: Table) -> Table:
    """Without what goes without saying."""
    given = {key: _plain(value) for key, value in table.items() if value is not None}
    return {key: value for key, value in given.items() if value != DEFAULTS.get(key)}


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case str() | bool():
            return value
        case Integral():
            return int(value)
        case Real():
            return int(float(value)) if value % 1 == 0 else float(value)
        case Mapping():
            return {str(key): _plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
    return str(value)
