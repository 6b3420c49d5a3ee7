"""A model's mathematics row by row, in the form that files and outside solvers take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from tilewright.model.model import Model

LARGEST_BOUND = 10**15  # solvers read much larger numbers as infinite


class Constraint(NamedTuple):
    """`weights @ x[columns]` is equal to (E), at most (L) or at least (G) `rhs`."""

    columns: np.ndarray
    weights: np.ndarray
    sense: str
    rhs: int


@dataclass(frozen=True, eq=False)
class Programme:
    """Constraints over binary variables, as compressed rows. It needs only numpy to unpickle.

    Not every reader takes a row with two bounds, so such a row of the model is two constraints.
    """

    variables: int
    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    senses: np.ndarray
    rhs: np.ndarray
    rows: np.ndarray
    """The model's row that each constraint comes from, in ascending order."""
    costs: np.ndarray | None
    maximise: bool

    @staticmethod
    def of(model: "Model") -> "Programme":
        matrix, lo, hi = model.rows
        least = np.r_[np.zeros(len(model.lo)), model.side.matrix.minimum(0).sum(axis=1)]
        lo = np.maximum(lo, least)
        capped = np.isfinite(hi)
        floored = ~capped | ((lo > least) & (lo != hi))
        rows, is_floor = np.nonzero(np.c_[capped, floored])
        senses = np.where(is_floor, "G", np.where(lo == hi, "E", "L")[rows])
        rhs = np.where(is_floor, lo[rows], hi[rows]).clip(-LARGEST_BOUND, LARGEST_BOUND)
        by_row = matrix.tocsr() if len(rows) == len(lo) else matrix.tocsr()[rows]
        return Programme(
            max(model.variables, 1),  # an empty row is written with a variable of weight 0
            by_row.indptr,
            by_row.indices,
            by_row.data,
            senses,
            rhs.astype(np.int64),
            rows,
            model.costs if model.variables else None,
            model.maximise,
        )

    def __iter__(self) -> Iterator[Constraint]:
        spans = pairwise(self.starts.tolist())
        for (a, b), sense, rhs in zip(spans, self.senses.tolist(), self.rhs.tolist(), strict=True):
            yield Constraint(self.columns[a:b], self.weights[a:b], sense, rhs)

    @property
    def names(self) -> list[str]:
        """Row i is `ci`, and the second of its two bounds is `ci_lo`."""
        rows = self.rows.tolist()
        return [f"c{row}_lo" if row == last else f"c{row}" for last, row in pairwise([-1, *rows])]

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return (
            np.where(self.senses == "L", -np.inf, self.rhs),
            np.where(self.senses == "G", np.inf, self.rhs),
        )

    @property
    def objective(self) -> np.ndarray:
        return np.zeros(self.variables) if self.costs is None else self.costs.astype(float)

    def admits(self, solution: np.ndarray) -> bool:
        """Whether these columns meet every constraint."""
        running = np.r_[0, np.cumsum(np.isin(self.columns, solution) * self.weights)]
        sums, (lo, hi) = np.diff(running[self.starts]), self.bounds
        return bool(np.all((lo <= sums) & (sums <= hi)))

    def minimising(self) -> "Programme":
        """The same problem as a minimisation."""
        if self.costs is None or not self.maximise:
            return replace(self, maximise=False)
        return replace(self, costs=-self.objective, maximise=False)

    def emptied(self) -> "Programme":
        names = "columns", "weights", "senses", "rhs", "rows"
        return replace(self, starts=self.starts[:1], **{n: getattr(self, n)[:0] for n in names})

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
