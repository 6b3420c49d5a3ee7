"""A candidate at work in a thread of its own, which hands its events to the scheduler."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

from tilewright.errors import SolverFailed
from tilewright.solvers.contract import Event, Events, Finished, Loaded, Offer, Progress, Request
from tilewright.solvers.cores import Allowance, Cores, give_way
from tilewright.stopping import HEARTBEAT, Background, Stopped

Run = Callable[[Request], Events]
Inbox = SimpleQueue[tuple["Entrant", Event | BaseException]]


class Entrant:
    """A candidate that has made an offer, and what the scheduler knows of its work."""

    def __init__(self, name: str, solver: str, offer: Offer, run: Run, request: Request) -> None:
        self.name, self.solver, self.offer, self._run = name, solver, offer, run
        self._token = request.stop.within()
        self._request = replace(request, stop=self._token)
        if offer.workers:
            self._request = replace(self._request, workers=min(offer.workers, request.workers))
        self.loaded: Loaded | None = None
        self.progress = Progress()
        """The last that it has reported."""
        self.used = 0.0
        """The processor time that it has had, divided by its share."""
        self.allowance: Allowance
        self._background: Background[None] | None = None
        self._heard = threading.Semaphore(0)
        self._dismissed = self._told_to_stop = False

    @property
    def most_workers(self) -> int:
        return self._request.workers

    def events(self) -> Events:
        """The candidate's events, of which the last is always `Finished`.

        This is the one place where a candidate that was stopped gets its `Finished`.
        """
        try:
            with closing(self._run(self._request)) as events:
                event = self._next(events)
                while not isinstance(event, Finished):
                    yield event
                    event = self._next(events, may_pause=isinstance(event, Progress))
        except Stopped:
            event = Finished("time")
        except MemoryError:
            event = Finished("memory")
        yield event

    def _next(self, events: Events, may_pause: bool = False) -> Event:
        with self._token.applied():
            try:
                try:
                    if may_pause and not self._told_to_stop:
                        give_way()
                except Stopped as stopped:  # the candidate may have some last events to give
                    self._told_to_stop = True
                    return events.throw(stopped)
                return next(events)
            except StopIteration:
                raise SolverFailed(f"{self.name} stopped without saying why") from None

    def start(self, cores: Cores, inbox: Inbox) -> None:
        least = self.most_workers if self.offer.workers else 1
        self.allowance = Allowance(cores, least, self._token)
        name = f"tilewright-{self.name}"
        self._background = Background(lambda: self._work(inbox), self._token, name)

    def go_on(self) -> None:
        """Its last event has been dealt with. Waiting for this spares a slow reader a buffer."""
        self._heard.release()

    def dismiss(self) -> None:
        """Tell it to stop, and listen to it no more."""
        self._dismissed = True
        self._token.cancel()
        self.go_on()

    def close(self) -> None:
        """Wait for its thread to end, and raise if it failed to clear up, as on a full disk."""
        self.dismiss()
        if self._background:
            self._background.close()
            self._background.result()

    def _work(self, inbox: Inbox) -> None:
        try:
            with self.allowance.applied():
                self.allowance.obey()
                if self.allowance.held:
                    self._hand_over(inbox)
                else:
                    inbox.put((self, Finished("time")))
        except BaseException as error:
            if self._dismissed:
                raise
            inbox.put((self, error))

    def _hand_over(self, inbox: Inbox) -> None:
        with closing(self.events()) as events:
            for event in events:
                inbox.put((self, event))
                if isinstance(event, Finished):
                    return
                while not self._heard.acquire(timeout=HEARTBEAT):
                    if self._token.fired:
                        break
                if self._dismissed:
                    return
