"""The solvers by name, and whether each is installed here."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, cast

from tilewright.errors import SolverUnavailable, choose
from tilewright.solvers.contract import Solver


class Entry(NamedTuple):
    module: str
    about: str
    package: str = "numba"
    extra: bool = False
    """Whether the package comes with the extra of the solver's name, not by default."""


_B = "solvers.backends"
SOLVERS = {
    "auto": Entry("solvers.auto", "picks among these by the model's structure"),
    "search": Entry("solvers.search.solver", "compiled exact-cover search"),
    "cbc": Entry(f"{_B}.cbc", "COIN-OR CBC, as bundled with PuLP", "pulp"),
    "highs": Entry(f"{_B}.highs", "HiGHS", "highspy"),
    "cpsat": Entry(f"{_B}.cpsat", "OR-Tools CP-SAT", "ortools"),
    "scip": Entry(f"{_B}.scip", "SCIP", "pyscipopt", extra=True),
    "gurobi": Entry(
        f"{_B}.gurobi", "Gurobi (free licence: 2,000 variables or rows)", "gurobipy", True
    ),
    "cplex": Entry(f"{_B}.cplex", "CPLEX (free licence: 1,000 variables or rows)", "cplex", True),
    "windows": Entry("solvers.windows", "large regions, solved a window at a time", "ortools"),
    "blocks": Entry("solvers.blocks", "large rectangles, from copies of a few small ones"),
    "matching": Entry("solvers.matching", "pieces of two cells, as a bipartite matching", "scipy"),
    "guided": Entry("solvers.guided", "beam search for exact covers too large to search out"),
    "construct": Entry(
        "solvers.construct", "L-trominoes on a square with one hole, without a model"
    ),
}


def named(name: str) -> str:
    return choose("solver", name, SOLVERS)


def missing(name: str) -> str | None:
    """How to install a solver that is not here; None if it is."""
    entry = SOLVERS[name]
    if find_spec(entry.package):
        return None
    advice = f"pip install {entry.package}"
    return f"{advice} (the extra tilewright[{name}])" if entry.extra else advice


def unusable(name: str) -> str | None:
    """Why a solver cannot run here, found by asking it for its version."""
    try:
        solver(name).version()
    except SolverUnavailable as cause:
        return str(cause)
    return None


@cache
def solver(name: str) -> Solver:
    if advice := missing(name):
        raise SolverUnavailable(f"the solver {name} is not installed; run: {advice}")
    return cast(Solver, import_module(f"tilewright.{SOLVERS[name].module}"))
