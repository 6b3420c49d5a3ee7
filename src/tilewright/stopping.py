"""How work is stopped: by a time limit, by Ctrl-C, or because nobody wants its result any more.

A `StopToken` stands for all three. Work runs under a token, and its long loops call
`stop_if_unwanted()`, which raises `Stopped` once the token has fired. Whoever starts a thread
waits for it to end, so nothing works on after a call has returned.

This is the only module that reads the clock.
"""

import atexit
import ctypes
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Any, Generic, TypeVar

HEARTBEAT = 0.2
"""The most seconds between signs of life."""
POLL_SECONDS = 0.02
"""How often a thread that waits looks at its token."""
ASLEEP_SECONDS = 0.5
"""A thread that takes no processor time for this long is asleep, or waits for input."""

T = TypeVar("T")


class Stopped(BaseException):
    """The work's token has fired. Like Ctrl-C, this is no error for a model script to catch."""


class StopToken:
    """Fires after so many seconds, when it is cancelled, or when its parent fires."""

    def __init__(self, seconds: float | None = None, parent: "StopToken | None" = None) -> None:
        own = math.inf if seconds is None else time.monotonic() + seconds
        self._deadline: float = min(own, parent._deadline) if parent else own
        self._parent = parent
        self._cancelled = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has another clock, so it is told how much time is left."""
        return StopToken, (self.seconds_left,)

    @property
    def seconds_left(self) -> float:
        """0 once the token has fired, whatever the cause."""
        return 0.0 if self._is_cancelled() else max(0.0, self._deadline - time.monotonic())

    @property
    def fired(self) -> bool:
        return self._is_cancelled() or time.monotonic() >= self._deadline

    @property
    def timed_out(self) -> bool:
        return time.monotonic() >= self._deadline

    def _is_cancelled(self) -> bool:
        return self._cancelled or (self._parent is not None and self._parent._is_cancelled())

    def cancel(self) -> None:
        """Fire now. Any thread may call this."""
        self._cancelled = True

    def check(self) -> None:
        """Raise `Stopped` if the token has fired."""
        if self.fired:
            raise Stopped

    def within(self, seconds: float | None = None) -> "StopToken":
        """A token for a part of the work, which may be stopped sooner and by itself."""
        return StopToken(seconds, self)

    def extended(self, seconds: float) -> "StopToken":
        """A token whose time limit comes so many seconds after this one's."""
        later = StopToken(parent=self)
        later._deadline = self._deadline + seconds
        return later

    def at_least(self, seconds: float) -> "StopToken":
        """A token whose time limit is this one's, or so many seconds from now if that is later."""
        return self.extended(max(0.0, time.monotonic() + seconds - self._deadline))

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make this the token that `stop_if_unwanted` looks at. Do not yield inside the block."""
        before = _current.set(self)
        try:
            yield
        finally:
            _current.reset(before)


_current: ContextVar[StopToken | None] = ContextVar("token", default=None)


def stop_after(seconds: float | None) -> StopToken:
    """A token with this time limit, which also fires if the work that asks for it is stopped."""
    return StopToken(seconds, _current.get())


def stop_if_unwanted() -> None:
    """Raise `Stopped` if the work under way is to stop. Every long loop calls this."""
    if token := _current.get():
        token.check()


def time_has_run_out() -> bool:
    """Whether the work under way is past a time limit, as opposed to being cancelled."""
    token = _current.get()
    return token is not None and token.timed_out


class Stopwatch:
    """Measures time, for reports and for things that are done now and then."""

    def __init__(self) -> None:
        self._start = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._start

    def lap(self) -> float:
        """The seconds so far. The watch starts again from 0."""
        before, self._start = self._start, time.perf_counter()
        return self._start - before


def processor_seconds() -> float:
    """The processor time that the calling thread has used."""
    return time.thread_time()


def process_seconds(children: bool = False) -> float:
    """The processor time of all this process's threads; and perhaps of its ended `children`."""
    if not children:
        return time.process_time()
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


class Background(Generic[T]):
    """Work in a thread, under a token of its own. Whoever starts it must call `close`."""

    def __init__(self, work: Callable[[], T], token: StopToken, name: str) -> None:
        self.token = token
        self._outcome: Future[T] = Future()
        self._working = False
        self._changing = threading.Lock()
        # As a daemon it cannot hold up the exit before `_close_all` has told it to stop.
        self._thread = threading.Thread(
            target=copy_context().run, args=(self._run, work), name=name, daemon=True
        )
        _open.add(self)
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        _current.set(self.token)
        try:
            try:
                self._working = True
                value = work()
            finally:
                with self._changing:
                    self._working = False
            self._outcome.set_result(value)
        except BaseException as error:
            self._outcome.set_exception(error)

    def wait(self, seconds: float) -> bool:
        """Returns whether the work has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def result(self) -> T:
        return self._outcome.result()

    def close(self) -> None:
        """Stop the work at its next look at the token, and wait for that."""
        self.token.cancel()
        if self in _open:
            self._thread.join()
            _open.discard(self)

    def abort(self) -> None:
        """Stop work that may never look at its token, by raising `Stopped` in its thread.

        Python raises it between two instructions, so a call of compiled code is waited for. A
        thread that sleeps or waits for input is not: it does no work, and ends when it wakes.
        """
        self.token.cancel()
        while True:
            self._raise_stopped()
            used = time.process_time()
            if self.wait(ASLEEP_SECONDS) or time.process_time() - used < ASLEEP_SECONDS / 100:
                break
        _open.discard(self)

    def _raise_stopped(self) -> None:
        with self._changing:
            if self._working and not _is_importing(self._thread):
                thread, error = ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(Stopped)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


_open: set[Background[Any]] = set()


@contextmanager
def closed_at_exit(generator: Generator[T, None, None]) -> Iterator[Generator[T, None, None]]:
    """If the program ends first, close the generator while threads can still be joined.

    Left alone, Python closes it later in its shutdown, where 3.14 raises PythonFinalizationError.
    """

    def close() -> None:
        with suppress(ValueError):  # a daemon thread is running it
            generator.close()

    atexit.register(close)
    try:
        yield generator
    finally:
        atexit.unregister(close)


@atexit.register
def _close_all() -> None:
    """A program may end without closing a generator of tilings. A thread that is still in
    compiled code when Python shuts down would abort the process."""
    for background in list(_open):
        background.close()


def _is_importing(thread: threading.Thread) -> bool:
    """A library whose import is cut short may be broken for the rest of the program."""
    frame = sys._current_frames().get(thread.ident or 0)
    while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


def in_time(work: Callable[[], T], token: StopToken) -> T:
    """What the work gives, or else `Stopped`, even if the work never looks at the token.

    This is for a user's model script, and for other work that changes nothing outside itself.
    """
    if token.seconds_left == math.inf:
        with token.applied():
            return work()
    background = Background(work, token.within(), "tilewright-reading")
    try:
        while not background.wait(POLL_SECONDS):
            token.check()
    finally:
        background.abort()
    return background.result()
