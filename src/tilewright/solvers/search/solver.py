"""The solver `search`: try the cheap ways first, then search in shards for as long as it takes."""

import math
import sys
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import partial
from importlib import metadata
from typing import Any, TypeVar

import numpy as np

from tilewright.model.model import Model
from tilewright.model.presolve.problem import Problem
from tilewright.solvers.contract import (
    SETTING_UP,
    Event,
    Events,
    Finished,
    Found,
    Loaded,
    Progress,
    Request,
    Stop,
)
from tilewright.solvers.merging.best_path import best
from tilewright.solvers.merging.drawing import draws
from tilewright.solvers.merging.layers import TooManyStates
from tilewright.solvers.merging.merging import MOST_ENTRIES
from tilewright.solvers.search.checkpoint import Standing
from tilewright.solvers.search.choose import MERGING, RESTARTED, form_for, method
from tilewright.solvers.search.estimate.progress import ProgressSampler
from tilewright.solvers.search.kernels.contract import Outcome
from tilewright.solvers.search.preparation import Preparation
from tilewright.solvers.search.symmetry_breaking import stabilisers
from tilewright.solvers.search.uniform import by_listing
from tilewright.solvers.search.worker import Worker
from tilewright.solvers.shards.places import open_ledger, open_pool
from tilewright.solvers.shards.schedule import Account, ShardPool, schedule
from tilewright.stopping import HEARTBEAT, OutOfTime, awaiting

TRIAL_SECONDS = 1.0
LONG_SECONDS = 8.0
"""A search that looks longer than this is worth a second thought."""
COMMITTED_SECONDS = 100.0
"""A search that has had this long was chosen over merging in an earlier run."""
HOPELESS_SECONDS = 1e9
LAYER_SECONDS = 20.0
LAYER_FILE = "layer.npz"
LARGE_MODEL = 1_000_000
MOST_AT_A_GLANCE = 1000

T = TypeVar("T")


def refusal(model: Model, request: Request) -> str | None:
    if request.task == "optimise" and request.options.get("kernel", MERGING).lower() not in (
        "auto",
        MERGING,
    ):
        return "optimises only by the kernel merging"
    if request.task == "optimise" and model.nonzeros > MOST_ENTRIES:
        return f"optimises models of up to {MOST_ENTRIES:,} non-zeros; use highs or windows"
    return None


def run(model: Model, request: Request) -> Events:
    """`Loaded` comes again whenever another kernel takes over."""
    if request.task == "sample":
        yield from _sample(Preparation(model, request))
        return
    if request.task == "optimise":
        prepared = Preparation(model, request)
        yield from best(model, prepared.problem, request, prepared.choice.memory)
        return
    search = _Search(Preparation(model, request))
    stop: Stop = "done"
    with search.exits:
        try:
            yield from search.work()
        except OutOfTime:
            stop = "time"
        except (TooManyStates, MemoryError):
            stop = "memory"
    end = search.standing.end(stop)
    if request.log and end.shards:
        figures = ", ".join(f"{name} {value:.4g}" for name, value in end.shards.items())
        print(f"search: {stop}; shards: {figures}", file=sys.stderr)
    yield end


def _sample(prepared: Preparation) -> Events:
    request, patience = prepared.request, (prepared.request.deadline, SETTING_UP)
    try:
        choice = yield from awaiting(lambda: prepared.choice, *patience)
        if (
            choice.merging_first
            and not request.distinct
            and (yield from awaiting(lambda: prepared.merger, *patience))
        ):
            yield Loaded(MERGING)
            work = partial(draws, prepared.problem, request.limit or 1, request.seed, choice.memory)
            yield Found((yield from awaiting(work, request.deadline, Progress())))
            yield Finished()
            return
    except OutOfTime:
        yield Finished("time")
        return
    except TooManyStates:
        pass
    yield from by_listing(run, prepared.model, request)


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}, numba {metadata.version('numba')}"


