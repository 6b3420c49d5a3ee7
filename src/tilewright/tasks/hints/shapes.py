"""The way from a position in a tiling puzzle to a tiling: what to take off, and what to put on."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.errors import CutShort
from tilewright.puzzle.model import PuzzleModel
from tilewright.solvers.contract import Event
from tilewright.tasks.solve.calls import solve

Hear = Callable[[Event], None] | None
"""Hears a solver's events, and may raise to stop it."""
REMEMBERED = 64


class Route(NamedTuple):
    """Both are tables of placements. They are empty if the position is a tiling already."""

    remove: np.ndarray
    place: np.ndarray


class Hints:
    """Under a goal with an objective, only the best tilings count.

    Tilings found are remembered, so that following a hint needs no second search.
    """

    def __init__(self, model: PuzzleModel) -> None:
        self.model = model
        self.optimum: float | None = None
        """The best objective, once a hint has needed it."""
        self._known: deque[frozenset[int]] = deque(maxlen=REMEMBERED)

    def route(self, table: np.ndarray, hear: Hear = None) -> Route | None:
        """No tiling has any piece taken off beside all that stay. None if there is no tiling."""
        if self.model.objective is not None and self._extended([], hear) is None:
            return None
        placed = self._columns(table)
        goal = self._nearest([c for c in dict.fromkeys(placed) if c >= 0], hear)
        return None if goal is None else self._between(table, placed, goal)

    def route_to(self, table: np.ndarray, target: np.ndarray) -> Route:
        placed, goal = self._columns(table), self._columns(target)
        return self._between(table, placed, frozenset(goal))

    def _between(self, table: np.ndarray, placed: list[int], goal: frozenset[int]) -> Route:
        wanted, wrong = set(goal), []
        for number, column in enumerate(placed):
            if column not in wanted:
                wrong.append(number)
            wanted.discard(column)
        place = self._placements(sorted(wanted))
        return Route(table[wrong], place[np.lexsort((place[:, 2], -place[:, 3]))])

    def _nearest(self, placed: list[int], hear: Hear) -> frozenset[int] | None:
        """A tiling with all the pieces; or all but one; or as many of the earliest as may be."""
        for trial in (placed, *([c for c in placed if c != out] for out in reversed(placed))):
            if (goal := self._extended(trial, hear)) is not None:
                return goal
        goal = self._extended([], hear) if len(placed) > 1 else None
        kept: list[int] = []
        for column in placed if goal is not None else ():
            if (better := self._extended([*kept, column], hear)) is not None:
                goal, kept = better, [*kept, column]
        return goal

    def _extended(self, columns: list[int], hear: Hear) -> frozenset[int] | None:
        """A tiling that has these columns."""
        for known in list(self._known):
            if known.issuperset(columns):
                return known
        value, found = self._completed(columns, hear)
        if not columns:
            self.optimum = value
        if found is None or value != self.optimum:
            return None
        self._known.appendleft(frozenset(self._columns(found)))
        return self._known[0]

    def _columns(self, table: np.ndarray) -> list[int]:
        """A number for each placement; −1 if no tiling can have it."""
        return list(self.model.columns(table).tolist())

    def _placements(self, columns: list[int]) -> np.ndarray:
        return self.model.table[columns]

    def _completed(self, columns: list[int], hear: Hear) -> tuple[float | None, np.ndarray | None]:
        """The objective and the table of the best tiling that has these columns, if any has."""
        model = self.model
        if (model.matrix[:, columns].sum(axis=1) > model.hi).any():
            return None, None
        fixed = model.constrain(columns, exactly=len(columns)) if columns else model
        result = solve(fixed, progress=hear, no_symmetry=bool(columns))
        if not result.complete:
            raise CutShort(result.summary(), result)
        return result.objective, None if result.tiling is None else result.tiling.table
