"""Running `walk` on a problem, as plain Python or compiled."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cache
from inspect import isfunction
from typing import Any, NamedTuple

import numpy as np

from tilewright.geometry.rings import Rings, edges_of
from tilewright.solvers.dissection import hole, matches, walk
from tilewright.solvers.dissection.arrays import Edges, Found, Matches, Problem, Stack
from tilewright.solvers.search.kernels.contract import Level

MOST_ENTRIES = 2**22
"""Of each array that grows with the search."""
MOST_MATCHES = 1000
PACKED_WIDTH = 9


class Laid(NamedTuple):
    """Tilings, one a row. Each placement is a face, turned and shifted; −1 pads the faces."""

    face: np.ndarray
    turn: np.ndarray
    shift: np.ndarray

    def packed(self) -> np.ndarray:
        """As 32-bit numbers, which is how shards and checkpoints hold solutions. A placement
        is its face, and then the bits of its turn and its shift."""
        poses = np.stack([self.turn, self.shift], axis=-1).astype("<c16").view("<i4")
        fields = np.concatenate([self.face[..., None].astype("<i4"), poses], axis=-1)
        return fields.reshape(len(fields), fields.shape[1] * PACKED_WIDTH)

    @staticmethod
    def unpacked(solutions: np.ndarray) -> "Laid":
        shape = len(solutions), solutions.shape[1] // PACKED_WIDTH, PACKED_WIDTH
        fields = solutions.astype("<i4").reshape(shape)
        poses = np.ascontiguousarray(fields[..., 1:]).view("<c16")
        return Laid(fields[..., 0], poses[..., 0], poses[..., 1])


class Outcome(NamedTuple):
    tilings: Laid
    nodes: int
    stack: Sequence[Level]
    """From the path's own node down; empty if the path is searched out."""


class Kernel:
    """Several threads may call `run` at once. Each has arrays of its own."""

    def __init__(self, problem: Problem, region: Rings, compiled: bool) -> None:
        self._problem = problem if compiled else _as_lists(problem)
        self._region, self._compiled = region, compiled
        self._local = threading.local()
        self._entries = 8 * (sum(map(len, region)) + len(problem.grips.face) + 32)
        stock = problem.stock
        fitting = (problem.area + problem.area_doubt) / stock.area.min(initial=math.inf)
        self.deepest = int(min(stock.most.sum(), fitting)) + 1
        """No hole is searched that has more pieces than this in it."""

    def run(self, path: Sequence[int], nodes: int, room: int, ceiling: float) -> Outcome:
        """Search below `path` for tilings that cost less than `ceiling`, until done, `nodes`
        nodes are spent or `room` tilings are found."""
        found = self._found(room)
        while True:
            edges, stack = self._own_arrays()
            arguments = self._problem, edges, stack, found, self._path(path), nodes, ceiling
            tilings, spent, depth = self._function(walk.walk)(*arguments)
            if depth != hole.FULL:
                levels = [_level(stack, at) for at in range(len(path), depth + 1)]
                return Outcome(_laid(found, tilings), spent, levels)
            self._grow()

    def matches(self, path: Sequence[int]) -> list[tuple[int, int, int, complex]]:
        """The likely steps from a node, each with the other fields of `Matches`."""
        out = Matches(*(self._zeros(MOST_MATCHES, kind) for kind in (int, int, int, complex)))
        while True:
            arguments = self._problem, *self._own_arrays(), out, self._path(path)
            count = self._function(matches.matches)(*arguments)
            if count != hole.FULL:
                return list(zip(*(np.array(field[:count]).tolist() for field in out), strict=True))
            self._grow()

    def _function(self, plain: Callable[..., Any]) -> Callable[..., Any]:
        return _compiled(plain) if self._compiled else plain

    def _path(self, path: Sequence[int]) -> Any:
        return np.array(path, np.int64) if self._compiled else path

    def _own_arrays(self) -> tuple[Edges, Stack]:
        if getattr(self._local, "entries", 0) < self._entries:
            self._local.entries, self._local.arrays = self._entries, self._arrays()
        return self._local.arrays

    def _grow(self) -> None:
        if self._local.entries > MOST_ENTRIES:
            raise MemoryError
        self._entries = max(self._entries, 4 * self._local.entries)

    def _zeros(self, size: int, kind: type) -> Any:
        return np.zeros(size, kind) if self._compiled else [kind()] * size

    def _found(self, room: int) -> Found:
        size = room * self.deepest
        zeros = self._zeros
        return Found(zeros(size, int), zeros(size, complex), zeros(size, complex), zeros(room, int))

    def _arrays(self) -> tuple[Edges, Stack]:
        zeros, entries, depth = self._zeros, self._entries, self.deepest
        kinds = complex, complex, complex, float, complex, float, int, int, float
        edges = Edges(*(zeros(entries, kind) for kind in kinds))
        stack = Stack(
            first_edge=zeros(depth + 2, int),
            first_step=zeros(depth + 2, int),
            started=zeros(depth + 1, int),
            face=zeros(depth, int),
            turn=zeros(depth, complex),
            shift=zeros(depth, complex),
            steps=zeros(entries, int),
            misfits=zeros(entries, int),
            used=zeros(len(self._problem.stock.area), int),
            spots=zeros(len(self._problem.faces.point), complex),
        )
        starts, ends = edges_of(self._region)
        size, lengths = len(starts), np.abs(ends - starts)
        edges.start[:size], edges.end[:size] = starts.tolist(), ends.tolist()
        edges.heading[:size] = ((ends - starts) / lengths).tolist()
        edges.doubt[:size] = (self._problem.tolerance / lengths).tolist()
        stack.first_edge[1] = size
        return edges, stack


def _level(stack: Stack, depth: int) -> Level:
    steps = stack.steps[stack.first_step[depth] : stack.first_step[depth + 1]]
    return Level([int(step) for step in steps], int(stack.started[depth]))


def _laid(found: Found, tilings: int) -> Laid:
    sizes = np.diff(np.array([0, *found.ends[:tilings]], np.int64))
    filled = np.arange(sizes.max(initial=1)) < sizes[:, None]
    laid = Laid(np.full(filled.shape, -1), *np.zeros((2, *filled.shape), complex))
    for table, values in zip(laid, found, strict=False):
        table[filled] = values[: sizes.sum()]
    return laid


def _as_lists(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value)(*map(_as_lists, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


def is_loaded() -> bool:
    """Whether compiled code can start at once."""
    return _compiled.cache_info().currsize > 0


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    from tilewright.solvers.compiled.compiling import compiled

    _register_parts()
    return compiled(function)


@cache
def _register_parts() -> None:
    """Let compiled code call the plain functions, which stay as they are for Python."""
    from tilewright.solvers.compiled.compiling import called

    names = [*vars(hole).values(), *vars(walk).values(), *vars(matches).values()]
    for part in set(filter(isfunction, names)) - {walk.walk, matches.matches}:
        called(part)
