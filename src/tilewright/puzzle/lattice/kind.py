"""Encoding and decoding, for every puzzle on a lattice."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar

import numpy as np
import shapely
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.cells import ranges
from tilewright.geometry.discretise import polygonal
from tilewright.model.costs import total
from tilewright.model.geometry import LatticeGeometry
from tilewright.model.lazy import Lazy
from tilewright.model.model import Model
from tilewright.model.variables import Terms
from tilewright.puzzle import goals
from tilewright.puzzle.lattice.encoding import encoding
from tilewright.puzzle.lattice.misfits import oversized, tell_misfits
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling
from tilewright.puzzle.lattice.verify import Verifier
from tilewright.puzzle.protocol import Proved
from tilewright.puzzle.rules.rule import Laid

SLIVER = 1e-5
"""In cells. An offcut that is smaller comes from rounding."""


class LatticeKind(ShapePuzzle):
    tiling_class: ClassVar[type[LatticeTiling]] = LatticeTiling

    def encode(self) -> Model:
        geometry = LatticeGeometry(
            surface=self.surface,
            drawn=self.drawn,
            pinned=self.pinned,
            turned=Lazy(partial(getattr, self, "orientations")),
            moves=str(self.moves),
            covers_all=goals.GOALS[self.goal].covers and self.optional is None,
            is_marked=self.is_marked,
            overhangs=self.overhang,
        )
        is_plain = not (self.conditions or self.symmetry or self.overhang)
        # Some solvers never list the placements, so what size alone shows is told now.
        too_large = oversized(self)
        tell_misfits(self, too_large)
        model = self._model(geometry, partial(encoding, self, geometry, too_large), is_plain)
        rewards = [rule.reward for rule in self.conditions if rule.reward]
        if not (rewards and model.objective):
            return model
        variables, values = zip(*rewards, strict=True)
        bonuses = Terms(variables, sparse.csr_array([values]))
        return replace(model, objective=replace(model.objective, terms=bonuses))

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[LatticeTiling]:
        ends = np.searchsorted(owners, np.arange(total + 1))
        step = max(1, 2**20 // len(self.cells))  # bounds the memory that a check takes
        for start in range(0, total, step):
            count = min(step, total - start)
            rows = slice(ends[start], ends[start + count])
            self._verifier.check(table[rows], owners[rows] - start, count, partial)
        bounds = ends.tolist()
        tables = (table[a:b] for a, b in pairwise(bounds))
        return [self.tiling_class(self, each, partial, self._worth(each)) for each in tables]

    def _worth(self, table: np.ndarray) -> float | None:
        if self.weights is None:
            return None
        costs = self.weights[table[:, 0]].tolist()
        for rule in self.conditions:
            if rule.reward:
                laid = Laid(self.owners(table)[None], np.append(table[:, 0], -1))
                costs += [rule.reward.value] * rule.times_earned(laid)
        return total(costs)

    @property
    def may_cut(self) -> bool:
        return self.overhang or (self.cell_size is not None and self.rule != "inside")

    def offcuts(self, table: np.ndarray) -> np.ndarray:
        if not self.may_cut or not len(table):
            return np.zeros(len(table))
        numbers, sizes = self._verifier.covered(table)
        kept = np.add.reduceat(self._shares_inside[numbers], np.cumsum(sizes) - sizes)
        cell_area = self.frame.lattice.cell_area * self.frame.scale**2
        lost = self.areas[table[:, 0]] - kept
        return np.where(lost > SLIVER, lost * cell_area, 0)

    @cached_property
    def _shares_inside(self) -> np.ndarray:
        """By cell, how much of it lies within the real outline."""
        shares = np.ones(len(self.cells))
        if self.cell_size is not None:
            outline = polygonal(self.region)
            shapely.prepare(outline)
            cells = shapely.polygons(
                self.frame.outward(self.frame.lattice.cell_corners(self.cells))
            )
            crossed = ~shapely.covers(outline, cells)
            inside = shapely.area(shapely.intersection(outline, cells[crossed]))
            shares[crossed] = inside / shapely.area(cells[crossed])
        return shares

    def check_proof(self, text: str) -> Proved:
        from tilewright.puzzle.saved.proofs import check_proof

        if self.overhang:
            raise InputError("check takes no proof for a puzzle with overhang; use a DRAT proof")
        return check_proof(self, text)

    def owners(self, table: np.ndarray) -> np.ndarray:
        return self.owners_of_each([table])[0]

    def owners_of_each(self, tables: Sequence[np.ndarray]) -> np.ndarray:
        """By table and cell, the number of the placement there, or −1."""
        numbers, sizes = self._verifier.covered(np.concatenate(tables))
        lengths = np.array(list(map(len, tables)))
        owners, table = np.full((len(tables), len(self.cells)), -1), np.arange(len(tables))
        owners[table.repeat(lengths).repeat(sizes), numbers] = ranges(0 * table, lengths).repeat(
            sizes
        )
        return owners

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self)
