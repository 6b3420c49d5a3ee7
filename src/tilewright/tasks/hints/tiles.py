"""The moves from a layout of an edge puzzle to the nearest solution."""

from contextlib import closing, suppress
from typing import cast

import numpy as np

from tilewright.errors import WrongTiling
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.moves import Move, moves_to, nearest
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.model import PuzzleModel
from tilewright.solvers.contract import Event
from tilewright.stopping import StopToken
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.solve.calls import tilings

MOST_COMPARED = 5000
SECONDS_FOR_MORE = 2.0
"""How long the search goes on after its first solution, in case a nearer one comes."""


class _Enough(Exception):
    """Ends a search that has found solutions, but is slow to find more."""


class EdgeHints:
    """No solution that was compared is forgotten, so each hint is at least one move nearer."""

    def __init__(self, model: PuzzleModel) -> None:
        self.model = model
        self._known: dict[bytes, Layout] = {}
        self._searched = False

    def remember(self, solution: Layout) -> None:
        """Take in a solution that another search has found. Hints then need no search."""
        self._known.setdefault(solution.table.tobytes(), solution)

    def solutions(self, hear: Hear = None) -> list[Layout]:
        """Those known so far. The list is empty only if the puzzle has no solution."""
        if not self._known and not self._searched:
            with suppress(_Enough):
                self._search(hear)
            self._searched = True
        return list(self._known.values())

    def _search(self, hear: Hear) -> None:
        enough: StopToken | None = None

        def watch(event: Event) -> None:
            if hear:
                hear(event)
            if enough and enough.fired:
                raise _Enough

        with closing(tilings(self.model, limit=MOST_COMPARED, progress=watch)) as found:
            for solution in found:
                self.remember(cast(Layout, solution))
                enough = enough or StopToken(SECONDS_FOR_MORE)

    def moves(self, table: np.ndarray, hear: Hear = None) -> list[Move] | None:
        """From an arrangement in board order. None if there is no solution."""
        puzzle = cast(EdgePuzzle, self.model.puzzle)
        with suppress(WrongTiling):
            placements = puzzle.table_of(table)
            puzzle.tiling(placements)
            self.model.tiling(self.model.columns(placements))
            return []
        goal = nearest(self.solutions(hear), table)
        return None if goal is None else moves_to(goal, table)
