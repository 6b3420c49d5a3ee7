"""Optimising over merged states, as a candidate of `search`."""

from tilewright.model.model import Model
from tilewright.solvers.contract import Events, Offer, Request
from tilewright.solvers.merging.best_path import best
from tilewright.solvers.outline import outline_of
from tilewright.solvers.search import family
from tilewright.solvers.search.preparation import preparation_of


def refusal(model: Model, request: Request) -> str | None:
    if request.task != "optimise":
        return "only optimises"
    if request.options and request.solver == "auto":
        return "leaves options to a backend"
    return family.refusal(model, request)


def offer(model: Model, request: Request) -> Offer:
    why = "partial tilings that end alike can be merged"
    if outline_of(model, request).is_crowded:
        return Offer(why, after=1.5)
    return Offer(why, head_start=0.3)


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    return best(model, prepared.problem, prepared.options.memory)
