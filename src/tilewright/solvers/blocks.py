"""A large box, tiled by copies of a few small boxes that are each searched once.

Each block takes its share of every piece's copies, so any blocks that fill the box keep the counts.
It finds a tiling or gives up: that no blocks add up proves nothing.
"""

import math
from collections.abc import Iterator
from importlib import metadata
from itertools import product

import numpy as np

from tilewright.model import placements
from tilewright.model.model import Model
from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import parted
from tilewright.solvers.contract import (
    Events,
    Finished,
    Loaded,
    Offer,
    Progress,
    Request,
    Tiled,
)
from tilewright.solvers.cores import give_way
from tilewright.solvers.outline import CROWD
from tilewright.solvers.proofs.reasons import area_reason
from tilewright.solvers.search.kernels import sparse as kernel

Size = tuple[int, ...]
"""In periods of the lattice, along each axis."""
Parts = list[tuple[Size, np.ndarray]]
"""Sizes of blocks, each with the corners at which its copies lie."""

CELLS_A_SECOND, LONGEST_HEAD_START = 10_000, 10.0
MOST_PIECES = 64
"""In one block."""
BUDGETS = tuple(1000 * 2**k for k in range(10))
"""Nodes for each block, round by round."""
DECISIVE, ATTEMPTS, MOST_NODES = 32, 16, 2_000_000
"""A block that would complete the box gets so many times the nodes, so many times over with new
seeds, since a search that starts badly seldom recovers; but no more than this in a round."""


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first"):
        return cause
    geometry = model.on_lattice
    if (
        not (geometry and model.is_plain and geometry.slides and geometry.covers_all)
        or geometry.pinned.any()
        or geometry.region_box is None
    ):
        return "only covers a whole rectangle or box, without fixed pieces, marks, joins or rules"
    return "takes no options" if request.options else None


def offer(model: Model, request: Request) -> Offer | None:
    """It mostly ends within a second. The larger the matrix, the more it is worth sparing."""
    assert model.on_lattice
    pieces, cells = model.pieces, model.on_lattice.region.size
    usable = pieces.counts[:, 1] > 0
    if not usable.any():
        return None
    copies = cells / np.average(pieces.areas[usable], weights=pieces.counts[usable, 0].clip(1))
    if copies < max(CROWD, 2 * usable.sum()):
        return None
    head_start = min(LONGEST_HEAD_START, cells / CELLS_A_SECOND)
    return Offer("copies of small boxes may fill this one", share=2, head_start=head_start)


def run(model: Model, request: Request) -> Events:
    assert model.on_lattice
    if reason := area_reason(model.pieces, model.on_lattice.region.size):
        yield Finished(reason=reason)
        return
    blocks = _Blocks(model)
    for attempt, nodes in enumerate(BUDGETS):
        for number, size in enumerate(blocks.undecided()):
            found = blocks.completes(size, nodes, request.seed + attempt)
            if attempt == number == 0:  # the kernel is compiled by now
                yield Loaded()
            if found is not None:
                yield Tiled(found)
                yield Finished()
                return
            yield Progress()
    yield Finished("limit")


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}"


