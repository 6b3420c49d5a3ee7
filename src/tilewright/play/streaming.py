"""Slow work as a stream of JSON lines. It runs in a thread, and stops when nobody is listening."""

import asyncio
import contextvars
import json
import math
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from tilewright.errors import TilewrightError, hearing_warnings, printable
from tilewright.play.game import Json
from tilewright.solvers.contract import Event, Progress
from tilewright.stopping import OutOfTime, awaiting

Work = Callable[["Job"], Iterable[Json]]
PULSE = 0.2
T = TypeVar("T")


class Cancelled(Exception):
    pass


async def lines(work: Work, closing: Callable[[], bool]) -> AsyncIterator[str]:
    """The work's messages, with one of progress at every pulse.

    The last is `done`, or else `error`. A stream that ends with neither was cut short.
    """
    loop, news = asyncio.get_running_loop(), asyncio.Event()
    job = Job(work, lambda: loop.call_soon_threadsafe(news.set))
    threading.Thread(target=contextvars.copy_context().run, args=(job.run,), name="play").start()
    try:
        going = True
        while going and not closing():
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), PULSE)
            news.clear()
            going = not job.over.is_set()
            ready = [job.messages.popleft() for _ in range(len(job.messages))]
            ready += [{"progress": job.fraction, "note": job.note}] * (going and not ready)
            yield "".join(f"{json.dumps(message)}\n" for message in ready)
    finally:
        job.cancelled = True


async def unless_left(work: Callable[[], T], left: Callable[[], Awaitable[bool]]) -> T:
    """What the work gives. It is given up, with Cancelled, once nobody waits for it."""

    def step() -> list[T]:
        try:
            next(waiting)
        except StopIteration as ended:
            return [ended.value]
        return []

    waiting = awaiting(work, math.inf, None)
    try:
        while not (given := await run_in_threadpool(step)):
            if await left():
                raise Cancelled
    finally:
        waiting.close()
    return given[0]


class Job:
    def __init__(self, work: Work, wake: Callable[[], object]) -> None:
        self._work, self._wake = work, wake
        self.messages: deque[Json] = deque()
        self.fraction: float | None = None
        self.note = ""
        self.cancelled = False
        self.over = threading.Event()

    def run(self) -> None:
        """Giving up the wait also stops the work that hears no events, such as building a model."""
        waiting = awaiting(self._do, math.inf, None)
        for _ in waiting:
            if self.cancelled:
                waiting.close()
        self.over.wait()  # so that a solver's processes end before the server does

    def _do(self) -> None:
        try:
            with hearing_warnings(lambda text: self.messages.append({"warning": text})):
                for message in self._work(self):
                    self.tell(message)
            self.tell({"done": True})
        except (Cancelled, OutOfTime):
            pass
        except TilewrightError as error:
            self.messages.append({"error": printable(str(error))})
        except Exception:
            self.messages.append({"error": "the search failed; the terminal has the details"})
            raise
        finally:
            self.over.set()
            if not self.cancelled:
                self._wake()

    def tell(self, message: Json) -> None:
        if self.cancelled:
            raise Cancelled
        self.messages.append(message)
        self._wake()

    def hear(self, event: Event) -> None:
        if self.cancelled:
            raise Cancelled
        if isinstance(event, Progress):
            self.fraction, self.note = event.fraction, event.note
