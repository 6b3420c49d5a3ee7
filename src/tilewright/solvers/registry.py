"""The candidates, the solvers that users name, and whether each is installed here."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, cast

from tilewright.errors import SolverUnavailable, choose
from tilewright.solvers.contract import Candidate


class Entry(NamedTuple):
    module: str
    """Under `tilewright.solvers`. With `:name`, calling that with the entry's name makes it."""
    about: str = ""
    """What `tilewright list` says of it."""
    package: str = "numba"
    extra: bool = False
    """Whether the package comes with the extra of the solver's name, not by default."""
    family: str | None = None
    """The solver that it is a part of, if it is not one by itself. "" is a part of every one."""
    needs_matrix: bool = True
    """False if it reads only the model's geometry. Put such a candidate above the others."""


_KERNEL = Entry("search.tree:Kernel", family="search")
_RECTANGLES = Entry("rectangles.candidates:Candidate", family="rectangles", needs_matrix=False)

CANDIDATES = {
    "construct": Entry(
        "construct", "L-trominoes on a square with one hole, without a model", needs_matrix=False
    ),
    "blocks": Entry(
        "blocks", "large rectangles, from copies of a few small ones", needs_matrix=False
    ),
    "dissection": Entry(
        "dissection", "exact covers by any polygons, at any angle", needs_matrix=False
    ),
    "greedy": _RECTANGLES,
    "recursive cuts": _RECTANGLES,
    "skyline heuristic": _RECTANGLES,
    "value correction": _RECTANGLES,
    "valley search": _RECTANGLES,
    "intervals": _RECTANGLES,
    "shuffled greedy": _RECTANGLES,
    "evident": Entry("proofs.evident", family=""),
    "matching": Entry("matching", "pieces of two cells, as a bipartite matching", "scipy"),
    "planar": Entry("planar", "counts and draws pieces of two cells, by a determinant", "flint"),
    "parts": Entry("parts", "parts of a model that share no row, solved apart", "highspy"),
    "windows": Entry("windows", "large regions, solved a window at a time", "ortools"),
    "draws": Entry("merging.draws", family="search"),
    "draws from a list": Entry("search.uniform", family="search"),
    "sifting": Entry("search.sifting", family="search"),
    "best path": Entry("merging.optimising", family="search"),
    "knapsack": Entry("search.knapsack", family="search"),
    "glance": Entry("search.glance", family="search"),
    "proof": Entry("proofs.candidate", "shows by a colouring or parity that there is no tiling"),
    "guided": Entry("guided", "beam search for exact covers too large to search out"),
    "merging": Entry("merging.counting", family="search"),
    "restarts": Entry("search.restarts", family="search"),
    "filtering": Entry("search.filtering", family="search"),
    "edges": _KERNEL,
    "skyline": _KERNEL,
    "bitboard": _KERNEL,
    "dense": _KERNEL,
    "sparse": _KERNEL,
    "small": _KERNEL,
    "cbc": Entry("backends.cbc", "COIN-OR CBC, as bundled with PuLP", "pulp"),
    "highs": Entry("backends.highs", "HiGHS", "highspy"),
    "cpsat": Entry("backends.cpsat", "OR-Tools CP-SAT", "ortools"),
    "sat": Entry("backends.sat", "CaDiCaL, a SAT solver, through PySAT", "pysat", extra=True),
    "scip": Entry("backends.scip", "SCIP", "pyscipopt", extra=True),
    "gurobi": Entry(
        "backends.gurobi", "Gurobi (free licence: 2,000 variables or rows)", "gurobipy", True
    ),
    "cplex": Entry(
        "backends.cplex", "CPLEX (free licence: 1,000 variables or rows)", "cplex", True
    ),
}
"""In the order in which they are asked: what answers at once comes first."""

SOLVERS = {
    "auto": Entry("auto", "picks among these by the model's structure", needs_matrix=False),
    "search": Entry("search.family", "compiled exact-cover search"),
    "rectangles": _RECTANGLES._replace(
        module="rectangles", about="packings of rectangles and boxes, in any unit", family=None
    ),
} | {name: entry for name, entry in CANDIDATES.items() if entry.family is None}

DISTRIBUTIONS = {"pysat": "python-sat"}
"""What pip calls a package, where that differs. PyPI's `pysat` is another project."""

KERNELS = tuple(name for name, entry in CANDIDATES.items() if entry is _KERNEL)


def named(name: str) -> str:
    return choose("solver", name, SOLVERS)


def solver_of(name: str) -> str:
    """The solver that a result names if this candidate gives the answer."""
    family = CANDIDATES[name].family
    return name if family is None else family


@cache
def candidates(solver: str) -> tuple[str, ...]:
    """Those that a solver's name stands for."""
    if solver == "auto":
        return tuple(name for name, entry in CANDIDATES.items() if find_spec(entry.package))
    return tuple(name for name in CANDIDATES if solver_of(name) in (solver, ""))


def missing(name: str) -> str | None:
    """How to install a solver that is not here; None if it is."""
    entry = SOLVERS[name]
    if find_spec(entry.package):
        return None
    advice = f"pip install {DISTRIBUTIONS.get(entry.package, entry.package)}"
    return f"{advice} (the extra tilewright[{name}])" if entry.extra else advice


def unusable(name: str) -> str | None:
    """Why a solver cannot run here, found by asking it for its version."""
    try:
        solver(name).version()
    except SolverUnavailable as cause:
        return str(cause)
    return None


@cache
def solver(name: str) -> Candidate:
    """A solver's module. That of `auto` or a family has only `refusal` and `version`."""
    if advice := missing(name):
        raise SolverUnavailable(f"the solver {name} is not installed; run: {advice}")
    return _load(name, SOLVERS[name])


@cache
def candidate(name: str) -> Candidate:
    return _load(name, CANDIDATES[name])


def _load(name: str, entry: Entry) -> Candidate:
    path, _, maker = entry.module.partition(":")
    module = import_module(f"tilewright.solvers.{path}")
    return cast(Candidate, getattr(module, maker)(name) if maker else module)
