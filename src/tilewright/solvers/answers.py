"""A solver's answers, judged outside its process: what is found, and what is proved."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tilewright.model.costs import WholeCosts
from tilewright.solvers.child import Child
from tilewright.solvers.contract import (
    Effort,
    Event,
    Finished,
    Found,
    Loaded,
    Partial,
    Progress,
    Request,
    Stop,
)
from tilewright.stopping import HEARTBEAT

if TYPE_CHECKING:
    from tilewright.model.model import Model


class Solution(NamedTuple):
    """From the child: the placements of a solution."""

    columns: np.ndarray


class Bound(NamedTuple):
    """From the child: no solution has a smaller sum of `Answers.costs`."""

    least: int


def most_placed(model: "Model") -> int:
    """No solution has more placements than this, since each covers a cell of its own."""
    return min(model.variables, len(model.cells))


class Answers:
    """Turns a child's messages into the contract's events, and judges its last word."""

    def __init__(self, model: "Model", request: Request) -> None:
        self._maximise = model.maximise
        self._whole = None if model.costs is None else WholeCosts.of(model.costs)
        self.costs = None if self._whole is None else self._sign * self._whole.whole
        """Exact whole numbers, to be minimised. The best value and the bound are sums of them."""
        self._best: int | None = None
        self._bound: int | None = None
        self._request, self._found = request, 0
        self.stop: Stop | None = None

    def follow(self, child: Child) -> Iterator[Event]:
        while self.stop is None and (left := self._request.seconds_left):
            yield from self.read(child.receive(min(HEARTBEAT, left)))
        if self.stop is None:
            yield from self.read(child.receive(0))

    def read(self, messages: list[Any]) -> Iterator[Event]:
        from tilewright.model.rows import padded  # the child has no use for scipy

        solutions, error = [], None
        for message in messages:
            if isinstance(message, Solution):
                if self._takes(message):
                    solutions.append(message.columns)
            elif isinstance(message, Loaded | Partial):
                yield message
            elif isinstance(message, Effort):
                yield self._shown_effort(message)
            elif isinstance(message, Bound):
                if self._bound is None or message.least > self._bound:
                    self._bound = message.least
            elif isinstance(message, Finished | MemoryError):
                self.stop = message.stop if isinstance(message, Finished) else "memory"
                break
            else:
                error = message
                break
        if solutions:
            yield Found(padded(solutions))
        log_goes_on = self._request.log and not self._request.many
        if not self._wants_more and not log_goes_on:
            self.stop = "done"
        elif error:
            raise error
        yield Progress(bound=self._shown_bound())

    def finished(self) -> Finished:
        stop = (self.stop or "time") if self._wants_more else "done"
        if self._best is None:
            return Finished(stop, bound=None if stop == "done" else self._shown_bound())
        # The solver's own "optimal" is not enough: an option may have widened its gap.
        if self._bound == self._best:
            stop = "done"
        elif stop == "done":
            stop = "limit"
        return Finished(stop, bound=self._shown_bound())

    @property
    def _sign(self) -> int:
        return -1 if self._maximise else 1

    @property
    def _wants_more(self) -> bool:
        return self.costs is not None or self._request.still_wanted(self._found) != 0

    def _takes(self, solution: Solution) -> bool:
        """Whether a solution is wanted. With costs it must be the best so far."""
        if self.costs is not None:
            value = sum(self.costs[solution.columns].tolist())
            if self._best is not None and value >= self._best:
                return False
            self._best = value
        elif not self._wants_more:
            return False
        self._found += 1
        return True

    def _shown_effort(self, effort: Effort) -> Effort:
        """The child gives the root's bound as a sum of `costs`."""
        if self._whole is None or effort.root_bound is None:
            return effort
        root_bound = self._sign * effort.root_bound / self._whole.denominator
        return replace(effort, root_bound=root_bound + 0.0)  # −0.0 becomes 0.0

    def _shown_bound(self) -> float | None:
        if self._whole is None or self._bound is None:
            return None
        if self._best is not None and self._bound > self._best:
            return None  # a solution beats the bound, so this solver's bounds cannot be trusted
        return self._whole.shown_bound(self._sign * self._bound, self._maximise)
