"""Why a puzzle has no tiling, and what would help."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from tilewright.errors import CutShort, about
from tilewright.files import StrPath
from tilewright.inputs import guarding
from tilewright.model.packing import BoxGeometry
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice.loosening import MIRRORED, TURNED
from tilewright.puzzle.model import PuzzleModel
from tilewright.solvers.contract import Settings
from tilewright.solvers.proofs import reasons
from tilewright.stopping import Stopwatch
from tilewright.tasks.catalogue.sources import Source, built, model_of, resolve, title
from tilewright.tasks.explain import refutation
from tilewright.tasks.explain.explanation import Explanation, PartialCover
from tilewright.tasks.result import Result
from tilewright.tasks.solve.keywords import Keywords, with_settings
from tilewright.tasks.solve.loading import prepared
from tilewright.tasks.solve.run import Run

GLANCE_SECONDS = 3.0
"""For a first look for a proof, and then for a tiling, before either is sought at length."""
PROOF_SECONDS = 60.0
TIDY_SECONDS = 5.0
HELP_SECONDS = 15.0
"""For each change that might help, and for the best partial cover."""


@with_settings
def explain(
    puzzle: Source, *, drat: StrPath | None = None, **settings: Unpack[Keywords]
) -> Explanation:
    """Why there is no tiling, and what would help; or else a tiling.

    Once the reason is known, Ctrl-C returns what has been found.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        drat: A `.drat` file for a proof that there is no tiling. The formula that it refutes is
            written beside it, as `.cnf`. It needs the extra `sat`.
        **settings: The keywords of `Keywords`, such as `solver` and `time_limit`.

    Example:
        >>> tw.explain("dominoes:width=3:height=3").reason.text
        'no choice of the pieces, of 2 cells each, adds up to 9 cells'
    """
    try:
        explanation = Inquiry(puzzle, Settings(**settings), drat).explanation()
    except CutShort as unread:
        return Explanation(**vars(unread.result))
    if explanation.stop == "interrupted" and not explanation.reason:
        raise KeyboardInterrupt
    return explanation


def _model_to_explain(source: Source, goal: str | None, seed: int | None) -> PuzzleModel:
    """Proofs read the matrix. Packed boxes have no such proof, and may have no matrix; that of
    a dissection takes longer to build than a tiling does to find."""
    found = resolve(source, goal, seed)
    with about(title(source)):
        model = model_of(found)
        is_slow = model.geometry is not None and model.geometry.columns_need_search
        return model if is_slow or isinstance(model.geometry, BoxGeometry) else built(model)


class Inquiry:
    """A goal's objective plays no part: the question is whether there is any tiling at all."""

    def __init__(self, source: Source, settings: Settings, drat: StrPath | None = None) -> None:
        self._drat = None if drat is None else Path(drat)
        self._watch, self._settings, self._title = Stopwatch(), settings, title(source)
        self._stop = settings.request("first", 1).stop
        model = prepared(
            partial(_model_to_explain, source, settings.goal, settings.seed),
            self._title,
            self._stop,
        )
        self._found = Explanation(model.puzzle, None, "limit", stop="time")
        if model.encoder.is_made:
            self._note(variables=model.variables, constraints=model.constraints)
        goal = "cover" if GOALS[model.puzzle.goal].covers else "pack"
        self._model = model = replace(model, objective=None, goal=goal)
        self.puzzle = model.puzzle
        if self._drat:
            with guarding(model):
                refutation.require_possible(model, self._drat)

    def explanation(self) -> Explanation:
        """Ctrl-C ends it like a time limit."""
        building = self._watch.lap()
        try:
            self._decide()
            if self._found.reason and self._drat:
                self._refute(self._drat)
            elif self._found.reason:
                self._try_changes()
                self._cover_most()
        except KeyboardInterrupt:
            self._note(stop="interrupted")
        seconds = {"build": building, "solve": self._watch.seconds}
        return replace(self._found, seconds=seconds)

    def _decide(self) -> None:
        source = self._model
        Run(source, replace(self._settings, goal=None), 1).require_taken(source)
        if self._conclude(reasons.plain_reason(self._model)) or self._prove(GLANCE_SECONDS):
            return
        self._search(source, GLANCE_SECONDS)
        if self._found.status == "solved" or self._prove(PROOF_SECONDS):
            return
        if self._found.status == "limit" and self._left(math.inf):
            self._search(source, math.inf)

    def _prove(self, seconds: float) -> bool:
        seconds = min(seconds, self._left(math.inf) / 3)
        return self._conclude(reasons.proof(self._model, seconds, min(TIDY_SECONDS, 2 * seconds)))

    def _conclude(self, reason: reasons.Reason | None) -> bool:
        if reason:
            self._note(status="infeasible", stop="done", reason=reason, solver=None, method="")
        return reason is not None

    def _search(self, source: Source, seconds: float) -> None:
        result = self._solve(source, self._settings, seconds)
        whole = [tiling.table for tiling in result.tilings if not tiling.partial]
        tilings = tuple(map(self._found.puzzle.tiling, whole))
        names = "solver", "method", "status", "stop", "reason"
        self._note(tilings=tilings, **{name: getattr(result, name) for name in names})
        _pass_on_interrupt(result)

    def _refute(self, path: Path) -> None:
        """This takes the place of the search for what would help."""
        stop = refutation.save(self._model, path, self._stop)
        self._note(stop=stop, drat=path if stop == "done" else None)

    def _try_changes(self) -> None:
        for change, changed in self._changes():
            if change == MIRRORED and TURNED in self._found.possible_if:
                continue
            result = self._solve(changed, self._plain_settings, HELP_SECONDS)
            _pass_on_interrupt(result)
            if result.status == "solved":
                self._note(possible_if=(*self._found.possible_if, change))
            elif not result.complete:
                self._note(undecided=(*self._found.undecided, change))

    def _changes(self) -> Iterator[tuple[str, Source]]:
        """Added constraints name placements, so they go with no other change."""
        if self._model.added:
            yield "the added constraints are dropped", replace(self._model, added=())
        else:
            yield from self.puzzle.looser_puzzles()

    def _cover_most(self) -> None:
        loose = self.puzzle.partial_covers()
        if loose is None:
            return
        result = self._solve(loose, self._plain_settings, HELP_SECONDS)
        if result.tiling and result.objective:
            tiling = self._found.puzzle.tiling(result.tiling.table, partial=True)
            bound = None if result.bound is None else math.floor(result.bound)
            self._note(partial_cover=PartialCover(tiling, int(result.objective), bound))
        _pass_on_interrupt(result)

    @property
    def _plain_settings(self) -> Settings:
        """Another puzzle may not suit the user's solver, options or checkpoint."""
        own = self._settings
        return Settings(seed=own.seed, workers=own.workers, progress=own.progress)

    def _solve(self, source: Source, settings: Settings, seconds: float) -> Result:
        if not (seconds := self._left(seconds)):
            return Result(self._found.puzzle, None, "limit", stop="time")
        run = Run(source, replace(settings, goal=None, time_limit=seconds), 1)
        return run.result(tuple(run.tilings()))

    def _left(self, most: float) -> float:
        return min(most, self._stop.seconds_left)

    def _note(self, **fields: Any) -> None:
        self._found = replace(self._found, **fields)


def _pass_on_interrupt(result: Result) -> None:
    if result.stop == "interrupted":
        raise KeyboardInterrupt
