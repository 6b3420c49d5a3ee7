"""The solvers by name, what each can do, and whether it is installed here."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import cast

from tilewright.errors import SolverUnavailable
from tilewright.solvers.protocol import Solver


@dataclass(frozen=True)
class Entry:
    about: str
    package: str
    extra: bool = False
    """Whether the package comes with the extra of the solver's name, not by default."""
    optimises: bool = True
    exhaustive: bool = True
    """Whether it can list and count every tiling."""
    sharded: bool = False
    """Whether it takes `checkpoint` and `scheduler`."""


SOLVERS = {
    "search": Entry("compiled exact-cover search", "numba", optimises=False, sharded=True),
    "cbc": Entry("COIN-OR CBC, as bundled with PuLP", "pulp"),
    "highs": Entry("HiGHS", "highspy"),
    "cpsat": Entry("OR-Tools CP-SAT", "ortools"),
    "scip": Entry("SCIP", "pyscipopt", extra=True),
    "gurobi": Entry("Gurobi (free licence: 2,000 variables or rows)", "gurobipy", extra=True),
    "cplex": Entry("CPLEX (free licence: 1,000 variables or rows)", "cplex", extra=True),
    "windows": Entry("large regions, solved a window at a time", "ortools", exhaustive=False),
    "guided": Entry(
        "beam search for exact covers too large to search out",
        "numba",
        optimises=False,
        exhaustive=False,
        sharded=True,
    ),
    "construct": Entry(
        "L-trominoes on a square with one hole, without a model",
        "numpy",
        optimises=False,
        exhaustive=False,
    ),
}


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


def solver(name: str) -> Solver:
    if advice := missing(name):
        raise SolverUnavailable(f"the solver {name} is not installed; run: {advice}")
    return cast(Solver, import_module(f"tilewright.solvers.{name}"))
