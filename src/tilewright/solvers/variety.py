"""Tilings that share few placements: each is sought without the placements of those before it."""

from collections import deque
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from tilewright.errors import SolverUnavailable
from tilewright.model.model import Model
from tilewright.solvers import scheduler
from tilewright.solvers.contract import (
    Chosen,
    Event,
    Events,
    Finished,
    Found,
    Loaded,
    Progress,
    Request,
)
from tilewright.stopping import Stopped, Stopwatch

ATTEMPTS = 12
"""The most searches for one tiling."""
LEAST_SECONDS, PATIENCE = 1.0, 3.0
"""A search may take `PATIENCE` times as long as the first tiling did. Those for one tiling may
together take as many times that."""


def run(model: Model, request: Request) -> Events:
    """As `scheduler.run` for a list of `request.limit` tilings."""
    assert request.limit is not None
    yield from _Variety(model, request).events(request.limit)


class _Variety:
    def __init__(self, model: Model, request: Request) -> None:
        self._model, self._request = model, request
        self._chance = np.random.default_rng(request.seed)
        self._given: set[frozenset[int]] = set()
        self._seconds = LEAST_SECONDS

    def events(self, wanted: int) -> Events:
        watch, found = Stopwatch(), None
        nothing = np.zeros(0, dtype=np.int64)
        with closing(self._search(nothing, self._request)) as events:
            for event in events:
                if isinstance(event, Found):
                    found = _one(event, 0)
                elif isinstance(event, Finished) and found is None:
                    yield event
                    return
                elif not isinstance(event, Finished):
                    yield event
        self._seconds = max(LEAST_SECONDS, PATIENCE * watch.seconds)
        uses = np.zeros(self._model.variables, dtype=np.int64)
        while found is not None:
            self._given.add(_columns(found))
            uses[found.batch] += 1
            yield found
            if len(self._given) == wanted:
                yield Finished()
                return
            found = yield from self._next(uses)
        yield from self._rest_from_a_list(wanted)

    def _next(self, uses: np.ndarray) -> Generator[Event, None, Found | None]:
        """A new tiling that avoids many of the used columns; None if none was found.

        A group of columns is avoided if it can be, along with those so far. If not, it is halved.
        """
        used = self._chance.permutation(np.flatnonzero(uses))
        used = used[np.argsort(-uses[used], kind="stable")]
        groups, avoided = deque([used]), used[:0]
        best: Found | None = None
        attempts, watch = 0, Stopwatch()
        while groups and attempts < ATTEMPTS:
            if best is not None and watch.seconds > PATIENCE * self._seconds:
                break
            group = groups.popleft()
            if best is not None and not np.isin(group, best.batch).any():
                avoided = np.r_[avoided, group]
                continue
            attempts += 1
            found = yield from self._attempt(np.r_[avoided, group])
            if found is not None and _columns(found) not in self._given:
                avoided = np.r_[avoided, group]
                if best is None or uses[found.batch].sum() <= uses[best.batch].sum():
                    best = found
            elif len(group) > 1:
                # Until some tiling is in hand, go on halving the same group.
                first, second = np.array_split(group, 2)
                groups.insert(0 if best is None else len(groups), first)
                groups.append(second)
        return best

    def _attempt(self, avoided: np.ndarray) -> Generator[Event, None, Found | None]:
        seed = int(self._chance.integers(2 * 10**9))
        short = replace(self._request, seed=seed, stop=self._request.stop.within(self._seconds))
        with suppress(Stopped), closing(self._search(avoided, short)) as events:
            for event in events:
                if isinstance(event, Found):
                    return _one(event, 0)
                if isinstance(event, Progress):
                    yield Progress(count=len(self._given))
        self._request.stop.check()
        return None

    def _search(self, avoided: np.ndarray, request: Request) -> Events:
        """The added row, even if empty, makes every solver answer with columns."""
        model = self._model.constrain(avoided, at_most=0)
        return scheduler.run(model, replace(request, task="first", limit=1))

    def _rest_from_a_list(self, wanted: int) -> Events:
        """Only a list can show that there are no more tilings."""
        try:
            listing = scheduler.run(self._model, replace(self._request, limit=None))
            with closing(listing) as events:
                for event in events:
                    if isinstance(event, Found):
                        yield from self._unseen(event, wanted)
                    elif isinstance(event, Chosen | Loaded | Finished):
                        yield event
                    else:
                        yield Progress(count=len(self._given))
                    if len(self._given) == wanted:
                        yield Finished()
                        return
        except SolverUnavailable:  # the solver that was named cannot list
            yield Finished("limit")

    def _unseen(self, listed: Found, wanted: int) -> Events:
        for number in range(len(listed.batch)):
            found = _one(listed, number)
            if _columns(found) not in self._given and len(self._given) < wanted:
                self._given.add(_columns(found))
                yield found


def _one(found: Found, number: int) -> Found:
    """One solution of a batch, without padding."""
    row = found.batch[number]
    return Found(row[row >= 0][None], None if found.values is None else found.values[[number]])


def _columns(found: Found) -> frozenset[int]:
    return frozenset(found.batch[0].tolist())
