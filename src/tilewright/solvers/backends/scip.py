"""SCIP, through PySCIPOpt. A constraint handler lists tilings in one search tree.

SCIP's counting mode is not used: it gives nothing to verify, and overflows 64 bits in silence.
"""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.formats import lp
from tilewright.solvers.backends.cuts import forbid
from tilewright.solvers.backends.job import Job, run_backend
from tilewright.solvers.backends.job import refusal as refusal
from tilewright.solvers.backends.options import typed, wrong_value
from tilewright.solvers.contract import Stop

TAKES_VARIABLES = True
# Reductions that keep one solution and lose others.
LOSSLESS = {
    "misc/allowstrongdualreds": False,
    "misc/allowweakdualreds": False,
    "misc/usesymmetry": 0,
    "presolving/maxrestarts": 0,
    "constraints/components/maxprerounds": 0,
    "constraints/components/propfreq": -1,
}
SAFE = """
    randomization/* display/* timing/clocktype branching/*/priority branching/preferbinary
    nodeselection/*priority heuristics/*/freq separating/*/freq separating/max*
    presolving/maxrounds presolving/*/maxrounds propagating/maxrounds* conflict/enable
    lp/solvefreq lp/initalgorithm lp/resolvealgorithm lp/pricing lp/scaling lp/threads
    limits/time limits/*nodes limits/memory
"""
SAFE_UNLESS_LISTING = """
    misc/usesymmetry misc/allow*dualreds presolving/maxrestarts
    limits/gap limits/absgap limits/solutions limits/bestsol limits/primal limits/dual
"""
LAST = -9_000_000  # a priority after every other handler's


def version() -> str:
    from pyscipopt import Model

    scip = Model()
    return f"{scip.getMajorVersion()}.{scip.getMinorVersion()}.{scip.getTechVersion()}"


def _solve(job: Job) -> Stop:
    scip = _configured(job)
    path = Path(tempfile.gettempdir()) / "model.lp"
    lp.save(job.programme, path)
    scip.readProblem(str(path))
    variables = sorted(scip.getVars(), key=lambda variable: int(variable.name[1:]))
    if job.start:
        start = scip.createPartialSol()
        for column in job.start:
            scip.setSolVal(start, variables[column], 1)
        scip.setParam("heuristics/completesol/maxunknownrate", 1)
        scip.addSol(start)
    job.loaded()
    (_list if job.listing else _optimise)(scip, variables, job)
    _note_nodes(scip, job, ended=True)
    status = scip.getStatus()
    if status in ("optimal", "infeasible", "inforunbd") or job.satisfied:
        return "done"
    if not status.endswith("limit"):
        raise SolverFailed(f"SCIP ended with the status {status}")
    return "time" if status == "timelimit" else "memory" if status == "memlimit" else "limit"


def _configured(job: Job) -> Any:
    from pyscipopt import SCIP_PARAMSETTING, Model

    scip = Model()
    scip.hideOutput(not job.request.log)
    scip.setParams({"randomization/randomseedshift": job.seed, "misc/catchctrlc": False})
    if job.listing:
        scip.setHeuristics(SCIP_PARAMSETTING.OFF)
        scip.setParams(LOSSLESS)
    present = scip.getParams()
    reserved = ["constraints/countsols/active", *(LOSSLESS if job.listing else ())]
    safe = SAFE if job.listing else SAFE + SAFE_UNLESS_LISTING
    for key, text in job.options("SCIP", present, reserved, safe).items():
        try:
            scip.setParam(key, typed(key, text, present[key]))
        except (ValueError, TypeError, OverflowError):
            raise wrong_value(key, text) from None
    return scip


def _note_nodes(scip: Any, job: Job, ended: bool = False) -> None:
    """Each restart has a root of its own, which adds to the total."""
    job.meter.searched(scip.getNTotalNodes(), ended=ended, at_root=scip.getNNodes() <= 1)


def _values(scip: Any, variables: list[Any], solution: Any) -> np.ndarray:
    return np.array([scip.getSolVal(solution, variable) for variable in variables])


def _optimise(scip: Any, variables: list[Any], job: Job) -> None:
    from pyscipopt import SCIP_EVENTTYPE as EVENT

    def report(*_: object) -> None:
        _note_nodes(scip, job)
        job.found(_values(scip, variables, scip.getBestSol()))

    def report_bound(*_: object) -> None:
        _note_nodes(scip, job)
        job.bounded(scip.getDualbound())

    scip.attachEventHandlerCallback(report, [EVENT.BESTSOLFOUND], "solutions")
    scip.attachEventHandlerCallback(report_bound, [EVENT.DUALBOUNDIMPROVED], "bounds")
    scip.optimizeNogil()
    if scip.getNSols():
        report()
        report_bound()


def _list(scip: Any, variables: list[Any], job: Job) -> None:
    """Note each solution and reject it, so that the search goes on."""
    from pyscipopt import SCIP_RESULT, Conshdlr, quicksum

    class Lister(Conshdlr):
        def conscheck(self, _: object, candidate: Any, *flags: object) -> dict[str, Any]:
            # Where presolving fixes every variable, the one solution is only checked.
            if job.programme.admits(solution := _values(scip, variables, candidate)):
                job.found(solution)
            return {"result": SCIP_RESULT.INFEASIBLE}

        def consenfolp(self, _: object, __: int, infeasible: bool, *more: bool) -> dict[str, Any]:
            if infeasible:  # another handler has rejected it, and SCIP will branch
                return {"result": SCIP_RESULT.INFEASIBLE}
            solution = _values(scip, variables, None)
            job.found(solution)
            if job.satisfied:
                scip.interruptSolve()
            columns, weights, _sense, rhs = forbid(job.columns(solution), job.spare)
            terms = zip(weights.tolist(), columns.tolist(), strict=True)
            scip.addConsLocal(quicksum(w * variables[j] for w, j in terms) <= rhs, removable=False)
            return {"result": SCIP_RESULT.CONSADDED}

        def consenfops(self, *arguments: Any) -> dict[str, Any]:
            return self.consenfolp(*arguments)

        def conslock(self, _: object, kind: Any, positive: int, negative: int) -> None:
            for variable in variables:
                locks = positive + negative
                scip.addVarLocksType(scip.getTransformedVar(variable), kind, locks, locks)

    scip.includeConshdlr(Lister(), "lister", "", 0, LAST, LAST, needscons=False)
    scip.optimizeNogil()


run = partial(run_backend, "SCIP", _solve)
