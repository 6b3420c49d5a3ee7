"""Running several solvers on one model until one has the answer. None is ever begun twice.

Each runs in a thread. Those that work in this process take turns, and keep their state while they
wait. Those with a process of their own go on beside them.
"""

import math
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tilewright.model.model import Model
from tilewright.solvers import registry
from tilewright.solvers.contract import (
    Chosen,
    Event,
    Events,
    Finished,
    Found,
    Loaded,
    Partial,
    Progress,
    Request,
    Tiled,
)
from tilewright.solvers.proofs.reasons import cheap_proof, exhausted
from tilewright.stopping import HEARTBEAT, OutOfTime, awaiting

TURN_SECONDS = 0.5
PROOF_SECONDS = 6.0


class Candidate(NamedTuple):
    solver: str
    why: str
    after: float = 0
    """It joins when the others have solved for this long. Loading and compiling do not count."""
    share: float = 1
    """Of the turns, against the others' shares."""
    beside: bool = False
    """Whether it never waits for a turn, as suits one with a process of its own."""


PROOF = Candidate("", "", after=0.3)
"""Seeks a colouring or parity proof, beside the solvers."""


def in_turns(candidates: list[Candidate], model: Model, request: Request) -> Events:
    if len(candidates) == 1:
        yield Chosen(*candidates[0][:2])
        yield from registry.solver(candidates[0].solver).run(model, request)
        return
    with closing(_Race(candidates, model, request)) as race:
        yield from race.events()


class _Runner:
    def __init__(self, candidate: Candidate, events: Events, inbox: queue.Queue) -> None:
        self.candidate, self.used = candidate, 0.0
        self.loaded: Loaded | None = None
        self.turn, self.closing = threading.Event(), False
        self.turn.set()
        self.thread = threading.Thread(
            target=copy_context().run, args=(self._pump, events, inbox), daemon=True
        )
        self.thread.start()

    def _pump(self, events: Events, inbox: queue.Queue) -> None:
        try:
            with closing(events):
                for event in events:
                    inbox.put((self, event))
                    if self.turn.wait() and self.closing:
                        return
        except BaseException as error:
            inbox.put((self, error))


class _Race:
    def __init__(self, candidates: list[Candidate], model: Model, request: Request) -> None:
        self._waiting, self._model, self._request = list(candidates), model, request
        self._inbox: queue.Queue[tuple[_Runner, Event | BaseException]] = queue.Queue()
        self._begun: list[_Runner] = []
        self._running: list[_Runner] = []
        self._speaker: _Runner | None = None
        self._clock, self._ticked = 0.0, time.monotonic()
        self._best, self._most_placed = math.inf, 0

    def events(self) -> Events:
        end, verdict = Finished("time"), None
        while self._running or (self._waiting and self._request.seconds_left):
            yield from self._tick()
            try:
                runner, event = self._inbox.get(timeout=HEARTBEAT / 2)
            except queue.Empty:
                continue
            if isinstance(event, BaseException):
                raise event
            if runner not in self._running:
                continue
            if not isinstance(event, Finished):
                yield from self._passed_on(runner, event)
                continue
            self._running.remove(runner)
            if runner.candidate is not PROOF:
                end = event
                yield Progress(bound=event.bound)
            if event.stop == "done":
                yield from self._announced(runner)
                # A short proof that is under way says more than "exhaustive search found none".
                verdict, self._waiting = event, []
                unsolved = self._best == math.inf
                self._stop([r for r in self._running if not (unsolved and r.candidate is PROOF)])
        if verdict and self._best == math.inf and any(r.candidate is PROOF for r in self._begun):
            verdict = replace(verdict, reason=verdict.reason or exhausted(self._model))
        yield verdict or (end if self._request.seconds_left else replace(end, stop="time"))

    def close(self) -> None:
        self._stop(self._running.copy())
        for runner in self._begun:
            runner.thread.join()

    def _stop(self, runners: list[_Runner]) -> None:
        for runner in runners:
            runner.closing = True
            runner.turn.set()
            self._running.remove(runner)

    def _tick(self) -> Iterator[Event]:
        """Let in the candidates that are due, and give the turn to the one that is most owed it."""
        elapsed, self._ticked = time.monotonic() - self._ticked, time.monotonic()
        solvers = [runner for runner in self._running if runner.candidate is not PROOF]
        ready = [runner for runner in solvers if runner.loaded]
        self._clock += elapsed * bool(ready)
        if ready := [runner for runner in ready if not runner.candidate.beside]:
            owed = min(ready, key=lambda each: each.used // TURN_SECONDS / each.candidate.share)
            owed.used += elapsed
            for runner in ready:
                going = runner is owed or not self._request.seconds_left
                (runner.turn.set if going else runner.turn.clear)()
        if (
            self._waiting
            and self._request.seconds_left
            and (not solvers or self._waiting[0].after <= self._clock)
        ):
            candidate = self._waiting.pop(0)
            run = _proving if candidate is PROOF else registry.solver(candidate.solver).run
            runner = _Runner(candidate, run(self._model, self._request), self._inbox)
            self._begun.append(runner)
            self._running.append(runner)
            yield from self._announced(runner)

    def _passed_on(self, runner: _Runner, event: Event) -> Iterator[Event]:
        """Solutions and partial ones, only if they beat those of all the others."""
        match event:
            case Loaded():
                runner.loaded = event
                if runner is not self._speaker:
                    return
            case Partial(columns):
                if len(columns) <= self._most_placed:
                    return
                self._most_placed = len(columns)
            case Found(batch):
                costs, last = self._model.costs, batch[-1][batch[-1] >= 0]
                value = (
                    0 if costs is None else math.fsum(costs[last]) * (-1) ** self._model.maximise
                )
                if value >= self._best:
                    return
                self._best = value
            case Tiled():
                self._best = 0
        if isinstance(event, Found | Partial | Tiled):
            yield from self._announced(runner)
        yield event

    def _announced(self, runner: _Runner) -> Iterator[Event]:
        if runner is not self._speaker and runner.candidate is not PROOF:
            self._speaker = runner
            yield Chosen(*runner.candidate[:2])
            yield from filter(None, [runner.loaded])


def _proving(model: Model, request: Request) -> Events:
    reason, seconds = None, min(PROOF_SECONDS, request.seconds_left)
    with suppress(OutOfTime):
        reason = yield from awaiting(
            partial(cheap_proof, model, seconds), request.deadline, Progress()
        )
    yield Finished("done" if reason else "limit", reason=reason)
