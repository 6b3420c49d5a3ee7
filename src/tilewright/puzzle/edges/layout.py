"""A solved edge puzzle."""

from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.protocol import AnyTiling


class Layout(AnyTiling):
    """Its table has one row per place, in board order: tile, turns, column, row."""

    puzzle: TilePuzzle

    def __repr__(self) -> str:
        return f"<Layout of {self.puzzle.name!r}: {len(self.table)} tiles>"

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tiles in board order, each with the turns that it now has."""
        rows = self.table.tolist()
        return tuple(self.puzzle.tiles[tile].turned(turns) for tile, turns, *_ in rows)
