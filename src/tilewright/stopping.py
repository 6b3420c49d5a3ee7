"""Waiting for slow work, such as loading or compiling, while hearing time limits and Ctrl-C."""

import math
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

HEARTBEAT = 0.2
"""The most seconds between signs of life."""

T = TypeVar("T")
Beat = TypeVar("Beat")

_unwanted: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)


class OutOfTime(BaseException):
    """The deadline passed first. Like Ctrl-C, it is no fault for a model script to catch."""


def awaiting(work: Callable[[], T], deadline: float, beat: Beat) -> Generator[Beat, None, T]:
    """Do the work in a thread, and yield `beat` now and then until it ends.

    A thread that is given up ends at its next `stop_if_unwanted`, or with the process.
    """
    future: Future[T] = Future()
    unwanted = threading.Event()

    def settle() -> None:
        _unwanted.set(unwanted)
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=[settle], daemon=True).start()
    try:
        while not wait([future], min(HEARTBEAT, max(0.0, deadline - time.monotonic()))).done:
            if time.monotonic() >= deadline:
                raise OutOfTime
            yield beat
    finally:
        unwanted.set()
    return future.result()


def in_time(work: Callable[[], T], deadline: float) -> T:
    """What the work gives, or else OutOfTime."""
    if deadline == math.inf:
        return work()
    waiting = awaiting(work, deadline, None)
    try:
        while True:
            next(waiting)
    except StopIteration as ended:
        return ended.value


def stop_if_unwanted() -> None:
    """Long loops call this, so that work which nobody waits for does not go on."""
    if (unwanted := _unwanted.get()) and unwanted.is_set():
        raise OutOfTime
