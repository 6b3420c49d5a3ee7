"""A solver's answers, judged outside its process: what is found, what is proved."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.model.costs import LARGEST_COST, PRECISION, scaled
from tilewright.solvers.child import Child
from tilewright.solvers.contract import (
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


class Answers:
    """Turns a child's messages into the protocol's events, and judges its last word."""

    def __init__(self, model: "Model", request: Request) -> None:
        self.costs: np.ndarray | None
        self.costs, self.scale, self.step = (
            (None, 1.0, 0) if model.costs is None else scaled(model.costs)
        )
        self.variables = model.variables  # a backend may have more, for its own use
        self.sign = -1 if model.maximise else 1  # `best` and `bound` are those of a minimisation
        self.best, self.bound = math.inf, -math.inf
        self.request, self.found = request, 0
        self.log = request.log and not request.many
        self.stop: Stop | None = None

    @property
    def wanted(self) -> bool:
        return self.costs is not None or self.request.still_wanted(self.found) != 0

    def follow(self, child: Child) -> Iterator[Event]:
        while self.stop is None and (left := self.request.seconds_left):
            yield from self.read(child.receive(min(HEARTBEAT, left)))
        if self.stop is None:
            yield from self.read(child.receive(0))

    def read(self, messages: list[Any]) -> Iterator[Event]:
        from tilewright.model.rows import padded  # the child has no use for scipy

        solutions, error = [], None
        for message in messages:
            if isinstance(message, bytes):
                columns = np.frombuffer(message, np.int32)
                if self._takes(columns := columns[columns < self.variables]):
                    solutions.append(columns)
            elif isinstance(message, Loaded | Partial):
                yield message
            elif isinstance(message, Progress) and message.bound is not None:
                self._tighten(self.sign * message.bound)
            elif isinstance(message, Finished | MemoryError):
                self.stop = message.stop if isinstance(message, Finished) else "memory"
                break
            else:
                error = message
                break
        if solutions:
            yield Found(padded(solutions))
        if not self.wanted and not self.log:  # a log is left to reach its end
            self.stop = "done"
        elif error:
            raise error
        yield Progress(bound=self._shown_bound())

    def finished(self) -> Finished:
        stop = (self.stop or "time") if self.wanted else "done"
        if self.best < math.inf:
            # An option may have widened the gap at which the solver says "optimal".
            if self._gap_is_closed():
                stop, self.bound = "done", self.best
            elif stop == "done":
                stop = "limit"
        elif stop == "done":
            self.bound = -math.inf
        return Finished(stop, bound=self._shown_bound())

    def _takes(self, columns: np.ndarray) -> bool:
        if self.costs is not None:
            value = self.sign * math.fsum(self.costs[columns])
            better, self.best = value < self.best, min(value, self.best)
            return better
        if not self.wanted:
            return False
        self.found += 1
        return True

    def _tighten(self, bound: float) -> None:
        if self.step:
            steps = bound / self.step
            bound = self.step * math.ceil(steps - min(0.5, 1e-3 + 1e-6 * abs(steps)))
        self.bound = max(self.bound, bound)

    def _gap_is_closed(self) -> bool:
        return self._sound_bound() >= self.best - self._slack

    @property
    def _slack(self) -> float:
        return 0 if self.step else PRECISION * max(abs(self.best), LARGEST_COST)

    def _sound_bound(self) -> float:
        """A solver whose bound has been beaten by a solution is wrong about bounds."""
        return -math.inf if self.bound > self.best + self._slack else min(self.bound, self.best)

    def _shown_bound(self) -> float | None:
        bound = self._sound_bound()
        return self.sign * bound / self.scale + 0.0 if math.isfinite(bound) else None
