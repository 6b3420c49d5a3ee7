"""The solver `dissection`: exact covers by polygons that lie anywhere, at any angle.

It reads only the model's geometry. `walk` has the method, and `job` turns what it finds into
tables of placements.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from importlib import metadata

import numpy as np

from tilewright.errors import InputError
from tilewright.model.dissection import Dissection
from tilewright.model.model import Model
from tilewright.solvers.contract import (
    ALONE,
    Event,
    Events,
    Finished,
    Loaded,
    Offer,
    Progress,
    Request,
    Stop,
    Tiled,
)
from tilewright.solvers.dissection import beam
from tilewright.solvers.dissection.job import Job, Orbits, jobs
from tilewright.solvers.dissection.kernel import Laid
from tilewright.solvers.dissection.worker import Worker, fits_only_just, glance
from tilewright.solvers.proofs.reasons import dissection_reason
from tilewright.solvers.shards.ledger import Ledger
from tilewright.solvers.shards.places import open_ledger, open_pool
from tilewright.solvers.shards.schedule import Account, schedule
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import HEARTBEAT, Stopped, Stopwatch

MANY_KINDS = 10
"""With fewer, the complete search is quick enough, and matches are mostly chance."""
TRIAL_NODES = 30_000


def refusal(model: Model, request: Request) -> str | None:
    if not isinstance(model.geometry, Dissection):
        return "takes only exact covers on the lattice free"
    if not model.is_plain or (model.objective and not model.objective.by_piece):
        return "takes no added constraints or costs; use search or a backend"
    if request.task == "sample":
        return "draws no random tilings; use search"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    assert isinstance(model.geometry, Dissection)
    if model.geometry.common_lattice:
        return None
    return Offer("the pieces may lie anywhere, at any angle", head_start=ALONE, workers=None)


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}, numba {metadata.version('numba')}"


def run(model: Model, request: Request) -> Events:
    assert isinstance(model.geometry, Dissection)
    if request.options:
        raise InputError(f"dissection has no options, so {min(request.options)} is unknown")
    if reason := dissection_reason(model.geometry, model.pieces.counts):
        yield Finished(reason=reason)
        return
    costs = model.objective.costs if model.objective else None
    yield Loaded()
    stop: Stop = "done"
    for job in jobs(model.geometry, model.pieces.counts, costs):
        search = _Search(job, request)
        yield from search.events(model.name)
        if search.has_found:
            if request.task != "first" and not search.is_satisfied and fits_only_just(job):
                stop = "tolerance"
            break
    yield Finished(stop, count=search.count, shards=search.shards)


class _Search:
    def __init__(self, job: Job, request: Request) -> None:
        self._job, self._request = job, request
        self._orbits = Orbits(job, not request.keep_mirrors) if request.distinct else None
        self._only_counts = request.task == "count" and not request.distinct
        self._account = Account()
        self._ledger: Ledger | None = None
        self._resumed = self._listed = 0
        self._cheapest: Fraction | float = math.inf

    @property
    def count(self) -> int | None:
        if self._request.task != "count":
            return None
        return self._account.found if self._orbits is None else len(self._orbits)

    @property
    def shards(self) -> dict[str, float] | None:
        account = self._account
        if not account.shards and not self._ledger:
            return None
        return account.summary(self._resumed)

    @property
    def is_satisfied(self) -> bool:
        return self._request.still_wanted(self._listed) == 0

    @property
    def has_found(self) -> bool:
        return bool(self._account.found or self._listed)

    def events(self, name: str) -> Events:
        request = self._request
        with ExitStack() as exits:
            if request.checkpoint:
                reach = self._job.reach
                folder = request.checkpoint / ("" if reach == 1 else f"reach-{reach}")
                yield from self._resume(
                    open_ledger(replace(request, checkpoint=folder), exits), name
                )
            if request.is_long_run or not (yield from self._short_cuts()):
                yield from self._in_shards(exits)

    def _resume(self, ledger: Ledger, name: str) -> Events:
        """Take up the ledger's run, or begin one. Tilings are kept unless they are only counted."""
        task = "count" if self._only_counts else "list"
        if not ledger.resume([self._job.digest], task):
            ledger.begin(name, self._job.digest, task, {"solver": "dissection"})
        self._ledger, self._account, self._resumed = ledger, ledger.account, ledger.account.shards
        for solutions in ledger.solutions():
            yield from self._news(solutions)

    def _short_cuts(self) -> Generator[Event, None, bool]:
        """Try what often answers at once. Returns whether that was enough."""
        request = self._request
        if request.task != "optimise":
            harvest = glance(self._job, request.limit, self._only_counts)
            is_enough = request.limit and len(harvest.solutions) >= request.limit
            if harvest.rest is None or (is_enough and self._orbits is None):
                self._account = Account((), harvest.found)
                yield from self._news(harvest.solutions)
                return True
        if request.task == "first" and self._job.reach == 1 and len(self._job.kinds) >= MANY_KINDS:
            return (yield from self._among_many_kinds())
        return False

    def _among_many_kinds(self) -> Generator[Event, None, bool]:
        """Ways to find one tiling where the complete search would be lost among dead ends.

        Where a thing was cut at random, one piece fills each corner of each hole, so that is
        tried first. Returns whether a tiling was found.
        """
        for whole_corners in True, False:
            worker, nodes = Worker(self._job, 1, whole_corners=whole_corners), 0
            rest: Shard | None = Shard()
            while rest and nodes < TRIAL_NODES:
                yield Progress()
                harvest = worker.search(rest, HEARTBEAT, TRIAL_NODES - nodes)
                if harvest.found:
                    yield from self._news(harvest.solutions)
                    return True
                rest, nodes = harvest.rest, nodes + harvest.nodes
        if rest is None:  # the complete search is short
            return False
        quiet = Stopwatch()
        for found in beam.tilings(self._job):
            if found:
                yield from self._news(found.packed())
                return True
            if quiet.seconds > HEARTBEAT:
                quiet.lap()
                yield Progress(note="beam search")
        return False

    def _in_shards(self, exits: ExitStack) -> Events:
        request = self._request
        if self.is_satisfied or not self._account.open:
            return
        worker = Worker(self._job, request.limit, self._only_counts, request.task == "optimise")
        pool = open_pool(worker, request, exits)
        in_order = request.task != "optimise" and request.limit is not None and not self._ledger
        listing = request.task != "count"
        turns = schedule(pool, self._account, request.stop, listing=listing, in_order=in_order)
        for self._account, batches in turns:
            if self._ledger:
                self._ledger.record(self._account, batches)
            for solutions in batches:
                yield from self._news(solutions)
            if self.is_satisfied or not self._account.open:
                return
            note = "" if pool.width() else "waiting for workers"
            yield Progress(self._account.fraction, self.count, note=note, shards=self.shards)
        raise Stopped

    def _news(self, solutions: np.ndarray) -> Events:
        for table in self._tables(Laid.unpacked(solutions)):
            if self.is_satisfied:
                return
            self._listed += 1
            yield Tiled(table)

    def _tables(self, laid: Laid) -> Iterator[np.ndarray]:
        """Those of the tilings that are to be handed on."""
        job = self._job
        if self._orbits is not None:
            for number in self._orbits.new(laid):
                if self._request.task != "count":
                    yield next(job.tables(laid, number))
        elif self._request.task == "optimise":
            for number, cost in enumerate(map(job.cost, job.copies(laid))):
                if cost < self._cheapest:
                    self._cheapest = cost
                    yield next(job.tables(laid, number))
        else:
            for number in range(len(laid.face)):
                yield from job.tables(laid, number)
