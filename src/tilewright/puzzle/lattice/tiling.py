"""A tiling on a lattice."""

from functools import cached_property

import numpy as np

from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.protocol import Tiling


class LatticeTiling(Tiling):
    puzzle: ShapePuzzle

    def __repr__(self) -> str:
        return f"<Tiling of {self.puzzle.name!r}: {len(self.table)} pieces>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LatticeTiling):
            return NotImplemented
        return self.puzzle.names == other.puzzle.names and self._shapes == other._shapes

    def __hash__(self) -> int:
        return hash(self._shapes)

    @cached_property
    def _shapes(self) -> frozenset[tuple[int, bytes, tuple[int, ...]]]:
        shapes = set()
        for piece, orientation, *position in self.table.tolist():
            figure = self.puzzle.orientations[piece][orientation]
            home = self.puzzle.surface.home(figure, np.array(position))
            shapes.add((piece, figure.key, tuple(home.tolist())))
        return frozenset(shapes)

    def owners(self) -> np.ndarray:
        """By cell of the region, the number of the placement that covers it, or −1."""
        return self.puzzle.owners(self.table)
