"""What the page may ask about a puzzle of either kind.

A *position* is a table of placements, as in a tiling, that need not be right or finished. The page
holds it and sends it with each question; a game remembers only what it has worked out.
"""

import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from tilewright.errors import CutShort, InputError, WrongTiling
from tilewright.model.model import Model
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.puzzle import Puzzle
from tilewright.tasks.catalogue.sources import model_of
from tilewright.tasks.export import file_stem
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.solve.calls import count, solve, tilings

Json = dict[str, Any]
Kind = TypeVar("Kind", Puzzle, EdgePuzzle)
MOST_LISTED = 1000
MOST_PLACEMENTS_LISTED = 200_000


class NoSolution(InputError):
    def __init__(self) -> None:
        super().__init__("this puzzle has no solution; `tilewright explain` tells why")


class Game(ABC, Generic[Kind]):
    def __init__(self, puzzle: Kind, model: Model | None = None) -> None:
        """A model is given if it has constraints that the puzzle has not."""
        self.puzzle: Kind = puzzle
        self._model = model
        self._chance = random.Random()

    @abstractmethod
    def description(self) -> Json:
        """All that the page needs to draw the puzzle and move its pieces."""

    @abstractmethod
    def checked(self, table: np.ndarray) -> np.ndarray:
        """The position in its usual order. Raises WrongTiling if no moves could lead to it."""

    @abstractmethod
    def start(self, how: str, hear: Hear) -> Json:
        """A position: given, shuffled, nearly or solved."""

    @abstractmethod
    def judge(self, table: np.ndarray) -> Json:
        """Whether the position is solved, what is wrong in it, and a sentence on it."""

    @abstractmethod
    def steps(self, table: np.ndarray, target: np.ndarray | None, hear: Hear) -> list[Json]:
        """The moves to a solution: the target, or else one that is near."""

    @abstractmethod
    def saved(self, table: np.ndarray) -> Json:
        """A file's name and text."""

    @abstractmethod
    def loaded(self, text: str) -> np.ndarray: ...

    @cached_property
    def model(self) -> Model:
        return self._model or model_of(self.puzzle)

    @property
    def file_stem(self) -> str:
        return f"{file_stem(self.puzzle.name)}-layout"

    def position(self, rows: list[tuple[int, int, int, int]]) -> np.ndarray:
        """A position from the page, checked."""
        if any(abs(value) > 2**31 for row in rows for value in row):
            raise InputError("a position has a number out of range")
        table = np.array(rows, dtype=np.int64).reshape(-1, 4)
        if ((table[:, :2] < 0) | (table[:, :2] >= self.puzzle.looks.look.shape)).any():
            raise InputError("a position has a piece or an orientation that the puzzle has not")
        return self.checked(table)

    def fault(self, table: np.ndarray) -> str | None:
        """Why the position is not a tiling, if it is not."""
        try:
            self.puzzle.tiling(table)
            if self._model:
                self._model.tiling(self._model.columns(table))
        except WrongTiling as fault:
            return str(fault)
        return None

    def solutions(self, hear: Hear) -> Iterator[Json]:
        """Each solution until the page has enough to step through; then how many there are."""
        model, started = self.model, time.perf_counter()
        if model.costs is not None:
            result = solve(model, progress=hear)
            if not result.complete:
                raise CutShort(result.summary(), result)
            yield from ({"solution": best.table.tolist()} for best in result.tilings)
            total = len(result.tilings)
        else:
            total = placements = 0
            for tiling in tilings(model, limit=MOST_LISTED, progress=hear):
                yield {"solution": tiling.table.tolist()}
                total, placements = total + 1, placements + len(tiling.table)
                if total == MOST_LISTED or placements > MOST_PLACEMENTS_LISTED:
                    total = count(model, progress=hear)
                    break
        seconds = time.perf_counter() - started
        yield {"count": f"{total:,}", "seconds": seconds, "best": model.costs is not None}
