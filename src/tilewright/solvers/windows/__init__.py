"""Large-neighbourhood search: a large region is filled, then improved, a window at a time.

It proves an optimum only by reaching its bound, or when a window has grown to the whole region;
that there is no tiling, only in the second way. Otherwise it gives up at last.
"""

from importlib import metadata

from tilewright.errors import choose
from tilewright.model.model import Model
from tilewright.solvers.contract import Events, Offer, Request
from tilewright.solvers.outline import outline_of

TAKES_VARIABLES = True
AT_ONCE = 0.001
"""Just after the candidates that begin at 0, some of which answer in no time."""
HEAD_START, NONZEROS_A_SECOND = 3, 500_000


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first", "optimise"):
        return cause
    if not model.lattice or model.seams:
        return "takes only pieces on a lattice, without marked sides; use cpsat"
    if model.others and not model.variables:
        return "has no placement to lay; use highs"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    outline, why = outline_of(model, request), "the region can be filled a part at a time"
    if request.options:
        return None
    if request.task == "optimise":
        return Offer(why, after=AT_ONCE if outline.is_crowded else 3)
    if outline.is_small or outline.is_jigsaw:
        return None
    if outline.is_crowded and _is_ruled_floor(model):
        # The others would spend seconds, and copies of the matrix, just on setting up.
        return Offer(why, head_start=HEAD_START + model.nonzeros / NONZEROS_A_SECOND)
    return Offer(why, after=0.5 if outline.is_crowded else 1.5)


def _is_ruled_floor(model: Model) -> bool:
    """Whether most of the matrix is rules, and all its rows are ones that `fill` keeps."""
    if model.others or any(block.kind == "symmetry" for block in model.blocks):
        return False
    return bool(model.nonzeros > 2 * model.matrix.nnz)


def run(model: Model, request: Request) -> Events:
    from tilewright.solvers.answers import Answers
    from tilewright.solvers.child import Child
    from tilewright.solvers.windows.work import work

    for key in request.options:
        choose("windows option", key, [])
    answers = Answers(model, request)
    with Child("windows", request.log) as child:
        child.start(work, lambda: (model, answers.costs, request))
        yield from answers.follow(child)
    yield answers.finished()


def version() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("tilewright", "ortools"))
