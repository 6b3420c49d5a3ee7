"""One run along the road: read, build, follow a solver, and sum up."""

import os
import secrets
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from tilewright.errors import InputError, SolverFailed, SolverUnavailable, WrongTiling, about
from tilewright.model.anonymous import Anonymous, forget_names
from tilewright.model.model import Model, require_countable
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import Shrunk, Tiling
from tilewright.solvers import registry, scheduler, variety
from tilewright.solvers.contract import (
    Built,
    Chosen,
    Event,
    Events,
    Finished,
    Found,
    Loaded,
    Settings,
    Task,
    Text,
)
from tilewright.solvers.proofs import reasons
from tilewright.stopping import Stopped, Stopwatch, in_time
from tilewright.tasks.catalogue.sources import Source, model_of, puzzle_of, resolve, title
from tilewright.tasks.check import first_saved
from tilewright.tasks.result import Result, Status
from tilewright.tasks.solve.collector import Collector
from tilewright.tasks.solve.loading import LEAST_SECONDS, prepared

PROOF_SECONDS = 2.0
"""What a short proof may cost, once a solver has found that there is no tiling."""


class Run:
    """Iterate over `tilings()`, then read `result()`. Ctrl-C ends it like a time limit."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        limit: int | None,
        counting: bool = False,
        *,
        random: bool = False,
        varied: bool = False,
        proves: bool = True,
    ) -> None:
        """Without `proves`, a short proof that there is no tiling waits until it is read."""
        task: Task = (
            "count" if counting else "sample" if random else "first" if limit == 1 else "list"
        )
        if random and limit is None:
            raise InputError("random draws never end; give a limit")
        if varied:
            _require_can_vary(settings, limit, random)
        self._varied = varied
        self.request, self._progress = settings.request(task, limit), settings.progress
        if random and settings.seed is None:
            self.request = replace(self.request, seed=secrets.randbelow(2 * 10**9))
        self.solver, self._method = registry.named(settings.solver), ""
        registry.solver(self.solver)  # so that one that is not installed is told now
        self._watch, self._seconds = Stopwatch(), {"build": 0.0, "solve": 0.0}
        self._title = title(source)
        read = partial(resolve, source, settings.goal, settings.seed)
        given = prepared(read, self._title, self.request.stop)
        self.puzzle = puzzle_of(given)
        self._interrupted, self._proves = False, proves
        self._write_text: Callable[[Text], object] | None = None
        self._put_off: Callable[[], reasons.Reason] | None = None
        with about(self._title):
            self._shrunk = self._smaller() if given is self.puzzle else None
            if given is self.puzzle:
                solved = self._shrunk.puzzle if self._shrunk else self.puzzle
                given = PuzzleModel.of(solved, for_search=self._only_searches)
            self.model = model_of(given)
            if GOALS[self.model.goal].measure:
                self._optimise()
            if self.request.many:
                require_countable(self.model)
        self.collector = Collector(self.model.puzzle, self.request)
        self.collector.view = Anonymous(self.model, self.model)

    def _smaller(self) -> Shrunk | None:
        """A backend gets the model as it is exported, and stored work names its columns."""
        request = self.request
        if self.solver not in ("auto", "search") or request.checkpoint or request.start is not None:
            return None
        return self.puzzle.shrunk(keeps_every_tiling=request.many)

    def _full_size(self, tiling: Tiling) -> Tiling:
        """As a tiling of the puzzle that was given, and verified against that."""
        if not self._shrunk:
            return tiling
        return self.puzzle.tiling(self._shrunk.enlarged(tiling.table), tiling.partial)

    @property
    def _only_searches(self) -> bool:
        """Whether nothing needs the rows that are exported. A checkpoint holds their digest."""
        request = self.request
        needs_rows = request.for_one_solver or request.distinct or request.start is not None
        return self.solver in ("auto", "search") and not needs_rows

    def _optimise(self) -> None:
        goal, request = self.model.goal, self.request
        if request.many:
            raise InputError(
                f"the goal {goal} asks for one best tiling; "
                "to list or count tilings, give the goal cover or pack"
            )
        if request.checkpoint or request.scheduler:
            raise InputError(f"the goal {goal} takes no checkpoint or scheduler")
        if self.model.encoder.is_made and self.model.others:  # a user's variables build it
            from tilewright.solvers.backends.completion import require_bounded

            require_bounded(self.model.others)
        self.request = replace(request, task="optimise")

    def require_taken(self, model: PuzzleModel) -> None:
        if cause := registry.solver(self.solver).refusal(model, self.request):
            raise SolverUnavailable(f"{self._title}: {self.solver} {cause}")

    def take_text(self, style: str, write: Callable[[Text], object]) -> None:
        """Let a solver give a huge tiling as text in this style, in place of the tiling itself."""
        if not self._shrunk:
            self.request, self._write_text = replace(self.request, text_style=style), write

    def tilings(self) -> Generator[Tiling, None, None]:
        try:
            with about(self._title):
                self.lap("build")
                with closing(self.collector.follow(self._events(), self.hear)) as found:
                    yield from map(self._full_size, found)
        except KeyboardInterrupt:
            self._interrupted = True
        except scheduler.Refused as cause:
            raise SolverUnavailable(f"{self._title}: {cause}") from None
        except Stopped:
            self.collector.stop("time")
        except MemoryError:
            self.collector.stop("memory")
        except WrongTiling as fault:
            raise SolverFailed(f"{fault}; {self.solver}'s answer failed verification") from None
        finally:
            self.lap("solve")
        if self.collector.held is not None and not self.collector.end.reason:
            yield self._full_size(self.collector.held)

    def drain(self, take: Callable[[Tiling], object]) -> None:
        """Hand on each tiling. Ctrl-C ends the run in good order even while `take` is at work."""
        with closing(self.tilings()) as found:
            try:
                for tiling in found:
                    take(tiling)
            except KeyboardInterrupt:
                self._interrupted = True

    def _events(self) -> Events:
        request = replace(self.request, solver=self.solver)
        if request.start is not None:
            columns, whole = in_time(self._start, request.stop.at_least(LEAST_SECONDS))
            request = replace(request, start=columns)
            if whole:
                yield whole
            if whole and request.task == "first":
                yield Finished()
        if request.distinct and request.task == "list":
            # A solver cannot tell how many of its solutions will be dropped as look-alikes.
            request = replace(request, limit=None)
        anonymous = self._forget_names if request.distinct else None
        if self._varied:
            events = variety.run(self.model, request)
        else:
            events = scheduler.run(self.model, request, anonymous)
        with closing(events):
            for event in events:
                yield self._with_reason(event) if isinstance(event, Finished) else event

    def _start(self) -> tuple[np.ndarray, Found | None]:
        """The start's columns; and the solution that they make, if they are one as they stand."""
        model, start = self.model, self.request.start
        if isinstance(start, str | os.PathLike):
            try:
                start = first_saved(model, start)
            except WrongTiling as fault:
                raise InputError(f"start: {fault}") from None
        start = start.tiling if isinstance(start, Result) else start
        if not isinstance(start, Tiling) or start.puzzle.names != self.puzzle.names:
            raise InputError("start must be a tiling by this puzzle's pieces, or a file with one")
        if len(start.table) and (
            start.table[:, 1].max() >= self.puzzle.looks.look.shape[1]
            or model.columns(start.table).min() < 0
        ):
            raise InputError("start has a placement that this puzzle does not allow")
        columns = model.columns(start.table)
        try:
            values = model.values_for(columns)
            found = Found(columns[None], None if values is None else values[None])
            model.tilings(found.batch, found.values)
        except WrongTiling:
            return columns, None
        return columns, found

    def _forget_names(self) -> Model:
        self.collector.view = forget_names(self.model, self.request.keep_mirrors)
        return self.collector.view.model

    def _with_reason(self, end: Finished) -> Finished:
        """If a solver has found that there is no tiling, look for a short proof of it."""
        if end.stop != "done" or end.reason or end.count or self.collector.found:
            return end
        model, request = self.model, self.request
        exhausted = replace(end, reason=reasons.exhausted(model))
        seconds = min(PROOF_SECONDS, request.seconds_left)
        if request.task == "count" or not self._has_matrix:
            return exhausted
        if not reasons.within_reach(model, seconds):
            return exhausted
        if not self._proves:
            self._put_off = partial(_short_reason, model, seconds)
            return exhausted
        self.lap("solve")
        reason = _short_reason(model, seconds)
        self.lap("proof")
        return replace(end, reason=reason)

    @property
    def _has_matrix(self) -> bool:
        return self.model.encoder.is_made

    def hear(self, event: Event) -> None:
        if isinstance(event, Chosen):
            self.solver, self._method = event.solver, ""
        if isinstance(event, Loaded):
            self._method = event.method
            self.lap("solve" if "load" in self._seconds else "load")
        if isinstance(event, Text) and self._write_text:
            self._write_text(event)
        if self._progress:
            self._progress(event)
        if isinstance(event, Built):
            self.lap("build")

    def lap(self, stage: str) -> None:
        self._seconds[stage] = self._seconds.get(stage, 0.0) + self._watch.lap()

    def result(self, tilings: tuple[Tiling, ...] = ()) -> Result:
        got, request = self.collector, self.request
        model = self.model if self._has_matrix else None
        stop = "interrupted" if self._interrupted else got.end.stop
        held = None if got.end.reason else got.held
        objective = held.objective if held and got.found else None
        bound, reason = got.end.bound, self._put_off or got.end.reason
        if self._shrunk:
            objective, bound = (x and x * self._shrunk.scale for x in (objective, bound))
            reason = got.end.reason and _at_full_size(got.end.reason, self._shrunk)
        status: Status = "limit" if objective is None else "feasible"
        if stop == "done":
            status = "infeasible" if not got.count else "solved" if objective is None else "optimal"
        return Result(
            self.puzzle,
            self.solver,
            status,
            tilings,
            variables=model.all_variables if model else None,
            constraints=model.constraints if model else None,
            seconds=dict(self._seconds),
            count=got.count if request.many and not got.satisfied else None,
            distinct=request.distinct,
            objective=objective,
            bound=bound if stop != "done" and request.task == "optimise" else objective,
            stop=stop,
            goal=self.model.goal,
            values=got.values,
            method=self._method,
            reason=reason,  # type: ignore[arg-type]
            shards=got.end.shards,
            placed=len(held.table) if held and held.partial else None,
        )


def _at_full_size(reason: reasons.Reason, shrunk: Shrunk) -> reasons.Reason:
    return reasons.Reason(
        reason.kind, f"with every length divided by {shrunk.factor}, {reason.text}"
    )


def _require_can_vary(settings: Settings, limit: int | None, random: bool) -> None:
    if limit is None or limit == 1:
        raise InputError("varied needs a number of tilings, 2 or more: give --limit K")
    if random or settings.distinct or settings.checkpoint or settings.scheduler:
        raise InputError("varied cannot be used with random, distinct, a checkpoint or a scheduler")


def _short_reason(model: PuzzleModel, seconds: float) -> reasons.Reason:
    return reasons.cheap_proof(model, seconds) or reasons.exhausted(model)
