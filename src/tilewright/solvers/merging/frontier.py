"""How a state of a sweep is packed into a key, and what each cell does to it.

A row matters only from the first cell whose placements touch it to the last, so it has room in the
key only for that long, and the room is then used again. That keeps keys short.

- A row that is covered at most once takes one bit.
- So does a *clause*, a side row that must be covered at least once.
- Any other side row takes a field of several bits, which holds its sum.
- A piece's count takes a field for the whole sweep.
"""

import heapq
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.sweep import anchors, ranks, touches
from tilewright.solvers.merging.local_fields import LocalFields
from tilewright.solvers.search.kernels.fields import pack


class Moves(NamedTuple):
    """The ways past one cell, as operations on keys. A key is a row of 64-bit words.

    1. Move m fits a key if `key & asked[m] == wanted[m]`.
    2. The key then becomes `key + added[m] | ored[m]`.
    3. Upper bounds: adding `caps` to it must set no bit of `guards`.
    4. Lower bounds: adding `lifts` to it must set every bit of `needed`.
    5. The bits of `ended`, which belong to rows that no later cell touches, are cleared.
    """

    asked: np.ndarray
    wanted: np.ndarray
    added: np.ndarray
    ored: np.ndarray
    caps: np.ndarray
    guards: np.ndarray
    lifts: np.ndarray
    needed: np.ndarray
    ended: np.ndarray

    def applied(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each way on: the number of its key, its move, and what the key becomes."""
        fits = np.ones((len(self.asked), len(keys)), dtype=bool)
        for word in np.flatnonzero(self.asked.any(axis=0)):
            fits &= keys[:, word] & self.asked[:, word, None] == self.wanted[:, word, None]
        move, which = np.nonzero(fits)
        after = keys[which] + self.added[move] | self.ored[move]
        if self.guards.any() or self.needed.any():
            broken = (after + self.caps) & self.guards | ~(after + self.lifts) & self.needed
            which, move, after = (each[~broken.any(axis=1)] for each in (which, move, after))
        return which, move, after & ~self.ended


class Frontier:
    """The layout of a problem's keys, and the moves at each cell."""

    def __init__(self, problem: Problem) -> None:
        packed = self._packed = Exclusive.of(problem)
        matrix, required, leaders = _without_repeats(packed, problem.order)
        self.cells, self._first_clause = len(problem.cells), matrix.shape[0]
        anchor = anchors(matrix, np.arange(matrix.shape[0]))
        lo, hi, rise, fall = packed.bounds
        side = np.arange(len(lo)) >= packed.pieces
        clause = side & (lo == 1) & (fall == 0) & (hi >= rise * problem.longest)
        if clause.any():
            matrix = sparse.vstack([matrix, packed.tally[clause].astype(bool)], format="csc")
        self._required: list[bool] = required.tolist() + [True] * int(clause.sum())
        order = np.argsort(anchor, kind="stable")
        self._columns: list[int] = order.tolist()
        self._starts = np.searchsorted(anchor[order], np.arange(self.cells + 1)).tolist()
        self._matrix = matrix.indptr.tolist(), matrix.indices.tolist()
        self.fields, taken = pack(packed.bounds.T[: packed.pieces].tolist(), problem.longest)
        self._ends, self._bits, taken = _lives(matrix, anchor, self.cells, taken)
        self._local = LocalFields(packed, np.flatnonzero(side & ~clause), anchor, self.cells, taken)
        self._shifts = {
            row: field.shift for row, field in enumerate(self.fields)
        } | self._local.shifts
        self.bits = self._local.bits
        self.words = max(1, -(-self.bits // 64))
        self._guards = sum(field.guard for field in self.fields) | self._local.guards
        touched = np.bincount(matrix.indices, minlength=matrix.shape[0]) > 0
        self.weights = (
            np.bincount(leaders[: self.cells], minlength=self.cells) * touched[: self.cells]
        )
        """By place in the sweep, how many real cells it stands for. Cells that are always covered
        together are treated as one, and the rest of them have 0. So has a cell that nothing
        covers."""
        self.hopeless = bool(np.any(~touched & self._required) or self._local.hopeless)

    @property
    def start(self) -> np.ndarray:
        return self._rows([sum(field.bias << field.shift for field in self.fields)])

    def columns(self, cell: int) -> list[int]:
        """By move past this cell, the problem's column that it lays, or −1."""
        return [-1 if k < 0 else int(self._packed.columns[k]) for k in self._anchored(cell)]

    def idle(self, cell: int) -> bool:
        """Whether every key passes this cell unchanged."""
        untouched = not self._ends[cell] and not any(self._local.at[cell])
        return untouched and self._anchored(cell) == [-1] and not self.weights[cell]

    def bare(self, cell: int, keys: np.ndarray) -> np.ndarray:
        """Which keys come to this cell without having covered it."""
        return np.asarray(~(keys & self._rows([self._bits[cell]])).any(axis=1))

    def _anchored(self, cell: int) -> list[int]:
        """The columns that start at a cell, after −1 for passing on, if that can be right."""
        columns = self._columns[self._starts[cell] : self._starts[cell + 1]]
        may_pass = self._bits[cell] or not self._required[cell]
        return [-1, *columns] if may_pass else columns

    def moves(self, cell: int) -> Moves:
        """The ways past the cell at this place in the sweep."""
        ending, bits, (starts, rows) = self._ends[cell], self._bits, self._matrix
        begun, caps, lifts, lifted, cleared = self._local.at[cell]
        ended, needed = cleared, 0
        for row in ending:
            ended |= bits[row]
            needed |= bits[row] * self._required[row]
        moves: list[int] = []
        for column in self._anchored(cell):
            mask = ored = 0
            for row in rows[starts[column] : starts[column + 1]] if column >= 0 else ():
                if row < self._first_clause:
                    mask |= bits[row]
                else:
                    ored |= bits[row]
            owed = needed & ~mask & ~ored
            moves += mask | owed, owed, self._added(mask + begun, column), ored
        fields = *moves[::4], *moves[1::4], *moves[2::4], *moves[3::4]
        keys, n = self._rows([*fields, caps, self._guards, lifts, lifted, ended]), len(moves) // 4
        each = keys[:n], keys[n : 2 * n], keys[2 * n : 3 * n], keys[3 * n : -5]
        return Moves(*each, keys[-5], keys[-4], keys[-3], keys[-2], keys[-1])

    def accepts(self, keys: np.ndarray) -> np.ndarray:
        """Which keys at the end of the sweep have every tally within its bounds."""
        within = np.ones(len(keys), dtype=bool)
        for shift, width, bias, lo, hi in self.fields:
            field = keys[:, shift // 64] >> np.uint64(shift % 64) & np.uint64(2**width - 1)
            value = field.astype(np.int64) - bias
            within &= (lo <= value) & (value <= hi)
        return within

    def _added(self, mask: int, column: int) -> int:
        """A column's bits and weights. No carry may pass from one word to the next."""
        if not self._shifts or column < 0:
            return mask
        tally, words = self._packed.tally, [mask >> 64 * k for k in range(self.words)]
        span = slice(tally.indptr[column], tally.indptr[column + 1])
        for row, weight in zip(tally.indices[span], tally.data[span].tolist(), strict=True):
            if row in self._shifts:
                word, shift = divmod(self._shifts[row], 64)
                words[word] += weight << shift
        return sum(word % 2**64 << 64 * k for k, word in enumerate(words))

    def _rows(self, keys: list[int]) -> np.ndarray:
        size = 8 * self.words
        packed = bytearray().join([key.to_bytes(size, "little") for key in keys])
        return np.ndarray((len(keys), self.words), "<u8", packed)


def _without_repeats(
    packed: Exclusive, order: np.ndarray
) -> tuple[sparse.csc_array, np.ndarray, np.ndarray]:
    """The rows in sweep order. Of rows that are equal, as ties make them, only the first is kept.

    Also which are required, and for each row the place of the one that stands for it.
    """
    rank = ranks(order, len(packed.required))
    by_row = packed.exclusive.tocsr()
    starts, first = by_row.indptr.tolist(), dict[bytes, int]()
    leader = np.empty_like(rank)
    for row in np.argsort(rank).tolist():
        leader[row] = first.setdefault(by_row.indices[starts[row] : starts[row + 1]].tobytes(), row)
    required = np.zeros(len(rank), dtype=bool)
    required[rank[leader[packed.required]]] = True
    rows = packed.exclusive.indices
    kept = leader[rows] == rows
    indptr = np.r_[0, np.cumsum(kept)][packed.exclusive.indptr]
    matrix = sparse.csc_array((kept[kept], rank[rows[kept]], indptr), by_row.shape)
    return matrix, required, rank[leader]


def _lives(
    matrix: sparse.csc_array, anchor: np.ndarray, cells: int, taken: int
) -> tuple[list[list[int]], list[int], int]:
    """The rows that end at each cell, each row's bit (or 0), and the length of the key."""
    rows, (first, last) = matrix.shape[0], touches(matrix, anchor, cells)
    last[:cells] = np.arange(cells)
    begins: list[list[int]] = [[] for _ in range(cells)]
    ends: list[list[int]] = [[] for _ in range(cells)]
    for row in np.flatnonzero(first < np.minimum(np.arange(rows), cells)).tolist():
        begins[first[row]].append(row)
        ends[last[row]].append(row)
    bits, free = [0] * rows, list[int]()
    for begun, ended in zip(begins, ends, strict=True):
        for row in begun:
            if not free:
                free, taken = [1 << taken], taken + 1
            bits[row] = heapq.heappop(free)
        for row in ended:
            heapq.heappush(free, bits[row])
    return ends, bits, taken
