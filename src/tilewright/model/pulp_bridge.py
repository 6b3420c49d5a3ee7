"""The model as a PuLP problem, and the way back for its solution or for what was added to it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pulp
from scipy import sparse

from tilewright.errors import InputError, quoted
from tilewright.model.expression import Comparison, Expression, new_block
from tilewright.model.names import Names
from tilewright.model.programme import Programme
from tilewright.model.variables import Terms, Variable

SENSES = {"E": pulp.LpConstraintEQ, "L": pulp.LpConstraintLE, "G": pulp.LpConstraintGE}


class Additions(NamedTuple):
    """What a PuLP problem has that its model lacks."""

    constraints: list[tuple[str | None, Comparison]]
    objective: Expression | None
    """None if the problem has none."""


def to_pulp(name: str, programme: Programme, names: Names, constant: float) -> pulp.LpProblem:
    pulp.set_v4_migration_warnings(False)
    goal = pulp.LpMaximize if programme.maximise else pulp.LpMinimize
    problem = pulp.LpProblem(re.sub(r"\W", "_", name, flags=re.ASCII), goal)
    placements = programme.variables - len(names.variables)
    x = [problem.add_variable(f"x{j}", cat=pulp.LpBinary) for j in range(placements)]
    for j, own_name in enumerate(names.variables, placements):
        lower, upper = (
            float(bound[j]) if np.isfinite(bound[j]) else None
            for bound in (programme.lower, programme.upper)
        )
        kind = pulp.LpInteger if programme.integer[j] else pulp.LpContinuous
        x.append(problem.add_variable(own_name, lower, upper, kind))
    costs = zip(x, programme.objective.tolist(), strict=True)
    problem.setObjective(pulp.LpAffineExpression(costs, constant))
    for row_name, (columns, weights, sense, rhs) in zip(names.constraints, programme, strict=True):
        terms = [(x[j], w) for j, w in zip(columns.tolist(), weights.tolist(), strict=True)]
        row = pulp.LpAffineExpression(terms or [(x[0], 0)])
        problem.addConstraint(pulp.LpConstraint(row, SENSES[sense], row_name, rhs))
    return problem


def is_maximum(problem: pulp.LpProblem) -> bool:
    return bool(problem.sense == pulp.LpMaximize)


def solution_of(problem: pulp.LpProblem, others: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The placements that are used, and the values of the variables with these names."""
    if problem.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        raise InputError(f"the problem holds no solution: {pulp.LpSolution[problem.sol_status]}")
    values = {each.name: each.value() for each in problem.variables()}
    used = (name for name, value in values.items() if (value or 0) > 0.5)
    columns = [int(name[1:]) for name in used if re.fullmatch(r"x\d+", name)]
    return np.array(columns, dtype=np.int64), np.array(list(map(values.get, others)), dtype=float)


def additions(
    problem: pulp.LpProblem, programme: Programme, names: Names, known: Sequence[Variable]
) -> Additions:
    """`known` are the blocks of the programme's variables, the placements first."""
    if not isinstance(problem, pulp.LpProblem):
        raise InputError(f"with_pulp takes a PuLP problem, not {type(problem).__name__}")
    if problem.sos1 or problem.sos2:
        raise InputError("special ordered sets cannot be taken in; state them with binaries")
    reader = _Reader(problem, programme, names, known)
    rows = dict(problem.constraints)
    for name, (columns, weights, sense, rhs) in zip(names.constraints, programme, strict=True):
        row = rows.pop(name, None)
        stated = dict(zip(columns.tolist(), weights.tolist(), strict=True))
        if row is None or (reader.weights(row), row.sense, -row.constant) != (
            stated,
            SENSES[sense],
            rhs,
        ):
            raise InputError(
                f"the problem {'lacks' if row is None else 'changes'} the constraint {name}; "
                "with_pulp takes in only what was added to this model's to_pulp()"
            )
    unnamed = [row for name, row in rows.items() if re.fullmatch(r"_C\d+", name)]
    constraints: list[tuple[str | None, Comparison]] = [
        (name, reader.comparison([row]))
        for name, row in rows.items()
        if not re.fullmatch(r"_C\d+", name)
    ]
    for comparison in reader.comparison(unnamed), reader.narrower_bounds():
        if len(comparison.lo):
            constraints.append((None, comparison))
    objective = problem.objective
    if objective is None or not (objective.constant or any(objective.values())):
        return Additions(constraints, None)
    terms = reader.terms([reader.weights(objective)])
    return Additions(constraints, Expression(terms, np.array([float(objective.constant)]), True))


