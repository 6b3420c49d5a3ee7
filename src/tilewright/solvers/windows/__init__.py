"""Large-neighbourhood search: a large region is filled, then improved, a window at a time.

It proves an optimum only by reaching its bound, or when a window has grown to the whole region;
that there is no tiling, only in the second way. Otherwise it gives up at last.
"""

import sys
import time
from collections.abc import Iterator
from importlib import metadata
from itertools import chain

import numpy as np

from tilewright.background import HEARTBEAT
from tilewright.errors import SolverUnavailable, choose
from tilewright.model.model import Model
from tilewright.puzzle.puzzle import Puzzle
from tilewright.solvers.account import Account
from tilewright.solvers.child import Child, Send
from tilewright.solvers.protocol import Events, Finished, Loaded, Partial, Progress, Request

REPORT_SECONDS = 0.5


def suits(model: Model) -> bool:
    """A window can keep to cells and counts, but not to rows that tie distant placements."""
    return isinstance(model.puzzle, Puzzle) and not len(model.side.lo)


def run(model: Model, request: Request) -> Events:
    if not suits(model):
        raise SolverUnavailable(
            "windows takes no edge puzzle, required symmetry or added constraint; use cpsat"
        )
    for key in request.options:
        choose("windows option", key, [])
    account = Account(model, request)
    gains = None if account.costs is None else -account.sign * account.costs
    with Child("windows", request.log) as child:
        child.start(_work, lambda: (model, gains, request))
        while account.stop is None and request.seconds_left:
            messages = child.receive(min(HEARTBEAT, request.seconds_left))
            yield from (message for message in messages if isinstance(message, Partial))
            yield from account.read([m for m in messages if not isinstance(m, Partial)])
    yield account.finished()


def version() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("tilewright", "ortools"))


def _work(send: Send, model: Model, gains: np.ndarray | None, request: Request) -> None:
    """The child's side. `gains` are the costs as something to maximise."""
    from tilewright.solvers.windows.board import Board
    from tilewright.solvers.windows.fill import fill
    from tilewright.solvers.windows.improve import improve

    board = Board(model, gains, request.seed)
    sign = 1 if model.maximise else -1
    send(Loaded())
    send(Progress(bound=sign * board.bound))
    for _ in _at_times(chain(fill(board), improve(board))):
        columns = board.chosen.astype(np.int32)
        if request.log:
            print(f"windows: {len(columns)} pieces placed, {board.lack} lacking", file=sys.stderr)
        send(Partial(columns) if board.lack else columns.tobytes())
    send(Progress(bound=sign * board.bound))
    send(Finished("done" if board.settled else "limit"))


def _at_times(changes: Iterator[bool]) -> Iterator[None]:
    """After an urgent change, and at the end; else seldom, since each report is verified."""
    told = time.monotonic()
    for urgent in changes:
        if urgent or time.monotonic() > told + REPORT_SECONDS:
            yield
            told = time.monotonic()
    yield
