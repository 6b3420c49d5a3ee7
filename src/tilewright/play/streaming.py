"""Slow work as a stream of JSON lines. It runs in a thread, and stops when nobody is listening."""

import asyncio
import contextvars
import json
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable

from tilewright.errors import TilewrightError, printable
from tilewright.play.game import Json
from tilewright.protocol import Event, Progress
from tilewright.tasks.hints.shapes import Hear

Work = Callable[[Hear], Iterable[Json]]
PULSE = 0.2


class Cancelled(Exception):
    pass


async def lines(work: Work, closing: Callable[[], bool]) -> AsyncIterator[str]:
    """The work's messages, with one of progress at every pulse; a fault ends it as `error`."""
    job, loop, over = _Job(work), asyncio.get_running_loop(), asyncio.Event()

    def run() -> None:
        try:
            job.run()
        finally:
            if not job.cancelled:
                loop.call_soon_threadsafe(over.set)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="play").start()
    waiting = asyncio.ensure_future(over.wait())
    try:
        going = {waiting}
        while going and not closing():
            _, going = await asyncio.wait(going, timeout=PULSE)
            ready = [job.messages.popleft() for _ in range(len(job.messages))]
            ready += [{"progress": job.fraction}] * bool(going)
            yield "".join(f"{json.dumps(message)}\n" for message in ready)
    finally:
        job.cancelled = True
        waiting.cancel()


class _Job:
    def __init__(self, work: Work) -> None:
        self._work = work
        self.messages: deque[Json] = deque()
        self.fraction: float | None = None
        self.cancelled = False

    def run(self) -> None:
        try:
            for message in self._work(self._hear):
                self.messages.append(message)
        except Cancelled:
            pass
        except TilewrightError as error:
            self.messages.append({"error": printable(str(error))})
        except Exception:
            self.messages.append({"error": "the search failed; the terminal has the details"})
            raise

    def _hear(self, event: Event) -> None:
        if self.cancelled:
            raise Cancelled
        if isinstance(event, Progress):
            self.fraction = event.fraction
