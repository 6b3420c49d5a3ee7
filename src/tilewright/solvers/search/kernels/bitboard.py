"""The kernel for narrow boards and small pieces: always fill the first free cell."""

import numpy as np

from tilewright.model.presolve.exclusive import Exclusive
from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries
from tilewright.model.sweep import anchors, ranks, tie_breaks
from tilewright.solvers.search.kernels import dense
from tilewright.solvers.search.kernels.contract import Level, Outcome, Promise
from tilewright.solvers.search.kernels.fields import Field, pack
from tilewright.solvers.search.kernels.stack import Stack

FINDS_ONE = False
MOST_TABLE_BYTES = 2**26
MOST_ENTRIES = 1_000_000


def suits(problem: Problem) -> bool:
    if problem.cover.nnz > MOST_ENTRIES or np.any(problem.tally.data < 0):
        return False
    layout = _Layout(problem)
    size = layout.cells * layout.pages * (layout.near + layout.far) * 2048
    return layout.near <= 8 and layout.bits <= 64 and size <= MOST_TABLE_BYTES


def promise(problem: Problem) -> Promise:
    """It branches on the first free cell. In a solid, or in a problem without geometry, that is
    seldom the cell with the fewest choices."""
    is_solid = problem.centres.shape[1] == 3 and np.ptp(problem.centres, axis=0).min() >= 2
    if not problem.spatial or (is_solid and dense.promise(problem)):
        return "possible"
    return "likely"


def preference(problem: Problem) -> np.ndarray:
    """A piece that is placed before the others prunes most where the sweep meets it early."""
    places = ranks(problem.order, len(problem.required))[problem.cover.indices]
    return -np.add.reduceat(places.astype(np.int64), problem.cover.indptr[:-1])


def load(problem: Problem, seed: int) -> "Bitboard":
    return Bitboard(problem, seed)


