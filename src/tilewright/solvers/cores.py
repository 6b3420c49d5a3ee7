"""The `--workers` cores, as the candidates that share them see it.

The scheduler says how many cores each candidate may use. A candidate obeys when it yields
`Progress` or calls `give_way`, and takes cores only after others have given them up. So no more
than `--workers` are ever at work. Outside the scheduler, nothing here waits.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar

from tilewright.stopping import HEARTBEAT, StopToken, stop_if_unwanted

Pause = Callable[[], AbstractContextManager[object]]


class Cores:
    """Those that no candidate holds."""

    def __init__(self, count: int) -> None:
        self.free = count
        self.changed = threading.Condition()

    def announce(self) -> None:
        """Wake the candidates that wait, after a change to their allowances or tokens."""
        with self.changed:
            self.changed.notify_all()


class Allowance:
    """One candidate's part of the cores. It needs `least` of them to work at all."""

    def __init__(self, cores: Cores, least: int, token: StopToken) -> None:
        self._cores, self._token, self.least = cores, token, least
        self.allowed = 0
        """Set by the scheduler."""
        self.has_rivals = False
        """Set by the scheduler."""
        self.held = 0
        self.pauses: list[Pause] = []

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Around all the work of the candidate's thread."""
        _current.set(self)
        try:
            yield
        finally:
            self._keep(0)

    def obey(self) -> None:
        """Hold as many cores as are allowed. With none, wait for a turn or for the token."""
        allowed = self.allowed
        if allowed >= max(1, self.held):
            if allowed > self.held:
                self._take()
            return
        with ExitStack() as paused:
            for pause in self.pauses:
                paused.enter_context(pause())
            self._keep(allowed)
            self._take()

    def _keep(self, count: int) -> None:
        with self._cores.changed:
            self._cores.free += self.held - count
            self.held = count
            self._cores.changed.notify_all()

    def _take(self) -> None:
        cores = self._cores
        with cores.changed:
            while not self.held and min(self.allowed, cores.free) < self.least:
                if self._token.fired:
                    return
                cores.changed.wait(HEARTBEAT)
            more = max(0, min(self.allowed - self.held, cores.free))
            cores.free -= more
            self.held += more


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def give_way() -> None:
    """Wait here while other candidates have their turn, and raise `Stopped` if the run is over.

    It is for long loops that cannot yield. Do not call it while holding a lock, as inside a
    `cached_property`: `stop_if_unwanted` is safe there.
    """
    if allowance := _current.get():
        allowance.obey()
    stop_if_unwanted()


def must_give_way() -> bool:
    """Whether the calling candidate's turn is over, so that it should cut a wait short."""
    allowance = _current.get()
    return bool(allowance and allowance.allowed < allowance.held)


def usable(workers: int) -> int:
    """How many of its `workers` threads the calling candidate may keep busy just now."""
    allowance = _current.get()
    return max(1, min(workers, allowance.held)) if allowance else workers


def has_rivals() -> bool:
    """Whether other candidates compete with the calling one just now."""
    allowance = _current.get()
    return bool(allowance and allowance.has_rivals)


@contextmanager
def paused_by(pause: Pause) -> Iterator[None]:
    """For threads or a process that work for the calling candidate. Whenever it must give up
    cores, it does so inside `with pause():`, which has to bring them to rest."""
    allowance = _current.get()
    pauses = allowance.pauses if allowance else []
    pauses.append(pause)
    try:
        yield
    finally:
        pauses.remove(pause)
