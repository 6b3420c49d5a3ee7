"""The sparse kernel's search in Python integers, for problems solved before numba could load."""

from typing import NamedTuple

import numpy as np

from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries
from tilewright.model.sweep import tie_breaks
from tilewright.search.kernels.contract import Level, Outcome

FINDS_ONE = True
MOST_ENTRIES = 4_000_000


def suits(problem: Problem) -> bool:
    return problem.columns * (len(problem.required) + len(problem.lo)) <= MOST_ENTRIES


def preference(problem: Problem) -> np.ndarray:
    return np.zeros(problem.columns)


def load(problem: Problem, seed: int) -> "Small":
    return Small(problem, seed)


uncompiled = load


class _Node(NamedTuple):
    live: int
    """A bit for each column that overlaps nothing chosen."""
    open: list[int]
    """The cells and other required rows that are not covered."""
    sums: tuple[int, ...]
    chosen: tuple[int, ...]


class Small:
    def __init__(self, problem: Problem, seed: int) -> None:
        packed = Exclusive.of(problem)
        count = len(packed.columns)
        order = tie_breaks(count, seed)
        covers = np.zeros((len(packed.required), count), dtype=bool)
        covers[packed.exclusive.indices, owner_of_entries(packed.exclusive)] = True
        self._covers, self._weights = covers[:, order], packed.tally.toarray()[:, order]
        self._steps: list[int] = packed.columns[order].tolist()
        self._bits = {step: bit for bit, step in enumerate(self._steps)}
        self._sets = _integers(self._covers)
        self._required: list[bool] = packed.required.tolist()
        bounds = packed.bounds.tolist()
        movers = _integers(self._weights > 0), _integers(self._weights < 0)
        self._tallies = list(zip(*bounds, *movers, strict=True))
        self._effects: dict[int, tuple[int, set[int], list[int]]] = {}
        self._spare, self._longest = packed.spare, problem.longest
        rows = [r for r, needed in enumerate(self._required) if needed or r < len(problem.cells)]
        self._root = _Node((1 << count) - 1, rows, (0,) * len(self._tallies), ())

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome:
        node = self._root
        for step in path.tolist():
            if step >= 0 and not node.live >> self._bits.get(step, len(self._steps)) & 1:
                return Outcome(self._batch([]), 1)
            node = self._take(node, step)
        solutions, spent = [], 0
        stack: list[tuple[_Node, list[int], int]] = []
        while True:
            spent += 1
            steps = self._branch(node)
            if steps is None:
                solutions.append(node.chosen)
            else:
                stack.append((node, steps, 0))
            while stack and stack[-1][2] == len(stack[-1][1]):
                stack.pop()
            if not stack or spent >= nodes or len(solutions) == room:
                return Outcome(self._batch(solutions), spent, [Level(*s[1:]) for s in stack])
            parent, steps, started = stack[-1]
            stack[-1] = parent, steps, started + 1
            node = self._take(parent, steps[started])

    def _take(self, node: _Node, step: int) -> _Node:
        if step < 0:
            return node._replace(live=node.live & ~self._sets[~step])
        kept, rows, weights = self._effects.get(step) or self._effect(step)
        live, sums = node.live & kept, node.sums
        if sums:
            sums = tuple(map(int.__add__, sums, weights))
            for total, (_, hi, _, fall, raisers, _) in zip(sums, self._tallies, strict=True):
                if total >= hi and not fall:
                    live &= ~raisers
        return _Node(live, [r for r in node.open if r not in rows], sums, (*node.chosen, step))

    def _effect(self, step: int) -> tuple[int, set[int], list[int]]:
        """The columns that a column leaves live, the rows it covers, and what it adds."""
        bit, killed = self._bits[step], 0
        rows = self._covers[:, bit].nonzero()[0].tolist()
        for row in rows:
            killed |= self._sets[row]
        self._effects[step] = ~killed, set(rows), self._weights[:, bit].tolist()
        return self._effects[step]

    def _branch(self, node: _Node) -> list[int] | None:
        """The fewest steps among which every solution below has one; None at a solution."""
        live, sets, required = node.live, self._sets, self._required
        for total, (lo, hi, rise, fall, up, down) in zip(node.sums, self._tallies, strict=True):
            if total + rise * (live & up).bit_count() < lo:
                return []
            if total - fall * (live & down).bit_count() > hi:
                return []
        best, fewest, empty = -1, len(self._steps) + 2, 0
        for row in node.open:
            count = (live & sets[row]).bit_count()
            if not count:
                empty += 1
                if required[row] or empty > self._spare:
                    return []
            elif count < fewest and count + (not required[row]) < fewest:
                best, fewest = row, count + (not required[row])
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
