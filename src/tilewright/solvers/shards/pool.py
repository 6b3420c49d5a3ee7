"""Where shards run: the protocol, and threads of this process."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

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

    def submit(self, task: Task, seconds: float) -> Future[Result]: ...

    def result(self, future: Future[Result]) -> Result: ...


class Threads(Generic[Task, Result]):
    turn = 0.4

    def __init__(self, work: Callable[[Task, float], Result], workers: int) -> None:
        self._work = work
        self._workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="tilewright-shard")

    def width(self) -> int:
        return self._workers

    def submit(self, task: Task, seconds: float) -> Future[Result]:
        return self._executor.submit(self._work, task, seconds)

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
