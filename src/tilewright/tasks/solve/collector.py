"""Following a solver's events: verifying what it finds, and keeping the best."""

import math
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model import symmetry
from tilewright.model.anonymous import Anonymous
from tilewright.model.costs import exact_total
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle, Tiling
from tilewright.solvers.contract import (
    Event,
    Events,
    Finished,
    Found,
    Partial,
    Progress,
    Request,
    Stop,
    Text,
    Tiled,
)

GRACE = 1.5
"""How long after the deadline a solver may take to hand over what it has."""
VERIFIED_AT_ONCE = 2048


class Collector:
    view: Anonymous[PuzzleModel]
    """The model that the solver has, if it has one."""

    def __init__(self, puzzle: AnyPuzzle, request: Request) -> None:
        self._puzzle, self._request = puzzle, request
        self._overtime = request.stop.extended(GRACE)
        self.found = 0
        self.held: Tiling | None = None
        """The best tiling so far, or the best partial one. It is given out at the end."""
        self.values: Mapping[str, Any] = {}
        """Those of the first tiling that is given out."""
        self.end = Finished("limit")
        self._best = Fraction(0)
        """The exact objective of `held`."""

    @property
    def count(self) -> int:
        counted = self.end.count if self._request.task == "count" else None
        return self.found if counted is None else counted

    @property
    def satisfied(self) -> bool:
        """Whether as many tilings were found as were asked for, or one that meets the bound."""
        if self._request.task == "optimise":
            return bool(self.found and self.held and self.held.objective == self.end.bound)
        return self._request.still_wanted(self.found) == 0

    def stop(self, why: Stop) -> None:
        self.end = replace(self.end, stop=why)

    def follow(
        self, events: Events, hear: Callable[[Event], None]
    ) -> Generator[Tiling, None, None]:
        with closing(events):
            for event in events:
                hear(event)
                match event:
                    case Found():
                        yield from self._accept(event)
                    case Tiled(table, partial=True):
                        if not self.found:
                            self.held = self._puzzle.tiling(table, partial=True)
                    case Tiled(table):
                        yield from self._accept_table(table)
                    case Text(is_last=True):
                        self.found = 1
                    case Partial(columns) if not self.found:
                        self.held = self._puzzle.tiling(
                            self.view.named.table[columns], partial=True
                        )
                    case Progress():
                        self._note(Finished("limit", event.count, event.bound))
                    case Finished():
                        self._note(replace(event, stop="done") if self.satisfied else event)
                        return
                # A solver knows neither which solutions look alike, nor what another one found.
                unaware = self._request.task in ("list", "optimise") and (
                    self._request.distinct or not self._request.many
                )
                if self._late() or (self.satisfied and unaware):
                    self.stop("done" if self.satisfied else "time")
                    return
        raise SolverFailed("the solver stopped without saying why")

    def _note(self, new: Finished) -> None:
        """Take the new state, but keep the last count and the tightest bound that nothing beats."""
        bounds = [b for b in (self.end.bound, new.bound) if b is not None and math.isfinite(b)]
        tightest = min if bounds and self.view.named.maximising else max
        if self.held and self.found and (reached := self.held.objective) is not None:
            bounds = [b for b in bounds if tightest(b, reached) == reached]
        # A solver that counts by listing may finish after another has given a count so far.
        count = self.end.count if new.count is None and new.stop != "done" else new.count
        self.end = replace(new, count=count, bound=tightest(bounds, default=None))

    def _accept(self, found: Found) -> Iterator[Tiling]:
        view = self.view
        if self._request.task == "optimise":
            found = found.only(slice(-1, None))
            tiling = view.named.tilings(found.batch, found.values)[0]
            self._keep_if_better(tiling, view.named.worth(*found.last))
            return
        if self._request.distinct:
            found = found.only(symmetry.least(found.batch, symmetry.group(view.model)))
        found = found.only(slice(self._request.still_wanted(self.found)))
        for start in range(0, len(found.batch), VERIFIED_AT_ONCE):
            part = found.only(slice(start, start + VERIFIED_AT_ONCE))
            for tiling in view.named.tilings(view.name(part.batch), part.values):
                self.values = self.values or tiling.values
                self.held = None
                self.found += 1
                yield tiling
                if self._late():
                    return

    def _accept_table(self, table: np.ndarray) -> Iterator[Tiling]:
        """A solver that gives tables drops look-alikes itself."""
        tiling, objective = self._puzzle.tiling(table), self.view.named.objective
        if objective and self._request.task == "optimise":
            # An objective with other variables, such as the sheets used, is no sum of costs.
            costs = objective.costs[table[:, 0]] if objective.terms is None else [tiling.objective]
            self._keep_if_better(tiling, exact_total(costs))
        else:
            self.held = None
            self.found += 1
            yield tiling

    def _keep_if_better(self, tiling: Tiling, value: Fraction) -> None:
        maximise = self.view.named.maximising
        if not self.found or (value > self._best if maximise else value < self._best):
            self.held, self.found, self._best = tiling, 1, value
            self.values = tiling.values

    def _late(self) -> bool:
        return self._overtime.fired
