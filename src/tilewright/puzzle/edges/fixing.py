"""Some tiles of a layout, listed so that they are fixed in their places."""

from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.errors import InputError
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.piece import as_count


def tiles_with_fixed(puzzle: TilePuzzle, table: np.ndarray) -> list[Tile]:
    """A fixed tile stays where it is listed, so the loose ones are listed round the fixed."""
    table = puzzle.arrangement(np.r_[puzzle.fixed_table(), table])
    loose = [
        tile if tile.count is None else replace(tile, count=as_count(left))
        for tile, left in zip(puzzle.tiles, puzzle.copies_left(table), strict=True)
        if left[1]
    ]
    tiles, place = [], 0
    for number, turns, column, row in table[np.lexsort(table.T)].tolist():
        while place < row * puzzle.columns + column:
            room = row * puzzle.columns + column - place
            fitting = [tile for tile in loose if _places(tile.count) <= room]
            if not fitting:
                raise InputError("no order of the tiles lists each fixed one at its place")
            tiles.append(loose.pop(loose.index(max(fitting, key=lambda t: _places(t.count)))))
            place += _places(tiles[-1].count)
        tiles.append(replace(puzzle.tiles[number].lying(turns), fixed=True))
        place += 1
    return tiles + loose


def _places(count: Any) -> int:
    return 1 if count is None else max(1, count[0])
