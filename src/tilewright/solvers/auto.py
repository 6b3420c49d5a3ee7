"""The solver `auto`: every candidate that makes an offer. `scheduler.py` chooses among them."""

from importlib import metadata

from tilewright.model.model import Model
from tilewright.solvers.contract import Request

TAKES_VARIABLES = True


def refusal(model: Model, request: Request) -> str | None:
    """Some candidate takes whatever makes sense."""
    if request.is_long_run and model.has_others:
        return "takes no checkpoint or scheduler for a model with other variables than placements"
    return None


def version() -> str:
    return metadata.version("tilewright")
