"""The solver `proof`: it looks for a colouring or parity proof that there is no tiling."""

from importlib import metadata

from tilewright.model.model import Model
from tilewright.solvers.contract import Events, Finished, Loaded, Offer, Request
from tilewright.solvers.outline import outline_of
from tilewright.solvers.proofs.reasons import cheap_proof, within_reach

TAKES_VARIABLES = True  # it only proves that there is no tiling, and more rows keep that true
SECONDS = 8.0


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first"):
        return cause
    if request.options or not within_reach(model, SECONDS):
        return "takes only shapes on a lattice, no huge model, and no options"
    return None


def offer(model: Model, request: Request) -> Offer:
    after = 3 if outline_of(model, request).is_small else 0.3
    return Offer("a colouring or parity shows that there is no tiling", after, share=2)


def run(model: Model, request: Request) -> Events:
    if request.solver != "auto":  # beside others, it is named only if it has the answer
        yield Loaded()
    reason = cheap_proof(model, min(SECONDS, request.seconds_left))
    yield Finished("done" if reason else "limit", reason=reason)


def version() -> str:
    return f"tilewright {metadata.version('tilewright')}"
