"""The sparse kernel's search in Python integers, for problems solved before numba could load."""

from typing import NamedTuple

import numpy as np

from tilewright.model.colours import Clashes, Shades
from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries
from tilewright.model.sweep import tie_breaks
from tilewright.solvers.search.kernels.contract import Level, Outcome, Promise

FINDS_ONE = True
TAKES_COLOURS = True
MOST_ENTRIES = 4_000_000


def suits(problem: Problem) -> bool:
    return problem.columns * (len(problem.required) + len(problem.lo)) <= MOST_ENTRIES


def promise(problem: Problem) -> Promise:
    """It runs in the glance, or when it is asked for."""
    return None


def preference(problem: Problem) -> np.ndarray:
    return np.zeros(problem.columns)


def load(problem: Problem, seed: int) -> "Small":
    return Small(problem, seed)


uncompiled = load


class _Node(NamedTuple):
    live: int
    """A bit for each column that overlaps nothing chosen."""
    covered: int
    """A bit for each row."""
    sums: tuple[int, ...]
    chosen: tuple[int, ...]


class Small:
    def __init__(self, problem: Problem, seed: int) -> None:
        packed = Exclusive.of(problem)
        count, matrix = len(packed.columns), packed.exclusive
        order = tie_breaks(count, seed)
        covers = np.zeros((len(packed.required), count), dtype=bool)
        covers[matrix.indices, order.argsort()[owner_of_entries(matrix)]] = True
        self._sets = _integers(covers)
        self._steps: list[int] = packed.columns[order].tolist()
        self._starts, self._rows = matrix.indptr.tolist(), matrix.indices
        self._places = dict(zip(self._steps, enumerate(order.tolist()), strict=True))
        """By step, its bit and its column of `packed`."""
        self._required: list[bool] = packed.required.tolist()
        self._weights = packed.tally.toarray()
        signs = np.sign(self._weights).take(order, axis=1)
        movers = _integers(signs > 0), _integers(signs < 0)
        self._tallies = list(zip(*packed.bounds.tolist(), *movers, strict=True))
        self._effects: dict[int, tuple[int, int, list[int]]] = {}
        self._clashes = None
        if problem.colours is not None:
            self._clashes = Clashes(Shades.of(problem.colours, packed.columns[order]))
        self._spare, self._longest = packed.spare, problem.longest
        self._due = [r for r, due in enumerate(self._required) if due or r < len(problem.cells)]
        self._root = _Node((1 << count) - 1, 0, (0,) * len(self._tallies), ())

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome:
        node, rows = self._root, self._due
        for step in path.tolist():
            if step >= 0 and not (step in self._places and node.live >> self._places[step][0] & 1):
                return Outcome(self._batch([]), 1)
            node = self._take(node, step)
        solutions, spent = [], 0
        stack: list[tuple[_Node, list[int], list[int], int]] = []
        while True:
            spent += 1
            steps = self._branch(node, rows)
            if steps is None:
                solutions.append(node.chosen)
            elif steps:
                covered = node.covered
                stack.append((node, [row for row in rows if not covered >> row & 1], steps, 0))
            while stack and stack[-1][3] == len(stack[-1][2]):
                stack.pop()
            if not stack or spent >= nodes or len(solutions) == room:
                return Outcome(self._batch(solutions), spent, [Level(*s[2:]) for s in stack])
            parent, rows, steps, started = stack[-1]
            stack[-1] = parent, rows, steps, started + 1
            node = self._take(parent, steps[started])

    def _take(self, node: _Node, step: int) -> _Node:
        live, covered, sums, chosen = node
        if step < 0:
            return node._replace(live=live & ~self._sets[~step])
        kept, rows, weights = self._effects.get(step) or self._effect(step)
        live &= kept
        if sums:
            sums = tuple(map(int.__add__, sums, weights))
            for total, (_, hi, _, fall, raisers, _) in zip(sums, self._tallies, strict=True):
                if total >= hi and not fall:
                    live &= ~raisers
        return _Node(live, covered | rows, sums, (*chosen, step))

    def _effect(self, step: int) -> tuple[int, int, list[int]]:
        """The columns that a column leaves live, the rows it covers, and what it adds."""
        bit, column = self._places[step]
        killed, rows = self._clashes.of(bit) if self._clashes else 0, 0
        for row in self._rows[self._starts[column] : self._starts[column + 1]].tolist():
            killed |= self._sets[row]
            rows |= 1 << row
        self._effects[step] = self._root.live ^ killed, rows, self._weights[:, column].tolist()
        return self._effects[step]

    def _branch(self, node: _Node, rows: list[int]) -> list[int] | None:
        """The fewest steps among which every solution below has one; None at a solution.

        `rows` has the cells and other required rows that are open, and perhaps some covered ones.
        """
        (live, covered, sums, _), sets, required = node, self._sets, self._required
        if sums:
            for total, (lo, hi, rise, fall, up, down) in zip(sums, self._tallies, strict=True):
                if total + rise * (live & up).bit_count() < lo:
                    return []
                if total - fall * (live & down).bit_count() > hi:
                    return []
        best, fewest, empty = -1, len(self._steps) + 2, 0
        for row in rows:
            if count := (live & sets[row]).bit_count():
                if count < fewest and count + (not required[row]) < fewest:
                    best, fewest = row, count + (not required[row])
            elif not covered >> row & 1:
                empty += 1
                if required[row] or empty > self._spare:
                    return []
        if best < 0:
            return None
        bits, steps = live & sets[best], []
        while bits:
            steps.append(self._steps[(bits & -bits).bit_length() - 1])
            bits &= bits - 1
        return steps if required[best] else [*steps, ~best]

    def _batch(self, solutions: list[tuple[int, ...]]) -> np.ndarray:
        rows = [chosen + (-1,) * (self._longest - len(chosen)) for chosen in solutions]
        return np.array(rows, dtype=np.int32).reshape(len(rows), self._longest)


def _integers(bits: np.ndarray) -> list[int]:
    rows = np.packbits(bits, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in rows]
