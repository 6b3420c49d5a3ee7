"""A solver's answers, judged outside its process: what is found, and what is proved."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tilewright.model.costs import WholeCosts, exact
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
    """From the child: the placements of a solution, and the values of any other variables."""

    columns: np.ndarray
    values: np.ndarray | None = None

    def cost(self, costs: np.ndarray, placements: int) -> Fraction:
        """`costs` are whole numbers: those of so many placements, and then the others'."""
        cost = Fraction(sum(costs[self.columns].tolist()))
        if self.values is not None:
            own = costs[placements:][: len(self.values)]
            for j in np.flatnonzero((own != 0) & (self.values != 0)):
                cost += int(own[j]) * exact(float(self.values[j]))
        return cost


class Bound(NamedTuple):
    """From the child: no solution has a smaller sum of `Answers.costs`."""

    least: int | Fraction
    enough: int | Fraction | None = None
    """With real variables, a solution that costs no more than this is optimal within tolerance."""


def most_placed(model: "Model") -> int:
    """No solution has more placements than this, since each covers a cell of its own."""
    return min(model.variables, len(model.cells))


class Answers:
    """Turns a child's messages into the contract's events, and judges its last word."""

    def __init__(self, model: "Model", request: Request) -> None:
        self._maximise = model.maximising
        self._placements = max(model.variables, 1)  # with none, the programme has a stand-in
        self._whole = None
        if model.costs is not None:
            placed = model.costs if model.variables else [0]
            costs = np.r_[placed, model.others.costs if model.others else ()]
            self._whole = WholeCosts.of(costs, model.constant)
        self.costs = None if self._whole is None else self._sign * self._whole.whole
        """Exact whole numbers, to be minimised. The best value and the bound are sums of them."""
        self._best: Fraction | None = None
        self._bound: Bound | None = None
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
                    solutions.append(message)
            elif isinstance(message, Loaded | Partial):
                yield message
            elif isinstance(message, Effort):
                yield self._shown_effort(message)
            elif isinstance(message, Bound):
                if self._bound is None or message.least > self._bound.least:
                    self._bound = message
            elif isinstance(message, Finished | MemoryError):
                self.stop = message.stop if isinstance(message, Finished) else "memory"
                break
            else:
                error = message
                break
        if solutions:
            columns, values = zip(*solutions, strict=True)
            yield Found(padded(columns), None if values[0] is None else np.array(values))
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
        if self._meets_bound(self._best, stop):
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
            value = solution.cost(self.costs, self._placements)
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
        return replace(effort, root_bound=root_bound + self._whole.constant)

    def _meets_bound(self, best: Fraction, stop: Stop) -> bool:
        if self._bound is None:
            return False
        least, enough = self._bound
        return best == least or (stop == "done" and enough is not None and least <= best <= enough)

    def _shown_bound(self) -> float | None:
        if self._whole is None or self._bound is None:
            return None
        if self._best is not None and self._bound.least > self._best:
            return None  # a solution beats the bound, so this solver's bounds cannot be trusted
        return self._whole.shown_bound(self._sign * self._bound.least, self._maximise)
