"""One turn of work on a shard. This is what runs in a thread, or on a worker of a cluster."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import leading
from tilewright.model.rows import Rows
from tilewright.solvers.contract import Request
from tilewright.solvers.search.forms import form_for, method
from tilewright.solvers.search.kernels.contract import Kernel, Outcome
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak, stabilisers
from tilewright.solvers.shards.pool import Harvest
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import StopToken, Stopwatch, processor_seconds

BATCH_ENTRIES = 2**17
"""About how many column numbers a turn may hand back."""
CALL_SECONDS = 0.3
"""Each stop leaves many small branches that are a call each, so calls are made long."""


@dataclass(frozen=True, eq=False)
class SearchJob:
    problem: Problem
    breaking: SymmetryBreak
    sieve: Rows
    """The side rows. The problem, or a kernel, may leave some out."""
    group: np.ndarray
    """A solution counts once for each of these symmetries that fixes it. The total is then the
    number of orbits times the order of the group."""
    request: Request

    def meant(self, found: np.ndarray) -> np.ndarray:
        """The model's solutions that these stand for."""
        images = self.breaking.expand(found)
        return images[self.sieve.broken(images) < 0] if len(self.sieve.lo) else images

    def worth(self, found: np.ndarray) -> int:
        """What they add to the count."""
        if len(self.sieve.lo):
            return int(stabilisers(self.meant(found), self.group).sum())
        return int(self.breaking.weights(found) @ stabilisers(found, self.group))


class Worker:
    def __init__(self, job: SearchJob, kernel: str) -> None:
        self.job, self.kernel = job, kernel
        self._lock = threading.Lock()
        self._loaded: dict[str, tuple[Kernel, Problem]] = {}
        self._rate = 10_000.0
        """Nodes a second, as last seen."""
        room = max(
            1, BATCH_ENTRIES // max(1, job.problem.longest * max(1, len(job.breaking.group)))
        )
        self._room = min(room, job.request.limit or room)

    def __reduce__(self) -> tuple[Any, ...]:
        return Worker, (self.job, self.kernel)

    def __call__(self, shard: Shard, seconds: float) -> Harvest:
        self.load()
        started, turn = processor_seconds(), StopToken(seconds)
        rest: Shard | None = shard
        batches, found, nodes, room = [], 0, 0, self._room
        while rest and room and not (nodes and turn.fired):
            budget = int(self._rate * min(CALL_SECONDS, max(turn.seconds_left, seconds / 2))) + 1
            call = Stopwatch()
            outcome = self.run(rest.path, budget, room)
            if outcome.nodes >= budget:
                rate = outcome.nodes / max(call.seconds, 1e-6)
                self._rate = min(rate, 8 * self._rate)
            rest, nodes = rest.after(outcome.stack), nodes + max(1, outcome.nodes)
            if len(outcome.solutions) and (worth := self.job.worth(outcome.solutions)):
                found += worth
                if self.job.request.task != "count":
                    batches.append(outcome.solutions)
                    room = max(0, room - len(outcome.solutions))
        return Harvest(found, _joined(batches), rest, nodes, processor_seconds() - started)

    def load(self) -> None:
        """Set up the kernel, and compile it if this is its first use here."""
        self._load(self.kernel)

    def run(self, path: tuple[int, ...], nodes: int, room: int) -> Outcome:
        for kernel, form in map(self._load, (self.kernel, "sparse")):
            if outcome := kernel.run(np.array(leading(form, path), dtype=np.int32), nodes, room):
                return outcome._replace(solutions=form.untied(outcome.solutions))
        raise AssertionError("sparse declines no path")

    def _load(self, name: str) -> tuple[Kernel, Problem]:
        with nullcontext() if name in self._loaded else self._lock:
            if name not in self._loaded:
                form = form_for(name, self.job.breaking.restrict(self.job.problem))
                assert form
                kernel = method(name).load(form, self.job.request.seed)
                _compile(kernel)
                self._loaded[name] = kernel, form
        return self._loaded[name]


def _compile(kernel: Kernel) -> None:
    """Open the root and one node below it, since a kernel may open the root in plain Python.

    Compiling in a first turn instead could not be stopped, and would count as time spent searching.
    """
    root = kernel.run(np.zeros(0, dtype=np.int32), 1, 1)
    if root and root.stack and len(root.stack[0].steps):
        kernel.run(np.array(root.stack[0].steps[:1], dtype=np.int32), 1, 1)


def _joined(batches: list[np.ndarray]) -> np.ndarray:
    width = max((batch.shape[1] for batch in batches), default=0)
    padded = [
        b if b.shape[1] == width else np.c_[b, np.full((len(b), width - b.shape[1]), -1)]
        for b in batches
    ]
    return np.concatenate([np.zeros((0, width), dtype=np.int32), *padded], dtype=np.int32)
