"""The order in which to fill cells so that the boundary of the filled part stays short."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from scipy import sparse

ANGLES = np.radians([0, 90, 45, 135, 30, 60, 120, 150])
SLANT_PENALTY = 1.2
"""A slanting sweep has a ragged boundary, so it must be clearly the narrower."""
SAMPLED_ENTRIES = 100_000
MOST_ENTRIES = 1_000_000
MANY_CELLS = 20_000


def sweep(centres: np.ndarray, cover: sparse.csc_array) -> np.ndarray:
    """The cells in order. Each separate part of the region is swept in the direction that keeps
    the fewest rows open at once."""
    part = _parts(len(centres), cover)
    sizes = np.unique(part, return_counts=True)[1]
    some = cover if cover.nnz <= SAMPLED_ENTRIES else cover[:, :: cover.nnz // SAMPLED_ENTRIES]
    orders, widths = [], []
    for keys, penalty in _directions(centres):
        orders.append(np.lexsort([*keys, part]))
        rows = _open_rows(some, orders[-1])
        widths.append(penalty * np.maximum.reduceat(rows, np.cumsum(sizes) - sizes))
    return np.choose(np.argmin(widths, axis=0).repeat(sizes), orders)


def ranks(order: np.ndarray, rows: int) -> np.ndarray:
    """Each row's place when the cells come in this order, and the other rows after them."""
    rank = np.arange(rows, dtype=np.int32)
    rank[order] = np.arange(len(order))
    return rank


def anchors(matrix: sparse.csc_array, rank: np.ndarray) -> np.ndarray:
    """For each column, the place of the first cell that it covers."""
    return np.minimum.reduceat(rank[matrix.indices], matrix.indptr[:-1])


def tie_breaks(count: int, seed: int) -> np.ndarray:
    """An order for equally good columns: as they come for seed 0, else shuffled."""
    return np.random.default_rng(abs(seed)).permutation(count) if seed else np.arange(count)


def touches(matrix: sparse.csc_array, anchor: np.ndarray, never: int) -> tuple[np.ndarray, ...]:
    """For each row, the first and the last anchor of its columns; `never` and 0 without any."""
    at = np.repeat(anchor, np.diff(matrix.indptr))
    first, last = np.full(matrix.shape[0], never, at.dtype), np.zeros(matrix.shape[0], at.dtype)
    np.minimum.at(first, matrix.indices, at)
    np.maximum.at(last, matrix.indices, at)
    return first, last


def _directions(centres: np.ndarray) -> Iterator[tuple[Sequence[np.ndarray], float]]:
    """Keys to sort by, the last one first, and a penalty."""
    if centres.shape[1] == 3:
        yield from ((keys, 1.0) for keys in permutations(np.round(centres.T, 6)))
        return
    places = centres[:, 0] + 1j * centres[:, 1]
    for k, angle in enumerate(ANGLES[: 2 if len(centres) > MANY_CELLS else None]):
        turned = (places * np.exp(-1j * angle)).round(6)
        yield (turned.imag, turned.real), 1.0 if k < 2 else SLANT_PENALTY


def _open_rows(cover: sparse.csc_array, order: np.ndarray) -> np.ndarray:
    """After each cell, how many rows have columns both behind the sweep and ahead of it."""
    cells = len(order)
    first, last = touches(cover, anchors(cover, ranks(order, cover.shape[0])), cells)
    begun, ended = (np.bincount(at[first < cells], minlength=cells) for at in (first, last))
    return np.cumsum(begun - ended)


def _parts(cells: int, cover: sparse.csc_array) -> np.ndarray:
    """For each cell, a number shared by the cells that placements join it to."""
    joined_back = np.zeros(cover.shape[0], dtype=bool)
    if cover.nnz <= MOST_ENTRIES:
        joined_back[np.delete(cover.indices, cover.indptr[:-1])] = True
    if cover.nnz > MOST_ENTRIES or joined_back[1:cells].all():  # one part; spares a slow import
        return np.zeros(cells)
    from scipy.sparse.csgraph import connected_components

    # A graph of the rows and then the columns, each column pointing at its rows.
    rows, size = cover.shape[0], sum(cover.shape)
    starts = np.concatenate([np.zeros(rows, dtype=cover.indptr.dtype), cover.indptr])
    graph = sparse.csr_array((np.ones(cover.nnz), cover.indices, starts), (size, size))
    return connected_components(graph, directed=False)[1][:cells]
