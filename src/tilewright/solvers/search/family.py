"""What the candidates of the solver `search` have in common."""

from importlib import metadata

from tilewright.model.model import Model
from tilewright.solvers.contract import Offer, Request
from tilewright.solvers.merging.merging import MOST_ENTRIES
from tilewright.solvers.outline import outline_of
from tilewright.solvers.search.options import MERGING, Options

TAKES_VARIABLES = True
FIRST_SECONDS = 0.1
"""A search that has one tiling within this time does not pay for asking the other solvers."""


def refusal(model: Model, request: Request) -> str | None:
    if model.others and not model.others.has_witnesses:
        return "takes no variables but the placements, and only short weights; use auto or highs"
    if model.others:
        return "takes no checkpoint or scheduler with this rule" if request.is_long_run else None
    if request.task != "optimise":
        return None
    if Options.read(request.options).kernel not in ("", MERGING):
        return "optimises only by the kernel merging"
    if model.nonzeros > MOST_ENTRIES:
        return f"optimises models of up to {MOST_ENTRIES:,} non-zeros; use highs or windows"
    return None


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}, numba {metadata.version('numba')}"


def why(request: Request) -> str:
    return "it lists and counts fastest" if request.many else "the model is an exact cover"


def trial_seconds(model: Model) -> float:
    """How long the likeliest method works alone. Most puzzles end sooner, and pay for no rival.

    Under side rows it is much less certain which method is best.
    """
    return 0.3 if len(model.side.lo) else 1.0


def tree_offer(model: Model, request: Request) -> Offer:
    """How promising it is to search the tree, by whichever kernel suits best."""
    offer = Offer(why(request), workers=None)
    if request.many or request.solver != "auto" or request.options:
        return offer._replace(head_start=trial_seconds(model))
    outline = outline_of(model, request)
    if outline.is_large_jigsaw:
        return offer._replace(share=0.1)
    if outline.is_open:
        return offer._replace(share=0.3, head_start=FIRST_SECONDS)
    return offer._replace(head_start=trial_seconds(model) if outline.is_small else FIRST_SECONDS)
