"""Slow work as a stream of JSON lines. It runs in a thread, and stops when nobody is listening."""

import asyncio
import contextvars
import json
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from tilewright.errors import TilewrightError, hearing_warnings, printable
from tilewright.play.game import Json
from tilewright.solvers.contract import Event, Progress
from tilewright.stopping import Background, Stopped, StopToken

Work = Callable[["StreamedWork"], Iterable[Json]]
PULSE = 0.2
T = TypeVar("T")


class Cancelled(Exception):
    pass


async def lines(work: Work, closing: Callable[[], bool]) -> AsyncIterator[str]:
    """The work's messages, with one of progress at every pulse.

    The last is `done`, or else `error`. A stream that ends with neither was cut short.
    """
    loop, news = asyncio.get_running_loop(), asyncio.Event()
    job = StreamedWork(work, lambda: loop.call_soon_threadsafe(news.set))
    threading.Thread(target=contextvars.copy_context().run, args=(job.run,), name="play").start()
    try:
        going = True
        while going and not closing():
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), PULSE)
            news.clear()
            going = not job.over.is_set()
            ready = [job.messages.popleft() for _ in range(len(job.messages))]
            if going and not ready:
                ready.append({"progress": job.fraction, "note": job.note})
            yield "".join(f"{json.dumps(message)}\n" for message in ready)
    finally:
        job.stop.cancel()


async def unless_left(work: Callable[[], T], left: Callable[[], Awaitable[bool]]) -> T:
    """What the work gives. It is given up, with Cancelled, once nobody waits for it."""

    background = Background(work, StopToken(), "tilewright-play")
    try:
        while not await run_in_threadpool(background.wait, PULSE):
            if await left():
                raise Cancelled
    finally:
        background.token.cancel()
        await run_in_threadpool(background.close)
    return background.result()


class StreamedWork:
    def __init__(self, work: Work, wake: Callable[[], object]) -> None:
        self._work, self._wake = work, wake
        self.messages: deque[Json] = deque()
        self.fraction: float | None = None
        self.note = ""
        self.stop = StopToken()
        self.over = threading.Event()

    def run(self) -> None:
        try:
            with self.stop.applied(), hearing_warnings(lambda text: self.tell({"warning": text})):
                for message in self._work(self):
                    self.tell(message)
            self.tell({"done": True})
        except Stopped:
            pass
        except TilewrightError as error:
            self.messages.append({"error": printable(str(error))})
        except Exception:
            self.messages.append({"error": "the search failed; the terminal has the details"})
            raise
        finally:
            self.over.set()
            if not self.stop.fired:
                self._wake()

    def tell(self, message: Json) -> None:
        self.stop.check()
        self.messages.append(message)
        self._wake()

    def hear(self, event: Event) -> None:
        self.stop.check()
        if isinstance(event, Progress):
            self.fraction, self.note = event.fraction, event.note
