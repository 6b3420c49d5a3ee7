"""CPLEX, through its Python library. `populate` lists tilings."""

from collections.abc import Iterator
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model.programme import Programme
from tilewright.solvers.backends.job import Job, licence_limit, run_backend
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.backends.options import typed, wrong_value
from tilewright.solvers.contract import Stop

TAKES_VARIABLES = True
RESERVED = (
    "mip.tolerances.lowercutoff",
    "mip.tolerances.uppercutoff",
    "mip.tolerances.objdifference",
    "mip.tolerances.relobjdifference",
    "mip.pool.capacity",
    "mip.pool.intensity",
    "mip.limits.populate",
)
SAFE = """
    threads randomseed parallel clocktype emphasis.* lpmethod workmem workdir mip.cuts.*
    mip.strategy.* mip.limits.cutpasses mip.limits.cutsfactor mip.limits.strong*
    preprocessing.presolve preprocessing.aggregator preprocessing.numpass
    timelimit dettimelimit mip.limits.nodes mip.limits.treememory *.display mip.interval
"""
SAFE_UNLESS_LISTING = """
    preprocessing.symmetry preprocessing.reduce preprocessing.repeatpresolve mip.polishafter.*
    mip.tolerances.mipgap mip.tolerances.absmipgap mip.limits.solutions mip.limits.*objstop
"""
LARGEST_POOL = 2_100_000_000
FINISHED = (
    "MIP_optimal",
    "optimal_tolerance",
    "optimal_populated",
    "optimal_populated_tolerance",
    "MIP_infeasible",
    "MIP_infeasible_or_unbounded",
)


def _solve(job: Job) -> Stop:
    from cplex import Cplex
    from cplex.exceptions import CplexSolverError, error_codes

    cplex = Cplex()
    try:
        _configure(cplex, job)
        _load(cplex, job.programme)
        if job.start:
            cplex.MIP_starts.add(
                [job.start, [1.0] * len(job.start)], cplex.MIP_starts.effort_level.auto
            )
        job.loaded()
        return _populate(cplex, job) if job.listing else _optimise(cplex, job)
    except CplexSolverError as error:
        if error.args[2] == error_codes.CPXERR_RESTRICTED_VERSION:
            raise licence_limit("CPLEX", job) from None
        if error.args[2] == error_codes.CPXERR_NO_MEMORY:
            return "memory"
        raise


def _configure(cplex: Any, job: Job) -> None:
    from cplex.exceptions import CplexError

    if not job.request.log:
        cplex.set_log_stream(None)
        cplex.set_results_stream(None)
    parameters = dict(_parameters(cplex.parameters))
    ours = {
        "threads": job.request.workers,
        "randomseed": job.seed,
        "mip.tolerances.mipgap": 0,
        "mip.tolerances.absmipgap": 0,
    }
    for key, setting in ours.items():
        parameters[key].set(setting)
    safe = SAFE if job.listing else SAFE + SAFE_UNLESS_LISTING
    for key, text in job.options("CPLEX", parameters, RESERVED, safe).items():
        try:
            parameters[key].set(typed(key, text, parameters[key].get()))
        except (CplexError, OverflowError):
            raise wrong_value(key, text) from None


def _parameters(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each parameter under its dotted name, such as `mip.strategy.search`."""
    for name, member in vars(group).items():
        if name.startswith("_") or not hasattr(member, "reset"):
            continue
        if hasattr(member, "set"):
            yield prefix + name, member
        else:
            yield from _parameters(member, f"{prefix}{name}.")


def _load(cplex: Any, programme: Programme) -> None:
    senses = cplex.objective.sense
    cplex.objective.set_sense(senses.maximize if programme.maximise else senses.minimize)
    kinds = np.where(programme.binary, "B", np.where(programme.integer, "I", "C"))
    cplex.variables.add(
        obj=programme.objective.tolist(),
        lb=programme.lower.clip(min=-1e20).tolist(),
        ub=programme.upper.clip(max=1e20).tolist(),
        types="".join(kinds),
    )
    cplex.linear_constraints.add(
        lin_expr=[(row.columns.tolist(), row.weights.astype(float).tolist()) for row in programme],
        senses="".join(programme.senses),
        rhs=programme.rhs.astype(float).tolist(),
    )


def _listen(cplex: Any, job: Job) -> None:
    from cplex.callbacks import Context

    class Listener:
        def invoke(self, context: Any) -> None:
            job.meter.searched(context.get_long_info(context.info.node_count))
            if context.get_int_info(context.info.feasible):
                job.found(context.get_incumbent())
            job.bounded(context.get_double_info(context.info.best_bound))

    if job.programme.costs is not None:
        cplex.set_callback(Listener(), Context.id.global_progress)


def _optimise(cplex: Any, job: Job) -> Stop:
    _listen(cplex, job)
    cplex.solve()
    job.meter.searched(cplex.solution.progress.get_num_nodes_processed(), ended=True)
    if cplex.solution.is_primal_feasible():
        job.found(cplex.solution.get_values())
        job.bounded(cplex.solution.MIP.get_best_objective())
    return _stop(cplex)


def _populate(cplex: Any, job: Job) -> Stop:
    """One call, overheard: called again after a limit, `populate` may never say that it is done."""
    from cplex.callbacks import IncumbentCallback

    class Listener(IncumbentCallback):
        def __call__(self) -> None:
            job.found(self.get_values())
            if job.satisfied:
                self.abort()

    search = cplex.parameters.mip.strategy.search
    if search.get() != search.values.dynamic:  # which takes no callback, so its list comes late
        cplex.register_callback(Listener)
    elif job.request.limit:
        raise wrong_value("mip.strategy.search", "2", "CPLEX cannot then stop a list at its limit")
    cplex.parameters.mip.pool.intensity.set(4)
    cplex.parameters.mip.limits.populate.set(LARGEST_POOL)
    cplex.populate_solution_pool()
    job.meter.searched(cplex.solution.progress.get_num_nodes_processed(), ended=True)
    for number in range(cplex.solution.pool.get_num()):
        job.found(cplex.solution.pool.get_values(number))
    return "done" if job.satisfied else _stop(cplex)


def _stop(cplex: Any) -> Stop:
    status = cplex.solution.status[cplex.solution.get_status()]
    if status in FINISHED:
        return "done"
    if "mem_limit" in status or "no_tree" in status:
        return "memory"
    if "limit" in status or "abort" in status:  # `lowerobjstop` and its kin abort
        return "time" if "time_limit" in status else "limit"
    raise SolverFailed(f"CPLEX ended with the status {cplex.solution.get_status_string()}")


run = partial(run_backend, "CPLEX", _solve)
version = partial(metadata.version, "cplex")
