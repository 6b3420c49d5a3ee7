"""An edge puzzle: square tiles whose touching sides must match."""

from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.puzzle.edges.fixing import tiles_with_fixed
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.order import USUAL, likelier_order
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling
from tilewright.puzzle.protocol import TextFormat
from tilewright.puzzle.saved import layouts
from tilewright.puzzle.writer import fields, stated


class EdgePuzzle(TilePuzzle):
    """Square tiles that go on a board so that touching sides match. Its answers are `Layout`s.

    Args:
        tiles: The tiles, in board order. Four labels, such as "caCD", stand for a `Tile`.
        rows: The board's rows. The board is square unless rows or columns are given.
        columns: The board's columns.
        match: With "case", A matches a. With "equal", A matches A. Or the pairs that match, as in
            [("head", "tail"), ("grass",)], where grass matches itself.
        border: The label that every outer side must show.
        name: What messages and files call it.
        source: Where it comes from.
        moves: With "slide" no tile turns, and with "flip" all may be turned over.
        goal: "cover", or "max-area", under which places may stay empty.

    Example:
        >>> puzzle = tw.EdgePuzzle([tw.Tile("xAxx", fixed=True), "yyay"], rows=1)
        >>> tw.count(puzzle)
        1
    """

    kind = "edges"
    tiling_class = Layout

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[LatticeTiling]:
        in_board_order = np.lexsort((table[:, 2], table[:, 3], owners))
        return super().decode(table[in_board_order], owners, total, partial)

    def text_format(self, opening: str) -> TextFormat | None:
        return layouts.text_format(self, opening)

    def with_fixed(self, table: np.ndarray) -> "EdgePuzzle":
        return replace(self, tiles=tiles_with_fixed(self, table))

    def file_table(self) -> dict[str, Any]:
        tiles = [
            fields(tile, "name sides turns fixed count")
            | {"moves": None if tile.moves == self.moves else tile.moves}
            for tile in self.tiles
        ]
        return fields(self, "name source moves goal match border") | {
            "order": USUAL if likelier_order(self) else None,
            "board": [self.rows, self.columns],
            "tiles": list(map(stated, tiles)),
        }
