"""Reading a puzzle and building its model within a time limit."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from types import SimpleNamespace
from typing import TypeVar, cast

from tilewright.errors import CutShort
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.stopping import Stopped, StopToken, Stopwatch, in_time
from tilewright.tasks.result import Result

LEAST_SECONDS = 1.0
"""Reading gets this long under any limit, so that bad input is named as such."""

T = TypeVar("T")


def prepared(work: Callable[[], T], name: str, stop: StopToken) -> T:
    """What the work gives. If time runs out, CutShort's result knows only the puzzle's name."""
    watch = Stopwatch()
    try:
        with redirect_stdout(sys.stdout):  # a script that is left asleep would keep it redirected
            return in_time(work, stop.at_least(LEAST_SECONDS))
    except Stopped:
        unread = cast(AnyPuzzle, SimpleNamespace(name=name, cell_size=None))
        seconds = {"build": watch.seconds, "solve": 0.0}
        result = Result(unread, None, "limit", seconds=seconds, stop="time")
        raise CutShort(result.summary(), result) from None
