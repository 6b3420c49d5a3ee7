"""What `windows` does in its own process."""

import math
import sys
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from tilewright.model.costs import TRUSTED_SPREAD, Rounded, least_sum
from tilewright.model.model import Model
from tilewright.model.presolve.settle import binding_rows, reduced
from tilewright.solvers.answers import Bound, Solution, most_placed
from tilewright.solvers.child import Send
from tilewright.solvers.contract import Finished, Loaded, Partial, Request
from tilewright.stopping import Stopwatch

if TYPE_CHECKING:
    from tilewright.solvers.windows.packing import Packing

REPORT_SECONDS = 0.5


def work(send: Send, model: Model, costs: np.ndarray | None, request: Request) -> None:
    """`costs` are whole numbers, to be minimised."""
    from tilewright.solvers.windows.fill import fill
    from tilewright.solvers.windows.improve import improve

    fewer, kept = _reduced(model)
    rounded = None if costs is None else _rounded(model, costs, kept)
    packing = packing_for(fewer, None if rounded is None else -rounded.coarse, request)

    def send_bound() -> None:
        if rounded is not None and packing.bound < math.inf and not rounded.rest[len(kept) :].any():
            unseen = least_sum(rounded.rest, most_placed(model))
            send(Bound(unseen - rounded.unit * int(packing.bound)))

    if request.start is not None:
        packing.begin_with(np.flatnonzero(np.isin(kept, request.start)))
    send(Loaded())
    send_bound()
    is_solution = False
    for _ in _at_times(chain(fill(packing), improve(packing))):
        columns = kept[packing.chosen].astype(np.int32)
        values = packing.conditions.values if model.others else None
        if request.log:
            print(f"windows: {len(columns)} pieces placed, {packing.lack} lacking", file=sys.stderr)
        is_solution = not packing.lack
        if model.others and model.others.fault(columns, packing.conditions.values):
            is_solution = False
        send(Solution(columns, values) if is_solution else Partial(columns))
    send_bound()
    send(Finished("done" if packing.hopeless or (is_solution and packing.settled) else "limit"))


def packing_for(model: Model, gains: np.ndarray | None, request: Request) -> "Packing":
    from tilewright.solvers.backends import cpsat
    from tilewright.solvers.backends.bounds import bounded
    from tilewright.solvers.windows.packing import Packing

    packing = Packing(model, gains, request.seed)
    if model.others:
        packing.is_integral = cpsat.refusal(model, request) is None
        if packing.is_integral:  # CP-SAT needs the bounds that the rows imply
            programme, first = bounded(model.programme), model.variables
            packing.conditions.bound_variables(programme.lower[first:], programme.upper[first:])
    return packing


def _reduced(model: Model) -> tuple[Model, np.ndarray]:
    """Rows that only fix or forbid are settled beforehand. If the rows outweigh the rest of the
    matrix, some of them surely do more, and it would be costly to look."""
    if model.others or model.nonzeros > 2 * model.matrix.nnz or binding_rows(model):
        return model, np.arange(model.variables)
    return reduced(model)


def _rounded(model: Model, costs: np.ndarray, kept: np.ndarray) -> Rounded:
    """CP-SAT adds all costs up in 64 bits, and reports objectives as floats."""
    largest = min(2**60 // max(len(kept), 1), 2**50 // max(most_placed(model), 1))
    of_others = costs[max(model.variables, 1) :]
    if of_others.any():
        largest = min(largest, TRUSTED_SPREAD)
    return Rounded.of(np.r_[costs[kept], of_others], largest)


def _at_times(changes: Iterator[bool]) -> Iterator[None]:
    """After an urgent change, and at the end; else seldom, since each report is verified."""
    silence = Stopwatch()
    for urgent in changes:
        if urgent or silence.seconds > REPORT_SECONDS:
            yield
            silence.lap()
    yield