class _Layout:
    """Where each row goes in a node's `window` and `stock` (see `bitboard_core`), and so how large
    the look-up tables are."""

    def __init__(self, problem: Problem) -> None:
        packed = self.packed = Exclusive.of(problem)
        cells = self.cells = len(problem.cells)
        rank = ranks(problem.order, len(packed.required))
        self.empties = np.flatnonzero(~packed.required[:cells])
        self.anchor = np.r_[anchors(packed.exclusive, rank), rank[self.empties]]
        """The cell of each column, then of each move that leaves a cell empty."""
        self.owners, places = owner_of_entries(packed.exclusive), rank[packed.exclusive.indices]
        self.on_board = places < cells
        self.offsets = places - np.where(self.on_board, self.anchor[self.owners], cells)
        reach = int(self.offsets[self.on_board].max(initial=0))
        others = len(packed.required) - cells
        self.near = max(3, -(-reach // 8)) if reach < 64 else reach
        self.far = max(2, -(-others // 8))
        self.pages = max(1, -(-int(np.bincount(self.anchor).max(initial=0)) // 64))
        bounds = [
            *packed.bounds.T.tolist(),
            *([[0, packed.spare, 1, 0]] if len(self.empties) else []),
        ]
        self.fields, self.bits = pack(bounds, cells, others)


class Bitboard:
    def __init__(self, problem: Problem, seed: int) -> None:
        from tilewright.solvers.search.kernels import bitboard_core

        self._core = bitboard_core
        layout = _Layout(problem)
        packed, cells, fields = layout.packed, layout.cells, layout.fields
        moves, count = _numbered(layout, seed), 64 * layout.pages * cells
        steps = np.r_[packed.columns, ~layout.empties]
        self._steps = np.full(count, -1, dtype=np.int32)
        self._steps[moves] = steps
        self._moves = np.full(problem.columns + cells, -1, dtype=np.int32)
        self._moves[steps] = moves
        masks = np.zeros((count, 2), dtype=np.uint64)
        masks[moves, 0] = 1
        which = moves[layout.owners], 1 - layout.on_board
        np.bitwise_or.at(masks, which, np.uint64(1) << layout.offsets.astype(np.uint64))
        fits = _fits(masks, layout.near, layout.far)
        scales = np.array([1 << field.shift for field in fields], dtype=np.uint64)
        added = packed.tally.astype(np.uint64).T @ scales[: packed.tally.shape[0]]
        masks[moves, 1] += np.r_[added, scales[-1:].repeat(len(layout.empties))]
        required = sum(1 << int(row) for row in np.flatnonzero(packed.required[cells:]))
        words = [
            sum(field.bias << field.shift for field in fields),
            sum(field.guard for field in fields),
            sum(map(_lift, fields)),
            required,
            (1 << len(packed.required) - cells) - 1,
        ]
        sizes = [cells, layout.pages, layout.near, layout.far]
        numbers = map(np.uint64, sizes + words)
        self._tables = bitboard_core.Tables(fits.ravel(), masks.ravel(), self._steps, *numbers)
        self._longest, self._cells, self._pages = problem.longest, cells, layout.pages
        self._total, self._opening = len(steps), _opening(packed, len(problem.required), cells)

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome:
        cells = self._cells
        stack = Stack.empty(self._total, cells, room, self._longest)
        if self._opening and not len(path):
            return Outcome(stack.solutions[:0], 1, [Level(self._opening, 0)])
        state = self._core.State(
            np.zeros(cells + 128, dtype=np.uint64),
            np.empty(cells + 1, dtype=np.uint64),
            np.empty(6 * (cells * self._pages + 2), dtype=np.uint64),
        )
        ended = self._core.search(self._tables, state, stack, self._moves[path], nodes)
        return stack.outcome(self._steps, *ended)


def _numbered(layout: _Layout, seed: int) -> np.ndarray:
    """Number the moves so that each cell's are in its own pages."""
    order = np.lexsort([tie_breaks(len(layout.anchor), seed), layout.anchor])
    cell = layout.anchor[order].astype(np.int64)
    moves = np.empty(len(order), dtype=np.int64)
    moves[order] = 64 * layout.pages * cell + np.arange(len(order)) - np.searchsorted(cell, cell)
    return moves


def _fits(masks: np.ndarray, near: int, far: int) -> np.ndarray:
    """By page, byte and value of that byte, the moves that have none of its bits."""

    def by_page(words: np.ndarray, size: int) -> np.ndarray:
        octets = np.ascontiguousarray(words, "<u8").view(np.uint8).reshape(-1, 64, 8)[:, :, :size]
        bits = np.unpackbits(octets, axis=2, bitorder="little").transpose(0, 2, 1)
        packed = np.packbits(np.ascontiguousarray(bits), axis=2, bitorder="little")
        return packed.view("<u8").reshape(-1, size, 8)

    window, others = by_page(masks[:, 0] >> 1, near), by_page(masks[:, 1], far)
    blocked = np.concatenate([window[:, :3], others[:, :2], window[:, 3:], others[:, 2:]], axis=1)
    fits = np.empty((len(blocked), near + far, 256), dtype=np.uint64)
    fits[:, :, 0] = by_page(masks[:, 0], 1)[:, :, 0]
    for bit in range(8):
        fits[:, :, 1 << bit : 2 << bit] = fits[:, :, : 1 << bit] & ~blocked[:, :, bit, None]
    return fits


def _lift(field: Field) -> int:
    """What, added to a field, sets its guard exactly if its tally is within bounds."""
    gap = 2**field.width - field.bias - max(field.lo, 0)
    return max(gap, 0) * (field.hi >= 0) << field.shift


def _opening(packed: Exclusive, pieces_from: int, cells: int) -> list[int]:
    """The columns of a single piece with so few places that it is better placed first."""
    sizes = np.bincount(packed.exclusive.indices, minlength=len(packed.required))
    pieces = pieces_from + np.flatnonzero(packed.required[pieces_from:])
    if not len(pieces) or sizes[pieces].min() > cells / 3:
        return []
    row = pieces[np.argmin(sizes[pieces])]
    return packed.columns[
        owner_of_entries(packed.exclusive)[packed.exclusive.indices == row]
    ].tolist()
