"""CP-SAT, through the layer under ortools' `cp_model`, which loads in bulk and needs no pandas."""

from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from tilewright.errors import InputError, SolverFailed, printable
from tilewright.formats.programme import Programme
from tilewright.solvers.backends.job import Job, chosen, run_backend, wrong_value
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.contract import Stop

# With any of these, enumeration loses solutions and still reports success.
RESERVED_FOR_LISTING = (
    "num_workers",
    "num_search_workers",
    "interleave_search",
    "fill_tightened_domains_in_response",
)
RESERVED = ("enumerate_all_solutions", "keep_all_feasible_solutions_in_presolve")
UNBOUNDED = 2**62


def _solve(job: Job) -> Stop:
    from ortools.sat.python import cp_model_helper as sat

    class Listener(sat.SolutionCallback):
        def OnSolutionCallback(self) -> None:
            job.found(chosen(list(self.Response().solution)))

    solver, listener = sat.SolveWrapper(), Listener()
    solver.set_parameters(_parameters(job))
    solver.add_solution_callback(listener)
    solver.add_best_bound_callback(job.bounded)
    proto = _proto(job.programme)
    if job.start:
        proto.solution_hint.vars.extend(job.start)
        proto.solution_hint.values.extend([1] * len(job.start))
    job.loaded()
    response = solver.solve(proto)
    status = response.status.name
    if status == "MODEL_INVALID":
        error = InputError if job.request.options else SolverFailed
        raise error(f"CP-SAT refused to start: {printable(response.solution_info[:200])}")
    if status in ("OPTIMAL", "FEASIBLE"):
        job.bounded(response.best_objective_bound)
    return "done" if status in ("OPTIMAL", "INFEASIBLE") else "limit"


def _parameters(job: Job) -> Any:
    from ortools.sat.python import cp_model_helper as sat

    parameters = sat.SatParameters()
    parameters.catch_sigint_signal = False
    parameters.log_search_progress = job.request.log
    parameters.random_seed = job.seed
    parameters.absolute_gap_limit = 0
    parameters.enumerate_all_solutions = job.listing
    parameters.num_workers = 1 if job.listing else job.request.workers
    known = [name for name, field in vars(type(parameters)).items() if isinstance(field, property)]
    reserved = RESERVED + RESERVED_FOR_LISTING * job.listing
    for key, text in job.options("CP-SAT", known, reserved).items():
        if len(text.split()) != 1 or not parameters.merge_text_format(f"{key}: {text}"):
            raise wrong_value(key, text)
    return parameters


def _proto(programme: Programme) -> Any:
    from ortools.sat.python import cp_model_helper as sat

    proto = sat.CpModelProto()
    binary = sat.IntegerVariableProto()
    binary.domain.extend([0, 1])
    proto.variables.extend([binary] * programme.variables)
    for columns, weights, sense, rhs in programme:
        constraint = proto.constraints.add()
        if rhs == 1 and sense != "G" and (weights == 1).all():
            kind = constraint.exactly_one if sense == "E" else constraint.at_most_one
            kind.literals.extend(columns.tolist())
        else:
            constraint.linear.vars.extend(columns.tolist())
            constraint.linear.coeffs.extend(weights.astype(np.int64).tolist())
            lo, hi = -UNBOUNDED if sense == "L" else rhs, UNBOUNDED if sense == "G" else rhs
            constraint.linear.domain.extend([lo, hi])
    if programme.costs is not None:
        _set_objective(proto.objective, programme)
    return proto


def _set_objective(objective: Any, programme: Programme) -> None:
    """CP-SAT minimises integers. Other costs are rounded, and its bound widened by the error."""
    costs = programme.minimising().objective
    factor = 1.0
    if np.any(costs % 1):
        factor = min(2.0**20, 2.0**60 / abs(costs).sum())
        most_placements = min(programme.variables, len(programme.rhs))
        objective.offset = -0.5 * most_placements
    objective.vars.extend(list(range(programme.variables)))
    objective.coeffs.extend(np.rint(costs * factor).astype(np.int64).tolist())
    objective.scaling_factor = (-1 if programme.maximise else 1) / factor


run = partial(run_backend, "CP-SAT", _solve, exact=True)
version = partial(metadata.version, "ortools")
