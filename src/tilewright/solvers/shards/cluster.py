"""Running shards on a Dask cluster. Workers need tilewright installed, and no shared files."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic

from tilewright.errors import InputError, SolverFailed, SolverUnavailable, printable, quoted
from tilewright.solvers.shards.pool import Result, Task
from tilewright.stopping import StopToken, Stopwatch

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10


def connect(address: str, stop: StopToken) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise SolverUnavailable(
            "--scheduler needs Dask; run: pip install 'dask[distributed]' "
            "(the extra tilewright[cluster])"
        ) from None
    try:
        patience = max(1.0, min(CONNECT_SECONDS, stop.seconds_left))
        return Client(address, timeout=patience, set_as_default=False)
    except (OSError, ValueError) as error:
        stop.check()
        raise InputError(f"no Dask scheduler at {quoted(address)}: {_line(error)}") from None


class Cluster(Generic[Task, Result]):
    """A pool whose work, tasks and results are pickled."""

    turn = 3.0

    def __init__(self, client: "Client", work: Callable[[Task, float], Result]) -> None:
        self._client = client
        self._name = f"the Dask scheduler at {quoted(client.scheduler.address)}"
        # The result of a task, unlike scattered data, is made again when its worker is lost.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self._work = self._client.submit(_held, work, pure=False)
        self._executor = self._client.get_executor(pure=False)
        self._width = 0
        self._since_asked: Stopwatch | None = None

    def width(self) -> int:
        if self._client.status != "running":
            raise SolverFailed(f"{self._name} was lost")
        if self._since_asked is None or self._since_asked.seconds > 1:
            self._since_asked = Stopwatch()
            # Asked without waiting, since a scheduler that has gone does not answer.
            assert self._client.loop
            self._client.loop.add_callback(self._count_threads)
        return self._width

    def spare(self) -> int:
        return 0 if self._width == 1 else 1 + self._width // 4

    async def _count_threads(self) -> None:
        try:
            self._width = sum((await self._client.nthreads()).values())
        except (OSError, AttributeError):
            self._width = 0

    def submit(self, task: Task, seconds: float) -> Future[Result]:
        with self._failures():
            return self._executor.submit(_Turn(task, seconds), self._work)

    def result(self, future: Future[Result]) -> Result:
        with self._failures():
            return future.result()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except CancelledError:
            raise SolverFailed(f"{self._name} was lost") from None
        except Exception as error:
            raise SolverFailed(f"a shard failed on {self._name}: {_line(error)}") from error


class _Turn:
    """A task in a wrapper that Dask does not search for keys."""

    def __init__(self, task: object, seconds: float) -> None:
        self._arguments = task, seconds

    def __call__(self, work: Callable[..., Any]) -> Any:
        return work(*self._arguments)


def _held(work: object) -> object:
    return work


def _line(error: BaseException) -> str:
    return printable(str(error).partition("\n")[0] or type(error).__name__)
