"""A tiling by shapes, and its placements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.cell_array import cell_array
from tilewright.geometry.figure import Figure
from tilewright.puzzle.lattice.statement import ShapePuzzle
from tilewright.puzzle.protocol import AnyTiling


@dataclass(frozen=True, repr=False)
class Placement:
    puzzle: ShapePuzzle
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
            raise InputError("a placement of cubes or balls has no flat shape; use its cells")
        return self.puzzle.frame.shape(self.figure, np.array(self.position))

    @property
    def cells(self) -> np.ndarray:
        """In the notation of a puzzle file's `cells`."""
        cells = self.figure.at(np.array(self.position))
        return cell_array(cells if len(self.figure.lattice.kinds) > 1 else cells[:, :-1])


class Tiling(AnyTiling):
    puzzle: ShapePuzzle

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
        home = self.puzzle.surface.home
        return frozenset(
            (p.number, p.figure.key, tuple(home(p.figure, np.array(p.position)).tolist()))
            for p in self.placements
        )

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        rows = self.table.tolist()
        return tuple(Placement(self.puzzle, row[0], row[1], tuple(row[2:])) for row in rows)

    def owners(self) -> np.ndarray:
        """By cell of the region, the number of the placement that covers it, or −1."""
        return self.puzzle.owners(self.table)
