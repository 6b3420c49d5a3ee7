"""HiGHS, through highspy."""

from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model.programme import Programme
from tilewright.solvers.backends import cpsat
from tilewright.solvers.backends.cuts import list_by_cuts
from tilewright.solvers.backends.highs_library import load, solution_of
from tilewright.solvers.backends.job import Job, run_backend
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.backends.options import typed, wrong_value
from tilewright.solvers.contract import Offer, Request, Stop
from tilewright.solvers.outline import SMALL_MODEL, outline_of

if TYPE_CHECKING:
    from highspy import Highs

    from tilewright.model.model import Model

TAKES_VARIABLES = True
RESERVED = ("objective_bound", "solve_relaxation")
SAFE = """
    presolve parallel threads random_seed mip_detect_symmetry mip_heuristic_* mip_allow_restart
    mip_lp_age_limit mip_pool_* mip_pscost_minreliable mip_lp_solver user_objective_scale
    simplex_strategy simplex_scale_strategy simplex_*_edge_weight_strategy
    time_limit mip_max_* mip_abs_gap mip_rel_gap objective_target
    output_flag log_* mip_report_level mip_min_logging_interval timeless_log
"""
STOPS: dict[str, Stop] = {
    "kOptimal": "done",
    "kInfeasible": "done",
    "kUnboundedOrInfeasible": "done",  # binary variables cannot be unbounded
    "kMemoryLimit": "memory",
    "kTimeLimit": "time",
    "kIterationLimit": "limit",
    "kSolutionLimit": "limit",
    "kObjectiveTarget": "limit",
}


def _solve(job: Job) -> Stop:
    highs = _configured(job)
    load(highs, job.programme)
    if job.start:
        highs.setSolution(len(job.start), np.array(job.start, np.int32), np.ones(len(job.start)))
    job.loaded()
    if job.programme.costs is None:
        return list_by_cuts(job, partial(_find, highs, job))
    unit = 2.0 ** -int(highs.getOptionValue("user_objective_scale")[1])  # its bounds stay scaled

    def hear_solution(event: Any) -> None:
        job.meter.searched(event.data_out.mip_node_count)
        job.found(event.data_out.mip_solution)

    def hear_bound(event: Any) -> None:
        job.meter.searched(event.data_out.mip_node_count)
        job.bounded(unit * event.data_out.mip_dual_bound)

    highs.cbMipImprovingSolution.subscribe(hear_solution)
    highs.cbMipInterrupt.subscribe(hear_bound)
    best, stop = _outcome(highs, job)
    if best is not None:
        job.found(best)
        job.bounded(unit * highs.getInfo().mip_dual_bound)
    return stop


def _configured(job: Job) -> "Highs":
    import highspy

    highs = highspy.Highs()
    ours: dict[str, Any] = {
        "output_flag": job.request.log,
        "threads": job.request.workers,
        "random_seed": job.seed,
        "mip_rel_gap": 0.0,
        "mip_abs_gap": 0.0,
    }
    for key, setting in ours.items():
        highs.setOptionValue(key, setting)
    # The options object lists most of the names, but not all.
    names = [*dir(highs.getOptions()), *job.request.options, *RESERVED]
    known = [name for name in names if highs.getOptionType(name)[0] == highspy.HighsStatus.kOk]
    for key, text in job.options("HiGHS", known, RESERVED, SAFE).items():
        value = typed(key, text, highs.getOptionValue(key)[1])
        if highs.setOptionValue(key, value) != highspy.HighsStatus.kOk:
            raise wrong_value(key, text)
    return highs


def _find(highs: "Highs", job: Job, programme: Programme) -> np.ndarray | Stop:
    if highs.getModelStatus().name != "kNotset":  # the first programme is loaded already
        load(highs, programme)
    solution, stop = _outcome(highs, job)
    return stop if solution is None else solution


def _outcome(highs: "Highs", job: Job) -> tuple[np.ndarray | None, Stop]:
    highs.run()
    job.meter.searched(highs.getInfo().mip_node_count, ended=True)
    status, solution = highs.getModelStatus(), solution_of(highs)
    if status.name not in STOPS or (status.name == "kOptimal" and solution is None):
        raise SolverFailed(f"HiGHS ended with the status {highs.modelStatusToString(status)}")
    return solution, STOPS[status.name]


def offer(model: "Model", request: Request) -> Offer | None:
    if model.others:
        # One solver lists, and one gets the options: CP-SAT, if it takes the model.
        leaves_it = (request.many or request.options) and not cpsat.refusal(model, request)
        return None if leaves_it else Offer("it takes variables of every kind")
    outline, is_small = outline_of(model, request), model.variables <= SMALL_MODEL
    if request.task == "optimise":
        why = "its bounds prove the optimum"
        if request.options:  # they are taken to be CP-SAT's if the model is small
            return None if is_small else Offer(why, workers=request.workers)
        return Offer(why, after=3 if outline.is_crowded else 0.3)
    if request.task == "first" and is_small and not (outline.is_tight or request.options):
        return Offer("its presolve and cuts settle a loose packing", after=0.2, share=2)
    return None


run = partial(run_backend, "HiGHS", _solve)
version = partial(metadata.version, "highspy")
