"""The arrays in which a compiled kernel hands back its solutions and its stack."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.search.kernels.contract import Level, Outcome


class Stack(NamedTuple):
    """Level d has the moves `moves[first[d]:first[d + 1]]`; `next[d]` is the next to take."""

    moves: np.ndarray
    first: np.ndarray
    next: np.ndarray
    solutions: np.ndarray

    @staticmethod
    def empty(moves: int, depth: int, room: int, longest: int) -> "Stack":
        levels = np.empty((2, depth + 2), dtype=np.int64)
        solutions = np.empty((room, longest), dtype=np.int32)
        return Stack(np.empty(moves + 1, dtype=np.int32), levels[0], levels[1], solutions)

    def outcome(self, steps: np.ndarray, found: int, nodes: int, depth: int) -> Outcome:
        """`steps` gives the problem's step for each of the kernel's moves."""
        solutions = self.solutions[:found].copy()
        if not depth:
            return Outcome(solutions, nodes)
        first = self.first[: depth + 1].tolist()
        taken = steps[self.moves[: first[-1]]].tolist()
        spans = zip(first, first[1:], self.next[:depth].tolist(), strict=False)
        return Outcome(solutions, nodes, [Level(taken[a:b], at - a) for a, b, at in spans])
