"""A model as the guided search sees it: a grid of views, and shapes that slide over it.

A *view* is one word: a bit for each of the cells nearest to a period's origin, set where the
cell is filled or outside the region. Views overlap, and each cell is at *home* in the nearest.
A *shape* is a piece in one orientation. A *move* is a shape and the home of its first cell. An
*entry* is one way for a shape to cover a home cell of some kind; sets of entries are bitsets.
"""

import hashlib
from itertools import product
from typing import NamedTuple

import numpy as np

from tilewright.geometry.cells import normalised, translated
from tilewright.geometry.lattice import Lattice
from tilewright.model.model import Model
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.settle import presolve

SCALES = (1, 3, 4)
"""The sizes of a view's nested patterns, as least multiples of the innermost ring's."""
ROUNDING = 1e-3
"""Added to radii, so that circles that just meet are never taken to lie apart."""


class Viewing(NamedTuple):
    home: np.ndarray
    """By kind of cell, its bit in its home view."""
    scales: np.ndarray
    """Masks of the nested patterns; the last is the whole view."""
    images: np.ndarray
    """By byte of a view, value of that byte and symmetry: those cells, turned or mirrored."""
    beside: np.ndarray
    """The steps to the nearest other views."""


class Shapes(NamedTuple):
    piece: np.ndarray
    start: np.ndarray
    core: np.ndarray
    """Shape s sets `mask[i]` in the view `step[i]` away, for i from `start[s]` to
    `start[s + 1]`. The views before `core[s]` are the homes of its cells."""
    step: np.ndarray
    mask: np.ndarray
    bans: np.ndarray
    banned: np.ndarray
    """Shape s may not lie at a place if `banned[bans[s] + place]`. Most have `bans[s] == 0`."""
    centre: np.ndarray
    radius: np.ndarray
    """The step to the middle of a shape's views, and the distance from there to the farthest."""


class Entries(NamedTuple):
    shape: np.ndarray
    step: np.ndarray
    """By kind and entry, its move: the shape, and the step from the covered cell's home."""
    cells: np.ndarray
    """By kind and entry, what it fills of the covered cell's home view."""
    clear: np.ndarray
    """By kind, byte of a view and value of that byte: the entries that avoid those cells."""


class Supply(NamedTuple):
    """By piece, leaving out those that are fixed in place."""

    size: np.ndarray
    least: np.ndarray
    most: np.ndarray
    usual: np.ndarray
    """How many copies a tiling is likely to use."""
    scarce: np.ndarray
    """Whether it can run out."""


class Board(NamedTuple):
    viewing: Viewing
    shapes: Shapes
    entries: Entries
    stock: Supply
    empty: np.ndarray
    """The views before the first move."""
    shown: np.ndarray
    """The places of the views that then show a free cell."""
    area: int
    distances: np.ndarray
    """By the step between two places, plus the number of places: their least distance."""


