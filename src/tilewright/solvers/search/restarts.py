"""Some short searches for one tiling, each with a new seed.

Where tilings abound, a search mostly finds one almost without a step back, or else is lost for
very long below an early mistake.
"""

from tilewright.model.model import Model
from tilewright.solvers.contract import (
    Effort,
    Events,
    Finished,
    Found,
    Loaded,
    Offer,
    Progress,
    Request,
)
from tilewright.solvers.search.family import tree_offer
from tilewright.solvers.search.forms import form_for, method
from tilewright.solvers.search.glance import ROOT, enough
from tilewright.solvers.search.preparation import preparation_of

TAKES_COLOURS = True
KERNEL, RESTARTS = "sparse", 16
MOST_PIECES, MOST_ENTRIES = 2_000, 1_000_000


def refusal(model: Model, request: Request) -> str | None:
    return request.beyond(model, "first")


def offer(model: Model, request: Request) -> Offer | None:
    prepared = preparation_of(model, request)
    problem = prepared.problem
    if prepared.options.kernel or problem.longest > MOST_PIECES or problem.cover.nnz > MOST_ENTRIES:
        return None
    if not prepared.plentiful or prepared.likeliest != KERNEL:
        return None
    return tree_offer(model, request)._replace(workers=1)


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    form = form_for(KERNEL, prepared.problem)
    assert form
    nodes = 4 * prepared.problem.longest + 1000
    searched = 0
    for attempt, budget in enumerate([RESTARTS * nodes] + [nodes] * RESTARTS):
        outcome = method(KERNEL).load(form, request.seed + attempt).run(ROOT, budget, 1)
        assert outcome
        if attempt == 0:
            yield Loaded(KERNEL)
        searched += outcome.nodes
        yield Effort(searched)
        if (found := enough(prepared, form, outcome)) is not None:
            if len(found):
                yield Found(found[:1])
            yield Finished()
            return
        yield Progress()
    yield Finished("limit")
