"""For rules that have variables of their own: list the tilings without them, and test each.

Such a rule can work its variables out from the placements, so no solver is needed for them. This
is quick where there are few tilings without the rule, and elsewhere the backends compete with it.
"""

from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tilewright.model import symmetry
from tilewright.model.model import Model, reencoded
from tilewright.solvers import scheduler
from tilewright.solvers.contract import Events, Finished, Found, Loaded, Offer, Progress, Request
from tilewright.solvers.search.family import FIRST_SECONDS

TAKES_VARIABLES = True
VALUES_AT_ONCE = 2**19


def refusal(model: Model, request: Request) -> str | None:
    if model.others is None or not model.others.has_witnesses:
        return "is only for rules with variables of their own"
    return request.beyond(model, "first", "list", "count", "optimise")


def offer(model: Model, request: Request) -> Offer:
    share = 2 if request.many else 0.5
    return Offer("it lists tilings fastest", share=share, head_start=FIRST_SECONDS)


def run(model: Model, request: Request) -> Events:
    stated = tuple(block for block in model.encoding.stated if block.terms is None)
    looser = replace(reencoded(model, replace(model.encoding, stated=stated)), objective=None)
    listing = replace(request, solver="search", task="list", limit=None, distinct=False, start=None)
    sieve = _Sieve(model, request)
    with closing(scheduler.run(looser, listing)) as events:
        for event in events:
            match event:
                case Found(batch):
                    yield from sieve.sift(batch)
                    if request.still_wanted(sieve.kept) == 0:
                        yield Finished()
                        return
                case Loaded():
                    yield event
                case Progress():
                    yield Progress(event.fraction, sieve.count)
                case Finished():
                    yield Finished(event.stop, sieve.count)


class _Sieve:
    def __init__(self, model: Model, request: Request) -> None:
        assert model.others
        self._model, self._others, self._request = model, model.others, request
        self.kept = 0
        self._only_counts = request.task == "count" and request.limit is None
        self._best: Fraction | None = None

    @property
    def count(self) -> int | None:
        return self.kept if self._only_counts else None

    def sift(self, batch: np.ndarray) -> Events:
        if self._request.distinct:
            batch = batch[symmetry.least(batch, symmetry.group(self._model))]
        step = max(1, VALUES_AT_ONCE // (self._others.size + len(self._others.lo)))
        for start in range(0, len(batch), step):
            part = batch[start : start + step]
            values = self._others.witnessed(part)
            found = Found(part, values).only(self._others.admit(part, values))
            if self._request.task == "optimise":
                found = found.only(self._improving(found))
            found = found.only(slice(self._request.still_wanted(self.kept)))
            self.kept += len(found.batch)
            if len(found.batch) and not self._only_counts:
                yield found
            yield Progress(count=self.count)

    def _improving(self, found: Found) -> list[int]:
        """Floats pick out the solutions that may be the best so far, and exact sums decide."""
        model, sign = self._model, 1 if self._model.maximising else -1
        assert model.costs is not None and found.values is not None
        placed = np.append(model.costs, 0)[found.batch]
        terms = sign * np.hstack([placed, found.values * self._others.costs])
        rough, error = terms.sum(axis=1) + sign * model.constant, 1e-9 * abs(terms).sum(axis=1)
        error += 1e-9 * abs(model.constant)
        is_close = rough + error >= (rough - error).max(initial=-np.inf)
        if self._best is not None:
            is_close &= rough + error >= float(self._best)
        better = []
        for row in np.flatnonzero(is_close).tolist():
            worth = sign * model.worth(found.batch[row], found.values[row])
            if self._best is None or worth > self._best:
                self._best, better = worth, [row]
        return better
