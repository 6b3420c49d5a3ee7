"""The kernel for edge matching: a fixed order, and tiles looked up by the two labels laid."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.reserved import reserved
from tilewright.solvers.search.kernels.contract import Level, Outcome, Promise
from tilewright.solvers.search.kernels.edges.filling import (
    Filling,
    best_filling,
    growing_square,
    sides_of,
)
from tilewright.solvers.search.kernels.edges.tables import MOST_KEYS, Tables, tables
from tilewright.solvers.search.kernels.edges.walk import State, walk

FINDS_ONE = True


def suits(problem: Problem) -> bool:
    """Single squares with a label at every seam, which fill the board without owing any copy."""
    places, tally, seams = len(problem.cells), problem.tally, problem.seams
    if not seams or problem.side or not problem.columns or not problem.required[:places].all():
        return False
    steps, place = (
        np.diff(problem.cells[seams.cells], axis=1),
        problem.cover.indices[problem.cover.indptr[:-1]],
    )
    return bool(
        np.count_nonzero(problem.cover.indices < places) == problem.columns
        and (steps >= 0).all()
        and len(set((seams.cells @ [places, 1]).tolist())) == len(seams.cells)
        and (steps[..., :2].sum(axis=2) == 1).all()
        and not problem.cells[:, 2:].any()
        and (
            np.diff(seams.sides.indptr) == np.bincount(seams.cells.ravel(), minlength=places)[place]
        ).all()
        and seams.labels**2 <= MOST_KEYS
        and places * min(problem.columns, seams.labels**2, 32 * len(problem.lo)) <= 4 * MOST_KEYS
        and (np.diff(tally.indptr) == 1).all()
        and (np.maximum(problem.lo, 0) <= problem.hi).all()
        and (sum(problem.hi.tolist()) == places or not problem.lo.any())
    )


def promise(problem: Problem) -> Promise:
    return "likely"


def preference(problem: Problem) -> np.ndarray:
    """Keep a tile to the places filled last, so that the widest part of the tree is without it."""
    return growing_square(problem.cells).depths[problem.cover.indices[problem.cover.indptr[:-1]]]


def load(problem: Problem, seed: int) -> "Edges":
    return Edges(problem, seed, compiled=True)


def uncompiled(problem: Problem, seed: int) -> "Edges":
    """The same search, which loads no numba but uses it if it is there."""
    return Edges(problem, seed, compiled=bool(_compiled_walk.cache_info().currsize))


@cache
def _compiled_walk() -> Callable[..., tuple[int, int, int]]:
    from tilewright.solvers.compiled.compiling import compiled

    return compiled(walk)


class Edges:
    def __init__(
        self, problem: Problem, seed: int, compiled: bool, filling: Filling | None = None
    ) -> None:
        sides = sides_of(reserved(problem))
        self._given, self._chose_filling = (problem, seed, compiled), filling is None
        filling = filling or best_filling(problem, sides)
        self._walk = _compiled_walk() if compiled else walk
        self._row: Any = (lambda values: np.array(values, np.int32)) if compiled else list
        arrays = tables(problem, sides, filling, seed)
        self._lists = Tables._make(np.asarray(array).tolist() for array in arrays)
        self._tables = arrays if compiled else self._lists
        self._keys, self._places = int(np.max(arrays.pair)) + 1, len(problem.cells)
        self._depth = filling.depths[sides.place]
        self._stocks = np.minimum(problem.hi, len(problem.cells)).tolist()

    @cached_property
    def _by_growing_square(self) -> "Edges":
        """For a stored search that was begun in that order."""
        return Edges(*self._given, growing_square(self._given[0].cells))

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome | None:
        places, root = self._places, len(path)
        if (path < 0).any():
            return None
        if (self._depth[path] != np.arange(root)).any():
            return self._by_growing_square.run(path, nodes, room) if self._chose_filling else None
        laid, spare = [len(self._lists.column)] * (places + 1), self._stocks.copy()
        for depth, step in enumerate(path.tolist()):
            moves = [m for m in self._moves(laid, spare, depth) if self._lists.column[m] == step]
            if not moves:
                return Outcome(np.zeros((0, places), dtype=np.int32), 1)
            laid[depth] = moves[0]
            spare[self._lists.stock[moves[0]]] -= 1
        if root == places:
            return Outcome(path[None].astype(np.int32), 1)
        state = State(self._row(laid), self._row([0] * places), self._row(spare))
        solutions = np.empty((room, places), dtype=np.int32)
        found, spent, depth = self._walk(self._tables, state, self._keys, root, nodes, solutions)
        stack = list(self._levels(list(state.laid), spare, range(root, depth + 1)))
        while stack and stack[-1].started == len(stack[-1].steps):
            stack.pop()
        return Outcome(solutions[:found].copy(), spent, stack)

    def _moves(self, laid: list[int], spare: list[int], depth: int) -> list[int]:
        start, pair, stock, across, down, left, above, _ = self._lists
        key = depth * self._keys + pair[across[laid[left[depth]]] + down[laid[above[depth]]]]
        return [move for move in range(start[key], start[key + 1]) if spare[stock[move]]]

    def _levels(self, laid: list[int], spare: list[int], open_depths: range) -> Iterator[Level]:
        for depth in open_depths:
            moves = self._moves(laid, spare, depth)
            started = sum(move <= laid[depth] for move in moves)
            yield Level([self._lists.column[move] for move in moves], int(started))
            if started:
                spare[self._lists.stock[laid[depth]]] -= 1