class _Search:
    def __init__(self, prepared: Preparation) -> None:
        self._prepared, self._request = prepared, prepared.request
        self.standing, self.exits = Standing(prepared), ExitStack()
        self._pools: dict[Worker, ShardPool] = {}
        self._kernel = self._note = ""

    def work(self) -> Events:
        prepared = self._prepared
        if prepared.model.nonzeros > LARGE_MODEL:
            yield from self._await(lambda: prepared.choice)
        elif prepared.choice.glance and (yield from self._glance(*prepared.choice.glance)):
            return
        if (yield from self._restart()):
            return
        if self._request.checkpoint:
            yield from self._resume()
        if prepared.choice.forced == MERGING:
            yield from self._merge()
        elif prepared.choice.merging or prepared.choice.kernels[1:]:
            yield from self._trials()
        yield from self._search()

    def _glance(self, kernel: str, form: Problem, nodes: int) -> Generator[Event, None, bool]:
        """Returns whether that was enough."""
        problem, wanted = self._prepared.problem, self._request.limit
        room = min(wanted if wanted and form.side == problem.side else math.inf, MOST_AT_A_GLANCE)
        search: Any = method(kernel).uncompiled(form, self._request.seed)  # type: ignore[attr-defined]
        outcome = search.run(np.zeros(0, np.int32), nodes, int(room))
        return (yield from self._settle(kernel, form, outcome))

    def _restart(self) -> Generator[Event, None, bool]:
        """Returns whether that was enough."""
        choice = self._prepared.choice
        if not choice.restarts or choice.kernels[0] != RESTARTED:
            return False
        form = form_for(RESTARTED, self._prepared.problem)
        assert form

        def attempt(seed: int, nodes: int) -> Any:
            return method(RESTARTED).load(form, seed).run(np.zeros(0, np.int32), nodes, 1)

        for seed, nodes in enumerate(choice.restarts, self._request.seed):
            outcome = yield from self._await(partial(attempt, seed, nodes))
            if (yield from self._settle(RESTARTED, form, outcome)):
                return True
            yield from self._status(RESTARTED, 0.0)
        return False

    def _settle(self, kernel: str, form: Problem, outcome: Outcome) -> Generator[Event, None, bool]:
        """Give the answer, if one search from the root has it. Returns whether it has."""
        problem, found = self._prepared.problem, form.untied(outcome.solutions)
        found = found[problem.side_rows.broken(found) < 0] if problem.side else found
        if outcome.stack and self._request.still_wanted(len(found)) != 0:
            return False
        yield from self._status(kernel, 0.0)
        if self._request.task == "count":
            worth = len(found) and int(stabilisers(found, self._prepared.group).sum())
            self.standing.record(Account((), worth))
        else:
            yield from self.standing.listing([found])
        return True

    def _resume(self) -> Events:
        standing = self.standing
        ledger = yield from open_ledger(self._request, self.exits)
        yield from self._await(lambda: (self._prepared.breaking, self._prepared.group))
        standing.keep_in(ledger)
        worker = yield from self._await(lambda: self._prepared.worker)
        if standing.resumed:
            yield from self._status(worker.kernel, None)
        for solutions in ledger.solutions():
            if standing.satisfied:
                return
            if not self._request.seconds_left:
                raise OutOfTime
            yield from standing.listing([worker.job.meant(solutions)])

    def _trials(self) -> Events:
        """Give merging and search a moment each, the likelier first. If the search looks long,
        let merging go on for half as long, and then see whether another kernel would do better."""
        prepared, standing = self._prepared, self.standing
        may_merge = prepared.choice.merging and standing.account.seconds < COMMITTED_SECONDS
        likely = may_merge and prepared.choice.merging_first
        crowded = likely and not (yield from self._try_merging(TRIAL_SECONDS, likely))
        yield from self._search(TRIAL_SECONDS)
        projected = standing.account.seconds / max(standing.account.fraction, 1e-18)
        if standing.finished or projected < LONG_SECONDS:
            return
        if may_merge and not crowded:
            crowded = not (yield from self._try_merging(projected / 2, likely))
        prepared.merger = None
        if standing.finished:
            return
        fruitless = self._request.task != "count" and not standing.account.found
        if (yield from self._await(partial(prepared.reconsider, fruitless))):
            standing.record(Account())
        if (
            likely
            and crowded
            and (yield from self._await(prepared.tree)).seconds > HOPELESS_SECONDS
        ):
            raise TooManyStates

    def _try_merging(self, seconds: float, likely: bool) -> Generator[Event, None, bool]:
        """Returns whether there was room."""
        try:
            yield from self._merge(seconds, likely)
        except TooManyStates:
            if likely:
                self._note = "merging needs more than --option memory=MB allows; searching"
            return False
        return True

    def _merge(self, seconds: float = math.inf, likely: bool = True) -> Events:
        standing, ledger = self.standing, self.standing.ledger
        if standing.finished or not (
            merger := (yield from self._await(lambda: self._prepared.merger))
        ):
            return
        if ledger and not merger.states and merger.restore(ledger.read(LAYER_FILE)):
            standing.resumed = max(1, standing.resumed)
        started = saved = told = time.monotonic()
        yield from self._status(MERGING, merger.fraction, f"{merger.width:,} states")
        for _ in merger.work():
            now = time.monotonic()
            late = now > self._request.deadline
            if ledger and merger.width and (late or now > saved + LAYER_SECONDS):
                ledger.write(LAYER_FILE, merger.saved())
                saved = time.monotonic()
            if late:
                raise OutOfTime
            if now > started + seconds:
                return
            if now > told + HEARTBEAT:
                if not likely and not merger.pays:
                    raise TooManyStates
                told = now
                yield from self._status(MERGING, merger.fraction, f"{merger.width:,} states")
        before, states = standing.account, merger.states
        spent = before.seconds + time.monotonic() - started
        standing.record(Account((), merger.place.total, before.shards + 1, states, states, spent))
        if ledger:
            ledger.save()
            ledger.remove(LAYER_FILE)

    def _search(self, seconds: float = math.inf) -> Events:
        request, standing = self._request, self.standing
        if standing.finished:
            return
        worker = yield from self._await(lambda: self._prepared.worker)
        if worker not in self._pools:
            self._pools[worker] = yield from open_pool(worker, request, self.exits)
        pool, end = self._pools[worker], min(request.deadline, time.monotonic() + seconds)
        in_order = request.limit is not None and not standing.ledger
        with closing(ProgressSampler(worker)) as sampler:
            yield from self._status(worker.kernel, sampler.fraction(standing.account))
            for account, solutions in schedule(pool, standing.account, end, in_order=in_order):
                standing.record(account, solutions)
                yield from standing.listing(map(worker.job.meant, solutions))
                if standing.finished:
                    return
                note = "" if pool.width() else "waiting for workers"
                yield from self._status(worker.kernel, sampler.fraction(account), note)
        if end == request.deadline:
            raise OutOfTime

    def _status(self, kernel: str, fraction: float | None, note: str = "") -> Events:
        if kernel != self._kernel:
            self._kernel = kernel
            if self._request.log:
                print(f"search: {kernel} kernel. {self._note}".strip(), file=sys.stderr)
            yield Loaded(kernel)
        yield Progress(fraction, self.standing.count, note=note or self._note)

    def _await(self, work: Callable[[], T]) -> Generator[Event, None, T]:
        return awaiting(work, self._request.deadline, SETTING_UP)
