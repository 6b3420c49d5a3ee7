"""The fewest placements of a tiling that, once fixed, leave no other tiling.

Each other tiling lacks some of this one's placements, and the clues must hold one of those. So the
fewest that meet every such *difference* found so far are a lower bound, and are the answer as soon
as they leave no other tiling. Until then, they bring new differences to light.
"""

import json
import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tilewright.draw import picture
from tilewright.errors import CutShort, InputError, SolverFailed, about, printable
from tilewright.files import StrPath, require_writable, writing
from tilewright.inputs import guarding, remembering
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle, Tiling
from tilewright.puzzle.saved.saved_json import table_json
from tilewright.solvers.contract import Settings
from tilewright.stopping import StopToken, Stopwatch, stop_after
from tilewright.tasks import show
from tilewright.tasks.catalogue.sources import Source, built, resolve, title
from tilewright.tasks.check import check
from tilewright.tasks.result import Result
from tilewright.tasks.solve.loading import prepared
from tilewright.tasks.solve.run import Run

AT_ONCE = 20
"""Other tilings that one search looks for."""
SUFFIXES = (".svg", ".png", ".pdf", ".toml", ".json", ".txt")
Columns = frozenset[int]


@dataclass(frozen=True, eq=False, repr=False)
class Clues:
    """The fewest pieces of a tiling that leave no other tiling, as `clues` finds them.

    If the work was cut short, they still leave no other tiling, but fewer might do.

    Attributes:
        result: Its `tiling` is the one that the clues lead to; None if the puzzle has none.
        given: The clues as a partial tiling; None if none are known to be enough.
        least: No fewer clues would do.
        placements: The clues themselves.
        puzzle: The challenge: the puzzle with the clues as fixed pieces.
        complete: Whether the clues are proved to be the fewest.

    Example:
        >>> found = tw.clues("t")
        >>> len(found), tw.count(found.puzzle)
        (1, 1)
    """

    result: Result
    given: Tiling | None = None
    least: int = 0
    _model: PuzzleModel | None = None

    @property
    def complete(self) -> bool:
        return self.result.complete

    @property
    def tiling(self) -> Tiling | None:
        return self.result.tiling

    @property
    def placements(self) -> tuple[Any, ...]:
        """Of an edge puzzle, the tiles as they lie; of an exact cover, the options."""
        return self._known.choices

    def __len__(self) -> int:
        return len(self._known.table)

    @cached_property
    def puzzle(self) -> AnyPuzzle:
        """The challenge: the puzzle with the clues as fixed pieces."""
        given, model = self._known, self._model
        assert model is not None
        return show.as_puzzle(model).with_fixed(given.table)

    @property
    def _known(self) -> Tiling:
        if self.given is None:
            raise InputError(f"there are no clues: {self.summary()}")
        return self.given

    def summary(self) -> str:
        if self.given is None:
            cut = "cut short before any clues were known to be enough"
            return self.result.summary() if self.complete else f"{self._name}: {cut}"
        found = f"{len(self)} clue leaves" if len(self) == 1 else f"{len(self)} clues leave"
        fewest = "no fewer do" if self.complete else f"cut short, and as few as {self.least} may do"
        return f"{self._name}: {found} one tiling; {fewest}"

    @property
    def _name(self) -> str:
        return printable(self.result.puzzle.name)

    def __repr__(self) -> str:
        return f"<Clues {self.summary()}>"

    def __str__(self) -> str:
        return "\n\n".join(([str(self.given)] if self.given is not None else []) + [self.summary()])

    def _repr_svg_(self) -> str | None:
        if self.given is None:
            return None
        return picture.puzzle_svg(self.given.puzzle, self.given.table)

    def to_json(self) -> str:
        """As a result's, so that `check` reads the tiling in it."""
        own: dict[str, Any] = {"clues": None, "least": self.least}
        if self.given is not None:
            (own["clues"],) = json.loads(
                table_json(self.given.puzzle, self.given.table, False)
            ).values()
        return json.dumps(json.loads(self.result.to_json()) | own)

    def save(self, path: StrPath) -> None:
        """A challenge sheet, a puzzle file with the clues fixed, or the clues as JSON or text."""
        require_output(path)
        with guarding(self, self.result):
            require_writable(path)
        suffix = Path(path).suffix.lower()
        if picture.is_picture(path):
            picture.save_scene(picture.puzzle_scene(self.result.puzzle, self._known.table), path)
        elif suffix == ".toml":
            with about(path):
                challenge = self.puzzle
            show.save(challenge, path)
        else:
            with writing(path) as file:
                file.write(f"{self.to_json() if suffix == '.json' else self}\n".encode())


def require_output(path: StrPath) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")


