"""The placements of an edge puzzle, and the labels that they bring to the seams."""

import numpy as np
from scipy import sparse

from tilewright.limits import require
from tilewright.model.encoding import Encoding
from tilewright.model.seams import Seams, seam_width
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import BOTTOM, LEFT, RIGHT, TOP


def encoding(puzzle: TilePuzzle) -> Encoding:
    """The cells are the places in board order: column, row, 0."""
    places, labels = np.arange(len(puzzle.required)), {s: k for k, s in enumerate(puzzle.labels)}
    most = len(places) * sum(len(tile.orientations) for tile in puzzle.tiles)
    require(
        "max_nonzeros",
        most * (2 * seam_width(len(labels), most) + 4),
        "the model would have up to {} non-zeros",
    )
    cells = np.column_stack([places % puzzle.columns, places // puzzle.columns, 0 * places])
    pairs, side_rows = _seams(places.reshape(puzzle.rows, puzzle.columns))
    runs, marks = [], np.zeros((len(puzzle.tiles), 8, 4), dtype=np.int32)
    for number, tile in enumerate(puzzle.tiles):
        for turns in tile.orientations:
            shown = tile.shows(turns)
            inward = [puzzle.border not in (None, label) for label in shown]
            fits = (side_rows[:, inward] >= 0).all(axis=1) & (
                (places == puzzle.places[number]) | (not tile.fixed)
            )
            runs.append(np.c_[np.tile([number, turns], (fits.sum(), 1)), cells[fits, :2]])
            met = (puzzle.partner(s) if side in (TOP, LEFT) else s for side, s in enumerate(shown))
            marks[number, turns] = [labels.get(label, len(labels)) + 1 for label in met]
    table = np.concatenate(runs).astype(np.int32)
    covered = np.c_[table[:, 3] * puzzle.columns + table[:, 2], len(places) + table[:, 0]].ravel()
    starts = np.arange(0, len(covered) + 1, 2, dtype=np.int32)
    shape = len(places) + len(puzzle.tiles), len(table)
    matrix = sparse.csc_array((np.ones(len(covered), np.int8), covered, starts), shape)
    rows = side_rows[table[:, 3] * puzzle.columns + table[:, 2]]
    entries = (
        marks[table[:, 0], table[:, 1]][rows >= 0],
        (rows[rows >= 0], np.nonzero(rows >= 0)[0].astype(np.int32)),
    )
    sides = sparse.csc_array(entries, (2 * len(pairs), len(table)))
    width = seam_width(len(labels), most)
    return Encoding.of(
        table,
        matrix,
        cells=cells,
        centres=cells[:, :2] * (1.0, -1.0),
        required=puzzle.required,
        counts=puzzle.counts,
        seams=Seams(pairs, sides, len(labels), width, puzzle.goal == "cover"),
    )


def _seams(grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The seams between columns, then those between rows; and by place and side, its row of
    `Seams.sides`, or −1 on the border."""
    across = np.column_stack([grid[:, :-1].ravel(), grid[:, 1:].ravel()])
    pairs = np.r_[across, np.column_stack([grid[:-1].ravel(), grid[1:].ravel()])]
    facing = np.repeat([[RIGHT, LEFT], [BOTTOM, TOP]], [len(across), len(pairs) - len(across)], 0)
    rows = np.full((grid.size, 4), -1, dtype=np.int32)
    rows[pairs, facing] = np.arange(pairs.size).reshape(-1, 2)
    return pairs, rows
