"""Every way to put each piece inside the region, found with whole-array look-ups."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.errors import about
from tilewright.limits import require
from tilewright.model.geometry import LatticeGeometry
from tilewright.stopping import stop_if_unwanted

CHUNK = 2**18  # cells looked up at a time


class PlacementRun(NamedTuple):
    """Placements of one piece in one orientation, in the order of their positions."""

    piece: int
    orientation: int
    positions: np.ndarray
    cells: np.ndarray
    """One row per placement: the numbers of its cells, in the order of the figure's. A cell
    that sticks out of the region is −1."""


def runs(geometry: LatticeGeometry) -> Iterator[PlacementRun]:
    """All placements in the order of columns: by piece, orientation, then position (z, y, x)."""
    if geometry.overhangs:
        return _overhanging_runs(geometry)
    return _joined_runs(geometry) if geometry.is_joined else _plain_runs(geometry)


def gathered(
    geometry: LatticeGeometry, runs: Iterable[PlacementRun]
) -> tuple[np.ndarray, sparse.csc_array]:
    """The table, and the rows of the cells and the pieces."""
    cell_rows = geometry.region.size
    places = [np.zeros((0, geometry.lattice.dimension), dtype=np.int32)]
    entries, heads, lengths = [np.zeros(0, dtype=np.int32)], [(0, 0, 0)], [0]
    for piece, orientation, positions, cells in runs:
        stop_if_unwanted()
        rows = np.empty((len(cells), cells.shape[1] + 1), dtype=np.int32)
        rows[:, :-1], rows[:, -1] = cells, piece + cell_rows
        entries.append(rows.ravel())
        places.append(positions.astype(np.int32))
        heads.append((piece, orientation, rows.shape[1]))
        lengths.append(len(rows))
    each, indices = np.array(heads, np.int32).repeat(lengths, axis=0), np.concatenate(entries)
    table = np.concatenate([each[:, :2], np.concatenate(places)], axis=1)
    starts = np.append(0, each[:, 2]).cumsum(dtype=np.int32 if len(indices) < 2**31 else np.int64)
    if geometry.overhangs:
        starts = (starts - np.searchsorted(np.flatnonzero(indices < 0), starts)).astype(
            starts.dtype
        )
        indices = indices[indices >= 0]
    shape = (cell_rows + len(geometry.drawn), len(table))
    matrix = sparse.csc_array((np.ones(len(indices), np.int8), indices, starts), shape)
    if geometry.is_joined:
        matrix.sort_indices()
    matrix.has_canonical_format = True  # a figure's cells are in the order of the region's
    return table, matrix


def _plain_runs(geometry: LatticeGeometry) -> Iterator[PlacementRun]:
    index, region = geometry.region.index, geometry.cells
    of_kind = [np.flatnonzero(region[:, -1] == kind) for kind in range(index.high[-1] + 1)]
    periods = np.ascontiguousarray(region[:, :-1].T)
    for piece, figures in enumerate(geometry.orientations):
        # Each array has the placements along its last axis, where numpy is quickest.
        shapes = np.array([figure.cells for figure in figures])
        firsts, offsets = shapes[:, 0, :-1].T, ((shapes - shapes[:, :1]) @ index.strides).T
        low, high = index.low[:-1, None], (index.high[:-1] - [f.reach for f in figures]).T
        if geometry.pinned[piece]:
            fixed = geometry.fixed_offset(piece)[:, None]
            low, high = np.maximum(low, fixed), np.minimum(high, fixed)
        # The piece's first cell goes on each cell of its kind that keeps it in the box.
        for ways, under in _batches([of_kind[kind] for kind in shapes[:, 0, -1].tolist()]):
            positions = periods.take(under, axis=1) - firsts.take(ways, axis=1)
            fits = (positions >= low) & (positions <= high.take(ways, axis=1))
            boxed, step = fits.all(axis=0).nonzero()[0], max(1, CHUNK // len(offsets))
            for some in (boxed[start : start + step] for start in range(0, len(boxed), step)):
                cells = index.at(index.keys[under[some]] + offsets.take(ways[some], axis=1))
                inside = cells.min(axis=0) >= 0
                kept, cells = some[inside], cells.compress(inside, axis=1).T
                ends = ways[kept].searchsorted(np.arange(len(figures) + 1)).tolist()
                places = positions.take(kept, axis=1).T
                for orientation, (a, b) in enumerate(pairwise(ends)):
                    if a < b:
                        yield PlacementRun(piece, orientation, places[a:b], cells[a:b])


def _batches(lists: list[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The lists end to end, a chunk at a time: for each entry, its list's number and itself."""
    step = max(1, CHUNK // max(1, *map(len, lists)))
    for start in range(0, len(lists), step):
        stop_if_unwanted()
        some = lists[start : start + step]
        yield np.arange(start, start + len(some)).repeat(list(map(len, some))), np.concatenate(some)


def _joined_runs(geometry: LatticeGeometry) -> Iterator[PlacementRun]:
    """Across joins, a piece's first cell is in the region, and no cell may be met twice."""
    for piece, figures in enumerate(geometry.orientations):
        for orientation, figure in enumerate(figures):
            positions = (geometry.cells - figure.cells[0])[
                geometry.cells[:, -1] == figure.cells[0, -1], :-1
            ]
            if geometry.pinned[piece]:
                positions = geometry.fixed_offset(piece)[None]
            cells = geometry.surface.find(
                figure.cells + np.pad(positions, ((0, 0), (0, 1)))[:, None]
            )
            fits = (np.diff(np.sort(cells), prepend=-1) > 0).all(axis=1)
            yield PlacementRun(piece, orientation, positions[fits], cells[fits])


def _overhanging_runs(geometry: LatticeGeometry) -> Iterator[PlacementRun]:
    """Any position will do in which the piece has a cell in the region."""
    region = geometry.cells
    for piece, figures in enumerate(geometry.orientations):
        for orientation, figure in enumerate(figures):
            if geometry.pinned[piece]:
                positions = geometry.fixed_offset(piece)[None]
            else:
                positions = _meeting_positions(region, figure.cells)
            step = max(1, CHUNK // figure.size)
            for some in np.split(positions, range(step, len(positions), step)):
                cells = geometry.surface.find(
                    figure.cells + np.pad(some, ((0, 0), (0, 1)))[:, None]
                )
                meets = cells.max(axis=1) >= 0
                yield PlacementRun(piece, orientation, some[meets], cells[meets])


def _meeting_positions(region: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The offsets that put one of these cells on one of the region's, in the order of columns."""
    low = region[:, :-1].min(axis=0) - cells[:, :-1].max(axis=0)
    extent = (region[:, :-1].max(axis=0) - cells[:, :-1].min(axis=0) - low + 1)[::-1]
    keys = np.zeros(0, dtype=np.int64)
    for cell in cells:
        stop_if_unwanted()
        offsets = (region[region[:, -1] == cell[-1]] - cell)[:, :-1] - low
        keys = np.union1d(keys, np.ravel_multi_index(offsets.T[::-1], extent))
    return np.asarray(np.column_stack(np.unravel_index(keys, extent)[::-1]) + low)


def require_room(geometry: LatticeGeometry) -> None:
    """Refuse a model that is too large, from areas and bounding boxes alone."""
    region = geometry.region
    with about("region"):
        require("max_cells", region.size, "it has {} cells")
    periods = -(-region.size // len(region.lattice.kinds))
    span = np.ptp(region.cells[:, :-1], axis=0) + (np.inf if geometry.is_joined else 1.0)
    reaches = np.array([figure.reach for figures in geometry.orientations for figure in figures])
    piece = np.repeat(np.arange(len(geometry.pinned)), list(map(len, geometry.orientations)))
    room = np.maximum(span - reaches, 0).prod(axis=1)
    areas = np.array([figure.size for figure in geometry.drawn])
    if geometry.overhangs:  # each cell of a piece may lie on each of the region's
        room = np.minimum((span + reaches).prod(axis=1), areas[piece] * float(periods))
        periods = int(room.max())
    most = (areas[piece] + 1) @ np.minimum(np.where(geometry.pinned[piece], 1, periods), room)
    require("max_nonzeros", most, "the model would have up to {} non-zeros")
