"""`touch`: every copy of one piece shares an edge with a copy of another."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.surface import Surface
from tilewright.puzzle.rules.rule import (
    BATCH,
    Bounded,
    Laid,
    Rule,
    at_seams,
    batches,
    depths,
    ones,
    only,
)

SAMPLES = 32


class _Contacts:
    """Which placements of the second piece lie against each placement of the first."""

    def __init__(
        self, surface: Surface, covers: sparse.csr_array, first: np.ndarray, second: np.ndarray
    ) -> None:
        seams = at_seams(surface)
        self._near = ones(seams.T @ seams)  # each cell with itself and its neighbours
        self._own = sparse.eye_array(len(first), dtype=np.int32, format="csr")[first]
        self._cells = sparse.csr_array(self._own @ covers.T)
        self._others = only(covers, second)
        nearby = self._cells @ (self._near @ depths(self._others))
        self.most = np.minimum(nearby, second.sum()) + 1
        """By placement of the first piece, a bound on the non-zeros of its row."""

    def rows(self, which: slice) -> sparse.csr_array:
        cells = self._cells[which]
        near = ones(ones(cells @ self._near) @ self._others)
        overlapping = near.multiply(ones(cells @ self._others))
        return sparse.csr_array(self._own[which] - near + overlapping)


class Touch(Rule):
    key = "touch"

    def read(self) -> None:
        if not isinstance(self.value, list | tuple) or len(self.value) != 2:
            raise InputError('it takes two pieces, as in ["I", "X"]')
        self.first, self.second = map(self.listed, self.value)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """A placement of the first needs one of those that lie against it."""
        contacts = _Contacts(self.surface, covers, self.first[pieces], self.second[pieces])
        for batch in batches(contacts.most):
            yield Bounded(contacts.rows(batch), hi=0)

    def estimate(self, covers: sparse.csr_array, pieces: np.ndarray) -> float:
        """The bound on all rows, times the share of it that some sampled rows take up."""
        contacts = _Contacts(self.surface, covers, self.first[pieces], self.second[pieces])
        total = contacts.most.sum()
        if total < BATCH:
            return 0
        marks = np.random.default_rng(0).integers(total, size=SAMPLES)
        sample = np.searchsorted(contacts.most.cumsum(), marks, side="right").tolist()
        shares = [contacts.rows(slice(row, row + 1)).nnz / contacts.most[row] for row in sample]
        return float(total * np.mean(shares))

    def breach(self, laid: Laid) -> str | None:
        one, other = laid.contacts(self.surface)
        lonely = self.first[laid.pieces]
        lonely[one[self.second[laid.pieces[other]]]] = False
        return (
            f"{self.place(laid, int(lonely.argmax()))} does not touch it" if lonely.any() else None
        )
