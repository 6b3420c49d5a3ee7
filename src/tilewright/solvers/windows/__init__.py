"""Large-neighbourhood search: a large region is filled, then improved, a window at a time.

It proves an optimum only by reaching its bound, or when a window has grown to the whole region;
that there is no tiling, only in the second way. Otherwise it gives up at last.
"""

import sys
from collections.abc import Iterator
from importlib import metadata
from itertools import chain

import numpy as np

from tilewright.errors import choose
from tilewright.model.costs import Rounded, least_sum
from tilewright.model.model import Model
from tilewright.model.presolve.settle import binding_rows, reduced
from tilewright.solvers.answers import Answers, Bound, Solution, most_placed
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Events, Finished, Loaded, Offer, Partial, Request
from tilewright.solvers.outline import outline_of
from tilewright.stopping import Stopwatch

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


def offer(model: Model, request: Request) -> Offer | None:
    outline, why = outline_of(model, request), "parts of the region can be solved apart"
    if request.options:
        return None
    if request.task == "optimise":
        return Offer(why, after=0 if outline.is_crowded else 3)
    if outline.is_small or outline.is_jigsaw:
        return None
    return Offer(why, after=0.5 if outline.is_crowded else 1.5)


def run(model: Model, request: Request) -> Events:
    for key in request.options:
        choose("windows option", key, [])
    answers = Answers(model, request)
    with Child("windows", request.log) as child:
        child.start(_work, lambda: (model, answers.costs, request))
        yield from answers.follow(child)
    yield answers.finished()


def version() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("tilewright", "ortools"))


def _work(send: Send, model: Model, costs: np.ndarray | None, request: Request) -> None:
    """The child's side. `costs` are whole numbers, to be minimised."""
    from tilewright.solvers.windows.fill import fill
    from tilewright.solvers.windows.improve import improve
    from tilewright.solvers.windows.packing import Packing

    fewer, kept = reduced(model)
    most = most_placed(model)
    rounded = None
    if costs is not None:
        # CP-SAT adds all costs up in 64 bits, and reports objectives as floats.
        largest = min(2**60 // max(len(kept), 1), 2**50 // max(most, 1))
        rounded = Rounded.of(costs[kept], largest)
    packing = Packing(fewer, None if rounded is None else -rounded.coarse, request.seed)

    def send_bound() -> None:
        if rounded is not None:
            send(Bound(least_sum(rounded.rest, most) - rounded.unit * packing.bound))

    if request.start is not None:
        packing.begin_with(np.flatnonzero(np.isin(kept, request.start)))
    send(Loaded())
    send_bound()
    for _ in _at_times(chain(fill(packing), improve(packing))):
        columns = kept[packing.chosen].astype(np.int32)
        if request.log:
            print(f"windows: {len(columns)} pieces placed, {packing.lack} lacking", file=sys.stderr)
        send(Partial(columns) if packing.lack else Solution(columns))
    send_bound()
    send(Finished("done" if packing.settled else "limit"))


def _at_times(changes: Iterator[bool]) -> Iterator[None]:
    """After an urgent change, and at the end; else seldom, since each report is verified."""
    silence = Stopwatch()
    for urgent in changes:
        if urgent or silence.seconds > REPORT_SECONDS:
            yield
            silence.lap()
    yield
