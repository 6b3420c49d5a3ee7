"""The linear relaxation of a model."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model.costs import WholeCosts, as_number, exact, largest_of
from tilewright.model.others import Values
from tilewright.model.programme import Programme
from tilewright.solvers.answers import most_placed
from tilewright.solvers.backends.completion import require_bounded
from tilewright.solvers.backends.highs_library import loaded, run_in_turns
from tilewright.tasks.catalogue.sources import Source, build

LARGEST_COST = 10**12
"""HiGHS gets the costs as whole numbers, scaled down to this size if they are longer."""
ROUNDING = 2.0**-50
"""Several times the relative error of one floating-point operation."""


@dataclass(frozen=True, eq=False)
class Relaxation:
    """The optimum of a model when its variables may be fractions. `relax` makes one.

    Attributes:
        status: "optimal" or "infeasible". If it is infeasible, the other fields are None.
        objective: A bound that no tiling beats. It is 0 for a model without an objective.
        values: By placement, its share from 0 to 1.
        duals: By row, cells first: how fast the objective grows with the row's bound.
        others: By name, the values of your own variables.

    Example:
        >>> tw.relax("dominoes:width=3:height=3").status
        'infeasible'
    """

    status: str
    objective: float | None = None
    values: np.ndarray | None = None
    duals: np.ndarray | None = None
    others: Values | None = None


def relax(puzzle: Source, goal: str | None = None) -> Relaxation:
    """Solve the linear relaxation, in which fractions of placements are allowed, with HiGHS.

    Args:
        puzzle: A puzzle, a model, a file or a name in the catalogue.
        goal: A goal to take the place of the puzzle's.

    Example:
        >>> tw.relax("dominoes:width=3:height=3", goal="max-area").objective
        8
    """
    model = build(puzzle, goal)
    stated, others = model.programme, model.others
    if others:
        require_bounded(others)
    placements = max(model.variables, 1)  # a model without placements has a stand-in
    whole, denominator, _ = WholeCosts.of(stated.objective)
    sign, unit = -1 if model.maximising else 1, max(1, largest_of(whole) // LARGEST_COST)
    programme = replace(
        stated,
        # The cells' rows keep each placement below 1, and so the duals are all the rows'.
        upper=np.r_[np.full(placements, np.inf), stated.upper[placements:]],
        integer=np.zeros(stated.variables, dtype=bool),
        costs=(sign * whole / unit).astype(float),
        maximise=False,
    )
    lp = loaded(programme)
    run_in_turns(lp)
    status, found = lp.getModelStatus(), lp.getSolution()
    if status.name in ("kInfeasible", "kUnboundedOrInfeasible"):
        return Relaxation("infeasible")
    if status.name != "kOptimal":
        raise SolverFailed(f"HiGHS ended with the status {lp.modelStatusToString(status)}")
    duals = np.array(found.row_dual)
    values = np.array(found.col_value)
    bound, error = _lower_bound(programme, duals, values, placements, most_placed(model))
    least = Fraction(bound - error) * unit
    # If objectives are whole this is safe, and otherwise it is within the rounding error.
    if math.ceil(least) - least <= (2 * error + 1e-9) * unit:
        least = Fraction(math.ceil(least))
    by_row = np.bincount(programme.rows, duals, minlength=model.constraints)
    scales = [np.full(len(block.rows.lo), block.scale) for block in model.blocks]
    by_row[len(model.lo) :] *= np.concatenate([np.zeros(0), *scales])
    real = others and replace(others, integer=np.zeros(others.size, dtype=bool))
    return Relaxation(
        "optimal",
        as_number(sign * least / denominator + exact(model.constant)),
        values[: model.variables],
        by_row * float(Fraction(sign * unit, denominator)),
        real.named(values[placements:]) if real else {},
    )


def _lower_bound(
    programme: Programme, duals: np.ndarray, values: np.ndarray, placements: int, most: int
) -> tuple[float, float]:
    """The bound that these duals prove, and how far rounding may have moved it.

    HiGHS's own objective is right only within its tolerances, so a tiling might beat it. Any duals
    of the right signs give a true bound, once negative reduced costs are charged to it.
    """
    lo, hi = programme.bounds
    duals = duals.clip(np.where(hi < np.inf, -np.inf, 0), np.where(lo > -np.inf, np.inf, 0))
    matrix, costs = programme.matrix, programme.objective
    reduced = costs - duals @ matrix
    placed, own = reduced[:placements], reduced[placements:]
    # Another variable is charged at its worst bound. If it has none, HiGHS's value must do.
    worst = np.where(own > 0, programme.lower[placements:], programme.upper[placements:])
    worst = np.where(np.isfinite(worst), worst, values[placements:])
    terms = np.r_[duals * programme.rhs, np.sort(placed[placed < 0])[:most], own * worst]
    sizes = (abs(costs) + abs(duals) @ abs(matrix)) * (np.diff(matrix.tocsc().indptr) + 1)
    rounded = most * sizes[:placements].max() + sizes[placements:] @ abs(values[placements:])
    return math.fsum(terms), ROUNDING * (abs(terms).sum() + rounded)
