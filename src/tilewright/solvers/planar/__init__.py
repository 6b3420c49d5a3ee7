"""Pieces of two cells on a planar board: exact counts and uniform draws, by Kasteleyn's method.

A tiling is a perfect matching of the graph that has a vertex for each cell and an edge for each
placement. If that graph is planar, a determinant counts the matchings. Holes do no harm.
"""

import random
from importlib import metadata

import numpy as np

from tilewright.model.model import Model
from tilewright.solvers.contract import ALONE, Events, Finished, Found, Loaded, Offer, Request
from tilewright.solvers.planar.graph import Graph, graph_of

FEW_CELLS = 150
"""Up to this many, merged states give many draws sooner."""


def refusal(model: Model, request: Request) -> str | None:
    if request.task not in ("count", "sample"):
        return "only counts tilings and draws them at random"
    if request.distinct or request.for_one_solver:
        return "takes no distinct, options, checkpoint or scheduler; use search"
    if model.overhangs:
        return "takes no overhang; use search"
    loose = model.pieces.areas[~model.pieces.pinned]
    if not model.lattice or (loose != 2).any() or model.seams:
        return "takes only pieces of two cells, without labels on their sides"
    graph = request.shared.once(graph_of, model)
    return graph if isinstance(graph, str) else None


def offer(model: Model, request: Request) -> Offer | None:
    if request.task == "sample" and len(model.cells) <= FEW_CELLS:
        return None
    return Offer("every piece has two cells, and the board is planar", head_start=ALONE)


def run(model: Model, request: Request) -> Events:
    # These import FLINT, which other puzzles should not wait for.
    from tilewright.solvers.planar import counting, drawing

    graph = request.shared.once(graph_of, model)
    assert isinstance(graph, Graph)
    yield Loaded()
    if request.task == "count":
        count = yield from counting.count(graph)
        yield Finished(count=count)
        return
    if counting.has_matching(graph):
        chance = random.Random(request.seed)
        for _ in range(request.limit or 1):
            pairs = yield from drawing.draw(graph, chance)
            columns = [chance.choice(graph.columns[pair]) for pair in pairs]
            yield Found(np.array([graph.fixed + columns], dtype=np.int32))
    yield Finished()


def version() -> str:
    flint = metadata.version("python-flint")
    return f"tilewright {metadata.version('tilewright')}, python-flint {flint}"
