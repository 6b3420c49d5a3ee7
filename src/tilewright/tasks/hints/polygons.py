"""Hints for a dissection. They search what the placed pieces leave, and so need no matrix."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from tilewright.errors import WrongTiling
from tilewright.geometry.places import Places
from tilewright.model.dissection import Dissection
from tilewright.puzzle.model import PuzzleModel
from tilewright.solvers import registry
from tilewright.solvers.contract import Settings, Tiled
from tilewright.tasks.hints.shapes import Hear, Hints


class PolygonHints(Hints):
    """Placements are numbered as they are met, in place of the model's columns."""

    def __init__(self, model: PuzzleModel) -> None:
        super().__init__(model)
        assert isinstance(model.geometry, Dissection)
        self._geometry, self._places = model.geometry, Places(model.geometry.tolerance)
        self._numbers: dict[tuple[int, int], int] = {}
        self._rows: list[np.ndarray] = []

    def _columns(self, table: np.ndarray) -> list[int]:
        columns = []
        for row, marks in zip(table, self._geometry.marks_at(table), strict=True):
            key = int(row[0]), self._places.number(marks)
            if key not in self._numbers:
                self._numbers[key] = len(self._rows)
                self._rows.append(row)
            columns.append(self._numbers[key])
        return columns

    def _placements(self, columns: list[int]) -> np.ndarray:
        return np.array([self._rows[column] for column in columns], np.int64).reshape(-1, 5)

    def _completed(self, columns: list[int], hear: Hear) -> tuple[float | None, np.ndarray | None]:
        puzzle, placed = self.model.puzzle, self._placements(columns)
        placed = placed[~puzzle.pinned[placed[:, 0]]]
        try:
            puzzle.tiling(np.concatenate([puzzle.fixed_table(), placed]), partial=True)
        except WrongTiling:
            return None, None
        rest = self._rest(placed, hear)
        if rest is None:
            return None, None
        tiling = puzzle.tiling(np.concatenate([placed, rest]))
        return tiling.objective, tiling.table

    def _rest(self, placed: np.ndarray, hear: Hear) -> np.ndarray | None:
        """The best way to fill what these leave, with the fixed pieces."""
        model = self.model
        pieces = replace(model.pieces, counts=model.puzzle.copies_left(placed))
        left = replace(model, geometry=self._geometry.without(placed), pieces=pieces)
        request = Settings().request("optimise" if model.objective else "first", 1)
        best = None
        with closing(registry.candidate("dissection").run(left, request)) as events:
            for event in events:
                if hear:
                    hear(event)
                if isinstance(event, Tiled):
                    best = event.table
        return best
