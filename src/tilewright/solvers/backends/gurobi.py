"""Gurobi, through gurobipy. Its solution pool lists tilings."""

from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from tilewright.errors import SolverFailed, SolverUnavailable, printable
from tilewright.solvers.backends.job import Job, licence_limit, run_backend
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.backends.options import typed, wrong_value
from tilewright.solvers.contract import Stop

TAKES_VARIABLES = True
RESERVED = ("Cutoff", "PoolSearchMode", "PoolSolutions")
SAFE = """
    Threads Seed MIPFocus NumericFocus IntegralityFocus Method NodeMethod ConcurrentMIP ScaleFlag
    Presolve PrePasses PreSparsify PreDual PreDepRow Aggregate AggFill Symmetry BranchDir VarBranch
    *Cuts CutPasses CutAggPasses GomoryPasses Heuristics NoRelHeur* RINS PumpPasses SubMIPNodes
    ZeroObjNodes MinRelNodes ImproveStart* DegenMoves SimplexPricing Crossover Nodefile*
    TimeLimit WorkLimit NodeLimit IterationLimit SolutionLimit MemLimit SoftMemLimit
    OutputFlag LogFile LogToConsole DisplayInterval
"""
SAFE_UNLESS_LISTING = "MIPGap MIPGapAbs BestObjStop BestBdStop"
LARGEST_POOL = 2_000_000_000
SENSES = {"E": "=", "L": "<", "G": ">"}


def _solve(job: Job) -> Stop:
    from gurobipy import GRB, Env, GurobiError, Model

    try:
        env = Env(params={"OutputFlag": int(job.request.log)})
    except GurobiError as error:
        raise SolverUnavailable(f"Gurobi has no licence here: {printable(str(error))}") from None
    try:
        gurobi = Model(env=env)
        _configure(gurobi, job)
        return _optimise(gurobi, job)
    except GurobiError as error:
        if error.errno == GRB.Error.SIZE_LIMIT_EXCEEDED:
            raise licence_limit("Gurobi", job) from None
        if error.errno == GRB.Error.OUT_OF_MEMORY:
            return "memory"
        raise


def _configure(gurobi: Any, job: Job) -> None:
    from gurobipy import GRB, GurobiError

    ours = {"Threads": job.request.workers, "Seed": job.seed, "MIPGap": 0, "MIPGapAbs": 0}
    if job.listing:
        wanted = min(job.request.limit or LARGEST_POOL, LARGEST_POOL)
        ours |= {"PoolSearchMode": 2, "PoolSolutions": wanted}
    for key, setting in ours.items():
        gurobi.setParam(key, setting)
    known = [name for name in dir(GRB.Param) if name[0] != "_"]
    safe = SAFE if job.listing else SAFE + SAFE_UNLESS_LISTING
    for key, text in job.options("Gurobi", known, RESERVED, safe).items():
        try:
            _, _, present, least, most, _ = gurobi.getParamInfo(key)
            value = typed(key, text, present)
            if not isinstance(value, str) and not least <= value <= most:  # Gurobi would clip it
                raise wrong_value(key, text, f"it goes from {least} to {most}")
            gurobi.setParam(key, value)
        except GurobiError as error:
            raise wrong_value(key, text, printable(str(error))) from None


def _load(gurobi: Any, job: Job) -> Any:
    from gurobipy import GRB

    programme = job.programme
    kinds = np.where(programme.integer, GRB.INTEGER, GRB.CONTINUOUS)
    kinds[programme.binary] = GRB.BINARY
    x = gurobi.addMVar(
        programme.variables, programme.lower, programme.upper, programme.objective, kinds
    )
    senses = np.array([SENSES[sense] for sense in programme.senses])
    gurobi.addMConstr(programme.matrix.astype(float), x, senses, programme.rhs.astype(float))
    gurobi.ModelSense = GRB.MAXIMIZE if programme.maximise else GRB.MINIMIZE
    gurobi.update()
    return x


def _optimise(gurobi: Any, job: Job) -> Stop:
    from gurobipy import GRB

    def listen(_: object, where: int) -> None:
        if where == GRB.Callback.MIPSOL:
            job.meter.searched(gurobi.cbGet(GRB.Callback.MIPSOL_NODCNT))
            job.found(gurobi.cbGetSolution(x))
        elif where == GRB.Callback.MIP:
            job.meter.searched(gurobi.cbGet(GRB.Callback.MIP_NODCNT))
            job.bounded(gurobi.cbGet(GRB.Callback.MIP_OBJBND))

    x = _load(gurobi, job)
    if job.start:
        x[job.start].Start = np.ones(len(job.start))
    job.loaded()
    gurobi.optimize(listen)
    job.meter.searched(gurobi.NodeCount, ended=True)
    for number in range(gurobi.SolCount):
        gurobi.Params.SolutionNumber = number
        job.found(x.Xn)
    if gurobi.SolCount:
        job.bounded(gurobi.ObjBound)
    stops: dict[int, Stop] = {
        GRB.OPTIMAL: "done",
        GRB.INFEASIBLE: "done",
        GRB.INF_OR_UNBD: "done",  # binary variables cannot be unbounded
        GRB.TIME_LIMIT: "time",
        GRB.MEM_LIMIT: "memory",
        GRB.ITERATION_LIMIT: "limit",
        GRB.NODE_LIMIT: "limit",
        GRB.SOLUTION_LIMIT: "limit",
        GRB.USER_OBJ_LIMIT: "limit",
        GRB.WORK_LIMIT: "limit",
    }
    if gurobi.Status not in stops:
        raise SolverFailed(f"Gurobi ended with the status {gurobi.Status}")
    return stops[gurobi.Status]


run = partial(run_backend, "Gurobi", _solve)
version = partial(metadata.version, "gurobipy")
