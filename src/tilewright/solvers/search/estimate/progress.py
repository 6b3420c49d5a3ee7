"""How much of a search is done and how long the rest will take, by sampling it now and then."""

from tilewright.solvers import cores
from tilewright.solvers.search.estimate.sampling import Sampler
from tilewright.solvers.search.worker import Worker
from tilewright.solvers.shards.schedule import Account
from tilewright.stopping import StopToken

SHORT_SECONDS = 10.0
"""Until a search has had this much processor time, its fraction takes all branches as equal."""
TIMED_SECONDS = 0.1
"""A search's speed is known after so long."""
ALONE_SECONDS = 3.0
"""A search without rivals is not sampled before this."""
LEAST_SAMPLE_SECONDS = 0.15
FIRST_PAUSE, LONGEST_PAUSE = 4.0, 60.0
DUTY = 0.02
"""The share of a long search's time that goes to sampling."""
MEMORY = 0.5
"""The weight of earlier samples beside a new one."""


class Forecaster:
    def __init__(self, worker: Worker, start: Account) -> None:
        self._worker, self._start = worker, start
        self._warm = start.shards + 2
        """The first turns are not timed, since they pay for imports and fresh memory."""
        self._total: float | None = None
        """The nodes of the whole tree, by the samples."""
        self._pause, self._due = FIRST_PAUSE, 0.0

    def fraction(self, account: Account) -> float | None:
        if account.seconds < SHORT_SECONDS:
            return account.fraction
        if self._total is None or account.nodes >= self._total:
            return None
        return account.nodes / self._total

    def seconds_left(self, account: Account, workers: int) -> float | None:
        """Samples, if that is due. None if unknown, or if the search may end at any node."""
        if account.shards <= self._warm:
            self._start = account
        worked = account.seconds - self._start.seconds
        if worked < TIMED_SECONDS:
            return None
        is_whole = self._worker.job.request.limit is None
        rate = (account.nodes - self._start.nodes) / worked
        first = ALONE_SECONDS if is_whole else SHORT_SECONDS
        if (worked / workers > first or (is_whole and cores.has_rivals())) and worked > self._due:
            self._sample(account, rate)
            self._pause = min(LONGEST_PAUSE, 1.5 * self._pause)
            self._due = worked + self._pause * workers
        if not is_whole:
            return None
        if self._total is None:
            return self._if_nearly_done(account, worked / workers)
        # A search that has outlasted its sample is likely to go on for a good while yet.
        left = self._total - account.nodes
        return (left / rate if left > 0 else worked / 2) / workers

    def _if_nearly_done(self, account: Account, worked: float) -> float | None:
        """Taking all branches as equal is rough, but good enough to see that the end is near.

        This keeps rivals out. Under side rows it is not given, since kernels then differ a
        hundredfold in how well the rows cut their search short.
        """
        if len(self._worker.job.sieve.lo):
            return None
        done = account.fraction - self._start.fraction
        left = worked * (1 - account.fraction) / done if done > 0 else None
        return left if left and left < SHORT_SECONDS else None

    def _sample(self, account: Account, rate: float) -> None:
        seconds = max(LEAST_SAMPLE_SECONDS, DUTY * self._pause)
        sampler = Sampler(self._worker, rate, account.shards)
        nodes, _ = sampler.weigh(account.open, seconds, StopToken(3 * seconds))
        total = account.nodes + nodes.value
        earlier = self._total if self._total and self._total > account.nodes else total
        self._total = MEMORY * earlier + (1 - MEMORY) * total
