"""The pieces laid so far, and the windows that can be cut out of them."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from tilewright.geometry.cells import ranges
from tilewright.model.costs import step_of
from tilewright.model.model import Model
from tilewright.solvers.windows.conditions import Conditions

LEAST_TYPICAL = 4.0
"""Setting up a window of smaller pieces would cost more than solving it."""


class Window(NamedTuple):
    lifted: np.ndarray
    """The placements that are taken up, so that others may take their place."""
    open: np.ndarray
    """By cell of the whole board, whether it is bare once they are."""
    used: np.ndarray
    """By piece, the copies that stay."""
    placed: np.ndarray
    """By row of the conditions, what the pieces that stay add to it."""


class Packing:
    """Placements that do not overlap and use no piece too often.

    `gains` are whole numbers: one for each placement, and then for each other variable.
    """

    def __init__(self, model: Model, gains: np.ndarray | None, seed: int) -> None:
        self.model, self.conditions = model, Conditions(model)
        self.gains = None if gains is None else gains[: model.variables]
        self.other_gains = (
            np.zeros(0, dtype=np.int64) if gains is None else gains[model.variables :]
        )
        self.is_integral = True
        """Whether CP-SAT takes the other variables. If not, windows go to HiGHS."""
        self.random = np.random.default_rng(seed)
        self.cover = model.matrix[: model.cell_rows]
        self._by_cell = self.cover.tocsr()
        self._tree = KDTree(model.centres)
        self.required = model.lo[: model.cell_rows] > 0
        self.piece = model.table[:, 0]
        self.sizes = model.pieces.areas
        self.placements = np.bincount(self.piece, minlength=len(self.sizes))
        least, most = model.lo[model.cell_rows :], model.hi[model.cell_rows :]
        self.least = least.astype(np.int64)
        smallest = np.ones_like(self.sizes) if model.overhangs else self.sizes
        limits = most, self.placements, model.cell_rows // smallest
        self.most = np.min(limits, axis=0).astype(np.int64)
        self.typical = max(LEAST_TYPICAL, np.average(self.sizes, weights=np.maximum(least, 1)))
        """The cells in a piece. Windows are measured in these."""
        self.priced = gains is not None and model.goal != "max-area"
        """Whether it matters which pieces cover a cell."""
        self.owner = np.full(model.cell_rows, -1)
        self.used = np.zeros_like(self.least)
        self.bound: float = math.inf
        """No tiling gains more."""
        if self.gains is not None and not self.other_gains.any():
            self.bound = self._area_bound(self.gains)
        alone = (model.matrix.sum(axis=1, dtype=int) == 1) & (model.lo > 0)
        self.forced = alone @ model.matrix.astype(bool)
        """By column, whether nothing else can meet one of its rows. Once laid, it stays."""
        self.begin_with(np.flatnonzero(self.forced))
        self.hopeless = False
        """Whether it is proved that there is no tiling."""

    @property
    def chosen(self) -> np.ndarray:
        return np.unique(self.owner[self.owner >= 0])

    @property
    def lack(self) -> int:
        """Bare cells that must be covered, copies that must still be placed, and broken rows."""
        bare = np.count_nonzero(self.required & (self.owner < 0))
        broken = np.count_nonzero(self.conditions.excess)
        return int(bare + np.maximum(self.least - self.used, 0).sum() + broken)

    @property
    def worth(self) -> float:
        assert self.gains is not None
        by_others = float(self.other_gains @ self.conditions.values)
        return int(self.gains[self.chosen].sum()) + (
            round(by_others) if self.is_integral else by_others
        )

    @property
    def settled(self) -> bool:
        """Whether nothing better can be found."""
        if self.hopeless or self.lack:
            return self.hopeless
        return self.gains is None or self.worth >= self.bound

    def new_seed(self) -> int:
        return int(self.random.integers(1, 2**31))

    def around(self, cell: int, pieces: float) -> np.ndarray:
        """The nearest cells, nearest first: about as many as so many pieces cover."""
        count = min(len(self.owner), math.ceil(pieces * self.typical))
        return np.atleast_1d(self._tree.query(self.model.centres[cell], count)[1])

    def cells_of(self, columns: np.ndarray) -> np.ndarray:
        return _entries(self.cover, columns)[0]

    def covered(self, columns: np.ndarray) -> np.ndarray:
        """How many cells each covers. A piece that is cut covers fewer than its size."""
        return np.asarray(self.cover.indptr[columns + 1] - self.cover.indptr[columns])

    def window(self, cells: np.ndarray, staying: np.ndarray | None = None) -> Window:
        """Take up the placements on these cells. `staying` is, by piece, the chance not to."""
        lifted = np.setdiff1d(self.owner[cells], [-1])
        lifted = lifted[~self.forced[lifted]]
        if staying is not None:
            lifted = lifted[self.random.random(len(lifted)) >= staying[self.piece[lifted]]]
        bare = self.owner < 0
        bare[self.cells_of(lifted)] = True
        placed = self.conditions.placed - self.conditions.added_by(lifted)
        return Window(lifted, bare, self.used - self.copies(lifted), placed)

    def candidates(self, window: Window, cells: np.ndarray) -> np.ndarray:
        """The placements that fit in the window and cover one of these cells."""
        columns = np.unique(_entries(self._by_cell, cells)[0])
        columns = columns[(window.used < self.most)[self.piece[columns]]]
        covered, starts = _entries(self.cover, columns)
        return columns[np.logical_and.reduceat(window.open[covered], starts)]

    def copies(self, columns: np.ndarray) -> np.ndarray:
        return np.bincount(self.piece[columns], minlength=len(self.used))

    def lay(self, window: Window, columns: np.ndarray) -> None:
        self.owner[self.cells_of(window.lifted)] = -1
        self.owner[self.cells_of(columns)] = np.repeat(columns, self.covered(columns))
        self.used = window.used + self.copies(columns)
        self.conditions.placed = window.placed + self.conditions.added_by(columns)

    def begin_with(self, columns: np.ndarray) -> None:
        """Lay these, as far as they fit."""
        for column in columns[:, None]:
            spare = (self.used < self.most)[self.piece[column]]
            if spare.all() and (self.owner[self.cells_of(column)] < 0).all():
                self.owner[self.cells_of(column)] = column
                self.used = self.used + self.copies(column)
        self.conditions.placed = self.conditions.added_by(self.chosen)

    def _area_bound(self, gains: np.ndarray) -> int:
        """The most to gain if pieces were liquid. Any price for a cell gives a bound."""
        gain = np.where(self.placements, -np.inf, 0)
        np.maximum.at(gain, self.piece, gains)
        room, needed = np.count_nonzero(np.diff(self._by_cell.indptr)), self.required.sum()

        def bound(price: Any, gain: np.ndarray) -> Any:
            profit = gain - price * self.sizes
            copies = np.where(profit > 0, self.most, self.least)
            return profit @ copies + price * int(room if price > 0 else needed)

        # Floats choose the price quickly, and fractions then give its bound exactly.
        prices = {Fraction(0), *map(Fraction, map(int, gain), self.sizes.tolist())}
        if self.model.overhangs:  # a piece may take up less room than its size, but never more
            prices = {each for each in prices if each <= 0}
        price = min(prices, key=lambda each: bound(float(each), gain))
        step = step_of(gains)
        return step * int(bound(price, gain.astype(np.int64).astype(object)) // step)


def _entries(
    matrix: sparse.csc_array | sparse.csr_array, which: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The indices in some compressed columns or rows, end to end, and where each begins."""
    starts = matrix.indptr[which]
    lengths = matrix.indptr[which + 1] - starts
    return matrix.indices[ranges(starts, lengths)], np.cumsum(lengths) - lengths
