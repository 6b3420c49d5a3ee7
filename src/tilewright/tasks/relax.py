"""The linear relaxation of a model."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model.costs import WholeCosts, as_number, largest_of
from tilewright.model.programme import Programme
from tilewright.solvers.answers import most_placed
from tilewright.solvers.backends.highs_library import loaded
from tilewright.tasks.catalogue.sources import Source, build

LARGEST_COST = 10**12
"""HiGHS gets the costs as whole numbers, scaled down to this size if they are longer."""
ROUNDING = 2.0**-50
"""Several times the relative error of one floating-point operation."""


@dataclass(frozen=True, eq=False)
class Relaxation:
    status: str
    """optimal or infeasible. The other fields are None if it is infeasible."""
    objective: float | None = None
    """No tiling does better. It is 0 for a model without costs."""
    values: np.ndarray | None = None
    """By placement, from 0 to 1."""
    duals: np.ndarray | None = None
    """By row, cells first: how fast the objective grows with the row's bound."""


def relax(puzzle: Source, goal: str | None = None) -> Relaxation:
    """Solve the linear relaxation, in which fractions of placements are allowed, with HiGHS.

    Args:
        puzzle: A puzzle, a model, a file or a name in the catalogue.
        goal: A goal to take the place of the puzzle's.

    Example:
        >>> import tilewright as tw
        >>> tw.relax("dominoes:width=3:height=3", goal="max-area").objective
        8
    """
    model = build(puzzle, goal)
    if not model.variables:
        _, lo, hi = model.rows
        if (lo <= 0).all() and (hi >= 0).all():
            return Relaxation("optimal", 0, np.zeros(0), np.zeros(len(lo)))
        return Relaxation("infeasible")
    stated = model.programme
    whole, denominator = WholeCosts.of(stated.objective)
    sign, unit = -1 if model.maximise else 1, max(1, largest_of(whole) // LARGEST_COST)
    programme = replace(
        stated,
        # The cells' rows keep each placement below 1, and so the duals are all the rows'.
        upper=np.full(stated.variables, np.inf),
        integer=np.zeros(stated.variables, dtype=bool),
        costs=(sign * whole / unit).astype(float),
        maximise=False,
    )
    lp = loaded(programme)
    lp.run()
    status, found = lp.getModelStatus(), lp.getSolution()
    if status.name in ("kInfeasible", "kUnboundedOrInfeasible"):
        return Relaxation("infeasible")
    if status.name != "kOptimal":
        raise SolverFailed(f"HiGHS ended with the status {lp.modelStatusToString(status)}")
    duals = np.array(found.row_dual)
    bound, error = _lower_bound(programme, duals, most_placed(model))
    least = Fraction(bound - error) * unit
    if math.ceil(least) - least <= (2 * error + 1e-9) * unit:
        least = Fraction(math.ceil(least))  # objectives are whole, so this is safe, and tidier
    by_row = np.bincount(programme.rows, duals, minlength=model.constraints)
    return Relaxation(
        "optimal",
        as_number(sign * least / denominator),
        np.array(found.col_value),
        by_row * float(Fraction(sign * unit, denominator)),
    )


def _lower_bound(programme: Programme, duals: np.ndarray, most: int) -> tuple[float, float]:
    """The bound that these duals prove, and how far rounding may have moved it.

    HiGHS's own objective is right only within its tolerances, so a tiling might beat it. Any duals
    of the right signs give a true bound, once negative reduced costs are charged to it.
    """
    lo, hi = programme.bounds
    duals = duals.clip(np.where(hi < np.inf, -np.inf, 0), np.where(lo > -np.inf, np.inf, 0))
    matrix, costs = programme.matrix, programme.objective
    reduced = costs - duals @ matrix
    terms = np.r_[duals * programme.rhs, np.sort(reduced[reduced < 0])[:most]]
    sizes = (abs(costs) + abs(duals) @ abs(matrix)) * (np.bincount(programme.columns).max() + 1)
    return math.fsum(terms), ROUNDING * (abs(terms).sum() + most * sizes.max())
