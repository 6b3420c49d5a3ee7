"""Where shards run: the protocol, and threads of this process."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from tilewright.solvers import cores
from tilewright.solvers.shards.shard import Shard


class Harvest(NamedTuple):
    """What one turn of work on a shard gave."""

    found: int
    solutions: np.ndarray
    """One a row; no rows if they are only counted."""
    rest: Shard | None
    nodes: int
    seconds: float
    """Processor time."""


Task = TypeVar("Task", contravariant=True)
Result = TypeVar("Result")


class Pool(Protocol[Task, Result]):
    """Runs `work(task, seconds)`, which works on a task, such as a shard, for about that long."""

    turn: float
    """The longest turn, in seconds. It bounds the work that a crash loses."""

    def width(self) -> int:
        """How many tasks can run at once just now."""

    def spare(self) -> int:
        """How many more may be submitted, to wait in a queue so that no worker falls idle."""

    def submit(self, task: Task, seconds: float) -> Future[Result]: ...

    def result(self, future: Future[Result]) -> Result: ...


class Threads(Generic[Task, Result]):
    turn = 0.4

    def __init__(self, work: Callable[[Task, float], Result], workers: int) -> None:
        self._work = work
        self._workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="tilewright-shard")
        self._submitted: list[Future[Result]] = []

    def width(self) -> int:
        return cores.usable(self._workers)

    def spare(self) -> int:
        """While other candidates hold some cores, an idle thread would start a spare task."""
        return 1 + self._workers // 4 if 1 < self._workers == self.width() else 0

    def submit(self, task: Task, seconds: float) -> Future[Result]:
        future = self._executor.submit(self._work, task, seconds)
        self._submitted = [each for each in self._submitted if not each.done()] + [future]
        return future

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        wait(self._submitted)
        yield

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
