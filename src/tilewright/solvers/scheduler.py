"""The scheduler: it chooses among the candidates, and shares `--workers` among those that run.

It knows no candidate by name. It asks them in the registry's order, and goes by their offers:

1. Asking pauses at an offer with a `head_start`. So a small puzzle is answered before most
   candidates are imported, and a candidate that reads only the geometry before a matrix is built.
2. A candidate joins when its `after` is due, or sooner if nothing else is running.
3. Those that run take turns on the cores by their shares (`turns.py`), and keep their state.
4. Of those that forecast their time, the quickest gets nearly all the turns. The others keep a
   few, since a forecast may be wrong.

The first to finish with a proof ends the run. No candidate is begun twice.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from queue import Empty

from tilewright.errors import SolverUnavailable, TooLarge
from tilewright.model.lazy import Lazy
from tilewright.model.model import Model
from tilewright.solvers import registry
from tilewright.solvers.contract import (
    ALONE,
    Built,
    Candidate,
    Event,
    Events,
    Finished,
    Offer,
    Progress,
    Request,
    Shared,
)
from tilewright.solvers.entrant import Entrant, Inbox, Run
from tilewright.solvers.relay import Relay
from tilewright.solvers.restricted import guarded
from tilewright.solvers.turns import SHORTEST_TURN, Turns
from tilewright.stopping import HEARTBEAT, Stopped, in_time

TICK_SECONDS = 0.05
SOON_SECONDS = 8.0
"""Early in a run, nobody joins a candidate that expects to finish within this time."""
HOPELESS_SECONDS = 1e9
LEAST_BUILD_SECONDS = 0.5
"""Building the matrix gets this long under any time limit, so that bad input is named as such."""


class Refused(SolverUnavailable):
    """The solver that was named does not take the request."""


def run(model: Model, request: Request, anonymous: Callable[[], Model] | None = None) -> Events:
    """The events of the candidates that `request.solver` names, as those of one solver.

    For `distinct`, `anonymous` makes the model that solvers with a matrix get in its place.
    """
    with closing(Shared()) as shared:
        request = replace(request, shared=shared, stop=request.stop.within())
        with closing(_Scheduler(model, request, anonymous)) as scheduler:
            end = yield from scheduler.events()
    yield end


class _Scheduler:
    def __init__(
        self, model: Model, request: Request, anonymous: Callable[[], Model] | None
    ) -> None:
        self._model, self._request = model, request
        self._anonymous = anonymous and Lazy(anonymous)
        self._setting_up = request.stop.at_least(LEAST_BUILD_SECONDS)
        self._unasked = deque(registry.candidates(request.solver))
        self._waiting: list[Entrant] = []
        self._threads = ExitStack()
        self._turns, self._inbox = Turns(request.workers), Inbox()
        self._relay = Relay(model, request)
        self._ahead: Entrant | None = None
        """The candidate whose head start keeps the rest from being asked."""
        self._ahead_until = 0.0
        self._builder: Entrant | None = None
        self._has_matrix = self._memory_ran_out = False
        self._too_large: TooLarge | None = None
        self._end: Finished | None = None

    def events(self) -> Generator[Event, None, Finished]:
        stop = self._request.stop
        if not registry.SOLVERS[self._request.solver].needs_matrix:
            self._require_taken()
        try:
            yield from self._admit()
            while self._running and not self._decided:
                yield from self._listen()
                yield from self._admit()
        except Stopped:  # while candidates were being asked
            yield from self._wind_down()
        except KeyboardInterrupt:
            yield from self._wind_down()
            raise
        if self._too_large and not (self._decided or self._relay.has_found or stop.fired):
            raise self._too_large
        end = self._end or Finished("limit")
        if stop.fired and end.stop == "limit":
            end = replace(end, stop="time")
        return self._relay.completed(end)

    def _wind_down(self) -> Iterator[Event]:
        """Stop the candidates. What they have found until now is still worth having."""
        self._request.stop.cancel()
        self._turns.next_turn()
        while self._running and not self._decided:
            yield from self._listen()

    def close(self) -> None:
        self._dismiss(self._running)
        self._threads.close()

    @property
    def _running(self) -> list[Entrant]:
        return self._turns.running

    @property
    def _decided(self) -> bool:
        return self._end is not None and self._end.stop in ("done", "positions", "tolerance")

    # Asking the candidates, and letting them in.

    def _admit(self) -> Iterator[Event]:
        """Ask and start the candidates that are due."""
        while not self._decided and not self._ends_soon():
            yield from self._ask()
            entrant = min(filter(self._is_due, self._waiting), key=_after, default=None)
            if entrant is None:
                return
            self._waiting.remove(entrant)
            if self._request.for_one_solver and entrant.solver:
                self._keep_to(entrant.solver)
            if entrant.offer.head_start == ALONE and not self._running:
                yield from self._run_here(entrant)
            elif self._request.stop.fired and (self._running or self._relay.speaker):
                return
            else:
                self._start(entrant)
                yield from self._relay.joined(entrant)

    def _ends_soon(self) -> bool:
        favourite = self._turns.favourite
        expected = favourite.progress.forecast if favourite else None
        return expected is not None and max(expected, self._turns.clock) < SOON_SECONDS

    def _is_due(self, entrant: Entrant) -> bool:
        if any(other.name == entrant.offer.follows for other in self._waiting + self._running):
            return False
        return not self._running or entrant.offer.after <= self._turns.clock

    def _ask(self) -> Iterator[Event]:
        while self._unasked and not self._is_held_up():
            name = self._unasked[0]
            if _needs_matrix(name) and not self._has_matrix:
                yield from self._build_matrix()
                continue
            self._unasked.popleft()
            model = self._model_for(name)
            if offer := self._offer_of(name, model):
                work: Run = partial(registry.candidate(name).run, model)
                if _needs_matrix(name):
                    work = guarded(work, model)
                entrant = Entrant(name, registry.solver_of(name), offer, work, self._request)
                self._waiting.append(entrant)
                head_start = offer.head_start
                if head_start == ALONE and self._running:  # it comes too late to be alone
                    head_start = SHORTEST_TURN
                if head_start:
                    self._ahead, self._ahead_until = entrant, self._turns.clock + head_start

    def _is_held_up(self) -> bool:
        was_cut_short = self._end is not None and self._end.stop == "time"
        if self._request.stop.fired and (self._relay.speaker or was_cut_short):
            return True
        if self._builder in self._running:
            return True
        is_ahead = self._ahead in self._waiting or self._ahead in self._running
        return is_ahead and self._turns.clock < self._ahead_until

    def _model_for(self, name: str) -> Model:
        entry = registry.CANDIDATES[name]
        if self._anonymous and entry.needs_matrix and entry.family != "":
            if self._anonymous.is_made:
                return self._anonymous.get()
            return in_time(self._anonymous.get, self._setting_up)
        return self._model

    def _offer_of(self, name: str, model: Model) -> Offer | None:
        candidate, request = registry.candidate(name), self._request
        if name == request.solver:
            return Offer("", head_start=ALONE, workers=None)
        with self._setting_up.applied():
            if not hasattr(candidate, "offer") or _lacks_variables(candidate, model):
                return None
            if _lacks_colours(name, model) or candidate.refusal(model, request):
                return None
            return candidate.offer(model, request)

    def _require_taken(self) -> None:
        name = self._request.solver
        with self._setting_up.applied():
            if _lacks_variables(registry.solver(name), self._model):
                raise Refused(
                    f"{name} takes no variables but the placements, and only short weights; "
                    "use auto, highs or cpsat"
                )
            if cause := registry.solver(name).refusal(self._model, self._request):
                raise Refused(f"{name} {cause}")

    def _build_matrix(self) -> Iterator[Event]:
        """If some candidates can do without the matrix, they work on while it is built."""
        encoder = self._model.encoder
        if self._too_large:
            self._unasked = deque(n for n in self._unasked if not _needs_matrix(n))
            return
        if not encoder.is_made and not self._builder and (self._running or self._waiting):
            self._builder = Entrant("matrix", "", Offer(""), self._building, self._request)
            self._start(self._builder)
            return
        try:
            if not encoder.is_made:
                in_time(encoder.get, self._setting_up)
        except TooLarge as error:
            self._too_large = error
            return
        self._has_matrix = True
        yield Built()
        self._require_taken()

    def _building(self, request: Request) -> Events:
        try:
            self._model.encoder.get()
        except TooLarge as error:
            self._too_large = error
        yield Finished("limit")

    def _keep_to(self, solver: str) -> None:
        self._unasked = deque(n for n in self._unasked if registry.solver_of(n) in (solver, ""))
        self._waiting = [entrant for entrant in self._waiting if entrant.solver in (solver, "")]

    def _start(self, entrant: Entrant) -> None:
        self._threads.callback(entrant.close)
        self._turns.start(entrant, self._inbox)

    def _run_here(self, entrant: Entrant) -> Iterator[Event]:
        """A candidate that has the run to itself needs no thread."""
        with closing(entrant.events()) as events:
            for event in events:
                yield from self._take(entrant, event)

    # Following those that run.

    def _listen(self) -> Iterator[Event]:
        try:
            entrant, event = self._inbox.get(timeout=TICK_SECONDS)
        except Empty:
            self._turns.tick()
            if self._relay.silence > HEARTBEAT:
                yield self._relay.heartbeat()
            return
        self._turns.tick()
        try:
            if entrant in self._running:
                if isinstance(event, BaseException):
                    self._turns.remove(entrant)
                    raise event
                yield from self._take(entrant, event)
        finally:
            self._turns.lap()  # the time that our caller took is nobody's turn
        entrant.go_on()

    def _take(self, entrant: Entrant, event: Event) -> Iterator[Event]:
        if isinstance(event, Finished):
            self._finish(entrant, event)
        yield from self._relay.passed_on(entrant, event)
        if self._relay.committed is entrant and not isinstance(event, Finished):
            self._unasked.clear()
            self._waiting.clear()
            self._dismiss([other for other in self._running if other is not entrant])
        if isinstance(event, Progress | Finished) and not self._decided:
            yield from self._weigh_forecasts()

    def _finish(self, entrant: Entrant, end: Finished) -> None:
        self._turns.remove(entrant)
        self._memory_ran_out |= end.stop == "memory"
        if end.stop != "limit" or self._end is None or self._end.stop == "limit":
            self._end = end

    def _dismiss(self, entrants: list[Entrant]) -> None:
        for entrant in entrants:
            entrant.dismiss()
        self._turns.remove(*entrants)

    def _weigh_forecasts(self) -> Iterator[Event]:
        """If one candidate had too little memory and the rest would take for ever, give up."""
        turns = self._turns
        if turns.choose_favourite() and turns.favourite:
            yield from self._relay.spoken_by(turns.favourite)
        if not self._memory_ran_out or self._waiting:
            return
        hopeless = [each for each, left in turns.forecasts().items() if left > HOPELESS_SECONDS]
        if hopeless and hopeless == self._running:
            self._end = Finished("memory")
            self._unasked.clear()
            self._dismiss(hopeless)


def _lacks_variables(candidate: Candidate, model: Model) -> bool:
    return model.has_others and not getattr(candidate, "TAKES_VARIABLES", False)


def _lacks_colours(name: str, model: Model) -> bool:
    has_colours = _needs_matrix(name) and model.encoding.colours is not None
    return has_colours and not getattr(registry.candidate(name), "TAKES_COLOURS", False)


def _needs_matrix(name: str) -> bool:
    return registry.CANDIDATES[name].needs_matrix


def _after(entrant: Entrant) -> float:
    return entrant.offer.after
