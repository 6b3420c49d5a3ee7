"""`touch`: every copy of one piece shares an edge with a copy of another."""

from collections.abc import Iterator
from functools import cached_property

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


class Contacts:
    """Which placements of the second piece lie against each placement of the first."""

    def __init__(
        self, surface: Surface, covers: sparse.csr_array, first: np.ndarray, second: np.ndarray
    ) -> None:
        seams = at_seams(surface)
        self._near = ones(seams.T @ seams)  # each cell with itself and its neighbours
        self.own = sparse.eye_array(len(first), dtype=np.int32, format="csr")[first]
        self._cells = sparse.csr_array(self.own @ covers.T)
        self._others = only(covers, second)
        nearby = self._cells @ (self._near @ depths(self._others))
        self.most = np.minimum(nearby, second.sum()) + 1
        """By placement of the first piece, a bound on the non-zeros of its row."""

    @cached_property
    def rims(self) -> np.ndarray:
        """By placement of the first piece, how many cells are beside it."""
        beside = ones(self._cells @ self._near) > self._cells
        return np.asarray(beside.sum(axis=1))

    def against(self, which: slice) -> sparse.csr_array:
        cells = self._cells[which]
        near = ones(ones(cells @ self._near) @ self._others)
        overlapping = near.multiply(ones(cells @ self._others))
        return sparse.csr_array(near - overlapping)


class Touch(Rule):
    key, extras = "touch", ("bonus",)

    def read(self) -> None:
        if not isinstance(self.value, list | tuple) or len(self.value) != 2:
            raise InputError('it takes two pieces, as in ["I", "X"]')
        self.first, self.second = map(self.listed, self.value)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """A placement of the first needs one of those that lie against it."""
        contacts = Contacts(self.surface, covers, self.first[pieces], self.second[pieces])
        for batch in batches(contacts.most):
            yield Bounded(contacts.own[batch] - contacts.against(batch), hi=0)

    def estimate(self, covers: sparse.csr_array, pieces: np.ndarray) -> float:
        """The bound on all rows, times the share of it that some sampled rows take up."""
        contacts = Contacts(self.surface, covers, self.first[pieces], self.second[pieces])
        total = contacts.most.sum()
        if total < BATCH:
            return 0
        marks = np.random.default_rng(0).integers(total, size=SAMPLES)
        sample = np.searchsorted(contacts.most.cumsum(), marks, side="right").tolist()
        sizes = np.array([contacts.against(slice(row, row + 1)).nnz + 1 for row in sample])
        return float(total * np.mean(sizes / contacts.most[sample]))

    def lonely(self, laid: Laid) -> np.ndarray:
        """By placement, whether it is of the first piece and touches none of the second."""
        one, other = laid.contacts(self.surface)
        lonely = self.first[laid.pieces]
        lonely[one[self.second[laid.pieces[other]]]] = False
        return np.asarray(lonely)

    def breach(self, laid: Laid) -> str | None:
        lonely = self.lonely(laid)
        return (
            f"{self.place(laid, int(lonely.argmax()))} does not touch it" if lonely.any() else None
        )
