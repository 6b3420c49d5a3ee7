"""Fields of a key for side rows, each held only from the row's first cell to its last."""

from collections import defaultdict

import numpy as np

from tilewright.model.presolve.exclusive import Exclusive
from tilewright.solvers.search.kernels.fields import Field


class LocalFields:
    """Gives each side row a field, and hands the field on to another once the row has ended.

    `taken` bits of the key are in use already. `hopeless` says that some row can never be met.
    """

    def __init__(
        self, packed: Exclusive, rows: np.ndarray, anchor: np.ndarray, cells: int, taken: int
    ) -> None:
        self.shifts: dict[int, int] = {}
        self.bits, self.guards, self.hopeless = taken, 0, False
        self.at = [[0] * 5 for _ in range(cells)]
        """By cell: the biases of the fields that begin; and of those that end, the `caps`, `lifts`,
        `needed` and `ended` of `Moves`."""
        by_row, lives = packed.tally.tocsr(), []
        for row in rows.tolist():
            span, (lo, hi) = slice(*by_row.indptr[row : row + 2]), packed.bounds[:2, row].tolist()
            places, which = np.unique(anchor[by_row.indices[span]], return_inverse=True)
            reach = np.zeros((2, len(places)), dtype=np.int64)  # a cell lays one column at most
            np.minimum.at(reach[0], which, by_row.data[span])
            np.maximum.at(reach[1], which, by_row.data[span])
            least, most = reach.sum(axis=1).tolist()
            self.hopeless |= max(lo, least) > min(hi, most)
            if len(places) and not self.hopeless:
                most = most if least else min(most, hi)
                lives.append(
                    (places[0], places[-1], row, least, most, max(lo, least), min(hi, most))
                )
        held: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for first, last, row, least, most, lo, hi in sorted(lives):
            width = (most - least).bit_length()
            free = next((each for each in held[width] if each[0] < first), None)
            if free:
                held[width].remove(free)
            shift = free[1] if free else self._more(width + 1)
            held[width].append((last, shift))
            self._place(row, Field(shift, width, 2**width - 1 - most, lo, hi), most, first, last)

    def _more(self, bits: int) -> int:
        shift = self.bits + (-self.bits % 64 if self.bits % 64 + bits > 64 else 0)
        self.bits = shift + bits
        return shift

    def _place(self, row: int, field: Field, most: int, first: int, last: int) -> None:
        shift, width, bias, lo, hi = field
        self.shifts[row], self.guards = shift, self.guards | field.guard
        self.at[first][0] += bias << shift
        ending = (
            (most - hi) << shift,
            (2**width - bias - lo) << shift,
            field.guard,
            2**width - 1 << shift,
        )
        for k, bits in enumerate(ending, 1):
            self.at[last][k] += bits
