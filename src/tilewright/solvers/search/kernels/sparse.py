"""The kernel for any problem: branch on the row with the fewest live columns."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from tilewright.model.colours import Shades
from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.sweep import anchors, ranks, tie_breaks
from tilewright.solvers.search.kernels import dense
from tilewright.solvers.search.kernels.contract import Outcome, Promise
from tilewright.solvers.search.kernels.fields import bit_set
from tilewright.solvers.search.kernels.stack import Stack

if TYPE_CHECKING:
    from tilewright.solvers.search.kernels.sparse_core import Sets


FINDS_ONE = True
TAKES_COLOURS = True


def suits(problem: Problem) -> bool:
    return True


def promise(problem: Problem) -> Promise:
    return None if dense.promise(problem) else "likely"


def preference(problem: Problem) -> np.ndarray:
    return -anchors(problem.cover, ranks(problem.order, len(problem.required)))


def load(problem: Problem, seed: int) -> "Sparse":
    return Sparse(problem, seed)


class Sparse:
    """Its moves are its own column numbers, and `~row` to leave a row empty."""

    def __init__(self, problem: Problem, seed: int) -> None:
        from tilewright.solvers.search.kernels import sparse_core

        self._core = sparse_core
        packed, order = Exclusive.of(problem), problem.order
        rank = ranks(order, len(packed.required))
        columns = _clustered(packed.exclusive, rank, seed)
        exclusive, tally = packed.exclusive[:, columns], packed.tally[:, columns]
        rows = rank[exclusive.indices]
        required = np.empty_like(packed.required)
        required[rank] = packed.required
        self._steps = np.concatenate([packed.columns[columns], ~order[::-1]]).astype(np.int32)
        self._moves = np.full(problem.columns + len(order), len(columns), dtype=np.int32)
        self._moves[self._steps] = np.r_[: len(columns), -len(order) : 0]
        self._longest, self._suspects = problem.longest, min(12, 1 + len(order) // 64)
        self._depth = problem.longest + int(np.sum(~required[: len(order)]))
        starts, tally_starts = exclusive.indptr.astype(np.int64), tally.indptr.astype(np.int64)
        tally_rows = tally.indices.astype(np.int32)
        signed_rows = 2 * tally_rows + (tally.data < 0).astype(np.int32)
        shades = Shades.of(problem.colours, packed.columns[columns])
        colours = sparse_core.Colours(
            shades.starts,
            shades.items,
            shades.spared,
            self._sets(shades.starts, shades.items, shades.item_count),
            self._sets(shades.starts, shades.shades, shades.shade_count),
        )
        self._tables = sparse_core.Tables(
            starts,
            rows,
            self._sets(starts, rows, len(required)),
            required,
            tally_starts,
            tally_rows,
            tally.data.astype(np.int64),
            self._sets(tally_starts, signed_rows, 2 * tally.shape[0]),
            packed.bounds,
            self._steps,
            len(order),
            packed.spare,
            colours,
        )
        self._live = bit_set(np.ones(len(columns), dtype=bool))
        self._open = bit_set(required | (np.arange(len(required)) < len(order)))

    def _sets(self, starts: np.ndarray, rows: np.ndarray, count: int) -> "Sets":
        """Each row's columns, as the words of a bit set that are not zero."""
        ends = np.zeros(count + 1, dtype=np.int64)
        nothing = np.zeros(0, dtype=np.uint32), np.zeros(0, dtype=np.uint64)
        self._core.transpose(starts, rows, np.full(count, -1), ends[1:], *nothing)
        first = np.cumsum(ends)
        words, masks = np.zeros(first[-1], dtype=np.uint32), np.zeros(first[-1], dtype=np.uint64)
        self._core.transpose(starts, rows, np.full(count, -1), first[:-1].copy(), words, masks)
        return self._core.Sets(first, words, masks)

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome:
        columns = len(self._tables.starts) - 1
        stack = Stack.empty(columns + self._depth, self._depth, room, self._longest)
        state = self._core.State(
            self._live.copy(),
            self._open.copy(),
            np.zeros(self._tables.bounds.shape[1], dtype=np.int64),
            np.empty(self._depth + 1, dtype=np.int32),
            np.empty(self._depth + 1, dtype=np.int64),
            np.empty(columns + 1, dtype=np.uint32),
            np.empty(columns + 1, dtype=np.uint64),
            np.zeros(self._suspects, dtype=np.int64),
        )
        ended = self._core.search(self._tables, state, stack, self._moves[path], nodes)
        return stack.outcome(self._steps, *ended)


def _clustered(matrix: sparse.csc_array, rank: np.ndarray, seed: int) -> np.ndarray:
    """The columns in an order that puts those of a row in few words. The seed breaks ties."""
    return np.lexsort([tie_breaks(matrix.shape[1], seed), anchors(matrix, rank)])
