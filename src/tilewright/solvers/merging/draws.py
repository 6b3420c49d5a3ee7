"""Uniform draws from merged states, as a candidate of `search`."""

from tilewright.model.model import Model
from tilewright.solvers.contract import ALONE, Events, Finished, Found, Loaded, Offer, Request
from tilewright.solvers.merging.counting import is_likely, merger_for
from tilewright.solvers.merging.drawing import draws
from tilewright.solvers.merging.layers import TooManyStates
from tilewright.solvers.search.family import why
from tilewright.solvers.search.options import MERGING
from tilewright.solvers.search.preparation import preparation_of


def refusal(model: Model, request: Request) -> str | None:
    return "only draws named tilings" if request.task != "sample" or request.distinct else None


def offer(model: Model, request: Request) -> Offer | None:
    """It runs alone, so that a seed gives the same draws on every machine."""
    is_promising = is_likely(preparation_of(model, request))
    return Offer(why(request), head_start=ALONE) if is_promising else None


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    if not merger_for(prepared, workers=1):
        yield Finished("limit")
        return
    yield Loaded(MERGING)
    try:
        drawn = draws(prepared.problem, request.limit or 1, request.seed, prepared.options.memory)
    except TooManyStates:
        yield Finished("limit")
        return
    yield Found(drawn)
    yield Finished()
