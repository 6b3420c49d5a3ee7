"""Pieces of two cells as a matching, where the cells fall into two sides as on a chessboard."""

from functools import partial
from importlib import metadata

import numpy as np
from scipy import sparse

from tilewright.model.model import Model
from tilewright.model.presolve.settle import binding_rows, reduced
from tilewright.solvers.contract import ALONE, Events, Finished, Found, Loaded, Offer, Request
from tilewright.solvers.outline import outline_of
from tilewright.stopping import in_time


def refusal(model: Model, request: Request) -> str | None:
    """It takes a model only if any largest matching is sure to be a right answer."""
    if cause := request.beyond(model, "first", "optimise"):
        return cause
    if not model.lattice or model.seams or model.overhangs or (model.pieces.areas != 2).any():
        return "takes only pieces of two cells"
    if request.options or binding_rows(model):
        return "takes no options, and only rules and constraints that fix or forbid"
    model, cells = reduced(model)[0], len(model.cells)
    required, least, most = model.lo[:cells] > 0, model.lo[cells:], model.hi[cells:]
    gains = [1] if model.costs is None else np.unique(model.costs) * (-1) ** (not model.maximising)
    even = len(gains) <= 1 and (
        required.all() or not (required.any() or min(gains, default=1) <= 0)
    )
    owed = cells // 2 if len(least) == 1 and required.all() else 0
    if not even or least.max() > owed or most.min() < cells // 2 or _sides(model) is None:
        return "needs a chequered board, equal costs, and counts that any matching keeps"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    is_large = outline_of(model, request).is_crowded
    return Offer("every piece has two cells", head_start=ALONE) if is_large else None


def run(model: Model, request: Request) -> Events:
    yield Loaded()
    columns = in_time(partial(_largest, model), request.stop)
    if columns is not None:
        yield Found(columns[None])
    yield Finished()


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}, scipy {metadata.version('scipy')}"


def _ends(model: Model) -> np.ndarray:
    return model.matrix.indices.reshape(-1, 3)[:, :2]


def _sides(model: Model) -> np.ndarray | None:
    """By cell, which of the two sides it is on; None if the graph is not bipartite.

    In the graph's double cover, a cell is joined to its own copy exactly if it has an odd cycle.
    """
    from scipy.sparse import csgraph  # slow to import, and every run of `auto` loads this module

    cells, ends = len(model.cells), _ends(model)
    links = ends.ravel(), ends[:, ::-1].ravel() + cells
    double = sparse.coo_array((np.ones(ends.size, dtype=bool), links), (2 * cells, 2 * cells))
    own, twin = csgraph.connected_components(double, directed=False)[1].reshape(2, -1)
    return None if (own == twin).any() else own > twin


def _largest(whole: Model) -> np.ndarray | None:
    """None if it leaves a cell bare that must be covered."""
    from scipy.sparse import csgraph

    model, kept = reduced(whole)
    cells, ends, sides = len(model.cells), _ends(model), _sides(model)
    assert sides is not None
    here, there = np.where(sides[ends[:, :1]], ends[:, ::-1], ends).T
    graph = sparse.csr_array((np.ones(len(here), dtype=bool), (here, there)), (cells, cells))
    partner = csgraph.maximum_bipartite_matching(graph, perm_type="column")
    chosen = np.flatnonzero(partner[here] == there)
    chosen = chosen[np.unique(here[chosen], return_index=True)[1]]
    return kept[chosen].astype(np.int32) if 2 * len(chosen) >= model.lo[:cells].sum() else None
