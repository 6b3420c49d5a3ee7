"""How large a count's search is, and how long it would take, before it is begun."""

from functools import partial
from typing import Any

from tilewright.errors import InputError, about
from tilewright.model.anonymous import forget_names
from tilewright.model.model import Model, require_countable
from tilewright.solvers import registry
from tilewright.solvers.contract import Settings
from tilewright.solvers.proofs import reasons
from tilewright.solvers.search.estimate.forecast import Estimate, forecast
from tilewright.solvers.search.preparation import preparation_of
from tilewright.tasks.catalogue.sources import Source, build, title
from tilewright.tasks.solve.keywords import with_settings
from tilewright.tasks.solve.loading import prepared

SECONDS = 5.0


@with_settings
def estimate(puzzle: Source, **settings: Any) -> Estimate:
    """Sample the search that `count` would make, for five seconds or for `time_limit`."""
    given = Settings(**settings)
    if registry.named(given.solver) not in ("auto", "search"):
        raise InputError(f"only the solver search can estimate, not {given.solver}")
    request, name = given.request("count", None), title(puzzle)
    model: Model = prepared(partial(build, puzzle, given.goal, given.seed), name, request.stop)
    with about(name):
        require_countable(model)
        if model.costs is not None:
            raise InputError("to estimate a count, give the goal cover or pack")
        if model.others:
            raise InputError("no estimate can be made with connected, or variables of your own")
        impossible = reasons.plain_reason(model)
        if request.distinct and not impossible:
            model = forget_names(model, request.keep_mirrors).model
        if impossible or not model.variables:
            empty = not impossible and (model.rows.lo <= 0).all() and (model.rows.hi >= 0).all()
            return Estimate("none", 0, 0, int(empty), 0, 0, 0, request.workers, exact=True)
        seconds = SECONDS if given.time_limit is None else request.seconds_left
        return forecast(preparation_of(model, request), seconds)
