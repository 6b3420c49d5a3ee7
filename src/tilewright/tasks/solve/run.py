"""One run along the road: read, build, follow a solver, and sum up."""

import os
import secrets
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tilewright.errors import InputError, SolverFailed, SolverUnavailable, WrongTiling, about
from tilewright.model.anonymous import Anonymous, forget_names
from tilewright.model.model import Model
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyTiling
from tilewright.solvers import registry
from tilewright.solvers.contract import (
    Chosen,
    Event,
    Events,
    Finished,
    Found,
    Loaded,
    Request,
    Settings,
    Task,
)
from tilewright.solvers.proofs import reasons
from tilewright.stopping import OutOfTime, in_time
from tilewright.tasks.catalogue.sources import Source, built, model_of, puzzle_of, resolve, title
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
        proves: bool = True,
    ) -> None:
        """Without `proves`, a short proof that there is no tiling waits until it is read."""
        task: Task = (
            "count" if counting else "sample" if random else "first" if limit == 1 else "list"
        )
        if random and limit is None:
            raise InputError("random draws never end; give a limit")
        self.request, self._progress = settings.request(task, limit), settings.progress
        if random and settings.seed is None:
            self.request = replace(self.request, seed=secrets.randbelow(2 * 10**9))
        self.solver, self._method = registry.named(settings.solver), ""
        self._clock, self._seconds = time.perf_counter(), {"build": 0.0, "solve": 0.0}
        self._title = title(source)
        read = partial(resolve, source, settings.goal, settings.seed)
        self._given: Any = prepared(read, self._title, self.request.deadline)
        self.puzzle = puzzle_of(self._given)
        with about(self._title):
            self._given = model_of(self._given)
        self.model: PuzzleModel = self._given
        self._model: PuzzleModel | None = None
        self._interrupted, self._proves = False, proves
        self._put_off: Callable[[], reasons.Reason] | None = None
        with about(self._title):
            if GOALS[self._given.goal].measure:
                self._optimise()
            self.collector = Collector(self.puzzle, self.request)
            self.direct = self._is_direct()
            """Whether `construct` is to answer from the puzzle, so that no model is built."""

    def _optimise(self) -> None:
        goal, request = self._given.goal, self.request
        if request.many:
            raise InputError(
                f"the goal {goal} asks for one best tiling; "
                "to list or count tilings, give the goal cover or pack"
            )
        if request.checkpoint or request.scheduler:
            raise InputError(f"the goal {goal} takes no checkpoint or scheduler")
        self.request = replace(request, task="optimise")

    def _is_direct(self) -> bool:
        registry.solver(self.solver)  # so that one that is not installed is told now
        if self.solver == "construct":
            self.require_taken(self._given)
        eligible = self.solver in ("auto", "construct")
        return eligible and not registry.solver("construct").refusal(self._given, self.request)

    def require_taken(self, model: PuzzleModel) -> None:
        if cause := registry.solver(self.solver).refusal(model, self.request):
            raise SolverUnavailable(f"{self._title}: {self.solver} {cause}")

    def tilings(self) -> Generator[AnyTiling, None, None]:
        try:
            with about(self._title):
                yield from self.collector.follow(self._events(), self.hear)
        except KeyboardInterrupt:
            self._interrupted = True
        except OutOfTime:
            self.lap("build")
            self.collector.stop("time")
        except MemoryError:
            self.collector.stop("memory")
        except WrongTiling as fault:
            raise SolverFailed(f"{fault}; {self.solver}'s answer failed verification") from None
        finally:
            self.lap("solve")
        if self.collector.held is not None and not self.collector.end.reason:
            yield self.collector.held

    def drain(self, take: Callable[[AnyTiling], object]) -> None:
        """Hand on each tiling. Ctrl-C ends the run in good order even while `take` is at work."""
        with closing(self.tilings()) as found:
            try:
                for tiling in found:
                    take(tiling)
            except KeyboardInterrupt:
                self._interrupted = True

    def _events(self) -> Events:
        request, model, reason = self.request, self._given, None
        if not self.direct:
            reason = in_time(
                self._build, max(request.deadline, time.monotonic() + LEAST_SECONDS / 2)
            )
            model = self.collector.view.model
        self.lap("build")
        if reason:
            yield Finished(reason=reason)
            return
        if request.start is not None and not self.direct:
            columns, whole = self._start(self.model)
            request = replace(request, start=columns)
            if whole:
                yield Found(columns[None])
            if whole and request.task == "first":
                yield Finished()
        if self.direct or model.variables:
            # A solver cannot tell how many of its solutions will be dropped as look-alikes.
            asked = (
                replace(request, limit=None)
                if request.distinct and request.task == "list"
                else request
            )
            events = registry.solver(self.solver).run(model, asked)
        else:
            events = _without_columns(model, request)
        with closing(events):
            for event in events:
                yield self._with_reason(event) if isinstance(event, Finished) else event

    def _start(self, model: PuzzleModel) -> tuple[np.ndarray, bool]:
        """The start's columns, and whether they are a solution as they stand."""
        start = self.request.start
        if isinstance(start, str | os.PathLike):
            try:
                start = first_saved(model, start)
            except WrongTiling as fault:
                raise InputError(f"start: {fault}") from None
        start = start.tiling if isinstance(start, Result) else start
        if not isinstance(start, AnyTiling) or start.puzzle.names != self.puzzle.names:
            raise InputError("start must be a tiling by this puzzle's pieces, or a file with one")
        if len(start.table) and (
            start.table[:, 1].max() >= self.puzzle.looks.look.shape[1]
            or model.columns(start.table).min() < 0
        ):
            raise InputError("start has a placement that this puzzle does not allow")
        columns = model.columns(start.table)
        try:
            return columns, bool(model.tiling(columns))
        except WrongTiling:
            return columns, False

    def _build(self) -> reasons.Reason | None:
        """Returns the reason, if it is plain that there is no tiling."""
        model = self._model = built(self._given)
        self.require_taken(model)
        reason = reasons.plain_reason(model)
        merged = self.request.distinct and not reason
        self.collector.view = (
            forget_names(model, self.request.keep_mirrors) if merged else Anonymous(model, model)
        )
        return reason

    def _with_reason(self, end: Finished) -> Finished:
        if end.stop != "done" or end.reason or end.count or self.collector.found or not self._model:
            return end
        self.lap("solve")
        seconds = min(PROOF_SECONDS, self.request.seconds_left) * (self.request.task != "count")
        if not self._proves and reasons.within_reach(self._model, seconds):
            self._put_off = partial(_short_reason, self._model, seconds)
            return replace(end, reason=reasons.exhausted(self._model))
        reason = _short_reason(self._model, seconds)
        self.lap("proof")
        return replace(end, reason=reason)

    def hear(self, event: Event) -> None:
        if isinstance(event, Chosen):
            self.solver, self._method = event.solver, ""
        if isinstance(event, Loaded):
            self._method = event.method
            self.lap("solve" if "load" in self._seconds else "load")
        if self._progress:
            self._progress(event)

    def lap(self, stage: str) -> None:
        now = time.perf_counter()
        self._seconds[stage] = self._seconds.get(stage, 0.0) + now - self._clock
        self._clock = now

    def result(self, tilings: tuple[AnyTiling, ...] = ()) -> Result:
        got, model, request = self.collector, self._model, self.request
        stop = "interrupted" if self._interrupted else got.end.stop
        held = None if got.end.reason else got.held
        objective = held.objective if held and got.found else None
        status: Status = "limit" if objective is None else "feasible"
        if stop == "done":
            status = "infeasible" if not got.count else "solved" if objective is None else "optimal"
        return Result(
            self.puzzle,
            self.solver,
            status,
            tilings,
            variables=model.variables if model else None,
            constraints=model.constraints if model else None,
            seconds=dict(self._seconds),
            count=got.count if request.many and not got.satisfied else None,
            distinct=request.distinct,
            objective=objective,
            bound=got.end.bound if stop != "done" and request.task == "optimise" else objective,
            stop=stop,
            goal=self._given.goal,
            method=self._method,
            reason=self._put_off or got.end.reason,  # type: ignore[arg-type]
            shards=got.end.shards,
            placed=len(held.table) if held and held.partial else None,
        )


def _short_reason(model: PuzzleModel, seconds: float) -> reasons.Reason:
    return reasons.cheap_proof(model, seconds) or reasons.exhausted(model)


def _without_columns(model: Model, request: Request) -> Events:
    """Backends disagree about such a model, so it is settled here."""
    if (model.rows.lo <= 0).all() and (model.rows.hi >= 0).all():
        yield Found(
            np.zeros(((request.task == "sample" and request.limit) or 1, 0), dtype=np.int32)
        )
    yield Finished()