class _Blocks:
    """The blocks tried so far. Each is searched in the box's own least corner."""

    def __init__(self, model: Model) -> None:
        geometry = model.on_lattice
        assert geometry and geometry.region_box is not None
        self._geometry, self._pieces, self._areas = geometry, model.pieces, model.pieces.areas
        self._whole: Size = tuple(geometry.region_box.tolist())
        self._kinds = len(geometry.lattice.kinds)
        self._room = MOST_PIECES * int(self._areas.max()) // self._kinds
        """The most periods that a block may have."""
        self._tiled: dict[Size, np.ndarray] = {}
        self._open = sorted(filter(self._adds_up, self._sizes()), key=self._promise)
        # Compile the kernel now, so that it does not count as time spent on searching.
        kernel.load(self._problem((1,) * len(self._whole))[0], 0).run(np.zeros(0, np.int32), 1, 1)

    def undecided(self) -> list[Size]:
        return self._open.copy()

    def completes(self, size: Size, nodes: int, seed: int) -> np.ndarray | None:
        """Try one more block. Returns a tiling of the box as a table, if blocks now fill it."""
        if parts := _filled(size, list(self._tiled)):
            self._open.remove(size)
            self._tiled[size] = self._laid(parts)
        else:
            attempts = 1
            if _filled(self._whole, [*self._tiled, size]):
                nodes = min(nodes * DECISIVE, MOST_NODES)
                attempts = min(ATTEMPTS, MOST_NODES // nodes)
            problem, table = self._problem(size)
            for attempt in range(seed * ATTEMPTS, seed * ATTEMPTS + attempts):
                give_way()
                outcome = kernel.load(problem, attempt).run(np.zeros(0, np.int32), nodes, 1)
                if len(outcome.solutions) or not outcome.stack:
                    break
            if len(outcome.solutions) or not outcome.stack:
                self._open.remove(size)
            if not len(outcome.solutions):
                return None
            columns = outcome.solutions[0]
            self._tiled[size] = table[columns[columns >= 0]]
        parts = _filled(self._whole, list(self._tiled))
        return self._laid(parts) if parts else None

    def _sizes(self) -> Iterator[Size]:
        """A side is the box's own, or leaves room for another block."""
        longest = 3 * round(self._room ** (1 / len(self._whole)))
        sides = [
            [k for k in range(1, min(side, longest) + 1) if k != side - 1] for side in self._whole
        ]
        sizes = (size for size in product(*sides) if size != self._whole)
        return (size for size in sizes if math.prod(size) <= self._room)

    def _promise(self, size: Size) -> float:
        """Small ones first, and sooner if they divide the box."""
        odd = sum(bool(whole % side) for whole, side in zip(self._whole, size, strict=True))
        return math.prod(size) * 2.0**odd

    def _shares(self, size: Size) -> tuple[np.ndarray, np.ndarray, int]:
        """A block's least and most copies of each piece, and its cells."""
        total, cells = self._geometry.region.size, self._kinds * math.prod(size)
        least, most = np.minimum(self._pieces.counts, total).astype(int).T
        return -(-least * cells // total), most * cells // total, cells

    def _adds_up(self, size: Size) -> bool:
        least, most, cells = self._shares(size)
        step, rest = np.gcd.reduce(self._areas * (most > least)), cells - least @ self._areas
        within = (least <= most).all() and rest >= 0 and most @ self._areas >= cells
        return bool(within and not (rest % step if step else rest))

    def _problem(self, size: Size) -> tuple[Problem, np.ndarray]:
        """A block's own exact cover, and the table of its placements."""
        least, most, cells = self._shares(size)
        rows = np.ravel_multi_index(
            np.indices((*size[::-1], self._kinds)), (*self._whole[::-1], self._kinds)
        ).ravel()
        block = self._geometry.within(self._geometry.cells[rows])
        table, matrix = placements.gathered(block, placements.runs(block))
        cover, tally = parted(matrix, np.arange(matrix.shape[0]) < cells)
        problem = Problem(
            cover=cover,
            required=np.ones(cells, dtype=bool),
            tally=tally.astype(np.int64),
            lo=least,
            hi=most,
            allowed=np.ones(len(table), dtype=bool),
            cells=block.cells,
            centres=block.lattice.centres(block.cells),
        )
        return problem, table

    def _laid(self, parts: Parts) -> np.ndarray:
        """As a table of placements."""
        tables = (self._tiled[size] + np.pad(at, ((0, 0), (2, 0)))[:, None] for size, at in parts)
        return np.concatenate([table.reshape(-1, table.shape[2]) for table in tables])


def _filled(size: Size, blocks: list[Size]) -> Parts | None:
    """Blocks that fill a box: cut it into slabs along one axis, those along another, and so on."""
    give_way()
    return _slabs(size, blocks, list(range(len(size))))


def _slabs(size: Size, blocks: list[Size], axes: list[int]) -> Parts | None:
    if not axes:
        return [(blocks[0], np.zeros((1, len(size)), dtype=int))]
    for axis in axes:
        others, slabs = [each for each in axes if each != axis], dict[int, Parts]()
        for width in {block[axis] for block in blocks if block[axis] <= size[axis]}:
            if parts := _slabs(size, [b for b in blocks if b[axis] == width], others):
                slabs[width] = parts
        if starts := _cuts(size[axis], sorted(slabs, reverse=True)):
            along = np.eye(len(size), dtype=int)[axis]
            return [
                (block, (at + np.outer(own, along)[:, None]).reshape(-1, len(size)))
                for width, own in starts.items()
                for block, at in slabs[width]
            ]
    return None


def _cuts(length: int, widths: list[int]) -> dict[int, list[int]]:
    """By width, where such slabs begin if they are to make up the length; empty if they cannot."""
    reached, starts = 1, dict[int, list[int]]()  # bit k: the widths can add up to k
    for width in widths:
        for doubling in range((length // width).bit_length()):
            reached |= reached << (width << doubling)
    while length and reached >> length & 1:
        width = next(w for w in widths if w <= length and reached >> (length - w) & 1)
        starts.setdefault(width, []).append(length := length - width)
    return starts
