"""The columns of an exact cover, and its colours as rows that are covered at most once.

The options that have a secondary item are sorted into *sides*: options that share a cell, so that
at most one of a side is chosen. Any two sides must agree on the colour, as at a seam.

That takes rows for each pair of sides. Where those are many, the search gets the colours as they
are instead.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.geometry.cells import ranges
from tilewright.limits import require
from tilewright.model.colours import UNPAINTED
from tilewright.model.encoding import Encoding
from tilewright.model.rows import RowBlock, Rows
from tilewright.model.seams import codes, least_width
from tilewright.puzzle.cover.statement import ItemsAndOptions
from tilewright.stopping import stop_if_unwanted

Side = tuple[np.ndarray, np.ndarray]
"""Options, and the paint of each."""
FEW_PAIRS, PAIRS_AN_ITEM = 1000, 6


def has_many_pairs(puzzle: ItemsAndOptions) -> bool:
    """Whether rows for the colours would be far more than the items. It takes the options that
    have the same first primary item for one side, which is quick to count."""
    at = np.flatnonzero((puzzle.paints > 0) & puzzle.usable[puzzle.holders])
    if not len(at):
        return False
    side = np.minimum.reduceat(puzzle.entries, puzzle.starts[:-1])
    side[puzzle.loose] = len(puzzle.items) + puzzle.loose
    most = int(side.max()) + 1
    sides = np.bincount(np.unique(puzzle.entries[at] * most + side[puzzle.holders[at]]) // most)
    pairs = (sides * (sides - 1) // 2).sum()
    return bool(pairs > FEW_PAIRS + PAIRS_AN_ITEM * np.count_nonzero(sides))


def encoding_with_colours(puzzle: ItemsAndOptions) -> Encoding:
    """The same columns and cells, with rows only for the items that never have a colour."""
    items = np.unique(puzzle.entries[puzzle.paints > 0])
    shape = len(puzzle.items), puzzle.size
    paints = sparse.csc_array((puzzle.paints + UNPAINTED, puzzle.entries, puzzle.starts), shape)
    colours = paints[:, np.flatnonzero(puzzle.usable)][items]
    return replace(encoding(puzzle, without=items), colours=colours)


def encoding(puzzle: ItemsAndOptions, without: ArrayLike = ()) -> Encoding:
    """The cells lie in a line, in the order of the items. The secondary items in `without` get no
    rows."""
    options, loose = np.flatnonzero(puzzle.usable), puzzle.loose
    cover = sparse.vstack(
        [_incidence(puzzle)[puzzle.cell_items], _gathered(list(loose[:, None]), puzzle.size)],
        format="csc",
    )
    rest = _gathered([*_secondary_rows(puzzle, cover, without), options], puzzle.size)
    matrix = sparse.vstack([cover, rest], format="csc")[:, options]
    matrix.sort_indices()
    table = np.pad(options[:, None], ((0, 0), (2, 0))).astype(np.int32)
    cells = np.pad(np.arange(cover.shape[0])[:, None], ((0, 0), (0, 2)))
    return Encoding.of(
        table,
        _narrow(matrix),
        cells=cells,
        centres=cells[:, :2] * 1.0,
        required=puzzle.required,
        counts=puzzle.counts,
        stated=_multiplicities(puzzle, options),
    )


def _multiplicities(puzzle: ItemsAndOptions, options: np.ndarray) -> Iterator[RowBlock]:
    """The rows of the items that several options may cover."""
    items = np.flatnonzero(puzzle.bounds[:, 1] > 1)
    if len(items):
        matrix = _narrow(_incidence(puzzle)[items].tocsc()[:, options])
        lo, hi = puzzle.bounds[items].T.astype(float)
        yield RowBlock("rule", "an item with multiplicities", Rows(matrix.astype(np.int64), lo, hi))


def _incidence(puzzle: ItemsAndOptions) -> sparse.csr_array:
    ones, shape = np.ones(len(puzzle.entries), np.int8), (len(puzzle.items), puzzle.size)
    return sparse.csr_array((ones, (puzzle.entries, puzzle.holders)), shape)


def _gathered(rows: list[np.ndarray], width: int) -> sparse.csr_array:
    indices = np.concatenate([np.zeros(0, np.int32), *rows], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(indices), np.int8), indices, starts), (len(rows), width))


def _narrow(matrix: sparse.csc_array) -> sparse.csc_array:
    """With 32-bit indices, as solvers and kernels expect."""
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csc_array(parts, matrix.shape)


def _secondary_rows(
    puzzle: ItemsAndOptions, cover: sparse.csc_array, without: ArrayLike
) -> Iterator[np.ndarray]:
    """The options in each row."""
    at = np.flatnonzero((puzzle.entries >= len(puzzle.bounds)) & puzzle.usable[puzzle.holders])
    at = at[~np.isin(puzzle.entries[at], without)]
    at = at[np.argsort(puzzle.entries[at], kind="stable")]
    ends = np.flatnonzero(np.diff(puzzle.entries[at], prepend=-1, append=-1)).tolist()
    items = [
        _sides(puzzle.holders[at[a:b]], puzzle.paints[at[a:b]], cover) for a, b in pairwise(ends)
    ]
    pairs = sum(math.comb(len(sides), 2) for sides in items)
    require("max_cells", pairs, "its colours need up to {} rows")
    total = 0
    for sides in items:
        yield from (options for options, paints in sides[:1] if not paints.any())
        for before, after in combinations(sides, 2):
            stop_if_unwanted()
            for row in _agreeing(before, after):
                total += len(row)
                yield row
            require("max_nonzeros", total, "the model would have at least {} non-zeros")


def _sides(options: np.ndarray, paints: np.ndarray, cover: sparse.csc_array) -> list[Side]:
    """Greedily, so that they are few. Options without a colour make the first side."""
    left, sides = (
        paints > 0,
        ([(options[paints == 0], paints[paints == 0])] if not paints.all() else []),
    )
    sizes = cover.indptr[options + 1] - cover.indptr[options]
    cells, owners = (
        cover.indices[ranges(cover.indptr[options], sizes)],
        np.repeat(np.arange(len(options)), sizes),
    )
    while left.any():
        stop_if_unwanted()
        cells, owners = cells[left[owners]], owners[left[owners]]
        found, counts = np.unique(cells, return_counts=True)
        if counts.max() == 1:
            return sides + [(options[k : k + 1], paints[k : k + 1]) for k in np.flatnonzero(left)]
        side = owners[cells == found[counts.argmax()]]
        sides.append((options[side], paints[side]))
        left[side] = False
    return sides


def _agreeing(before: Side, after: Side) -> Iterator[np.ndarray]:
    """The paints that both sides have are labels. One more stands for the rest of those before."""
    common = np.intersect1d(before[1], after[1])
    shown, wanted = (
        np.where(np.isin(paints, common), np.searchsorted(common, paints), len(common))
        for _, paints in (before, after)
    )
    labels = int(shown.max()) + 1
    for code in codes(labels, least_width(labels)).T:
        row = before[0][code[shown]], after[0][~code[np.where(wanted < len(common), wanted, -1)]]
        if all(map(len, row)):
            yield np.concatenate(row)
