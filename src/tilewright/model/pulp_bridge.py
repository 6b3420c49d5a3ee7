"""The model as a PuLP problem, for constraints that `constrain` cannot state, and the way back."""

import re

import numpy as np
import pulp

from tilewright.errors import InputError
from tilewright.model.rows import Rows


def to_pulp(
    name: str, rows: Rows, plain: int, costs: np.ndarray | None, maximise: bool
) -> pulp.LpProblem:
    """The first `plain` rows have no negative weight."""
    pulp.set_v4_migration_warnings(False)
    sense = pulp.LpMaximize if maximise else pulp.LpMinimize
    problem = pulp.LpProblem(re.sub(r"\W", "_", name, flags=re.ASCII), sense)
    x = [problem.add_variable(f"x{j}", cat=pulp.LpBinary) for j in range(rows.matrix.shape[1])]
    costs = np.zeros(len(x)) if costs is None else costs
    problem.setObjective(pulp.LpAffineExpression(zip(x, costs.tolist(), strict=True)))
    matrix = rows.matrix.tocsr()
    for i, (lo, hi) in enumerate(zip(rows.lo.tolist(), rows.hi.tolist(), strict=True)):
        span = slice(matrix.indptr[i], matrix.indptr[i + 1])
        terms = zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)
        row = pulp.LpAffineExpression(
            [(x[j], weight) for j, weight in terms] or [(v, 0) for v in x[:1]]
        )
        if lo == hi:
            problem.addConstraint(row == lo, f"c{i}")
            continue
        if hi < np.inf:
            problem.addConstraint(row <= hi, f"c{i}")
        if lo > -np.inf and (lo > 0 or i >= plain or hi == np.inf):
            problem.addConstraint(row >= lo, f"c{i}_lo" if hi < np.inf else f"c{i}")
    return problem


def chosen_columns(problem: pulp.LpProblem) -> np.ndarray:
    if problem.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        raise InputError(f"the problem holds no solution: {pulp.LpSolution[problem.sol_status]}")
    ours = (v for v in problem.variables() if re.fullmatch(r"x\d+", v.name))
    return np.array([int(v.name[1:]) for v in ours if (v.value() or 0) > 0.5], dtype=np.int64)
