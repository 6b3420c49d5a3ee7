"""An integer programme row by row, in the form that files and outside solvers take.

All that a solver's library is given is first made a `Programme`, so each library has one loader.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from scipy import sparse

    from tilewright.model.others import Others
    from tilewright.model.rows import Rows

LARGEST_BOUND = 10**15  # solvers read much larger numbers as infinite


class Constraint(NamedTuple):
    """`weights @ x[columns]` is equal to (E), at most (L) or at least (G) `rhs`."""

    columns: np.ndarray
    weights: np.ndarray
    sense: str
    rhs: float


@dataclass(frozen=True, eq=False)
class Programme:
    """Bounded variables, and constraints as compressed rows. It needs only numpy to unpickle.

    Not every reader takes a row with two bounds, so such a row is two constraints.
    """

    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    """By variable, whether it must be a whole number."""
    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    senses: np.ndarray
    rhs: np.ndarray
    rows: np.ndarray
    """The row that each constraint comes from, in ascending order."""
    costs: np.ndarray | None = None
    maximise: bool = False

    @staticmethod
    def of(rows: "Rows", plain: int, costs: np.ndarray | None, maximise: bool) -> "Programme":
        """Over binary variables. The first `plain` rows have no negative weight."""
        matrix, lo, hi = rows
        least = np.zeros(len(lo))
        if plain < len(lo):
            least[plain:] = matrix[plain:].minimum(0).sum(axis=1)
        # A lower bound that always holds is left out, unless it is all that the row says.
        lo = np.maximum(lo, least)
        lo = np.where((lo > least) | (lo == hi) | np.isinf(hi), lo, -np.inf)
        programme = Programme.of_rows(matrix, lo, hi)
        programme = replace(programme, costs=costs, maximise=maximise)
        if not matrix.shape[1]:  # an empty row is written with a variable of weight 0
            programme = programme.with_variables(1)
        return programme

    @staticmethod
    def of_rows(
        matrix: "sparse.csr_array | sparse.csc_array",
        lo: np.ndarray,
        hi: np.ndarray,
        *,
        lower: ArrayLike = 0,
        upper: ArrayLike = 1,
        integer: ArrayLike = True,
        costs: np.ndarray | None = None,
        maximise: bool = False,
    ) -> "Programme":
        """`lo ≤ matrix @ x ≤ hi`, with each variable from `lower` to `upper`."""
        capped = hi < np.inf
        floored = ~capped | ((lo > -np.inf) & (lo != hi))
        rows, is_floor = np.nonzero(np.c_[capped, floored])
        senses = np.where(is_floor, "G", np.where(lo == hi, "E", "L")[rows])
        rhs = np.where(is_floor, lo[rows], hi[rows]).clip(-LARGEST_BOUND, LARGEST_BOUND)
        by_row = matrix.tocsr() if len(rows) == len(lo) else matrix.tocsr()[rows]
        count = matrix.shape[1]
        return Programme(
            np.full(count, lower, dtype=float),
            np.full(count, upper, dtype=float),
            np.full(count, integer, dtype=bool),
            by_row.indptr,
            by_row.indices,
            by_row.data,
            senses,
            rhs if np.any(rhs % 1) else rhs.astype(np.int64),
            rows,
            costs,
            maximise,
        )

    def __iter__(self) -> Iterator[Constraint]:
        spans = pairwise(self.starts.tolist())
        for (a, b), sense, rhs in zip(spans, self.senses.tolist(), self.rhs.tolist(), strict=True):
            yield Constraint(self.columns[a:b], self.weights[a:b], sense, rhs)

    @property
    def variables(self) -> int:
        return len(self.lower)

    @property
    def binary(self) -> np.ndarray:
        """By variable, whether it is 0 or 1."""
        return np.asarray(self.integer & (self.lower == 0) & (self.upper == 1))

    def names(self, given: Mapping[int, str] | None = None) -> list[str]:
        """By constraint. Row i is `ci` unless it is given a name; a second bound adds `_lo`."""
        rows, given = self.rows.tolist(), given or {}
        return [
            (given.get(row) or f"c{row}") + ("_lo" if row == last else "")
            for last, row in pairwise([-1, *rows])
        ]

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """By constraint, the least and the most that its sum may be."""
        return (
            np.where(self.senses == "L", -np.inf, self.rhs),
            np.where(self.senses == "G", np.inf, self.rhs),
        )

    @property
    def matrix(self) -> "sparse.csr_array":
        from scipy import sparse

        arrays = self.weights, self.columns, self.starts
        return sparse.csr_array(arrays, shape=(len(self.rhs), self.variables))

    @property
    def objective(self) -> np.ndarray:
        return np.zeros(self.variables) if self.costs is None else self.costs.astype(float)

    def admits(self, values: np.ndarray) -> bool:
        """Whether these values meet every constraint, once the integer ones are rounded."""
        values = np.where(self.integer, np.rint(values), values)
        owners = np.repeat(np.arange(len(self.rhs)), np.diff(self.starts))
        sums = np.bincount(owners, values[self.columns] * self.weights, minlength=len(self.rhs))
        lo, hi = self.bounds
        slack = 1e-5  # a solver's tolerance, for real variables
        return bool(np.all((lo - slack <= sums) & (sums <= hi + slack)))

    def minimising(self) -> "Programme":
        """The same problem as a minimisation."""
        if self.costs is None or not self.maximise:
            return replace(self, maximise=False)
        return replace(self, costs=-self.objective, maximise=False)

    def without_rows(self) -> "Programme":
        names = "columns", "weights", "senses", "rhs", "rows"
        return replace(self, starts=self.starts[:1], **{n: getattr(self, n)[:0] for n in names})

    def with_variables(self, count: int, upper: int = 1) -> "Programme":
        """With so many more integer variables from 0 to `upper`, which cost nothing."""
        return replace(
            self,
            lower=np.pad(self.lower, (0, count)),
            upper=np.pad(self.upper, (0, count), constant_values=upper),
            integer=np.pad(self.integer, (0, count), constant_values=True),
            costs=None if self.costs is None else np.pad(self.costs, (0, count)),
        )

    def with_others(self, others: "Others", first_row: int) -> "Programme":
        """With a model's other variables after these, and its linked rows after these."""
        linked = Programme.of_rows(others.joined, others.lo, others.hi)
        placements = others.placed.shape[1]
        stand_ins = self.variables - placements
        return Programme(
            np.r_[self.lower, others.lower],
            np.r_[self.upper, others.upper],
            np.r_[self.integer, others.integer],
            np.r_[self.starts, self.starts[-1].astype(np.int64) + linked.starts[1:]],
            np.r_[self.columns, linked.columns + stand_ins],
            np.r_[self.weights, linked.weights],
            np.r_[self.senses, linked.senses],
            np.r_[self.rhs, linked.rhs],
            np.r_[self.rows, first_row + linked.rows],
            None if self.costs is None else np.r_[self.costs, others.costs],
            self.maximise,
        )

    def with_constant(self, constant: float) -> "Programme":
        """With the objective's constant as the cost of one more variable, which is fixed at 1."""
        if not constant:
            return self
        more = self.with_variables(1)
        return replace(more, lower=np.r_[self.lower, 1], costs=np.r_[self.objective, constant])

    def plus(self, more: Sequence[Constraint]) -> "Programme":
        if not more:
            return self
        columns, weights, senses, rhs = zip(*more, strict=True)
        return replace(
            self,
            starts=np.r_[self.starts, self.starts[-1] + np.cumsum([len(c) for c in columns])],
            columns=np.concatenate([self.columns, *columns]),
            weights=np.concatenate([self.weights, *weights]),
            senses=np.concatenate([self.senses, senses]),
            rhs=np.concatenate([self.rhs, rhs]),
            rows=np.r_[self.rows, self.rows.max(initial=-1) + 1 + np.arange(len(more))],
        )
