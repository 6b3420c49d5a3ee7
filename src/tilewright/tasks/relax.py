"""The linear relaxation of a model."""

from dataclasses import dataclass

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.tasks.catalogue.sources import Source, build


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
    """Solve the model with fractions of placements allowed, by HiGHS, in floating point."""
    import highspy

    model = build(puzzle, goal)
    (matrix, lo, hi), count = model.rows, model.variables
    if not count:
        feasible = (lo <= 0).all() and (hi >= 0).all()
        return (
            Relaxation("optimal", 0.0, np.zeros(0), np.zeros(len(lo)))
            if feasible
            else Relaxation("infeasible")
        )
    highs, rows = highspy.Highs(), matrix.tocsr()
    highs.silent()
    # The cells' rows keep each value below 1, and so the duals are all the rows'.
    highs.addVars(count, np.zeros(count), np.full(count, np.inf))
    highs.addRows(
        len(lo), lo, hi, rows.nnz, rows.indptr[:-1], rows.indices, rows.data.astype(float)
    )
    if model.costs is not None:
        highs.changeColsCost(count, np.arange(count), model.costs)
        highs.changeObjectiveSense(
            getattr(highspy.ObjSense, "kMaximize" if model.maximise else "kMinimize")
        )
    highs.run()
    status, found = highs.getModelStatus(), highs.getSolution()
    if status.name in ("kInfeasible", "kUnboundedOrInfeasible"):
        return Relaxation("infeasible")
    if status.name != "kOptimal":
        raise SolverFailed(f"HiGHS ended with the status {highs.modelStatusToString(status)}")
    return Relaxation(
        "optimal", highs.getObjectiveValue(), np.array(found.col_value), np.array(found.row_dual)
    )
