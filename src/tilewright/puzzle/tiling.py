"""Verified answers. Only a puzzle's `verified` makes them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.figure import Figure

if TYPE_CHECKING:
    from tilewright.puzzle.edge_puzzle import EdgePuzzle
    from tilewright.puzzle.puzzle import Puzzle
    from tilewright.puzzle.tile import Tile


@dataclass(frozen=True, repr=False)
class Placement:
    puzzle: "Puzzle"
    number: int
    """The piece's place in the puzzle's list."""
    orientation: int
    position: tuple[int, ...]

    def __repr__(self) -> str:
        return f"<Placement {self.piece!r}, orientation {self.orientation}, at {self.position}>"

    @property
    def piece(self) -> str:
        return self.puzzle.pieces[self.number].name

    @property
    def figure(self) -> Figure:
        return self.puzzle.orientations[self.number][self.orientation]

    @property
    def shape(self) -> shapely.Geometry:
        """In the region's own coordinates. Cubes have `cells` instead."""
        if self.figure.lattice.dimension == 3:
            raise InputError("a placement of cubes has no flat shape; use its cells")
        return self.puzzle.frame.shape(self.figure, np.array(self.position))

    @property
    def cells(self) -> np.ndarray:
        """In the notation of a puzzle file's `cells`."""
        cells = self.figure.at(np.array(self.position))
        return cells if len(self.figure.lattice.kinds) > 1 else cells[:, :-1]


class _Drawable:
    def text(self, style: str | None = None) -> str:
        """A picture in characters, in the style names, numbers, colours or sizes."""
        from tilewright.draw.text import text

        return text(self, style)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        from tilewright.draw.picture import svg

        return svg(self)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False, repr=False)
class Tiling(_Drawable):
    puzzle: "Puzzle"
    table: np.ndarray
    """One row per placement: piece, orientation, position."""
    partial: bool = False
    """A partial tiling may leave cells bare and pieces over."""
    objective: float | None = None
    """By the costs of the model that it came from, or else by the puzzle's goal."""

    def __repr__(self) -> str:
        return f"<Tiling of {self.puzzle.name!r}: {len(self.table)} pieces>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tiling):
            return NotImplemented
        return self.puzzle.names == other.puzzle.names and self._shapes == other._shapes

    def __hash__(self) -> int:
        return hash(self._shapes)

    @cached_property
    def _shapes(self) -> frozenset[tuple[int, bytes, tuple[int, ...]]]:
        return frozenset((p.number, p.figure.key, p.position) for p in self.placements)

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        rows = self.table.tolist()
        return tuple(Placement(self.puzzle, row[0], row[1], tuple(row[2:])) for row in rows)

    def owners(self) -> np.ndarray:
        """By cell of the region, the number of the placement that covers it, or −1."""
        return self.puzzle.owners(self.table)


@dataclass(frozen=True, eq=False, repr=False)
class Layout(_Drawable):
    """A solved edge puzzle."""

    puzzle: "EdgePuzzle"
    table: np.ndarray
    """One row per place, in board order: tile, turns, column, row."""
    objective: float | None = None

    partial = False

    def __repr__(self) -> str:
        return f"<Layout of {self.puzzle.name!r}: {len(self.table)} tiles>"

    @property
    def tiles(self) -> "tuple[Tile, ...]":
        """The tiles in board order, each with the turns that it now has."""
        return tuple(
            self.puzzle.tiles[tile].turned(turns) for tile, turns, *_ in self.table.tolist()
        )
