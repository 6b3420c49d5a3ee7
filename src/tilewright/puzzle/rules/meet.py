"""`meet`: at most so many pieces meet at any point. Three makes a tatami floor."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.puzzle.rules.rule import Bounded, Laid, Rule, at_points, cells_covered, ones


class Meet(Rule):
    key, names_pieces = "meet", False

    def read(self) -> None:
        self.require_corners()
        self.value = self.whole_number()

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """Where one cell more than that meets, all covered, some placement has two of them."""
        points = at_points(self.surface)
        excess, full = np.diff(points.indptr) - self.value, points @ ~self.required == 0
        clause = (excess == 1) & full
        for covered in cells_covered(points[clause], covers):
            yield Bounded(ones(covered > 1), lo=1)
        for covered in cells_covered(points[(excess > 0) & ~clause], covers):
            yield Bounded(ones(covered), hi=self.value)

    def breach(self, laid: Laid) -> str | None:
        placements, points = laid.meetings(self.surface)
        crowd = np.bincount(points)[points]
        for at in np.flatnonzero(crowd > self.value)[:1]:
            return f"{crowd[at]} pieces meet at a corner of {self.place(laid, placements[at])}"
        return None
