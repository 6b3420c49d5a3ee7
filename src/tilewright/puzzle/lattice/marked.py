"""Placements of pieces with colours or labels: where they may lie, and what they show to seams."""

import numpy as np
from scipy import sparse

from tilewright.model.placements import PlacementRun
from tilewright.model.seams import Seams, seam_width
from tilewright.puzzle.lattice.shapes import ShapePuzzle


class MarkedRuns:
    def __init__(self, puzzle: ShapePuzzle) -> None:
        self._puzzle, self._plan = puzzle, puzzle.seam_plan
        self._pairs = self._plan.sides
        self._rows = np.full(puzzle.surface.across.shape, -1, dtype=np.int32)
        """By cell and side, its row of `Seams.sides`; −1 on the outline."""
        self._rows[self._pairs[:, [0, 2]], self._pairs[:, [1, 3]]] = np.arange(
            2 * len(self._pairs)
        ).reshape(-1, 2)
        self._entries, self._columns = [np.zeros((3, 0), dtype=np.int32)], 0

    def fitting(self, run: PlacementRun) -> PlacementRun:
        """The placements that suit the colours, the border and, across a join, themselves."""
        puzzle, paint = self._puzzle, self._puzzle.orientations[run.piece][run.orientation].paint
        ground, (cell, side) = puzzle.figure.paint[run.cells, 0], np.nonzero(paint[:, 1:] >= 0)
        fits = puzzle.suits[paint[:, 0], ground].all(axis=1)
        rows, shown = self._rows[run.cells[:, cell], side], paint[cell, side + 1]
        if puzzle.border is not None:
            fits &= ((rows >= 0) | (shown == puzzle.border_mark)).all(axis=1)
        marks = np.where(rows % 2, puzzle.partners[shown], shown)
        order = np.argsort(rows, axis=1)
        rows, marks = (np.take_along_axis(each, order, axis=1) for each in (rows, marks))
        fits &= ~((rows[:, 1:] == rows[:, :-1] ^ 1) & (marks[:, 1:] != marks[:, :-1])).any(axis=1)
        rows, marks = rows[fits], marks[fits]
        columns = self._columns + np.nonzero(rows >= 0)[0]
        self._entries.append(np.stack([rows[rows >= 0], columns, marks[rows >= 0]], dtype=np.int32))
        self._columns += len(rows)
        return run._replace(positions=run.positions[fits], cells=run.cells[fits])

    def seams(self) -> Seams | None:
        """Once all runs have been seen. None if no label meets a seam."""
        rows, columns, marks = np.concatenate(self._entries, axis=1)
        if not len(marks):
            return None
        if self._plan.labels is None:
            labels = np.unique(np.append(marks[marks >= 0], marks.max(initial=0)))
        else:
            labels = np.arange(self._plan.labels)
        numbers = np.where(marks < 0, len(labels), np.searchsorted(labels, marks)) + 1
        sides = sparse.csc_array((numbers, (rows, columns)), (2 * len(self._pairs), self._columns))
        width = self._plan.width or seam_width(len(labels), self._columns)
        return Seams(self._pairs[:, [0, 2]], sides, len(labels), width, self._plan.full)
