"""A puzzle of shapes: a region, pieces, and a goal."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from tilewright.puzzle import goals
from tilewright.puzzle.statement import ShapePuzzle
from tilewright.puzzle.tiling import Tiling
from tilewright.puzzle.verify import Verifier


class Puzzle(ShapePuzzle):
    """Shapes are checked against the lattice at once, but cut into cells only when needed.

    `optional` is the part of the region that may stay empty. `symmetry` names what every tiling
    must have. With `cell_size`, the region is a real outline that `rule` turns into cells.
    `rules` are tables such as `{"meet": 3}`, and `wrap` joins the region's sides. `colours` are the
    region's; with `coloured`, the characters of a drawing are colours. `match` and `border` say
    which labels of sides go together.
    """

    def verified(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[Tiling]:
        ends = np.searchsorted(owners, np.arange(total + 1))
        step = max(1, 2**20 // len(self.cells))  # bounds the memory that a check takes
        for start in range(0, total, step):
            count = min(step, total - start)
            rows = slice(ends[start], ends[start + count])
            self._verifier.check(table[rows], owners[rows] - start, count, partial)
        bounds = ends.tolist()
        tables = (table[a:b] for a, b in pairwise(bounds))
        return [Tiling(self, each, partial, self._worth(each)) for each in tables]

    def _worth(self, table: np.ndarray) -> float | None:
        return None if self.weights is None else goals.total(self.weights[table[:, 0]])

    def owners(self, table: np.ndarray) -> np.ndarray:
        numbers, sizes = self._verifier.covered(table)
        owners = np.full(len(self.cells), -1)
        owners[numbers] = np.repeat(np.arange(len(table)), sizes)
        return owners

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self)
