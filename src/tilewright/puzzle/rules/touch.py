"""`touch`: every copy of one piece shares an edge with a copy of another."""

import numpy as np
from scipy import sparse

from tilewright.errors import InputError
from tilewright.puzzle.rules.rule import Bounded, Laid, Rule, at_seams, ones, only


class Touch(Rule):
    key = "touch"

    def read(self) -> None:
        if not isinstance(self.value, list | tuple) or len(self.value) != 2:
            raise InputError('it takes two pieces, as in ["I", "X"]')
        self.first, self.second = map(self.listed, self.value)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> list[Bounded]:
        """A placement of the first needs one of those that lie against it."""
        own = sparse.eye_array(len(pieces), dtype=np.int32, format="csr")[self.first[pieces]]
        cells, others, seams = (
            own @ covers.T,
            only(covers, self.second[pieces]),
            at_seams(self.surface),
        )
        against = ones(ones(cells @ (seams.T @ seams)) @ others)
        return [Bounded(own - against + against.multiply(ones(cells @ others)), hi=0)]

    def breach(self, laid: Laid) -> str | None:
        one, other = laid.contacts(self.surface)
        lonely = self.first[laid.pieces]
        lonely[one[self.second[laid.pieces[other]]]] = False
        return (
            f"{self.place(laid, int(lonely.argmax()))} does not touch it" if lonely.any() else None
        )
