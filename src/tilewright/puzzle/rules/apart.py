"""`apart`: no two of the listed pieces share an edge, or with `corners` a point."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.puzzle.rules.rule import (
    Bounded,
    Laid,
    Rule,
    at_points,
    at_seams,
    cells_covered,
    ones,
    only,
)


class Apart(Rule):
    key, extras = "apart", ("corners",)

    def read(self) -> None:
        self.alike = str(self.value).strip().lower() == "alike" and self.value not in self.names
        self.among, self.corners = (
            self.listed(self.names if self.alike else self.value),
            self.flag("corners"),
        )
        if self.corners:
            self.require_corners()

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """At most one of them reaches each seam, or each point."""
        sites = (at_points if self.corners else at_seams)(self.surface)
        masks = (pieces == p for p in np.unique(pieces)) if self.alike else [self.among[pieces]]
        for mask in masks:
            for reach in cells_covered(sites, only(covers, mask)):
                yield Bounded(ones(reach[np.diff(reach.indptr) > 1]), hi=1)

    def breach(self, laid: Laid) -> str | None:
        if self.corners:
            placements, points = laid.meetings(self.surface)
            order = np.lexsort([laid.pieces[placements], points])
            order = order[self.among[laid.pieces[placements[order]]]]
            pairs = np.stack([order[:-1], order[1:]])
            pairs = placements[pairs[:, points[pairs[0]] == points[pairs[1]]]]
        else:
            pairs = laid.contacts(self.surface)
        one, other = laid.pieces[pairs]
        for first, second in pairs.T[
            self.among[one] & self.among[other] & ((one == other) | (not self.alike))
        ][:1]:
            return f"{self.place(laid, first)} touches {self.piece(laid, second)}"
        return None
