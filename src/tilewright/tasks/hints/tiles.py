"""The moves from a layout of an edge puzzle to the nearest solution."""

from contextlib import suppress
from typing import cast

import numpy as np

from tilewright.errors import WrongTiling
from tilewright.model.model import Model
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.moves import Move, moves_to, nearest
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.solve.calls import tilings

MOST_COMPARED = 5000


class EdgeHints:
    """The solutions compared are the same at every move, so each hint is one move nearer."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._solutions: list[Layout] | None = None

    def solutions(self, hear: Hear = None) -> list[Layout]:
        if self._solutions is None:
            found = tilings(self.model, limit=MOST_COMPARED, progress=hear)
            self._solutions = cast(list[Layout], list(found))
        return self._solutions

    def moves(self, table: np.ndarray, hear: Hear = None) -> list[Move] | None:
        """From a table in board order. None if there is no solution."""
        with suppress(WrongTiling):
            self.model.puzzle.tiling(table)
            self.model.tiling(self.model.columns(table))
            return []
        goal = nearest(self.solutions(hear), table)
        return None if goal is None else moves_to(goal, table)
