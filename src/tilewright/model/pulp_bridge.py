"""The model as a PuLP problem, for constraints that `constrain` cannot state, and the way back."""

import re

import numpy as np
import pulp

from tilewright.errors import InputError
from tilewright.model.programme import Programme

SENSES = {"E": pulp.LpConstraintEQ, "L": pulp.LpConstraintLE, "G": pulp.LpConstraintGE}


def to_pulp(name: str, programme: Programme) -> pulp.LpProblem:
    pulp.set_v4_migration_warnings(False)
    goal = pulp.LpMaximize if programme.maximise else pulp.LpMinimize
    problem = pulp.LpProblem(re.sub(r"\W", "_", name, flags=re.ASCII), goal)
    x = [problem.add_variable(f"x{j}", cat=pulp.LpBinary) for j in range(programme.variables)]
    problem.setObjective(pulp.LpAffineExpression(zip(x, programme.objective.tolist(), strict=True)))
    for row_name, (columns, weights, sense, rhs) in zip(programme.names, programme, strict=True):
        terms = [(x[j], w) for j, w in zip(columns.tolist(), weights.tolist(), strict=True)]
        row = pulp.LpAffineExpression(terms or [(x[0], 0)])
        problem.addConstraint(pulp.LpConstraint(row, SENSES[sense], row_name, rhs))
    return problem


def chosen_columns(problem: pulp.LpProblem) -> np.ndarray:
    if problem.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        raise InputError(f"the problem holds no solution: {pulp.LpSolution[problem.sol_status]}")
    ours = (v for v in problem.variables() if re.fullmatch(r"x\d+", v.name))
    return np.array([int(v.name[1:]) for v in ours if (v.value() or 0) > 0.5], dtype=np.int64)
