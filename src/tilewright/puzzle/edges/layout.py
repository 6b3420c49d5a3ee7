"""A solved edge puzzle."""

from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.protocol import AnyTiling


class Layout(AnyTiling):
    """Its table has one row per tile laid, in board order: tile, turns, column, row."""

    puzzle: TilePuzzle

    def __repr__(self) -> str:
        return f"<Layout of {self.puzzle.name!r}: {len(self.table)} tiles>"

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tiles that are laid, in board order, each as it now lies."""
        rows = self.table.tolist()
        return tuple(self.puzzle.tiles[tile].lying(turns) for tile, turns, *_ in rows)

    @property
    def board(self) -> list[Tile | None]:
        """The same by place, with None where it is empty."""
        places = self.table[:, 3] * self.puzzle.columns + self.table[:, 2]
        laid = dict(zip(places.tolist(), self.tiles, strict=True))
        return list(map(laid.get, range(len(self.puzzle.required))))
