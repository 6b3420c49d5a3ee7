"""A solved edge puzzle."""

import numpy as np

from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.lattice.tiling import LatticeTiling


class Layout(LatticeTiling):
    """The answer to an edge puzzle. Its placements are in board order.

    Attributes:
        tiles: The tiles that are laid, in board order, each as it now lies.

    Example:
        >>> layout = next(tw.tilings("insects"))
        >>> len(layout.tiles)
        9
    """

    puzzle: TilePuzzle

    def __repr__(self) -> str:
        return f"<Layout of {self.puzzle.name!r}: {len(self.table)} tiles>"

    @property
    def arrangement(self) -> np.ndarray:
        """A row for each tile that is laid: tile, turns, column, row."""
        return self.puzzle.arrangement(self.table)

    @property
    def choices(self) -> tuple[Tile, ...]:
        return self.tiles

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tiles that are laid, in board order, each as it now lies."""
        rows = self.arrangement.tolist()
        return tuple(self.puzzle.tiles[tile].lying(turns) for tile, turns, *_ in rows)

    @property
    def board(self) -> list[Tile | None]:
        """The same by place, with None where it is empty."""
        places = self.table[:, 3] * self.puzzle.columns + self.table[:, 2]
        laid = dict(zip(places.tolist(), self.tiles, strict=True))
        return list(map(laid.get, range(len(self.puzzle.required))))
