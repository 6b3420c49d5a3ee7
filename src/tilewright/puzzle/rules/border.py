"""`on_border` and `off_border`: whether pieces share an edge with the region's outline."""

import numpy as np
from scipy import sparse

from tilewright.puzzle.rules.rule import Bounded, Laid, Rule, ones


class OnBorder(Rule):
    key, wanted = "on_border", True

    def read(self) -> None:
        self.among = self.listed(self.value)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> list[Bounded]:
        on = (self.surface.across < 0).any(axis=1) @ covers > 0
        return [Bounded(ones((self.among[pieces] & (on != self.wanted))[None]), hi=0)]

    def allows(self, piece: int, cells: np.ndarray) -> np.ndarray:
        on = (self.surface.across[cells] < 0).any(axis=(1, 2))
        return np.asarray((on == self.wanted) | ~self.among[piece])

    def breach(self, laid: Laid) -> str | None:
        on = np.zeros(len(laid.pieces), dtype=bool)
        on[laid.owners[:, np.nonzero(self.surface.across < 0)[0]]] = True
        for placement in np.flatnonzero(self.among[laid.pieces] & (on != self.wanted))[:1]:
            return f"{self.place(laid, placement)} is {'off' if self.wanted else 'on'} the border"
        return None


class OffBorder(OnBorder):
    key, wanted = "off_border", False
