"""`fault_free`: each straight line along cell sides that cuts the region crosses a piece."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import numbered
from tilewright.geometry.discretise import point_text
from tilewright.puzzle.rules.rule import Bounded, Laid, Rule, batches, depths, gathering, ones


class FaultFree(Rule):
    key, names_pieces = "fault_free", False

    def read(self) -> None:
        self.wanted = self.flag(self.key)
        if self.wanted:
            self.require_corners()

    @cached_property
    def lines(self) -> sparse.csr_array:
        """Lines by the seams along them. One that passes through a cell is no fault."""
        lattice, cells, seams = self.surface.lattice, self.surface.figure.cells, self.surface.seams
        corners, (cell, side) = lattice.cell_corners(cells), seams[:, :2].T
        if lattice.dimension == 3:
            normals = (lattice.neighbours(cells)[cell, side] - cells[cell])[:, :-1]
            points = cells[cell, :-1] + normals.clip(0)
        else:
            points = corners[cell, side]
            normals = (np.roll(corners, -1, axis=1)[cell, side] - points)[:, ::-1] * (1, -1)
        leading = normals[np.arange(len(normals)), (normals != 0).argmax(axis=1)]
        normals = normals // (np.gcd.reduce(normals, axis=1) * np.sign(leading))[:, None]
        offsets, clear = (points * normals).sum(axis=1), np.full(len(seams), self.wanted)
        for normal in np.unique(normals, axis=0):
            own, reach = (normals == normal).all(axis=1), corners @ normal
            low, high = reach.min(axis=1), reach.max(axis=1)
            inner = np.concatenate(
                [[], *((low + k)[low + k < high] for k in range(1, (high - low).max()))]
            )
            if period := np.gcd.reduce(self.surface.joins @ normal) * lattice.grain:
                offsets[own], inner = offsets[own] % period, inner % period
            clear[own] &= ~np.isin(offsets[own], inner)
        lines = numbered(np.column_stack([normals, offsets])[clear])
        return gathering(lines, np.flatnonzero(clear), len(seams))

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """For each line, some placement has both cells of one of its seams."""
        seams = self.surface.seams
        for batch in batches(self.lines @ depths(covers)[seams[:, 0]]):
            lines = self.lines[batch]
            along = np.unique(lines.indices)
            crossing = covers[seams[along, 0]].multiply(covers[seams[along, 2]])
            yield Bounded(ones(lines[:, along] @ crossing), lo=1)

    def breach(self, laid: Laid) -> str | None:
        here, there = (laid.owners[:, self.surface.seams[:, k]] for k in (0, 2))
        for line, _ in np.argwhere(self.lines @ ((here == there) & (here >= 0)).T == 0)[:1]:
            cells = self.surface.seams[self.lines.indices[self.lines.indptr[line]], [0, 2]]
            one, other = map(point_text, self.frame.centres(self.surface.figure.cells[cells]))
            return f"no piece crosses the line between the cells at {one} and {other}"
        return None