@remembering
def clues(
    puzzle: Source,
    solution: Tiling | Result | StrPath | None = None,
    *,
    solver: str = "auto",
    goal: str | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> Clues:
    """The fewest pieces of a tiling that, once they are fixed, leave no other tiling.

    If time runs out, or on Ctrl-C, it gives the fewest so far, and `complete` is false.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        solution: The tiling, or a result or a file with one. Left out, `solve` finds one.
        solver: The solver that looks for other tilings.
        goal: A goal in place of the puzzle's: cover or pack.
        time_limit: The most seconds to take.
        seed: For the solver's random choices, and for a script that takes a seed.
        workers: How many cores to use. Left out, all of them.

    Example:
        >>> tw.clues("t").summary()
        't: 1 clue leaves one tiling; no fewer do'
    """
    settings, watch = Settings(solver, time_limit, seed, workers), Stopwatch()
    stop, name = stop_after(time_limit), title(puzzle)
    try:
        found = prepared(lambda: resolve(puzzle, goal, seed), name, stop)
        with about(name):
            model = prepared(lambda: built(found), name, stop)
    except CutShort as unread:
        return Clues(unread.result)
    if GOALS[model.goal].measure:
        raise InputError(f"{name}: the goal {model.goal} has no clues; give the goal cover or pack")
    search, tiling = _Search(model, settings, stop), _given(model, solution)
    result = Result(model.puzzle, None, "solved", (), model.variables, model.constraints)
    try:
        if tiling is None:
            result = search.listed(frozenset(), 1)
            tiling = result.tiling
        if tiling is not None:
            with about(name):
                search.run(frozenset(model.columns(tiling.table).tolist()))
    except CutShort as cut:
        result = replace(result, status="limit", stop=cut.result.stop)
    except KeyboardInterrupt:
        result = replace(result, status="limit", stop="interrupted")
    seconds = {"build": 0.0, "solve": watch.seconds}
    result = replace(result, tilings=() if tiling is None else (tiling,), seconds=seconds)
    if tiling is None or search.best is None:
        return Clues(result)
    rows = tiling.table[np.isin(model.columns(tiling.table), list(search.best))]
    return Clues(result, replace(tiling, table=rows, partial=True), search.least, model)


def _given(model: PuzzleModel, solution: Tiling | Result | StrPath | None) -> Tiling | None:
    if solution is None:
        return None
    if isinstance(solution, str | os.PathLike):
        solution = check(model, solution, line=1)
    tiling = solution.tiling if isinstance(solution, Result) else solution
    if not (
        isinstance(tiling, Tiling)
        and (tiling.puzzle.names, tiling.puzzle.lattice)
        == (model.puzzle.names, model.puzzle.lattice)
        and tiling.table[:, 1].max(initial=0) < model.puzzle.looks.look.shape[1]
        and (columns := model.columns(tiling.table)).min(initial=0) >= 0
    ):
        raise InputError("the solution must be a tiling of this puzzle, or a file with one")
    return model.tiling(columns)


class _Search:
    def __init__(self, model: PuzzleModel, settings: Settings, stop: StopToken) -> None:
        self._model, self._settings, self._stop = model, settings, stop
        self._differences: set[Columns] = set()
        self.best: Columns | None = None
        self.least = 0

    def run(self, target: Columns) -> None:
        if self._smallest_difference(target, target) is not None:
            raise InputError("another tiling has every piece of this one, so no clues are enough")
        self.best = target
        for column in sorted(target):  # quick with so much fixed, and worth having if time runs out
            if self._smallest_difference(target, self.best - {column}) is None:
                self.best -= {column}
        while True:
            fixed = self._fewest(sorted(target))
            self.least = len(fixed)
            while len(fixed) < len(self.best):
                if (difference := self._smallest_difference(target, fixed)) is None:
                    self.best = fixed
                else:
                    fixed |= {max(self._shrunk(target, difference), key=self._met)}
            if self.least == len(self.best):
                return

    def listed(self, fixed: Columns, limit: int) -> Result:
        """Tilings that have these columns."""
        model, left = self._model, self._stop.seconds_left
        if fixed:
            model = model.constrain(sorted(fixed), exactly=len(fixed))
        run = Run(model, replace(self._settings, time_limit=left, no_symmetry=limit > 1), limit)
        result = run.result(tuple(run.tilings()))
        if not result.complete or not left:
            stopped = replace(result, stop="time") if result.complete else result
            raise CutShort(stopped.summary(), stopped)
        return result

    def _smallest_difference(self, target: Columns, fixed: Columns) -> Columns | None:
        """Among some other tilings that have the fixed columns; None if there is none."""
        found = [self._model.columns(t.table) for t in self.listed(fixed, AT_ONCE).tilings]
        others = {frozenset(columns.tolist()) for columns in found} - {target}
        differences = {target - other for other in others}
        self._differences |= differences
        return min(differences, key=len, default=None)

    def _shrunk(self, target: Columns, difference: Columns) -> Columns:
        """A difference within this one that has no other within it: those bound the best."""
        for column in sorted(difference):
            if column in difference:
                kept = target - difference | {column}
                difference = self._smallest_difference(target, kept) or difference
        return difference

    def _met(self, column: int) -> int:
        return sum(column in difference for difference in self._differences)

    def _fewest(self, columns: list[int]) -> Columns:
        """The fewest of these columns that meet each known difference."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        if not self._differences:
            return frozenset()
        meets = np.array([[column in each for column in columns] for each in self._differences])
        found = milp(
            np.ones(len(columns)),
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(meets, lb=1),
            options={"mip_rel_gap": 0, "time_limit": self._stop.seconds_left},
        )
        if found.status == 1:
            raise CutShort("time ran out", Result(self._model.puzzle, None, "limit", stop="time"))
        if not found.success:
            raise SolverFailed(f"HiGHS failed to choose clues: {found.message}")
        return frozenset(np.array(columns)[found.x > 0.5].tolist())
