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

from tilewright.errors import choose
from tilewright.model.model import Model
from tilewright.model.presolve.settle import binding_rows, reduced
from tilewright.solvers.answers import Answers
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Events, Finished, Loaded, Partial, Progress, Request

REPORT_SECONDS = 0.5


def refusal(model: Model, request: Request) -> str | None:
    """A window can keep to cells and counts, but not to rows that tie distant placements."""
    if cause := request.beyond(model, "first", "optimise"):
        return cause
    if not model.lattice or model.seams or binding_rows(model):
        return (
            "takes no edge puzzle or marked sides, "
            "and only rules and constraints that fix or forbid; use cpsat"
        )
    return None


def run(model: Model, request: Request) -> Events:
    for key in request.options:
        choose("windows option", key, [])
    answers = Answers(model, request)
    gains = None if answers.costs is None else -answers.sign * answers.costs
    with Child("windows", request.log) as child:
        child.start(_work, lambda: (model, gains, request))
        yield from answers.follow(child)
    yield answers.finished()


def version() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("tilewright", "ortools"))


def _work(send: Send, model: Model, gains: np.ndarray | None, request: Request) -> None:
    """The child's side. `gains` are the costs as something to maximise."""
    from tilewright.solvers.windows.fill import fill
    from tilewright.solvers.windows.improve import improve
    from tilewright.solvers.windows.packing import Packing

    fewer, kept = reduced(model)
    packing = Packing(fewer, None if gains is None else gains[kept], request.seed)
    if request.start is not None:
        packing.begin_with(np.flatnonzero(np.isin(kept, request.start)))
    sign = 1 if model.maximise else -1
    send(Loaded())
    send(Progress(bound=sign * packing.bound))
    for _ in _at_times(chain(fill(packing), improve(packing))):
        columns = kept[packing.chosen].astype(np.int32)
        if request.log:
            print(f"windows: {len(columns)} pieces placed, {packing.lack} lacking", file=sys.stderr)
        send(Partial(columns) if packing.lack else columns.tobytes())
    send(Progress(bound=sign * packing.bound))
    send(Finished("done" if packing.settled else "limit"))


def _at_times(changes: Iterator[bool]) -> Iterator[None]:
    """After an urgent change, and at the end; else seldom, since each report is verified."""
    told = time.monotonic()
    for urgent in changes:
        if urgent or time.monotonic() > told + REPORT_SECONDS:
            yield
            told = time.monotonic()
    yield
