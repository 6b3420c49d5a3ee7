"""Parts of a model that share no row, such as the colours of a mosaic, solved apart and joined.

Branch and bound on the whole would search the product of the parts' trees, not their sum.
"""

from importlib import metadata

import numpy as np
from scipy import sparse

from tilewright.errors import choose
from tilewright.model.costs import TRUSTED_SPREAD, spread
from tilewright.model.model import Model
from tilewright.solvers.contract import Events, Offer, Request

SMALL_MODEL = 2_000
"""In placements. Up to this size, others have the answer before a process is started."""
LARGEST_SHARE = 0.9
"""If one part has more than this share of the placements, little is gained."""
HEAVIEST_WEIGHT = 1_000
"""HiGHS's tolerances could blur a row with larger weights."""
HEAD_START, PLACEMENTS_A_SECOND = 2, 5_000


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first", "optimise"):
        return cause
    if not model.lattice or model.seams:
        return "takes only pieces on a lattice, without marked sides; use highs"
    if request.solver == "auto":  # `offer` looks, once it has made the cheaper tests
        return None
    return _inexact(model)


def _inexact(model: Model) -> str | None:
    is_heavy = any(abs(b.rows.matrix.data).max(initial=0) > HEAVIEST_WEIGHT for b in model.blocks)
    if is_heavy or (model.costs is not None and spread(model.costs) > TRUSTED_SPREAD):
        return "takes only costs of up to 6 digits and weights of up to 1,000; use highs"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    if request.options or request.task != "optimise" or model.variables <= SMALL_MODEL:
        return None
    sizes = np.bincount(request.shared.once(part_of_columns, model))
    if sizes.max() > LARGEST_SHARE * model.variables or _inexact(model):
        return None
    why = f"the model falls into {len(sizes):,} parts that share no row"
    return Offer(why, share=4, head_start=HEAD_START + model.variables / PLACEMENTS_A_SECOND)


def run(model: Model, request: Request) -> Events:
    from tilewright.solvers.answers import Answers
    from tilewright.solvers.child import Child
    from tilewright.solvers.parts.work import work

    for key in request.options:
        choose("parts option", key, [])
    answers = Answers(model, request)
    with Child("parts", request.log) as child:
        labels = request.shared.once(part_of_columns, model)
        child.start(work, lambda: (model, labels, answers.costs, request))
        yield from answers.follow(child)
    yield answers.finished()


def version() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("tilewright", "highspy"))


def part_of_columns(model: Model) -> np.ndarray:
    """By placement, the number of its part. A count that no tiling can break links nothing."""
    from scipy.sparse import csgraph

    matrix, lo, hi = model.rows
    counts = slice(model.cell_rows, len(model.lo))
    links = np.ones(len(lo), dtype=bool)
    room = len(model.cells) // (1 if model.overhangs else model.pieces.areas)
    links[counts] = (lo[counts] > 0) | (hi[counts] < room)
    linking, width = matrix[links], model.variables
    nodes = width + linking.shape[0]
    starts = np.pad(linking.indptr, (0, linking.shape[0]), mode="edge")
    graph = sparse.csr_array((np.ones(linking.nnz), linking.indices + width, starts), (nodes,) * 2)
    labels = csgraph.connected_components(graph, directed=False)[1][:width]
    return np.unique(labels, return_inverse=True)[1]
