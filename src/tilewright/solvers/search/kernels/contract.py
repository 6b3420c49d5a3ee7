"""What the driver asks of a kernel.

A *step* is an integer: `j ≥ 0` chooses column j, and `~i` leaves the optional cell i empty. A
*path* is a sequence of steps that fit together, and stands for all the solutions that agree with
it. Paths are in the problem's terms, so that a search begun by one kernel can be ended by another.

A kernel is a module that follows `Method`, and one line in `solvers/registry.py`. It imports
numba only inside `load`. It is given a problem with `colours` only if it sets `TAKES_COLOURS`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np

from tilewright.model.presolve.problem import Problem

Promise = Literal["likely", "possible"] | None
"""The first likely kernel in the registry begins. If it takes long, all with any promise join."""


class Level(NamedTuple):
    """A node on the stack of a search that was stopped."""

    steps: Sequence[int]
    """The ways on from the node, in order. Each of its solutions agrees with exactly one."""
    started: int
    """How many of them were taken. The last one taken leads to the next level, if there is one;
    the others that were taken are finished."""


class Outcome(NamedTuple):
    solutions: np.ndarray
    """int32, one a row: all its columns, those of the path too, in any order, padded with −1."""
    nodes: int
    """The work done, in the unit of the budget."""
    stack: Sequence[Level] = ()
    """The levels from the path's own node down; empty if all below the path has been searched."""


class Kernel(Protocol):
    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome | None:
        """Search below `path` until done, `nodes` nodes are spent or `room` solutions are found.

        With `nodes=1` it only opens the path's own node: the stack is one level with nothing
        started, or is empty. None declines a path that another kernel made. Several threads call
        this at once, up to thousands of times a second, so it is quick to start and releases the
        GIL. The order of solutions depends only on the problem, the seed and the path.
        """


class Method(Protocol):
    FINDS_ONE: bool
    """Whether it sees dead ends early enough to be sent for a first solution."""

    def suits(self, problem: Problem) -> bool:
        """Whether the kernel can search this problem, whichever columns are allowed."""

    def promise(self, problem: Problem) -> Promise:
        """Whether it would be the quickest kernel, if it suits."""

    def preference(self, problem: Problem) -> np.ndarray:
        """A score for each column. Where symmetry lets one of several stay, the highest does."""

    def load(self, problem: Problem, seed: int) -> Kernel: ...
