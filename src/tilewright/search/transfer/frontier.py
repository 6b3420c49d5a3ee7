"""How a state of a sweep is packed into a key, and what each cell does to it.

A row that is covered at most once has a bit of the key only between the first cell whose
placements touch it and the last, so bits are used again and again. A tally has a field for good.
"""

import heapq
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.sweep import anchors, ranks, touches
from tilewright.search.kernels.fields import pack


class Moves(NamedTuple):
    """A key takes move m if `key & asked[m] == wanted[m]`, and becomes `key + added[m]`. That
    must have no bit of `guards`, and has the bits of `ended` cleared. Keys are rows of words."""

    asked: np.ndarray
    wanted: np.ndarray
    added: np.ndarray
    guards: np.ndarray
    ended: np.ndarray


class Frontier:
    def __init__(self, problem: Problem) -> None:
        packed = self._packed = Exclusive.of(problem)
        matrix, self._required = _without_repeats(packed, problem.order)
        self.cells = len(problem.cells)
        anchor = anchors(matrix, np.arange(matrix.shape[0]))
        self._columns = np.argsort(anchor, kind="stable")
        self._starts = np.searchsorted(anchor[self._columns], np.arange(self.cells + 1)).tolist()
        self._matrix = matrix.indptr.tolist(), matrix.indices.tolist()
        self.fields, taken = pack(packed.bounds.T.tolist(), problem.longest)
        self._ends, self._bits, self.bits = _lives(matrix, anchor, self.cells, taken)
        self.words = max(1, -(-self.bits // 64))
        self._guards = sum(field.guard for field in self.fields)
        touched = np.bincount(matrix.indices, minlength=matrix.shape[0]) > 0
        self.hopeless = bool(np.any(self._required & ~touched))

    @property
    def start(self) -> np.ndarray:
        return self._rows([sum(field.bias << field.shift for field in self.fields)])

    def moves(self, cell: int) -> Moves:
        """The ways past the cell at this place in the sweep."""
        ending, bits = self._ends[cell], self._bits
        ended = sum(bits[row] for row in ending)
        needed = sum(bits[row] for row in ending if self._required[row])
        passes = bits[cell] or not self._required[cell]
        moves = [(needed, needed, 0)] if passes else []
        starts, rows = self._matrix
        for column in self._columns[self._starts[cell] : self._starts[cell + 1]].tolist():
            mask = sum(bits[row] for row in rows[starts[column] : starts[column + 1]])
            moves.append((mask | needed, needed & ~mask, self._added(mask, column)))
        asked, wanted, added = zip(*moves, strict=True) if moves else ((), (), ())
        keys = self._rows([*asked, *wanted, *added, self._guards, ended])
        n = len(moves)
        return Moves(keys[:n], keys[n : 2 * n], keys[2 * n : -2], keys[-2], keys[-1])

    def accepts(self, keys: np.ndarray) -> np.ndarray:
        """Which keys at the end of the sweep have every tally within its bounds."""
        within = np.ones(len(keys), dtype=bool)
        for shift, width, bias, lo, hi in self.fields:
            field = keys[:, shift // 64] >> np.uint64(shift % 64) & np.uint64(2**width - 1)
            value = field.astype(np.int64) - bias
            within &= (lo <= value) & (value <= hi)
        return within

    def _added(self, mask: int, column: int) -> int:
        """A column's bits and weights. Words are added apart, so each wraps by itself."""
        if not self.fields:
            return mask
        tally, words = self._packed.tally, [mask >> 64 * k for k in range(self.words)]
        span = slice(tally.indptr[column], tally.indptr[column + 1])
        for row, weight in zip(tally.indices[span], tally.data[span].tolist(), strict=True):
            word, shift = divmod(self.fields[row].shift, 64)
            words[word] += weight << shift
        return sum(word % 2**64 << 64 * k for k, word in enumerate(words))

    def _rows(self, keys: list[int]) -> np.ndarray:
        packed = bytearray().join(key.to_bytes(8 * self.words, "little") for key in keys)
        return np.frombuffer(packed, dtype="<u8").reshape(-1, self.words)


def _without_repeats(packed: Exclusive, order: np.ndarray) -> tuple[sparse.csc_array, np.ndarray]:
    """The rows in sweep order. Of equal rows, as folding makes, only the first is kept."""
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
    return sparse.csc_array((kept[kept], rank[rows[kept]], indptr), by_row.shape), required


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
