"""Which kernels suit a problem and a request, the likeliest first. Nothing else decides that."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import cast

import numpy as np

from tilewright.errors import InputError, choose, quoted
from tilewright.model.presolve.problem import UNBOUNDED, Problem
from tilewright.model.presolve.ties import tied
from tilewright.solvers.contract import Request
from tilewright.solvers.search.kernels.contract import Method

KERNELS = ("edges", "skyline", "bitboard", "sparse", "dense", "small")
"""The first that suits is the likeliest. `sparse` suits any problem."""
MERGING = "merging"
FEW_KINDS_BITS, FEW_ROWS = 8, 200
EFFORT = 400_000
"""For a glance: rows counted, at about twenty million a second. Unlike a time, it repeats."""
FIRST_EFFORT = 4
"""Times as much for one tiling, which may come at any node. Loading numba takes longer."""
EDGES_GLANCE, FEW_PIECES, FEW_COLUMNS = 20_000, 8, 400
RESTARTED, RESTARTS = "sparse", 16
"""The kernel that is restarted if it is the likeliest, and how often."""
RESTARTED_PIECES, RESTARTED_ENTRIES = 2_000, 1_000_000


@dataclass(frozen=True)
class Choice:
    glance: tuple[str, Problem, int] | None
    """A kernel to try first in plain Python, its form and nodes. It spares a tiny puzzle numba."""
    ranking: Callable[[], tuple[str, ...]]
    """Put off, since a glance or merging may take less time than it."""
    merging: bool
    merging_first: bool
    forced: str
    memory: float
    """The most bytes that merged states may take."""
    restarts: tuple[int, ...] = ()
    """The nodes of some short searches, each with a new seed, to try before the whole one."""

    @cached_property
    def kernels(self) -> tuple[str, ...]:
        """The first begins. A search that looks long samples the trees of the others."""
        return self.ranking()


def method(name: str) -> Method:
    return cast(Method, import_module(f"tilewright.solvers.search.kernels.{name}"))


def form_for(kernel: str, problem: Problem) -> Problem | None:
    """What a kernel would search: the tied problem, or else the one without side rows, whose
    solutions must then be sifted."""
    forms = [tied(problem), *[problem.relaxed] * bool(problem.side)]
    return next(filter(method(kernel).suits, forms), None)


def choice(problem: Problem, request: Request) -> Choice:
    forced, memory = _options(request)
    counting, plentiful = request.task in ("count", "sample"), _few_kinds(problem)
    if forced in KERNELS:
        if not form_for(forced, problem):
            raise InputError(f"the kernel {forced} cannot search this model; sparse takes any")
        return Choice(None, lambda: (forced,), False, False, forced, memory)
    # Sifting is hopeless where tilings are countless, or where the rows pass next to none of them.
    sifts = gentle(problem) or not (plentiful or tied(problem).members is not None)

    def suits(name: str) -> Problem | None:
        form = form_for(name, problem) if request.limit is None or method(name).FINDS_ONE else None
        return form if form and (sifts or form.side == problem.side) else None

    def kernels() -> tuple[str, ...]:
        kernel = next(filter(suits, KERNELS))
        branching = "dense" if _compact(problem) else "sparse"
        if not problem.spatial:  # a sweep is then only a rival
            return tuple(dict.fromkeys((branching, kernel)))
        if kernel == "sparse":
            return (branching,)
        if kernel == "bitboard" and branching == "dense" and _solid(problem):
            return branching, kernel
        rival = problem.side or problem.seams or not method(kernel).FINDS_ONE
        return (kernel, branching) if rival else (kernel,)

    if forced:
        return Choice(None, kernels, True, True, forced, memory)
    long_run = request.checkpoint or request.scheduler
    glance = None if long_run else _glance(problem, request, suits("edges"))
    merging_first = counting and plentiful and problem.spatial
    restarts = _restarts(problem) if plentiful and request.limit == 1 and not long_run else ()
    chosen = Choice(glance, kernels, counting, merging_first, forced, memory, restarts)
    if not (glance or merging_first):
        _ = chosen.kernels  # for a large model this is slow, and the caller can give it up
    return chosen


def _compact(problem: Problem) -> bool:
    """Whether `dense` beats `sparse`. It reads each open row whole, and counts no empty cells."""
    few = problem.required.sum() <= FEW_ROWS and problem.required[: len(problem.cells)].all()
    return bool((few or not problem.spatial) and method("dense").suits(tied(problem)))


def _solid(problem: Problem) -> bool:
    """Three cells thick each way, where the first free cell is seldom the one with fewest ways."""
    return problem.centres.shape[1] == 3 and bool(np.ptp(problem.centres, axis=0).min() >= 2)


def gentle(problem: Problem) -> bool:
    """Whether a good share of the solutions without the side rows is likely to keep them."""
    if not problem.side:
        return True
    matrix, lo, hi = problem.side_rows
    if (lo > 0).any() or (hi < 0).any() or not problem.columns:
        return False
    cover = problem.cover[: len(problem.cells)]
    chance = 1 / np.maximum(cover.sum(axis=1, dtype=int), 1) @ cover / np.diff(cover.indptr)
    # A row that takes k of its columns to break, where it expects m, breaks about m^k / k! times.
    heaviest = np.maximum(abs(matrix).max(axis=1).toarray().ravel(), 1)
    needed = np.minimum(np.minimum(hi, -lo) // heaviest + 1, 20)
    factorials = np.cumprod(np.arange(1.0, 21))[needed - 1]
    return bool((((matrix != 0) @ chance) ** needed / factorials).sum() < 1)


def _few_kinds(problem: Problem) -> bool:
    """Whether some piece is plentiful, and the pieces left can be in only a few states."""
    pieces = problem.relaxed
    most = pieces.hi[np.bincount(pieces.tally.indices, minlength=len(pieces.lo)) > 2]
    choices = np.sort(np.log2(np.maximum(most[most < problem.longest], 0) + 1))
    # The area filled tells the count of one piece from those of the others.
    return bool(np.any(most > 2) and choices[:-1].sum() <= FEW_KINDS_BITS)


def _glance(
    problem: Problem, request: Request, edges: Problem | None
) -> tuple[str, Problem, int] | None:
    if edges:
        return "edges", edges, EDGES_GLANCE
    effort = EFFORT * method("small").suits(problem) * (FIRST_EFFORT if request.limit == 1 else 1)
    if (
        request.limit is None
        and min(problem.longest, sum(problem.relaxed.hi.tolist())) > FEW_PIECES
    ):
        endless = request.task == "count" and UNBOUNDED in problem.relaxed.hi
        effort = 0 if problem.columns > FEW_COLUMNS or endless else effort // 4
    rows = len(problem.required) // 2 + 4 * len(problem.lo) + 20
    nodes = effort * 2000 // (rows * (2000 + problem.columns)) + 1
    return ("small", tied(problem), nodes) if effort else None


def _restarts(problem: Problem) -> tuple[int, ...]:
    """Where tilings abound, a search mostly finds one almost without a step back, or else is lost
    for very long below an early mistake."""
    nodes = 4 * problem.longest + 1000
    quick = problem.longest <= RESTARTED_PIECES and problem.cover.nnz <= RESTARTED_ENTRIES
    return (RESTARTS * nodes, *[nodes] * RESTARTS) if quick else ()


def _options(request: Request) -> tuple[str, float]:
    """The kernel that is forced, if one is, and the memory for merging in bytes."""
    known = ("kernel", "memory")
    given = {choose("option of search", key, known): text for key, text in request.options.items()}
    kernel = choose("kernel", given.get("kernel", "auto"), ("auto", *KERNELS, MERGING))
    try:
        memory = float(given.get("memory", 1000)) * 1e6
    except ValueError:
        memory = math.nan
    if not 0 <= memory < math.inf:
        raise InputError(
            f"the option memory is a number of megabytes, not {quoted(given['memory'])}"
        )
    return kernel.removeprefix("auto"), memory
