"""The exact optimum from a solver that can tell only so many digits of the costs apart.

Short costs take one stage. Longer ones are taken a few digits at a time, the leading digits first:

1. Write the costs as `unit * coarse + rest`, and minimise `coarse @ x`. Let its bound be `least`.
2. The rests of a solution add up to little, so a solution as good as the best so far has
   `coarse @ x = least + excess` for a small whole `excess`. Add that variable and that row.
3. What remains to be minimised is `unit * excess + rest @ x`, whose costs are shorter. Repeat.

Each stage's bound gives a safe bound on the true objective, and the last stage's is exact. CP-SAT
needs the stages too: it computes in integers, but the LP that gives its bounds does not.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from tilewright.model.costs import (
    TRUSTED_SPREAD,
    Rounded,
    integers,
    largest_of,
    least_sum,
    step_of,
)
from tilewright.model.programme import Constraint, Programme
from tilewright.solvers.backends.digits import HEAVY

REAL_TOLERANCE = 1e-5
"""Of an optimum with real variables, in units of the one that costs least."""
REAL_SPREAD = 10**9


@dataclass(frozen=True, eq=False)
class Stage:
    """Minimise `offset + costs @ variables` over the rows of `constraints`."""

    constraints: Programme
    costs: np.ndarray
    """Whole numbers of any size, one for each variable."""
    placements: int
    """How many of the variables are placements. They come first."""
    most_placed: int
    """No solution has more placements than this."""
    offset: int = 0

    @cached_property
    def _rounded(self) -> Rounded:
        fits = largest_of(self.costs) // step_of(self.costs) <= TRUSTED_SPREAD
        return Rounded.of(self.costs, TRUSTED_SPREAD if fits else HEAVY)

    @property
    def is_last(self) -> bool:
        return not self._rounded.rest.any()

    def enough(self, reported: float) -> int:
        """A solution that costs no more than this is optimal."""
        return self.bound(reported)

    @property
    def programme(self) -> Programme:
        """What the solver is given. A maximum stays a maximum, for its log and its options."""
        return replace(self.constraints, costs=self._sign * self._rounded.coarse.astype(float))

    def bound(self, reported: float) -> int:
        """The bound on the true objective that follows from the solver's bound on `programme`."""
        return self.offset + self._rounded.unit * self._least(reported) + self._least_rest

    def unrounded(self, reported: float) -> float:
        """The same bound with its fraction, as a paper would quote it. It proves nothing."""
        return self.offset + self._rounded.unit * self._sign * reported + self._least_rest

    def next(self, reported: float, best: int) -> "Stage":
        """The stage after this, given its last bound and the best true objective so far."""
        unit, coarse, rest = self._rounded
        least, most_excess = self._least(reported), (best - self.bound(reported)) // unit
        columns = np.flatnonzero(coarse)
        constraints, weights = self.constraints, coarse[columns]
        costs = rest.tolist()
        if most_excess > 0:
            columns, weights = np.append(columns, constraints.variables), np.append(weights, -1)
            constraints = constraints.with_variables(1, most_excess)
            costs.append(unit)
        # "At most" is enough, since minimising makes the excess no larger than it must be.
        constraints = constraints.plus([Constraint(columns, weights, "L", least)])
        offset = self.offset + unit * least
        return replace(self, constraints=constraints, costs=integers(costs), offset=offset)

    @property
    def _sign(self) -> int:
        return -1 if self.constraints.maximise else 1

    @cached_property
    def _step(self) -> int:
        return step_of(self._rounded.coarse)

    def _least(self, reported: float) -> int:
        """The solver's bound, less its tolerance, rounded up to a sum that the costs can make."""
        steps = self._sign * reported / self._step
        tolerance = min(0.5, 1e-3 + 1e-6 * abs(steps))
        if abs(steps) > 1e14:  # a float no longer holds the last digit
            tolerance = 1e-13 * abs(steps)
        return self._step * int(np.ceil(steps - tolerance))

    @cached_property
    def _least_rest(self) -> int:
        rest, least = self._rounded.rest, 0
        for j in self.placements + np.flatnonzero(rest[self.placements :]):
            end = self.constraints.lower[j] if rest[j] > 0 else self.constraints.upper[j]
            least += int(rest[j]) * int(end)
        return least + least_sum(rest[: self.placements], self.most_placed)


@dataclass(frozen=True, eq=False)
class RealStage:
    """The one stage of an objective that has real variables, and so no whole steps."""

    constraints: Programme
    costs: np.ndarray

    @cached_property
    def _scale(self) -> tuple[int, bool]:
        """The cost that the solver is given as 1, and whether it can tell that beside the rest."""
        sizes, integer = abs(self.costs), self.constraints.integer
        units = [*sizes[~integer].tolist(), largest_of(sizes[integer])]
        unit, largest = min(filter(None, units)), largest_of(sizes)
        is_trusted = largest <= unit * REAL_SPREAD and not integer[sizes > 0].all()
        return max(unit, largest // REAL_SPREAD), is_trusted

    @property
    def programme(self) -> Programme:
        sign = -1 if self.constraints.maximise else 1
        return replace(self.constraints, costs=(sign * self.costs / self._scale[0]).astype(float))

    def bound(self, reported: float) -> Fraction:
        return self._moved(reported, -1)

    def enough(self, reported: float) -> Fraction:
        return self._moved(reported, 1 if self._scale[1] else -1)

    def unrounded(self, reported: float) -> float:
        return (-reported if self.constraints.maximise else reported) * self._scale[0]

    def _moved(self, reported: float, way: int) -> Fraction:
        least = -reported if self.constraints.maximise else reported
        return Fraction(least + way * (REAL_TOLERANCE + 1e-9 * abs(least))) * self._scale[0]


def first_stage(
    programme: Programme, costs: np.ndarray, placements: int, most_placed: int
) -> Stage | RealStage:
    """Rounding the cost of a variable without bounds has an error without bounds."""
    priced = costs != 0
    is_short = largest_of(costs) // step_of(costs) <= TRUSTED_SPREAD
    is_bounded = np.isfinite((programme.upper - programme.lower)[priced]).all()
    if programme.integer[priced].all() and (is_short or is_bounded):
        return Stage(programme, costs, placements, most_placed)
    return RealStage(programme, costs)
