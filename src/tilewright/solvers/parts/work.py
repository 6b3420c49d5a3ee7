"""What `parts` does in its own process.

1. Each small part is solved, with a limit on the effort. Each large one is bounded by its LP.
2. Parts that are still open are laid as their LPs suggest, and then improved a window at a time.
3. Each part that is still open is solved to the end.
"""

import math
import sys
from collections.abc import Iterator

import numpy as np

from tilewright.model.costs import step_of
from tilewright.model.model import Model
from tilewright.solvers.answers import Bound, Solution
from tilewright.solvers.child import Send
from tilewright.solvers.contract import Finished, Loaded, Request
from tilewright.solvers.parts.part import Part

SMALL_PART, FIRST_NODES = 4_000, 200
"""Up to so many placements, a part is first given so many nodes of branch and bound."""


def work(
    send: Send, model: Model, labels: np.ndarray, costs: np.ndarray | None, request: Request
) -> None:
    """`labels` gives each placement's part. `costs` are whole numbers, to be minimised."""
    costs = np.zeros(model.variables, dtype=np.int64) if costs is None else costs
    step = step_of(costs)
    costs = (costs // step).astype(np.int64)
    groups = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    parts = [Part(model, columns, costs, abs(request.seed) % 2**31) for columns in groups]
    send(Loaded())
    if _has_unmet_empty_row(model):
        send(Finished())
        return
    for _ in _progress(model, parts, costs, request):
        bound, cost = sum(part.bound for part in parts), sum(part.cost for part in parts)
        if request.log:
            print(f"parts: cost {step * cost}, bound {step * bound}", file=sys.stderr)
        if bound == math.inf:
            send(Finished())
            return
        send(Bound(step * int(bound)))
        if cost < math.inf:
            chosen = [part.chosen for part in parts if part.chosen is not None]
            send(Solution(np.concatenate(chosen).astype(np.int32)))
    send(Finished("done" if all(part.is_settled for part in parts) else "limit"))


def _has_unmet_empty_row(model: Model) -> bool:
    """A row without placements belongs to no part."""
    matrix, lo, hi = model.rows
    is_empty = np.bincount(matrix.indices, minlength=len(lo)) == 0
    return bool((is_empty & ((lo > 0) | (hi < 0))).any())


def _progress(
    model: Model, parts: list[Part], costs: np.ndarray, request: Request
) -> Iterator[None]:
    """Yields whenever there is news of the parts."""
    regrets = np.zeros(model.variables)
    for part in sorted(parts, key=lambda each: len(each.columns)):
        if len(part.columns) <= SMALL_PART:
            part.solve(FIRST_NODES)
        if not part.is_settled and request.task == "optimise":
            regrets[part.columns] = part.relax()
        if part.bound == math.inf:
            break
    yield
    if not all(part.is_settled for part in parts):
        from tilewright.solvers.parts.polish import polish

        yield from polish(model, parts, costs, regrets, request)
    for part in sorted(parts, key=lambda each: len(each.columns)):
        if not part.is_settled:
            part.solve()
            yield
