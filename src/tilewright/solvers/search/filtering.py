"""Counting without the side rows, for the sake of the symmetry that they spoil.

Every image of each solution is then tested against the rows. It pays unless the rows would have
cut the search short, so the kernels that keep the rows compete with it.
"""

from tilewright.model.model import Model
from tilewright.solvers.contract import Events, Offer, Request
from tilewright.solvers.search.family import tree_offer
from tilewright.solvers.search.forms import gentle
from tilewright.solvers.search.options import MERGING
from tilewright.solvers.search.preparation import preparation_of
from tilewright.solvers.search.tree import search


def refusal(model: Model, request: Request) -> str | None:
    return request.beyond(model, "count")


def offer(model: Model, request: Request) -> Offer | None:
    prepared = preparation_of(model, request)
    problem = prepared.problem
    most_are_allowed = 2 * problem.allowed.sum() > problem.columns
    if prepared.options.kernel == MERGING or not (problem.side and most_are_allowed):
        return None
    if gentle(prepared.stated) or prepared.hidden_group is None:  # any kernel filters gentle rows
        return None
    return tree_offer(model, request)._replace(head_start=0.1)


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    return search(prepared, request, prepared.likeliest, filtering=True)