class Grid:
    """Builds the board of a model, and turns moves on it back into columns."""

    def __init__(self, model: Model) -> None:
        assert model.on_lattice
        self._model, self._geometry = model, model.on_lattice
        self._lattice = self._geometry.lattice
        self._moves = self._lattice.moves(self._geometry.moves)
        self._near, self._sizes = _nearest(self._lattice)
        self._kinds = range(len(self._lattice.kinds))
        self._home = np.array([np.argmax(self._near[:, -1] == kind) for kind in self._kinds])

        piece = model.table[:, 0]
        least, most = model.lo[model.cell_rows :], model.hi[model.cell_rows :]
        pinned = (np.bincount(piece, minlength=len(least)) == 1) & (least == 1)
        self._allowed, fixed = np.ones(len(piece), dtype=bool), pinned[piece]
        if len(model.side.lo):
            problem, settled = presolve(Problem.of(model))
            self._allowed, fixed = problem.allowed, fixed | settled
        self.fixed = np.flatnonzero(fixed)
        laid = np.bincount(piece[fixed], minlength=len(least))
        self._bounds = np.maximum(least - laid, 0), np.where(pinned, 0, most - laid)
        edges = np.flatnonzero(np.diff(model.table[:, :2], axis=0, prepend=-1, append=-1).any(1))
        self._blocks = np.column_stack([edges[:-1], edges[1:]])[~pinned[piece[edges[:-1]]]]

        periods = model.cells[:, :-1].astype(np.int64)
        spans = [np.ptp(periods[self._cells(j)], axis=0) for j in self._blocks[:, 0]]
        margin = np.max([0 * periods[0], *spans], axis=0) + 2 * np.abs(self._near[:, :-1]).max()
        extent = np.ptp(periods, axis=0) + 2 * margin + 1
        self._strides, self._length = np.cumprod([1, *extent[:-1]]), int(extent.prod())
        self._extent, self._margin = extent, margin
        self._steps = self._near[:, :-1] @ self._strides
        places = (periods - periods.min(axis=0) + margin) @ self._strides
        self._homes = places - self._steps[self._home[model.cells[:, -1]]]

    def board(self) -> Board | None:
        """None if the fixed pieces cannot all be laid."""
        filled = np.zeros(len(self._homes), dtype=np.int64)
        for column in self.fixed.tolist():
            filled[self._cells(column)] += 1
        if filled.max() > 1 or not self._allowed[self.fixed].all() or self._bounds[1].min() < 0:
            return None
        free, view = np.flatnonzero(filled == 0), self._view()
        shown, masks = self._footprint(free)
        empty = np.full(self._length, view.scales[-1])
        empty[shown] ^= masks
        stock = self._stock(len(free))
        return Board(view, *self._shapes(), stock, empty, shown, len(free), self._distances())

    def columns(self, moves: np.ndarray) -> np.ndarray:
        """The columns of these moves and of the fixed pieces."""
        columns = self.fixed.tolist()
        for shape, place in moves:
            start, stop = self._blocks[shape]
            homes = self._first_homes(np.arange(start, stop))
            columns.append(start + np.flatnonzero(homes == place).item())
        return np.array(columns, dtype=np.int32)

    def outlines(self) -> list[str]:
        """By piece, a digest of its cells that is the same however it is drawn; or else empty."""
        outlines = [""] * len(self._bounds[0])
        firsts = self._blocks[:, 0]
        for piece, column in dict(zip(self._model.table[firsts, 0], firsts, strict=True)).items():
            cells = self._model.cells[self._cells(column)]
            images = (normalised(self._lattice.moved(cells, matrix)) for matrix in self._moves)
            least = min(image.astype("<i8").tobytes() for image in images)
            outlines[piece] = hashlib.sha256(least).hexdigest()
        return outlines

    def _cells(self, column: int) -> np.ndarray:
        return self._geometry.covered(self._model.table[column])

    def _first_homes(self, columns: np.ndarray) -> np.ndarray:
        """For columns that place one shape, the home of its first cell."""
        table = self._model.table[columns]
        figure = self._geometry.orientations[table[0, 0]][table[0, 1]]
        firsts = translated(np.repeat(figure.cells[:1], len(table), axis=0), table[:, 2:])
        return self._homes[self._geometry.surface.find(firsts)]

    def _footprint(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The views that show some of these cells, and the cells' bits in each."""
        kinds = self._model.cells[cells, -1]
        cell, bit = np.nonzero(kinds[:, None] == self._near[:, -1])
        places = self._homes[cells[cell]] + self._steps[self._home[kinds[cell]]] - self._steps[bit]
        return _gathered(places, bit)

    def _view(self) -> Viewing:
        near = self._near
        images = np.zeros((len(near), len(self._moves)), dtype=np.uint64)
        for image, matrix in zip(images.T, self._moves, strict=True):
            same = (self._lattice.moved(near, matrix)[:, None] == near).all(axis=2)
            image[:] = _bit(same.argmax(axis=1))
        scales = _bit(self._sizes) - np.uint64(1)
        shifts = np.array(list(product((-1, 0, 1), repeat=self._lattice.dimension)))
        lengths = np.linalg.norm(shifts @ self._lattice.basis, axis=1).round(6)
        beside = shifts[lengths == np.unique(lengths)[1]] @ self._strides
        return Viewing(_bit(self._home), scales, _by_byte(images[None])[0], beside)

    def _stock(self, area: int) -> Supply:
        least, most = self._bounds
        size = np.ones(len(least), dtype=np.int64)
        pieces = self._model.table[self._blocks[:, 0], 0]
        size[pieces] = self._model.pieces.areas[pieces]
        fitting = np.isin(np.arange(len(size)), pieces) * (area // size)
        least, most = np.minimum(least, area + 1), np.minimum(most, fitting)
        share = np.clip((area - least @ size) / max(1, (most - least) @ size), 1e-3, 1)
        usual = np.maximum(least + (most - least) * share, 0)
        scarce = (most < fitting) | (most == least)
        return Supply(size, least.astype(np.int64), most.astype(np.int64), usual, scarce)

    def _shapes(self) -> tuple[Shapes, Entries]:
        pieces = self._model.table[self._blocks[:, 0], 0].astype(np.int64)
        steps, masks, cores, firsts = [np.zeros(0, np.int64)], [np.zeros(0, np.uint64)], [], []
        entries, entry_masks = [np.zeros((0, 3), np.int64)], [np.zeros(0, np.uint64)]
        for shape, column in enumerate(self._blocks[:, 0]):
            cells = self._cells(column)
            homes, (places, mask) = self._homes[cells], self._footprint(cells)
            outer = (places[:, None] != homes).all(axis=1)
            # The view with most of the shape comes first: it is the likeliest to refuse it.
            order = np.lexsort([np.bitwise_count(~mask), outer])
            steps.append(places[order] - homes[0])
            masks.append(mask[order])
            cores.append(np.count_nonzero(~outer))
            firsts.append(homes[0])
            kinds = self._model.cells[cells, -1]
            entries.append(np.column_stack([kinds, np.full(len(cells), shape), homes[0] - homes]))
            entry_masks.append(mask[np.searchsorted(places, homes)])
        start = np.cumsum([len(step) for step in steps])
        core = start[:-1] + np.array(cores, dtype=np.int64)
        step = np.concatenate(steps).astype(np.int32)
        circles = self._circles(step, start, np.array(firsts, dtype=np.int64))
        shapes = Shapes(pieces, start, core, step, np.concatenate(masks), *self._bans(), *circles)
        return shapes, self._entries(np.concatenate(entries), np.concatenate(entry_masks))

    def _circles(
        self, steps: np.ndarray, start: np.ndarray, places: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the radius of each shape, which lies on the board at these places."""
        counts, heads = np.diff(start), start[:-1]
        periods = (np.repeat(places, counts) + steps)[:, None] // self._strides % self._extent
        middles = np.rint(np.add.reduceat(periods, heads) / counts[:, None]).astype(np.int64)
        spokes = (periods - np.repeat(middles, counts, axis=0)) @ self._lattice.basis
        radii = np.maximum.reduceat(np.linalg.norm(spokes, axis=1), heads) + ROUNDING
        return (middles @ self._strides - places).astype(np.int32), radii.astype(np.float32)

    def _distances(self) -> np.ndarray:
        """Infinite where no two shapes could meet.

        A step can also lead across the end of a row, so it takes the shortest of its lengths.
        """
        reach = 2 * self._margin
        shifts = np.indices(2 * reach + 1).reshape(len(reach), -1).T - reach
        distances = np.full(2 * self._length, np.inf, dtype=np.float32)
        lengths = np.linalg.norm(shifts @ self._lattice.basis, axis=1).astype(np.float32)
        np.minimum.at(distances, self._length + shifts @ self._strides, lengths)
        return distances

    def _bans(self) -> tuple[np.ndarray, np.ndarray]:
        banned = [np.zeros(self._length, dtype=bool)]
        bans = np.zeros(len(self._blocks), dtype=np.int64)
        for shape, (start, stop) in enumerate(self._blocks):
            if len(columns := start + np.flatnonzero(~self._allowed[start:stop])):
                bans[shape] = len(banned) * self._length
                banned.append(banned[0].copy())
                banned[-1][self._first_homes(columns)] = True
        return bans, np.concatenate(banned)

    def _entries(self, rows: np.ndarray, masks: np.ndarray) -> Entries:
        """`rows` holds each entry's kind, shape and step; `masks` its cells in the home view."""
        of_kind = [rows[:, 0] == kind for kind in self._kinds]
        shape, step, mask, real = (
            _padded([values[chosen] for chosen in of_kind], multiple=64)
            for values in (rows[:, 1], rows[:, 2], masks, np.ones(len(rows), dtype=bool))
        )
        covers = [_packed(mask & bit != 0) for bit in _bit(np.arange(len(self._near)))]
        clear = _packed(real)[:, None, None] & ~_by_byte(np.stack(covers, axis=1))
        return Entries(shape.astype(np.int32), step.astype(np.int32), mask, clear)


def _nearest(lattice: Lattice) -> tuple[np.ndarray, np.ndarray]:
    """A view's cells from the origin outwards, and where its nested patterns end."""
    cells = np.array(list(product(*[range(-4, 5)] * lattice.dimension, range(len(lattice.kinds)))))
    distances = np.linalg.norm(lattice.centres(cells), axis=1).round(6)
    rings = np.cumsum(np.unique(distances, return_counts=True)[1])
    rings = rings[(rings > 1) & (rings < 64)]
    sizes = rings[np.searchsorted(rings[:-1], rings[0] * np.array(SCALES))]
    return cells[np.argsort(distances, kind="stable")[: sizes[-1]]], sizes


def _bit(places: np.ndarray) -> np.ndarray:
    return np.uint64(1) << places.astype(np.uint64)


def _gathered(keys: np.ndarray, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys, and a word for each with the bits that came with it."""
    distinct, which = np.unique(keys, return_inverse=True)
    words = np.zeros(len(distinct), dtype=np.uint64)
    np.bitwise_or.at(words, which, _bit(bits))
    return distinct, words


def _padded(rows: list[np.ndarray], multiple: int = 1) -> np.ndarray:
    width = -(-max(1, *map(len, rows)) // multiple) * multiple
    return np.stack([np.pad(row, (0, width - len(row))) for row in rows])


def _packed(flags: np.ndarray) -> np.ndarray:
    return np.packbits(flags, axis=-1, bitorder="little").view("<u8")


def _by_byte(sets: np.ndarray) -> np.ndarray:
    """From bitsets by (anything, bit of a view) to their unions by (anything, byte, value)."""
    count, bits, words = sets.shape
    unions = np.zeros((count, -(-bits // 8), 256, words), dtype=np.uint64)
    for bit in range(bits):
        byte, value = bit // 8, 1 << bit % 8
        unions[:, byte, value : 2 * value] = unions[:, byte, :value] | sets[:, bit, None]
    return unions
