"""Progress on standard error, once work has lasted a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from tilewright.solvers.contract import Chosen, Event, Loaded, Progress
from tilewright.stopping import Stopwatch

if TYPE_CHECKING:
    from rich.status import Status

QUIET_SECONDS = 1.5
LOGGED_EVERY = 15


@contextmanager
def display(live: bool = True) -> Iterator[Callable[[Event], None]]:
    """A line that updates in place on a terminal; elsewhere, or if not `live`, a line at times."""
    with ExitStack() as stack:
        yield _Display(stack, live and sys.stderr.isatty()).hear


class _Display:
    def __init__(self, stack: ExitStack, live: bool) -> None:
        self._stack, self._live = stack, live
        self._watch, self._logged = Stopwatch(), 0.0
        self._first: tuple[float, float] | None = None
        self._told: set[Chosen] = set()
        self._status: Status | None = None

    def hear(self, event: Event) -> None:
        if isinstance(event, Chosen) and event not in self._told:
            self._told.add(event)
            print(f"auto picked {event.solver}: {event.why}", file=sys.stderr)
        if isinstance(event, Chosen | Loaded):
            self._first = None
        if not isinstance(event, Progress):
            return
        now, line = self._watch.seconds, self._line(event)
        if self._live and now > QUIET_SECONDS:
            self._show(line)
        elif now - self._logged > LOGGED_EVERY:
            self._logged = now
            print(line, file=sys.stderr, flush=True)

    def _show(self, line: str) -> None:
        from rich.console import Console
        from rich.text import Text

        if self._status is None:
            self._status = self._stack.enter_context(Console(stderr=True).status(""))
        self._status.update(Text(line))

    def _line(self, event: Progress) -> str:
        now = self._watch.seconds
        parts = [_clock(now)]
        if event.fraction is not None:
            parts.append(f"{event.fraction:.1%} done")
            # A resumed run starts part of the way along.
            then, done = self._first = self._first or (now, event.fraction)
            if event.fraction > done:
                parts.append(
                    f"{_clock((now - then) * (1 - event.fraction) / (event.fraction - done))} left"
                )
        if event.count is not None:
            parts.append(f"{Decimal(event.count):,} so far")
        if event.bound is not None:
            parts.append(f"bound {event.bound:.15g}")
        return ", ".join(filter(None, [*parts, event.note]))


def _clock(seconds: float) -> str:
    years = seconds / 31_557_600
    return f"{years:.2g} years" if years > 1 else str(timedelta(seconds=round(seconds)))
