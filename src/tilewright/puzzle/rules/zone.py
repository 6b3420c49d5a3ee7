"""`zone`: the listed pieces cover so many of some cells."""

from collections.abc import Hashable, Mapping

import numpy as np
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.cells import translated
from tilewright.geometry.discretise import as_drawn
from tilewright.puzzle.lattice.marks import undrawn
from tilewright.puzzle.piece import bounds
from tilewright.puzzle.rules.rule import Bounded, Laid, Rule, ones, only
from tilewright.puzzle.tables import ShapeTable, typed


class Zone(Rule):
    key, extras = "zone", ("pieces", "count")

    def read(self) -> None:
        lattice, shape = self.surface.lattice, self.value
        if isinstance(shape, Mapping):
            shape = typed(dict(shape), ShapeTable).shape(lattice)
        figure = as_drawn(self.frame, undrawn(lattice, shape, coloured=False)[0])
        self.cells = np.unique(self.surface.find(figure.cells))
        if self.cells[0] < 0:
            raise InputError("it reaches outside the region")
        self.among = self.listed(self.table.get("pieces", self.names))
        self.least, self.most = bounds(self.table.get("count"), (len(self.cells),) * 2)

    def where(self, matrix: np.ndarray, shift: np.ndarray) -> Hashable:
        lattice, cells = self.surface.lattice, self.surface.figure.cells[self.cells]
        image = translated(lattice.moved(cells, matrix), shift // lattice.stride)
        return frozenset(self.surface.find(image).tolist()), self.least, self.most

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> list[Bounded]:
        inside = covers[self.cells]
        if self.least != len(self.cells):
            return [Bounded((inside.sum(axis=0) * self.among[pieces])[None], self.least, self.most)]
        others = ones(((inside.sum(axis=0) > 0) & ~self.among[pieces])[None])
        return [Bounded(others, hi=0), Bounded(only(inside, self.among[pieces]), lo=1)]

    def allows(self, piece: int, cells: np.ndarray) -> np.ndarray:
        room = self.most if self.among[piece] else len(self.cells) - self.least
        return np.asarray(np.isin(cells, self.cells).sum(axis=1) <= room)

    def breach(self, laid: Laid) -> str | None:
        covered = self.among[laid.pieces[laid.owners[:, self.cells]]].sum(axis=1)
        for count in covered[(covered < self.least) | (covered > self.most)][:1]:
            return f"the pieces cover {count} of its {len(self.cells)} cells"
        return None