class _Reader:
    """Numbers PuLP's variables: first the model's own, then the new ones."""

    def __init__(
        self, problem: pulp.LpProblem, programme: Programme, names: Names, known: Sequence[Variable]
    ) -> None:
        own = [*(f"x{j}" for j in range(known[0].size)), *names.variables]
        self._columns = {name: j for j, name in enumerate(own)}
        self._programme, self._blocks = programme, list(known)
        self._old: list[pulp.LpVariable] = []
        seen = set()
        for each in problem.variables():
            if each.name in seen:
                raise InputError(f"two variables are called {quoted(each.name[:40])}; rename one")
            seen.add(each.name)
            if each.name in self._columns:
                self._old.append(each)
            elif each.name != "__dummy":  # PuLP adds this to an objective without variables
                kind = "real" if each.cat == pulp.LpContinuous else "integer"
                self._columns[each.name] = len(self._columns)
                self._blocks.append(new_block(each.name, kind, each.lowBound, each.upBound, None))
        self._starts = np.cumsum([0, *(block.size for block in self._blocks)])

    def weights(self, row: pulp.LpAffineExpression | pulp.LpConstraint) -> dict[int, float]:
        """By column."""
        return {self._columns[v.name]: w for v, w in row.items() if w and v.name != "__dummy"}

    def terms(self, rows: Sequence[dict[int, float]]) -> Terms:
        """Over only those blocks that the rows use."""
        columns = np.array([j for row in rows for j in row], dtype=np.int64)
        weights = np.array([weight for row in rows for weight in row.values()], dtype=float)
        owners = np.searchsorted(self._starts, columns, side="right") - 1
        used, owner = np.unique(owners, return_inverse=True)
        blocks = tuple(self._blocks[number] for number in used.tolist())
        starts = np.cumsum([0, *(block.size for block in blocks)])
        columns += starts[owner] - self._starts[owners]
        arrays = weights, columns, np.cumsum([0, *map(len, rows)])
        return Terms(blocks, sparse.csr_array(arrays, shape=(len(rows), starts[-1])))

    def comparison(self, rows: Iterable[pulp.LpConstraint]) -> Comparison:
        rows = list(rows)
        bound = np.array([-row.constant for row in rows], dtype=float)
        senses = np.array([row.sense for row in rows])
        lo = np.where(senses == pulp.LpConstraintLE, -np.inf, bound)
        hi = np.where(senses == pulp.LpConstraintGE, np.inf, bound)
        return Comparison(self.terms(list(map(self.weights, rows))), lo, hi, len(rows) == 1)

    def narrower_bounds(self) -> Comparison:
        """Rows for the model's own variables whose bounds were narrowed, as by `fixValue`."""
        programme, rows, bounds = self._programme, [], []
        for each in self._old:
            j = self._columns[each.name]
            lower = -np.inf if each.lowBound is None else each.lowBound
            upper = np.inf if each.upBound is None else each.upBound
            other_kind = (each.cat != pulp.LpContinuous) != programme.integer[j]
            if other_kind or lower < programme.lower[j] or upper > programme.upper[j]:
                raise InputError(
                    f"the problem changes the kind of {each.name} or widens its bounds; "
                    "with_pulp takes in only what was added to this model's to_pulp()"
                )
            if (lower, upper) != (programme.lower[j], programme.upper[j]):
                rows.append({j: 1.0})
                bounds.append((lower, upper))
        lo, hi = np.array(bounds, dtype=float).reshape(-1, 2).T
        return Comparison(self.terms(rows), lo, hi)
