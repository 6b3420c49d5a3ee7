"""One run along the road: build, choose a solver, follow it, and sum up."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from tilewright.background import OutOfTime, in_time
from tilewright.errors import InputError, SolverFailed, SolverUnavailable, WrongTiling, about
from tilewright.model import reasons
from tilewright.model.anonymous import Anonymous, forget_names
from tilewright.model.model import Model
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.kinds import AnyTiling
from tilewright.puzzle.puzzle import Puzzle
from tilewright.solvers import auto, construct, registry
from tilewright.solvers.protocol import Chosen, Event, Events, Finished, Found, Loaded, Request
from tilewright.tasks.catalogue import Source, model_of, puzzle_of, resolve, title
from tilewright.tasks.loading import LEAST_SECONDS, prepared
from tilewright.tasks.result import Result, Status
from tilewright.tasks.settings import Settings
from tilewright.tasks.tally import Tally

PROOF_SECONDS = 2.0
"""What a short proof of "no tiling" may cost."""


class Run:
    """Iterate over `tilings()`, then read `result()`. Ctrl-C ends it like a time limit."""

    def __init__(
        self, source: Source, settings: Settings, limit: int | None, counting: bool = False
    ) -> None:
        self._settings, self.request = settings, settings.request(limit, counting)
        self._clock, self._seconds = time.perf_counter(), {"build": 0.0, "solve": 0.0}
        self._title = title(source)
        read = partial(resolve, source, settings.goal, settings.seed)
        self._given = prepared(read, self._title, self.request.deadline)
        self.puzzle = puzzle_of(self._given)
        self._tally = Tally(self.puzzle, self._given.goal, self.request)
        self._solver, self._method = settings.solver, ""
        self._model: Model | None = None
        self._reason: reasons.Reason | None = None
        self._interrupted = False
        with about(self._title):
            self.board = self._board()
            """What `construct` is to tile, if it is the solver."""
            self._refuse_what_makes_no_sense()

    def _board(self) -> construct.Board | None:
        request = self.request
        plain = request.limit == 1 and not (
            request.checkpoint or request.scheduler or request.options
        )
        wanted = self._solver == "construct" or (self._solver == "auto" and plain)
        return construct.board(self._given) if wanted and isinstance(self._given, Puzzle) else None

    def _refuse_what_makes_no_sense(self) -> None:
        request, goal = self.request, self._given.goal
        optimising = GOALS[goal].measure is not None
        if optimising and request.limit != 1:
            raise InputError(
                f"the goal {goal} asks for one best tiling; "
                "to list or count tilings, give the goal cover or pack"
            )
        long_run = request.checkpoint or request.scheduler
        if optimising and long_run:
            raise InputError(f"the goal {goal} takes no checkpoint or scheduler")
        if self._solver == "auto":
            return
        entry = registry.SOLVERS[self._solver]
        refusals = {
            f"cannot take the goal {goal}; use highs or cpsat": optimising and not entry.optimises,
            "finds one tiling only; use search": request.limit != 1 and not entry.exhaustive,
            "takes no checkpoint or scheduler; use search": long_run and not entry.sharded,
            "only tiles a square with one cell missing by L-trominoes, and takes no options": (
                self._solver == "construct" and (not self.board or request.options)
            ),
        }
        for refusal, applies in refusals.items():
            if applies:
                raise SolverUnavailable(f"{self._title}: {self._solver} {refusal}")
        registry.solver(self._solver)

    @property
    def found(self) -> int:
        return self._tally.found

    def tilings(self) -> Generator[AnyTiling, None, None]:
        try:
            with about(self._title):
                if self.board:
                    self._construct()
                else:
                    yield from self._solve()
        except KeyboardInterrupt:
            self._interrupted = True
        except OutOfTime:
            self._lap("build")
            self._tally.stop("time")
        except MemoryError:
            self._tally.stop("memory")
        except WrongTiling as fault:
            raise SolverFailed(f"{fault}; {self._solver}'s answer failed verification") from None
        finally:
            self._lap("solve")
        if self._tally.held is not None:
            yield self._tally.held

    def drain(self, take: Callable[[AnyTiling], object]) -> None:
        """Hand on each tiling. Ctrl-C ends the run in good order even while `take` is at work."""
        with closing(self.tilings()) as found:
            try:
                for tiling in found:
                    take(tiling)
            except KeyboardInterrupt:
                self._interrupted = True

    def rows(self, style: str) -> Iterator[bytes]:
        """In place of `tilings()`: a constructed board as text, never held whole."""
        assert self.board is not None
        self._begin(_CONSTRUCT)
        self._tally.stop("time")
        for chunk in construct.stream(self.board, style):
            if not self.request.seconds_left:
                break
            yield chunk
        else:
            self._tally.found, self._tally.end = 1, Finished()
        self._lap("solve")

    def _construct(self) -> None:
        assert isinstance(self.puzzle, Puzzle)
        self._begin(_CONSTRUCT)
        if (table := construct.table(self.puzzle)) is not None:
            self._tally.hold(self.puzzle.tiling(table))
        elif (cells := self.puzzle.figure.size) % 3:
            self._reason = reasons.Reason("area", f"{cells} cells are no multiple of 3")
        else:
            self._reason = reasons.Reason("search", "exhaustive search found none")
        self._tally.stop("done")

    def _solve(self) -> Iterator[AnyTiling]:
        request, tally = self.request, self._tally
        view = in_time(self._build, max(request.deadline, time.monotonic() + LEAST_SECONDS / 2))
        model = view.named
        if self._reason:
            self._lap("build")
            tally.stop("done")
            return
        stages = auto.plan(model, request) if self._solver == "auto" else [auto.Stage(self._solver)]
        for number, stage in enumerate(stages):
            self._begin(stage)
            limit = None if request.distinct else request.limit
            deadline = min(request.deadline, time.monotonic() + stage.seconds)
            asked = replace(request, limit=limit, deadline=deadline)
            yield from tally.follow(view, _events(stage.solver, view.model, asked), self._hear)
            done = tally.end.stop == "done"
            if not number and not tally.count and not request.counting and (done or stages[1:]):
                self._reason = reasons.cheap_proof(model, min(PROOF_SECONDS, request.seconds_left))
            if done or self._reason or not request.seconds_left:
                break
        if self._reason or (tally.end.stop == "done" and not tally.count):
            self._reason = self._reason or reasons.exhausted(model)
            tally.held = None
            tally.stop("done")

    def _build(self) -> Anonymous:
        self._model = model = model_of(self._given)
        self._reason = reasons.plain_reason(model)
        merged = self.request.distinct and not self._reason
        return forget_names(model) if merged else Anonymous(model, model)

    def _begin(self, stage: auto.Stage) -> None:
        self._lap("solve" if self._seconds["build"] else "build")
        if stage.solver != self._solver:
            self._hear(Chosen(stage.solver, stage.why))
        self._solver, self._method = stage.solver, ""

    def _hear(self, event: Event) -> None:
        if isinstance(event, Loaded):
            self._method = event.method
            self._lap("solve" if "load" in self._seconds else "load")
        if self._settings.progress:
            self._settings.progress(event)

    def _lap(self, stage: str) -> None:
        now = time.perf_counter()
        self._seconds[stage] = self._seconds.get(stage, 0.0) + now - self._clock
        self._clock = now

    def result(self, tilings: tuple[AnyTiling, ...] = ()) -> Result:
        tally, model = self._tally, self._model
        stop = "interrupted" if self._interrupted else tally.end.stop
        objective = tally.held.objective if tally.held and tally.found else None
        status: Status = "limit" if objective is None else "feasible"
        if stop == "done":
            status = (
                "infeasible" if not tally.count else "solved" if objective is None else "optimal"
            )
        return Result(
            self.puzzle,
            self._solver,
            status,
            tilings,
            variables=model.variables if model else None,
            constraints=model.constraints if model else None,
            seconds=dict(self._seconds),
            count=None if self.request.limit == 1 or tally.satisfied else tally.count,
            distinct=self.request.distinct,
            objective=objective,
            bound=objective
            if stop == "done" or not GOALS[self._given.goal].measure
            else tally.end.bound,
            stop=stop,
            goal=self._given.goal,
            method=self._method,
            reason=self._reason,
            shards=tally.end.shards,
            placed=len(tally.held.table) if tally.held and tally.held.partial else None,
        )


_CONSTRUCT = auto.Stage("construct", "the board is a square with one hole")


def _events(solver: str, model: Model, request: Request) -> Events:
    """Backends disagree about a model without columns, so that is settled here."""
    if model.variables:
        yield from registry.solver(solver).run(model, request)
        return
    if (model.rows.lo <= 0).all() and (model.rows.hi >= 0).all():
        yield Found(np.zeros((1, 0), dtype=np.int32))
    yield Finished()
