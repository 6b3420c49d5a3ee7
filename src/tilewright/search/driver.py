"""The driver: try the cheap ways first, then search in shards for as long as it takes."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from tilewright.background import HEARTBEAT, OutOfTime, awaiting
from tilewright.search.books import Books
from tilewright.search.brief import MERGING, End, News, Status
from tilewright.search.gauge import Gauge
from tilewright.search.layers import TooManyStates
from tilewright.search.merging import Merger, few_kinds
from tilewright.search.plan import stabilisers
from tilewright.search.quick import try_quickly
from tilewright.search.searcher import Searcher
from tilewright.search.setup import Setup
from tilewright.shards.cluster import Cluster, connect
from tilewright.shards.ledger import Ledger
from tilewright.shards.pool import Threads
from tilewright.shards.schedule import Account, ShardPool, schedule

TRIAL_SECONDS = 1.0
LONG_SECONDS = 8.0
"""A search that looks longer than this is worth a second thought."""
COMMITTED_SECONDS = 100.0
"""A search that has had this long was chosen over merging in an earlier run."""
HOPELESS_SECONDS = 1e9
LAYER_SECONDS = 20.0
LAYER_FILE = "layer.npz"
LARGE_MODEL = 1_000_000

T = TypeVar("T")
Stage = Generator[News, None, None]


class Driver:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._brief, self._books = setup, setup.brief, Books(setup)
        self._exits = ExitStack()
        self._make_pool: Callable[[Searcher], ShardPool] = self._threads
        self._pools: dict[Searcher, ShardPool] = {}

    def run(self) -> Generator[News, None, End]:
        with self._exits:
            try:
                yield from self._work()
            except OutOfTime:
                return self._books.end("time")
            except (TooManyStates, MemoryError):
                return self._books.end("memory")
            return self._books.end("done")

    def _work(self) -> Stage:
        brief, setup = self._brief, self._setup
        if setup.model.nonzeros > LARGE_MODEL:
            yield from self._await(lambda: setup.problem)
        elif (yield from self._try_quickly()):
            return
        if brief.scheduler:
            client = yield from self._await(partial(connect, brief.scheduler))
            self._exits.callback(client.close, timeout=1)
            self._make_pool = partial(Cluster, client)
        if brief.checkpoint:
            ledger = yield from self._await(partial(Ledger, brief.checkpoint))
            yield from self._resume(self._exits.enter_context(closing(ledger)))
        if brief.kernel == MERGING:
            yield from self._merge()
        elif brief.kernel is None and brief.limit is None:
            yield from self._trials()
        yield from self._search()

    def _try_quickly(self) -> Generator[News, None, bool]:
        if not (answer := try_quickly(self._setup.problem, self._brief)):
            return False
        kernel, solutions = answer
        yield Status(kernel, 0.0)
        if self._brief.counting:
            self._books.record(Account((), int(stabilisers(solutions, self._setup.group).sum())))
        else:
            yield from self._books.listing([solutions])
        return True

    def _resume(self, ledger: Ledger) -> Stage:
        setup, books = self._setup, self._books
        kernel = yield from self._await(lambda: (setup.kernel, setup.plan, setup.group)[0])
        books.keep_in(ledger)
        if books.resumed:
            yield books.status(kernel)
        for solutions in ledger.solutions():
            if books.satisfied:
                return
            if time.monotonic() > self._brief.deadline:
                raise OutOfTime
            yield from books.listing([setup.plan.expand(solutions)])

    def _trials(self) -> Stage:
        """Give merging and search a moment each, the likelier first. If the search looks long,
        let merging go on for half as long, and then see whether another kernel would do better."""
        setup, books = self._setup, self._books
        may_merge = self._brief.counting and books.account.seconds < COMMITTED_SECONDS
        likely = may_merge and few_kinds(setup.problem)
        crowded = likely and not (yield from self._try_merging(TRIAL_SECONDS, likely))
        yield from self._search(TRIAL_SECONDS)
        projected = books.account.seconds / max(books.account.fraction, 1e-18)
        if books.finished or projected < LONG_SECONDS:
            return
        if may_merge and not crowded:
            crowded = not (yield from self._try_merging(projected / 2, likely))
        setup.merger = None
        if books.finished:
            return
        fruitless = not self._brief.counting and not books.account.found
        yield from self._await(partial(setup.reconsider, fruitless))
        if likely and crowded and (yield from self._await(setup.tree)).seconds > HOPELESS_SECONDS:
            raise TooManyStates

    def _try_merging(self, seconds: float, likely: bool) -> Generator[News, None, bool]:
        """Returns whether there was room."""
        try:
            yield from self._merge(seconds, likely)
        except TooManyStates:
            if likely:
                self._books.note = "merging needs more than --option memory=MB allows; searching"
            return False
        return True

    def _merge(self, seconds: float = math.inf, likely: bool = True) -> Stage:
        books, ledger = self._books, self._books.ledger
        merger = None if books.finished else (yield from self._await(lambda: self._setup.merger))
        if not merger:
            return
        if ledger and not merger.states and merger.restore(ledger.read(LAYER_FILE)):
            books.resumed = max(1, books.resumed)
        started = saved = told = time.monotonic()
        yield self._merging_status(merger)
        for _ in merger.work():
            now = time.monotonic()
            late = now > self._brief.deadline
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
                yield self._merging_status(merger)
        before, states = books.account, merger.states
        spent = before.seconds + time.monotonic() - started
        books.record(Account((), merger.place.total, before.shards + 1, states, states, spent))
        if ledger:
            ledger.save()
            ledger.remove(LAYER_FILE)

    def _merging_status(self, merger: Merger) -> Status:
        status = self._books.status(MERGING)
        return replace(status, fraction=merger.fraction, note=f"{merger.width:,} states")

    def _search(self, seconds: float = math.inf) -> Stage:
        brief, setup, books = self._brief, self._setup, self._books
        if books.finished:
            return
        searcher = yield from self._await(self._ready_searcher)
        pool = self._pools[searcher] = self._pools.get(searcher) or self._make_pool(searcher)
        yield books.status(setup.kernel)
        end = min(brief.deadline, time.monotonic() + seconds)
        in_order = brief.limit is not None and not books.ledger
        with closing(Gauge(searcher)) as gauge:
            for account, solutions in schedule(pool, books.account, end, in_order=in_order):
                books.record(account, solutions)
                yield from books.listing(map(setup.plan.expand, solutions))
                if books.finished:
                    return
                status = replace(books.status(setup.kernel), fraction=gauge.fraction(account))
                yield status if pool.width() else replace(status, note="waiting for workers")
        if end == brief.deadline:
            raise OutOfTime

    def _ready_searcher(self) -> Searcher:
        if not self._brief.scheduler:
            self._setup.searcher.load()
        return self._setup.searcher

    def _threads(self, searcher: Searcher) -> ShardPool:
        return self._exits.enter_context(closing(Threads(searcher, self._brief.workers)))

    def _await(self, work: Callable[[], T]) -> Generator[News, None, T]:
        return awaiting(work, self._brief.deadline, Status(note="setting up"))
