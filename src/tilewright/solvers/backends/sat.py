"""CaDiCaL, through PySAT, on the clauses of an exported `.cnf` file."""

from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.formats.bits import Bits, obstacle
from tilewright.formats.clauses import Clauses
from tilewright.limits import DEFAULTS, limit, with_limits
from tilewright.solvers.backends.cuts import forbid
from tilewright.solvers.backends.job import Job, run_backend
from tilewright.solvers.backends.options import typed, wrong_value
from tilewright.solvers.contract import Events, Offer, Request, Stop
from tilewright.solvers.outline import outline_of

if TYPE_CHECKING:
    from tilewright.model.model import Model

# CaDiCaL ignores a name that it does not know, so only these are passed on. All are safe.
SWITCHES = """
    elim lucky phase probe rephase restart shuffle stabilize stabilizeonly subsume ternary vivify
    walk
"""
LEVELS = ("chrono", "target")
TAKES_VARIABLES = True
CONFLICTS_A_ROUND = 10_000
FEW_KINDS = 2
MOST_NONZEROS = 300_000
"""Up to this size it is offered. Larger regions are for `blocks` and `windows`."""


def refusal(model: "Model", request: Request) -> str | None:
    if cause := request.beyond(model, "first", "list", "count", "sample"):
        return cause
    if model.others and (cause := obstacle(model.programme)):
        return f"cannot take {cause}; use highs"
    return None


def offer(model: "Model", request: Request) -> Offer | None:
    """For many copies of a shape, without gaps. `search` is either quicker or lost for good, so
    it has the first second."""
    if request.task != "first" or request.options or model.others:
        return None
    if model.nonzeros > MOST_NONZEROS:
        return None
    outline = outline_of(model, request)
    if outline.slack or outline.is_small or outline.is_jigsaw or outline.kinds > FEW_KINDS:
        return None
    return Offer("it learns from dead ends, which pays for a repeated shape", after=1)


def run(model: "Model", request: Request) -> Events:
    from tilewright.model.presolve.implied import without_implied_count  # the child needs no SciPy

    # A low limit is meant for the model, which has passed it already.
    most_literals = max(limit("max_nonzeros"), DEFAULTS["max_nonzeros"])
    solve = partial(_solve, most_literals)
    return run_backend("CaDiCaL", solve, without_implied_count(model), request, exact=True)


def version() -> str:
    return f"CaDiCaL 1.9.5, PySAT {metadata.version('python-sat')}"


def cadical(with_proof: bool = False) -> Any:
    from pysat.solvers import Cadical195

    return Cadical195(with_proof=with_proof)


def is_satisfiable(solver: Any, hear: Callable[[dict[str, int]], None] | None = None) -> bool:
    """In rounds, since PySAT keeps Python's lock, and this process must hear if its parent dies."""
    while True:
        solver.conf_budget(CONFLICTS_A_ROUND)
        answer = solver.solve_limited()
        if hear:
            hear(solver.accum_stats())
        if answer is not None:
            return bool(answer)


def _solve(most_literals: int, job: Job) -> Stop:
    solver, bits = cadical(), Bits(job.programme)
    solver.configure({"seed": job.seed} | _options(job))
    if job.start:
        solver.set_phases([column + 1 for column in job.start])
    with with_limits(max_nonzeros=most_literals):
        solver.append_formula(Clauses(bits.programme))
    job.loaded()
    while not job.satisfied and is_satisfiable(solver, partial(_report, job)):
        # A variable that is in no clause may be missing from the answer. It is then taken as 0.
        chosen = np.isin(np.arange(1, bits.size + 1), solver.get_model())
        values = bits.values(chosen)
        job.found(values)
        cut = forbid(job.columns(values), job.spare)
        solver.add_clause((-cut.weights * (cut.columns + 1)).tolist())
    return "done"


def _report(job: Job, counts: dict[str, int]) -> None:
    job.meter.searched(counts["decisions"])
    if job.request.log:
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def _options(job: Job) -> dict[str, int]:
    options = {}
    for key, text in job.options("CaDiCaL", [*SWITCHES.split(), *LEVELS], (), "*").items():
        options[key] = int(typed(key, text, 0 if key in LEVELS else False))
        if not 0 <= options[key] <= 2:
            raise wrong_value(key, text, "it takes 0, 1 or 2")
    return options
