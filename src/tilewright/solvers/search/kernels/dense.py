"""The kernel for a few thousand columns without tallies: a table says which columns clash.

Rows that need not be covered appear only in that table, so colours cost a search nothing.
"""

import numpy as np
from scipy import sparse

from tilewright.model.colours import Clashes, Shades
from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tied
from tilewright.model.sweep import anchors, ranks, tie_breaks
from tilewright.solvers.search.kernels.contract import Outcome, Promise
from tilewright.solvers.search.kernels.fields import bit_set
from tilewright.solvers.search.kernels.stack import Stack

FINDS_ONE = True
TAKES_COLOURS = True
MOST_MOVES = 8192
MOST_ROWS = 2048
SHORT_MOVE = 16
FEW_ROWS = 200


def suits(problem: Problem) -> bool:
    rows = len(problem.cells) + problem.required[len(problem.cells) :].sum() + len(problem.lo)
    few = problem.columns + len(problem.cells) <= MOST_MOVES and rows <= MOST_ROWS
    return bool(few and _follows_from_area(problem, Exclusive.of(problem)))


def _follows_from_area(problem: Problem, packed: Exclusive) -> bool:
    """This kernel keeps no tallies. Whether it needs none: if all columns have one size and must
    fill the board, then the area alone fixes how many are used."""
    if not packed.tally.shape[0]:
        return True
    cells, (lo, hi, _, _) = len(problem.cells), packed.bounds
    sizes = np.unique(np.diff(packed.exclusive[:cells].indptr))
    alike = (
        len(sizes) == 1 and packed.required[:cells].all() and (packed.tally.toarray() == 1).all()
    )
    return bool(alike and (lo <= cells // sizes[0]).all() and (hi >= cells // sizes[0]).all())


def promise(problem: Problem) -> Promise:
    """At each node it scans every open row, and it cannot bound the cells left empty. So `sparse`
    is quicker where there are many rows, or cells that may stay empty."""
    is_short = problem.required.sum() <= FEW_ROWS and problem.required[: len(problem.cells)].all()
    return "likely" if (is_short or not problem.spatial) and suits(tied(problem)) else None


def preference(problem: Problem) -> np.ndarray:
    return -anchors(problem.cover, ranks(problem.order, len(problem.required)))


def load(problem: Problem, seed: int) -> "Dense":
    return Dense(problem, seed)


class Dense:
    """A move is a column, or leaves an optional cell empty; so every cell must be covered."""

    def __init__(self, problem: Problem, seed: int) -> None:
        from tilewright.solvers.search.kernels import dense_core

        self._core = dense_core
        packed, cells = Exclusive.of(problem), len(problem.cells)
        rows, empties = len(packed.required), np.flatnonzero(~packed.required[:cells])
        blanks = sparse.csc_array(sparse.identity(rows, dtype=np.int8))[:, empties]
        matrix = sparse.hstack([packed.exclusive, blanks], format="csc").astype(bool)
        rank = ranks(problem.order, rows)
        order = np.lexsort([tie_breaks(matrix.shape[1], seed), anchors(matrix, rank)])
        matrix, steps = matrix[:, order], np.r_[packed.columns, ~empties][order].astype(np.int32)
        self._moves = np.full(problem.columns + cells, -1, dtype=np.int32)
        self._moves[steps] = np.arange(len(steps))
        due = np.r_[problem.order, cells + np.flatnonzero(packed.required[cells:])]
        needed = matrix[due].toarray()
        clashes = np.zeros((len(steps), len(steps) // 64 + 1), dtype=np.uint64)
        by_row = matrix.tocsr()
        dense_core.clash(by_row.indptr.astype(np.int64), by_row.indices.astype(np.int64), clashes)
        if problem.colours is not None:
            _add_clashes_of_colours(problem.colours, steps, clashes)
        number = ranks(due, rows)
        number[np.setdiff1d(np.arange(rows), due)] = np.arange(len(due), rows)
        entries = matrix.indptr.astype(np.uint64), number[matrix.indices].astype(np.uint32)
        # Narrow sets are made from each move's rows alone, and pay only if those are few.
        narrows = problem.colours is None and matrix.nnz <= SHORT_MOVE * len(steps)
        few = 64 * dense_core.NARROW if narrows else -1
        self._tables = dense_core.Tables(
            clashes, bit_set(needed.T), bit_set(needed), steps, *entries, few
        )
        self._rows = rows
        self._start = bit_set(np.ones(len(steps), bool)), bit_set(np.ones(len(due), bool))
        self._longest, self._depth = problem.longest, cells

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome:
        steps, depth, narrow = self._tables.steps, self._depth, self._core.NARROW
        stack = Stack.empty(len(steps), depth, room, self._longest)
        live, open_rows = (np.empty((depth + 1, len(words)), np.uint64) for words in self._start)
        live[0], open_rows[0] = self._start
        state = self._core.State(
            live,
            open_rows,
            np.empty(depth + 1, np.int32),
            np.empty(live.shape[1], np.uint64),
            np.zeros((depth + 1, narrow), np.uint64),
            np.empty((self._rows, narrow), np.uint64),
            np.empty(64 * narrow, np.int64),
        )
        ended = self._core.search(self._tables, state, stack, self._moves[path], nodes)
        return stack.outcome(steps, *ended)


def _add_clashes_of_colours(
    colours: sparse.csc_array, steps: np.ndarray, clashes: np.ndarray
) -> None:
    unpainted = sparse.csc_array((colours.shape[0], 1), dtype=colours.dtype)
    with_blank = sparse.hstack([colours, unpainted], format="csc")
    by_colour = Clashes(Shades.of(with_blank, np.where(steps < 0, colours.shape[1], steps)))
    for move, words in enumerate(clashes):
        words |= np.frombuffer(by_colour.of(move).to_bytes(words.nbytes, "little"), "<u8")
