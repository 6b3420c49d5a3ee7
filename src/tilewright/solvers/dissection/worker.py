"""One turn of work on a shard of a dissection: what runs in a thread, or on a cluster."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from tilewright.solvers.dissection.job import Job
from tilewright.solvers.dissection.kernel import Kernel, Laid, is_loaded
from tilewright.solvers.shards.pool import Harvest
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import HEARTBEAT, Stopwatch, processor_seconds, stop_if_unwanted

CALL_SECONDS = 0.1
PLACEMENTS_A_TURN = 2**14
GLANCE_WORK = 1_000_000
"""In looks at an edge or a grip. Plain Python does that in less time than numba takes to load."""


class Worker:
    """It hands back at most `limit` tilings a turn; with `counting`, only how many there are.
    With `optimising`, it seeks only tilings that are cheaper than any that it has found."""

    def __init__(
        self,
        job: Job,
        limit: int | None = None,
        counting: bool = False,
        optimising: bool = False,
        compiled: bool = True,
        whole_corners: bool = False,
    ) -> None:
        self._arguments = job, limit, counting, optimising, compiled, whole_corners
        self._job, self._counting, self._optimising = job, counting, optimising
        problem = job.problem._replace(whole_corners=whole_corners)
        self._kernel = Kernel(problem, job.hole, compiled)
        room = max(1, PLACEMENTS_A_TURN // self._kernel.deepest)
        self._room = 1 if optimising else min(room, limit or room)
        self._ceiling = math.inf
        self._rate = 1000.0
        """Nodes a second, as last seen."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Worker, self._arguments

    def load(self) -> None:
        """Compile the search, if this is its first use here."""
        self._kernel.run((), 1, 1, -math.inf)

    def __call__(self, shard: Shard, seconds: float) -> Harvest:
        return self.search(shard, seconds, math.inf)

    def search(self, shard: Shard, seconds: float, most_nodes: float) -> Harvest:
        started, watch = processor_seconds(), Stopwatch()
        rest: Shard | None = shard
        batches, found, nodes, room = [], 0, 0, self._room
        while rest and room and nodes < most_nodes and (watch.seconds < seconds or not nodes):
            budget = int(min(self._rate * min(CALL_SECONDS, seconds), most_nodes - nodes)) + 1
            call = Stopwatch()
            outcome = self._kernel.run(rest.path, budget, room, self._ceiling)
            if outcome.nodes >= budget:
                self._rate = min(outcome.nodes / max(call.seconds, 1e-6), 8 * self._rate)
            rest, nodes = rest.after(outcome.stack), nodes + outcome.nodes
            if not len(outcome.tilings.face):
                continue
            found += self._job.worth(outcome.tilings)
            if self._optimising:
                self._ceiling = min(self._ceiling, self._below(outcome.tilings))
            if not self._counting:
                batches.append(outcome.tilings.packed())
                room -= len(outcome.tilings.face)
        return Harvest(found, _joined(batches), rest, nodes, processor_seconds() - started)

    def _below(self, laid: Laid) -> float:
        """A ceiling that lets in every cheaper tiling, whatever the rounding of floats."""
        costs = self._job.costs
        scale = math.lcm(*(cost.denominator for cost in costs))
        step = Fraction(math.gcd(*(int(cost * scale) for cost in costs)), scale) or 1
        rounding = 1e-14 * self._kernel.deepest * float(sum(map(abs, costs)))
        return (
            float(self._job.cost(self._job.copies(laid)[0]) - step * Fraction(99, 100)) + rounding
        )


def glance(job: Job, limit: int | None, counting: bool = False) -> Harvest:
    """A short search from the root, which does not wait for the compiled code."""
    edges = sum(map(len, job.hole)) + 12
    nodes = GLANCE_WORK // (edges * (edges + len(job.problem.grips.face)))
    if not nodes:
        return Harvest(0, _joined([]), Shard(), 0, 0.0)
    worker = Worker(job, limit, counting, compiled=is_loaded())
    return worker.search(Shard(), math.inf, nodes)


def fits_only_just(job: Job) -> bool:
    """Whether a tiling is only just within the tolerance, so that others may be just beyond it."""
    if job.reach != 1:
        return True
    sample = Laid.unpacked(glance(job, 1).solutions)
    return len(sample.face) > 0 and job.misfit(sample) > job.geometry.tolerance / 2


def every_tiling(job: Job) -> Iterator[Laid]:
    """In batches, from the calling thread. This is how the model's placements are found."""
    harvest = glance(job, None)
    worker, rest = Worker(job), harvest.rest and Shard()
    if not rest:
        yield Laid.unpacked(harvest.solutions)
    while rest:
        stop_if_unwanted()
        harvest = worker(rest, HEARTBEAT)
        rest = harvest.rest
        yield Laid.unpacked(harvest.solutions)


def _joined(batches: list[np.ndarray]) -> np.ndarray:
    width = max((batch.shape[1] for batch in batches), default=0)
    joined = np.full((sum(map(len, batches)), width), -1, np.int32)
    for batch, end in zip(batches, np.cumsum(list(map(len, batches))), strict=True):
        joined[end - len(batch) : end, : batch.shape[1]] = batch
    return joined
