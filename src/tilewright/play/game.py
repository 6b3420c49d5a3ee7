"""What the page may ask about a puzzle of either kind.

A *position* is a table of placements, as in a tiling, that need not be right or finished. The page
holds it and sends it with each question; a game remembers only what it has worked out.
"""

import json
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from tilewright.errors import CutShort, InputError, WrongTiling, printable, quoted, warn
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle, Tiling
from tilewright.puzzle.saved.saved_json import FORMAT, table_json
from tilewright.stopping import Stopwatch
from tilewright.tasks.catalogue.sources import built
from tilewright.tasks.export import file_stem
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.result import Result
from tilewright.tasks.solve.calls import count, solve, tilings

Json = dict[str, Any]
Rows = list[tuple[int, ...]]
Kind = TypeVar("Kind", bound=AnyPuzzle)
MOST_LISTED = 1000
MOST_PLACEMENTS_LISTED = 200_000
MOST_REMARKS = 4
REASON_SECONDS = 5
_COMMAND_LINE_ADVICE = re.compile(r"; (`tilewright explain`|to leave cells empty).*")
_SAVED_FROM = re.compile(
    r'(?:^# puzzle: |"puzzle": )("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*")', re.M
)


def saved_from(text: str) -> str | None:
    """The name of the puzzle that a saved layout is of, if the text gives one."""
    found = _SAVED_FROM.search(text)
    return json.loads(found[1], strict=False) if found else None


def why_none(result: Result) -> str:
    """Of a result without a tiling: its reason, and what is odd about the labels."""
    reason = result.reason.text if result.reason else "a full search finds none"
    reason = _COMMAND_LINE_ADVICE.sub("", reason)
    remarks = [each for each in result.puzzle.remarks()[:MOST_REMARKS] if each not in reason]
    text = "; ".join(filter(None, [reason, *remarks]))
    return printable(f"{text[:1].upper()}{text[1:]}.")


class NoSolution(InputError):
    def __init__(self, result: Result) -> None:
        puzzle: Any = result.puzzle
        text = f"This puzzle has no solution. {why_none(result)}"
        # Only remarks on a lattice are about labels.
        if puzzle.lattice != "free" and puzzle.remarks() and puzzle.match == "case":
            text += " To say which labels match, press “Edit this puzzle”."
        super().__init__(text)


class Game(ABC, Generic[Kind]):
    def __init__(self, puzzle: Kind, model: PuzzleModel | None = None) -> None:
        """A model is given if it has constraints that the puzzle has not."""
        self.puzzle: Kind = puzzle
        self._model = model
        self.stated: AnyPuzzle | PuzzleModel = model or puzzle
        """As it was opened."""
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
    def model(self) -> PuzzleModel:
        return self._model or built(self.puzzle)

    @property
    def file_stem(self) -> str:
        return f"{file_stem(self.puzzle.name)}-layout"

    def position(self, rows: Rows) -> np.ndarray:
        """A position from the page, checked."""
        if any(abs(value) > 2**31 for row in rows for value in row):
            raise InputError("a position has a number out of range")
        width = 2 + len(self.puzzle.axes)
        if any(len(row) != width for row in rows):
            raise InputError(f"the request cannot be read: a placement has {width} numbers")
        table = np.array(rows, dtype=np.int64).reshape(-1, width)
        if ((table[:, :2] < 0) | (table[:, :2] >= (len(self.puzzle.names), self._ways))).any():
            raise InputError("a position has a piece or an orientation that the puzzle has not")
        return self.checked(table)

    def tiling(self, table: np.ndarray) -> Tiling:
        """Of the puzzle as it was opened."""
        return self.puzzle.tiling(self.table_of(table))

    def table_of(self, position: np.ndarray) -> np.ndarray:
        """A position as the puzzle's own table. Most games use that as it is."""
        return position

    def position_of(self, tiling: Any) -> np.ndarray:
        return np.asarray(tiling.table)

    @property
    def _ways(self) -> int:
        """One more than the greatest orientation that a position may have."""
        return int(self.puzzle.looks.look.shape[1])

    def load(self, text: str) -> np.ndarray:
        """A saved position. If it was saved from another puzzle, an error or a warning says so."""
        name = saved_from(text)
        if name is None or name == self.puzzle.name:
            return self.position(self.loaded(text).tolist())
        mismatch = f"it is a layout of {quoted(name)}, not of {quoted(self.puzzle.name)}"
        try:
            table = self.position(self.loaded(text).tolist())
        except (InputError, WrongTiling):
            raise InputError(f"{mismatch}; open that puzzle first") from None
        warn(f"{mismatch}; its pieces are laid here all the same")
        return table

    def _saved_json(self, puzzle: AnyPuzzle, table: np.ndarray, partial: bool) -> Json:
        head = f'"format": {FORMAT}, "puzzle": {json.dumps(puzzle.name)}'
        text = f'{{{head}, "tilings": [{table_json(puzzle, table, partial)}]}}\n'
        return {"name": f"{self.file_stem}.json", "text": text}

    def _no_solution(self, hear: Hear) -> NoSolution:
        """For when that is proved already, and only the reason is sought."""
        return NoSolution(solve(self.stated, time_limit=REASON_SECONDS, progress=hear))

    def fault(self, table: np.ndarray) -> str | None:
        """Why the position is not a tiling, if it is not."""
        try:
            placements = self.table_of(table)
            self.puzzle.tiling(placements)
            if self._model:
                self._model.tiling(self._model.columns(placements))
        except WrongTiling as fault:
            return str(fault)
        return None

    def remember(self, solution: Any) -> None:
        """Hears of each solution that is listed, in case hints can use it."""

    def solutions(self, hear: Hear) -> Iterator[Json]:
        """Each solution until the page has enough to step through; then how many there are."""
        model, watch = self.model, Stopwatch()
        if model.objective is not None:
            result = solve(model, progress=hear)
            if not result.complete:
                raise CutShort(result.summary(), result)
            yield from ({"solution": self.position_of(best).tolist()} for best in result.tilings)
            total = len(result.tilings)
        else:
            total = placements = 0
            for tiling in tilings(model, limit=MOST_LISTED, progress=hear):
                self.remember(tiling)
                yield {"solution": self.position_of(tiling).tolist()}
                total, placements = total + 1, placements + len(tiling.table)
                if total == MOST_LISTED or placements > MOST_PLACEMENTS_LISTED:
                    total = count(model, progress=hear)
                    break
        yield {"count": f"{total:,}", "seconds": watch.seconds, "best": model.objective is not None}
        if not total:
            yield {"why": str(self._no_solution(hear))}
