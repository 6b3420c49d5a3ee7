"""How much of a long search is done, from sampling what is left of it now and then."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from tilewright.solvers.search.estimate.sampling import Sampler
from tilewright.solvers.search.worker import Worker
from tilewright.solvers.shards.schedule import Account

SHORT_SECONDS = 10.0
"""A search that has had less processor time is not sampled."""
FIRST_PAUSE, LONGEST_PAUSE = 10.0, 60.0
DUTY = 0.04
"""The share of one thread's time that goes to sampling."""
MEMORY = 0.5
"""The weight of earlier samples beside a new one."""


class ProgressSampler:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="tilewright-progress")
        self._sampler: Sampler | None = None
        self._future: Future[float] | None = None
        self._total: float | None = None
        self._pause, self._due = FIRST_PAUSE, time.monotonic() + 2

    def fraction(self, account: Account) -> float | None:
        if self._future and self._future.done():
            total, self._future = self._future.result(), None
            earlier = self._total if self._total and self._total > account.nodes else total
            self._total = MEMORY * earlier + (1 - MEMORY) * total
        if not self._future and account.seconds > SHORT_SECONDS and time.monotonic() > self._due:
            self._start(account)
        if self._total is None:
            # Every branch of a node is taken to be as large as the next, while the search is short.
            return account.fraction if account.seconds < SHORT_SECONDS else None
        return account.nodes / self._total if account.nodes < self._total else None

    def close(self) -> None:
        if self._sampler:
            self._sampler.stopped = True
        self._executor.shutdown(wait=False)

    def _start(self, account: Account) -> None:
        self._pause = min(LONGEST_PAUSE, 1.5 * self._pause)
        self._due, seconds = time.monotonic() + self._pause, DUTY * self._pause
        rate = account.nodes / account.seconds
        sampler = self._sampler = Sampler(self._worker, rate, account.shards)
        self._future = self._executor.submit(
            lambda: account.nodes + sampler.weigh(account.open, seconds)[0].value
        )
