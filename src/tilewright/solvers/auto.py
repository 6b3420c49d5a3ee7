"""The solver `auto`: which solvers are candidates, judged from the model's structure alone."""

from importlib import metadata

import numpy as np

from tilewright.model.model import Model
from tilewright.solvers import registry
from tilewright.solvers.contract import Events, Request
from tilewright.solvers.turns import PROOF, Candidate, in_turns

FEW_PIECES = 16
"""A tiling with no more pieces is searched out in moments."""
MANY_PIECES = 50
"""With this many different ones, the search tree is seldom within reach."""
CROWD = 100
"""With this many, no exhaustive method is likely to end before windows would."""
SMALL_MODEL = 3_000
"""Up to this many variables CP-SAT closes a gap sooner; beyond, HiGHS has the better bounds."""
HUGE_MODEL = 10_000_000
"""In non-zeros. Merely setting up a search takes long, and much memory."""


DIRECT = Candidate("construct", "the board is a square with one hole")


def refusal(model: Model, request: Request) -> str | None:
    """Some solver takes whatever makes sense."""
    return None


def run(model: Model, request: Request) -> Events:
    def takes(each: Candidate) -> bool:
        return each is PROOF or not registry.solver(each.solver).refusal(model, request)

    candidates = [DIRECT] if takes(DIRECT) else list(filter(takes, _candidates(model, request)))
    if request.options or request.checkpoint or request.scheduler:  # these are one solver's own
        own = [each for each in candidates if each.solver in _owners(model, request)]
        candidates = own[:1]
    return in_turns(candidates, model, request)


def version() -> str:
    return metadata.version("tilewright")


def _owners(model: Model, request: Request) -> tuple[str, ...]:
    if request.task == "optimise":
        return ("cpsat" if model.variables <= SMALL_MODEL else "highs",)
    return ("search",) if request.options else ("search", "guided")


def _candidates(model: Model, request: Request) -> list[Candidate]:
    search = Candidate("search", "the model is an exact cover")
    if request.many:
        return [search._replace(why="it lists and counts fastest")]
    pieces, kinds, slack = _outline(model)
    windows = Candidate("windows", "parts of the region can be solved apart", 0.5, beside=True)
    cpsat = Candidate("cpsat", "it learns from dead ends", 10, beside=True)
    if pieces >= CROWD and not registry.solver("matching").refusal(model, request):
        return [Candidate("matching", "every piece has two cells")]
    if request.task == "optimise":
        highs = Candidate("highs", "its bounds prove the optimum", beside=True)
        search = Candidate("search", "partial tilings that end alike can be merged")
        few = [search, highs._replace(after=0.3), windows._replace(after=3)]
        many = [windows, search._replace(after=1.5), highs._replace(after=3)]
        small = model.variables <= SMALL_MODEL or bool(model.seams)
        return (many if pieces >= CROWD else few) + [cpsat._replace(after=5)] * small
    if pieces <= FEW_PIECES and slack <= 0.05:
        return [search]
    if slack <= 0.05 and pieces < 2 * kinds:
        guided = Candidate("guided", "there are too many different pieces to search out", 1)
        if pieces < MANY_PIECES or registry.solver("guided").refusal(model, request):
            return [search, PROOF, guided]
        return [
            guided,
            PROOF,
            search._replace(after=600 if model.nonzeros > HUGE_MODEL else 5, share=0.1),
        ]
    if pieces < CROWD and slack <= 0.05:
        return [search, PROOF, windows._replace(after=1.5)]
    if len(model.side.lo) or model.seams:  # windows may not take these
        cpsat = cpsat._replace(after=1)
    blocks = Candidate("blocks", "copies of small boxes may fill this one")
    if not registry.solver("blocks").refusal(model, request):  # it mostly ends within a second
        windows = windows._replace(after=1.5)
    return [blocks, search._replace(share=0.3), PROOF, windows, cpsat]


def _outline(model: Model) -> tuple[float, int, float]:
    """About how many pieces a tiling has, of how many kinds, and the share that may stay empty."""
    cells, least, most = len(model.cells), model.lo[model.cell_rows :], model.hi[model.cell_rows :]
    if not model.lattice:
        return 0, 0, 0
    sizes = model.pieces.areas
    area = cells if model.maximise else max(model.lo[:cells].sum(), least @ sizes)
    placed = np.bincount(model.table[:, 0], minlength=len(sizes)) > 0
    mean = np.average(sizes[placed], weights=np.maximum(least, 1)[placed])
    return area / mean, int((most > 0).sum()), 1 - area / cells
