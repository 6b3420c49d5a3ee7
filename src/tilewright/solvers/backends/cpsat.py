"""CP-SAT, through the layer under ortools' `cp_model`, which loads in bulk and needs no pandas."""

import math
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.errors import InputError, SolverFailed, printable
from tilewright.model.costs import TRUSTED_SPREAD
from tilewright.model.programme import Programme
from tilewright.solvers.backends.bounds import bounded
from tilewright.solvers.backends.job import Job, run_backend
from tilewright.solvers.backends.job import refusal as backend_refusal
from tilewright.solvers.backends.options import wrong_value
from tilewright.solvers.contract import Offer, Request, Stop
from tilewright.solvers.outline import SMALL_MODEL, outline_of

if TYPE_CHECKING:
    from tilewright.model.model import Model

TAKES_VARIABLES = True
# With any of these, enumeration loses solutions and still reports success.
RESERVED_FOR_LISTING = (
    "num_workers",
    "num_search_workers",
    "interleave_search",
    "fill_tightened_domains_in_response",
)
RESERVED = ("enumerate_all_solutions", "keep_all_feasible_solutions_in_presolve")
SAFE = """
    random_seed permute_* randomize_search search_branching initial_polarity use_phase_saving
    restart_* clause_cleanup_* linearization_level cut_level max_num_cuts add_*_cuts
    cp_model_presolve cp_model_probing_level max_presolve_iterations symmetry_level
    max_time_in_seconds max_deterministic_time max_number_of_conflicts max_memory_in_mb log_*
"""
SAFE_UNLESS_LISTING = """
    num_workers num_search_workers interleave_search subsolvers ignore_subsolvers use_lns
    use_feasibility_jump use_feasibility_pump use_rins_lns use_sat_inprocessing optimize_with_core
    optimize_with_lb_tree_search absolute_gap_limit relative_gap_limit stop_after_first_solution
"""
HEDGED_MODEL = 1_000_000
"""In non-zeros. Up to this size it joins even a search that is likely to do better."""
UNBOUNDED = 2**62


def _solve(job: Job) -> Stop:
    from ortools.sat.python import cp_model_helper as sat

    best: float | None = None

    class Listener(sat.SolutionCallback):
        def OnSolutionCallback(self) -> None:
            nonlocal best
            response = self.Response()
            best = response.objective_value
            job.meter.searched(response.num_branches)
            job.found(list(response.solution))
            if job.is_repeating:
                self.StopSearch()

    def hear_bound(bound: float) -> None:
        # A bound that meets the best solution ends the run, so it waits for the last figures.
        if bound != best:
            job.bounded(bound)

    job.meter.leave_root()  # it does not say when it first branches
    solver, listener = sat.SolveWrapper(), Listener()
    solver.set_parameters(_parameters(job))
    solver.add_solution_callback(listener)
    solver.add_best_bound_callback(hear_bound)
    proto = proto_of(job.programme)
    if job.start:
        proto.solution_hint.vars.extend(job.start)
        proto.solution_hint.values.extend([1] * len(job.start))
    job.loaded()
    response = solver.solve(proto)
    job.meter.searched(response.num_branches, ended=True)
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
    reserved = RESERVED + RESERVED_FOR_LISTING if job.listing else RESERVED
    safe = SAFE if job.listing else SAFE + SAFE_UNLESS_LISTING
    for key, text in job.options("CP-SAT", known, reserved, safe).items():
        if len(text.split()) != 1 or not parameters.merge_text_format(f"{key}: {text}"):
            raise wrong_value(key, text)
    return parameters


def proto_of(programme: Programme) -> Any:
    """The programme as CP-SAT's model. All of its numbers must be whole."""
    from ortools.sat.python import cp_model_helper as sat

    proto, binary = sat.CpModelProto(), programme.binary
    zero_or_one = sat.IntegerVariableProto()
    zero_or_one.domain.extend([0, 1])
    proto.variables.extend([zero_or_one] * programme.variables)
    for j in np.flatnonzero(~binary).tolist():
        domain = proto.variables[j].domain
        domain[0], domain[1] = int(programme.lower[j]), int(programme.upper[j])
    all_binary = binary.all()
    for columns, weights, sense, rhs in programme:
        constraint = proto.constraints.add()
        plain = rhs == 1 and sense != "G" and (weights == 1).all()
        if sense == "E" and rhs % 1:
            constraint.bool_or.literals.extend([])  # no whole sum is equal to it
        elif plain and (all_binary or binary[columns].all()):
            kind = constraint.exactly_one if sense == "E" else constraint.at_most_one
            kind.literals.extend(columns.tolist())
        else:
            constraint.linear.vars.extend(columns.tolist())
            constraint.linear.coeffs.extend(weights.astype(np.int64).tolist())
            lo, hi = -UNBOUNDED if sense == "L" else rhs, UNBOUNDED if sense == "G" else rhs
            constraint.linear.domain.extend([math.ceil(lo), math.floor(hi)])
    if programme.costs is not None:
        costs = programme.minimising().objective  # CP-SAT only minimises
        proto.objective.vars.extend(list(range(programme.variables)))
        proto.objective.coeffs.extend(costs.astype(np.int64).tolist())
        proto.objective.scaling_factor = -1 if programme.maximise else 1
    return proto


def refusal(model: "Model", request: Request) -> str | None:
    others = model.others
    if cause := backend_refusal(model, request):
        return cause
    if others is None:
        return None
    if not others.integer.all():
        name = others.variable_name(int(others.integer.argmin()))
        return f'takes no real variable, such as {name}; give it kind="integer", or use highs'
    if not others.is_whole.all():
        return "takes only weights of up to 12 digits; round them, or use highs"
    programme = bounded(model.programme)
    reach = np.maximum(abs(programme.lower), abs(programme.upper))
    if not np.isfinite(reach).all():
        name = others.variable_name(int(reach[-others.size :].argmax()))
        return f"needs a lower and an upper bound for {name}; give them, or use highs"
    largest_row = (abs(programme.matrix) @ reach).max(initial=0)
    if max(largest_row, TRUSTED_SPREAD * reach[programme.objective != 0].sum()) >= UNBOUNDED / 2:
        return "computes in 64 bits, which these bounds and weights overflow; use highs"
    return None


def offer(model: "Model", request: Request) -> Offer | None:
    """It does much better with several threads, so it asks for all but one core."""
    offer = Offer("it learns from dead ends", workers=max(1, request.workers - 1))
    if model.others:
        return offer
    outline, is_small = outline_of(model, request), model.variables <= SMALL_MODEL
    if request.options:
        is_meant = request.task == "optimise" and is_small
        return offer._replace(workers=request.workers) if is_meant else None
    if request.task == "optimise":
        return offer._replace(after=5) if is_small or model.seams else None
    if request.task != "first" or outline.is_jigsaw:
        return None
    if not outline.is_open:
        return offer._replace(after=10, share=0.25) if model.nonzeros <= HEDGED_MODEL else None
    # `windows` takes no marked sides, and does badly with rows that tie distant placements.
    return offer._replace(after=1 if len(model.side.lo) or model.seams else 10)


run = partial(run_backend, "CP-SAT", _solve, exact=True)
version = partial(metadata.version, "ortools")
