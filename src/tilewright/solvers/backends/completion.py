"""Values for a model's other variables once the placements are chosen, found by HiGHS.

That gives a tiling without values its values. It also cleans up a solver's answer: the solver may
take 0.999999 for 1, and let a real variable profit from the difference.
"""

import numpy as np

from tilewright.errors import InputError, SolverFailed
from tilewright.model.others import Others
from tilewright.model.programme import Constraint, Programme
from tilewright.solvers.backends.bounds import bounded
from tilewright.solvers.backends.digits import in_digits
from tilewright.solvers.backends.highs_library import loaded, run_in_turns, solution_of

TIGHT = 1e-9
"""The tolerance here, so that every backend agrees on which tilings meet a row of real numbers."""
OPTIONS = {"mip_rel_gap": 0.0, "mip_abs_gap": 0.0} | dict.fromkeys(
    ["mip_feasibility_tolerance", "primal_feasibility_tolerance"], TIGHT
)


def cleaned(others: Others, columns: np.ndarray, values: np.ndarray) -> np.ndarray | None:
    """A solver's values, made exact. None if no values suit these placements after all."""
    values = others.rounded(values)
    if not others.integer.all():
        polished = _solved(others, columns, np.where(others.integer, values, np.nan))
        values = values if polished is None else polished
    if not others.fault(columns, values, 10 * TIGHT):
        return values
    return completed(others, columns)


def completed(
    others: Others, columns: np.ndarray, given: np.ndarray | None = None
) -> np.ndarray | None:
    """The best values for these placements, or None if there are none. NaN in `given` is open."""
    return _solved(others, columns, np.full(others.size, np.nan) if given is None else given)


def _solved(others: Others, columns: np.ndarray, given: np.ndarray) -> np.ndarray | None:
    if not others.size:
        return None if others.fault(columns, given, TIGHT) else given
    used, is_open = others.placed[:, columns].sum(axis=1), np.isnan(given)
    least_cost = abs(others.costs[others.costs != 0]).min(initial=1)
    programme = Programme.of_rows(
        others.matrix,
        others.lo - used,
        others.hi - used,
        lower=np.where(is_open, others.lower, given),
        upper=np.where(is_open, others.upper, given),
        integer=others.integer & is_open,
        costs=others.costs / max(least_cost, abs(others.costs).max() / 1e12),
        maximise=others.maximise,
    )
    if programme.integer.any():
        programme = in_digits(bounded(programme))
    highs = loaded(programme, **OPTIONS)
    run_in_turns(highs)
    if (values := solution_of(highs)) is not None:
        values = others.rounded(values[: others.size])
        tidy = values.round(9)  # so that 2.0000000000000036 is shown as 2
        values = np.where(np.isclose(values, tidy, rtol=1e-13, atol=1e-14), tidy, values)
        return np.asarray(values.clip(others.lower, others.upper) + 0.0)
    if highs.getModelStatus().name not in ("kInfeasible", "kUnboundedOrInfeasible"):
        raise SolverFailed(f"HiGHS could not complete a tiling: {highs.getModelStatus().name}")
    return None


def require_bounded(others: Others) -> None:
    """Refuse an objective that some direction improves for ever, whatever the placements are."""
    gains = others.costs if others.maximise else -others.costs
    may_fall, may_rise = np.isinf(others.lower), np.isinf(others.upper)
    if not np.any((may_rise & (gains > 0)) | (may_fall & (gains < 0))):
        return
    gains = gains / abs(gains[(may_fall | may_rise) & (gains != 0)]).min()
    directions = Programme.of_rows(
        others.matrix,
        np.where(np.isinf(others.lo), -np.inf, 0),
        np.where(np.isinf(others.hi), np.inf, 0),
        lower=np.where(may_fall, -np.inf, 0),
        upper=np.where(may_rise, np.inf, 0),
        integer=False,
    )
    improving = Constraint(np.flatnonzero(gains), gains[gains != 0], "G", 1)
    highs = loaded(directions.plus([improving]))
    highs.run()
    if (direction := solution_of(highs)) is not None:
        column = int(np.argmax(gains * direction))
        way, bound = ("rising", "an upper") if direction[column] > 0 else ("falling", "a lower")
        raise InputError(
            f"the objective is unbounded: nothing keeps {others.variable_name(column)} from {way} "
            f"for ever; give it {bound} bound, or a constraint"
        )
