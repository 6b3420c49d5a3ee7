"""From a puzzle to its model."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from tilewright.background import stop_if_unwanted
from tilewright.model import edge_placements, placements
from tilewright.model.model import Model, Rows
from tilewright.model.placements import Block
from tilewright.puzzle.edge_puzzle import EdgePuzzle
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.kinds import AnyPuzzle
from tilewright.puzzle.looks import numbered
from tilewright.puzzle.puzzle import Puzzle


def build(puzzle: AnyPuzzle) -> Model:
    """One binary variable per placement, one row per cell and one per piece."""
    if isinstance(puzzle, EdgePuzzle):
        cells = edge_placements.places(puzzle)
        centres = cells[:, :2] * (1.0, -1.0)
        required = np.ones(edge_placements.row_count(puzzle))
        table, matrix = _columns(puzzle, edge_placements.blocks(puzzle), len(required))
        side = Rows.none(len(table))
    else:
        table, matrix = _columns(puzzle, placements.blocks(puzzle), puzzle.figure.size)
        cells, required = puzzle.cells, puzzle.required
        centres = puzzle.frame.lattice.centres(cells)
        side = _symmetry_rows(puzzle, table)
    return Model(
        puzzle,
        table,
        matrix,
        lo=np.r_[required, puzzle.counts[:, 0]],
        hi=np.r_[np.ones(len(required)), puzzle.counts[:, 1]],
        cell_rows=len(required),
        cells=cells,
        centres=centres,
        side=side,
        costs=None if puzzle.weights is None else puzzle.weights[table[:, 0]],
        maximise=GOALS[puzzle.goal].maximise,
    )


def _columns(
    puzzle: AnyPuzzle, blocks: Iterable[Block], cell_rows: int
) -> tuple[np.ndarray, sparse.csc_array]:
    tables = [np.zeros((0, 2 + len(puzzle.axes)), dtype=np.int32)]
    entries, sizes = [np.zeros(0, dtype=np.int32)], [np.zeros(1, dtype=np.int64)]
    for piece, orientation, positions, cells in blocks:
        stop_if_unwanted()
        which = np.broadcast_to((piece, orientation), (len(cells), 2))
        tables.append(np.concatenate([which, positions], axis=1, dtype=np.int32))
        rows = np.concatenate([cells, which[:, :1] + cell_rows], axis=1, dtype=np.int32)
        entries.append(rows.ravel())
        sizes.append(np.full(len(rows), rows.shape[1]))
    table, indices = np.concatenate(tables), np.concatenate(entries)
    starts = np.cumsum(np.concatenate(sizes), dtype=np.int32 if len(indices) < 2**31 else np.int64)
    shape = (cell_rows + len(puzzle.names), len(table))
    return table, sparse.csc_array((np.ones(len(indices), np.int8), indices, starts), shape)


def _symmetry_rows(puzzle: Puzzle, table: np.ndarray) -> Rows:
    """A shape lies in a place exactly when one lies in each image of that place."""
    if not puzzle.imposed or not len(table):
        return Rows.none(len(table))
    keys = puzzle.looks.keys(table)
    images = [puzzle.looks.moved(keys, isometry) for isometry in puzzle.imposed]
    own, *moved = numbered(np.concatenate([keys, *images])).reshape(-1, len(table))
    pairs = np.concatenate([np.column_stack([own, image]) for image in moved])
    pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
    ones, shape = (
        np.ones(len(table), np.int64),
        (max(own.max(), pairs.max(initial=0)) + 1, len(table)),
    )
    alike = sparse.csr_array((ones, (own, np.arange(len(table)))), shape)
    zeros = np.zeros(len(pairs))
    return Rows(sparse.csc_array(alike[pairs[:, 0]] - alike[pairs[:, 1]]), zeros, zeros)
