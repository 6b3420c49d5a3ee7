"""Merging the events of several candidates into those of one solver."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tilewright.model.model import Model
from tilewright.solvers.contract import (
    SETTING_UP,
    Chosen,
    Effort,
    Event,
    Finished,
    Found,
    Loaded,
    Partial,
    Progress,
    Request,
    Tiled,
)
from tilewright.solvers.entrant import Entrant
from tilewright.stopping import Stopwatch

MOST_REMEMBERED = 1_000_000
"""Listed solutions are kept up to so many column numbers, so that another candidate can take over
without repeating any."""


class Relay:
    """Passes on a solution only if it is new or better, and says who is speaking."""

    def __init__(self, model: Model, request: Request) -> None:
        self._model, self._request = model, request
        self.speaker: Entrant | None = None
        """The candidate that the result will name, if the run ends now."""
        self.committed: Entrant | None = None
        """A candidate whose solutions are out and are not remembered. Only it can go on."""
        self.has_found = False
        self._solver = ""
        self._listed: dict[Entrant, list[np.ndarray]] = {}
        self._listed_size = 0
        self._seen: set[bytes] = set()
        self._least_cost: Fraction | None = None
        self._most_placed = 0
        self._count: int | None = None
        self._efforts: dict[Entrant, Effort] = {}
        self._quiet = Stopwatch()

    @property
    def silence(self) -> float:
        """The seconds since the last sign of life."""
        return self._quiet.seconds

    def heartbeat(self) -> Progress:
        self._quiet.lap()
        if self.speaker and self.speaker.loaded:
            return replace(self.speaker.progress, count=self._count)
        return SETTING_UP

    def joined(self, entrant: Entrant) -> Iterator[Event]:
        if self.speaker is None:
            yield from self.spoken_by(entrant)

    def spoken_by(self, entrant: Entrant) -> Iterator[Event]:
        if entrant is self.speaker or not entrant.solver:
            return
        self.speaker = entrant
        if self._request.solver == "auto" and entrant.solver != self._solver:
            yield Chosen(entrant.solver, entrant.offer.why)
        self._solver = entrant.solver
        if entrant.loaded:
            yield entrant.loaded

    def passed_on(self, entrant: Entrant, event: Event) -> Iterator[Event]:
        match event:
            case Loaded():
                entrant.loaded = event
                if entrant is self.speaker:
                    yield event
                elif entrant.solver != self._solver or not (self.speaker and self.speaker.loaded):
                    yield from self.spoken_by(entrant)
            case Progress():
                entrant.progress = event
                self._note_count(event.count)
                # Two counts under way would make the progress line jump to and fro.
                if entrant is self.speaker or not self._request.many:
                    self._quiet.lap()
                    yield event if event.count is None else replace(event, count=self._count)
            case Effort():
                self._efforts[entrant] = event
                yield _total(list(self._efforts.values()))
            case Finished(stop="done"):
                yield from self.spoken_by(entrant)
            case Finished():
                self._note_count(event.count)
                entrant.loaded = None  # so that the next to be loaded speaks
                if event.bound is not None:
                    yield Progress(bound=event.bound)
            case _:
                if news := self._news(entrant, event):
                    yield from self.spoken_by(entrant)
                    yield news

    def completed(self, end: Finished) -> Finished:
        """An unfinished run ends with the most that is known."""
        if end.stop == "done":
            return end
        shards = end.shards or (self.speaker.progress.shards if self.speaker else None)
        return replace(end, count=self._count, shards=shards)

    def _note_count(self, count: int | None) -> None:
        """Every candidate's count so far is a lower bound, so the greatest is one too."""
        if count is not None:
            self._count = max(count, self._count or 0)

    def _news(self, entrant: Entrant, event: Event) -> Event | None:
        if isinstance(event, Partial):
            is_better = len(event.columns) > self._most_placed
            self._most_placed = max(self._most_placed, len(event.columns))
            return event if is_better else None
        if isinstance(event, Tiled) and event.partial:
            return event
        self.has_found = True
        request = self._request
        if request.task == "optimise":
            return None if isinstance(event, Found) and not self._improves(event) else event
        if isinstance(event, Found) and request.task == "list" and request.limit is None:
            return self._unlisted(entrant, event)
        self.committed = entrant
        return event

    def _improves(self, found: Found) -> bool:
        value = self._model.worth(*found.last)
        cost = -value if self._model.maximising else value
        if self._least_cost is not None and cost >= self._least_cost:
            return False
        self._least_cost = cost
        return True

    def _unlisted(self, entrant: Entrant, found: Found) -> Found | None:
        """Those of the solutions that no other candidate has listed."""
        own = self._listed.setdefault(entrant, [])
        if len(self._listed) > 1:
            for batches in self._listed.values():
                while batches:
                    self._seen.update(_keys(batches.pop()))
            found = found.only([key not in self._seen for key in _keys(found.batch)])
        if not self.committed:
            own.append(found.batch)
            self._listed_size += found.batch.size
            if self._listed_size > MOST_REMEMBERED:
                self.committed = entrant
        return found if len(found.batch) else None


def _total(efforts: list[Effort]) -> Effort:
    """A root bound belongs to one candidate, so several have none."""
    if len(efforts) == 1:
        return efforts[0]
    nodes = sum(effort.nodes or 0 for effort in efforts)
    return Effort(nodes, None, sum(effort.cpu_seconds for effort in efforts))


def _keys(batch: np.ndarray) -> list[bytes]:
    return [row[row >= 0].tobytes() for row in np.sort(batch.astype(np.int32), axis=1)]
