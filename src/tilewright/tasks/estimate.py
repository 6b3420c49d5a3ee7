"""How large a count's search is, and how long it would take, before it is begun."""

from functools import partial
from typing import Unpack

from tilewright.errors import InputError, about
from tilewright.model.anonymous import forget_names
from tilewright.model.model import Model, require_countable
from tilewright.solvers import planar, registry
from tilewright.solvers.contract import Finished, Progress, Request, Settings
from tilewright.solvers.proofs import reasons
from tilewright.solvers.search.estimate.forecast import Estimate, forecast
from tilewright.solvers.search.preparation import preparation_of
from tilewright.stopping import Stopwatch
from tilewright.tasks.catalogue.sources import Source, build, title
from tilewright.tasks.solve.keywords import Keywords, with_settings
from tilewright.tasks.solve.loading import prepared

SECONDS = 5.0


@with_settings
def estimate(puzzle: Source, **settings: Unpack[Keywords]) -> Estimate:
    """Sample the search that `count` would make, for five seconds or for `time_limit`.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        **settings: The keywords of `Keywords`, such as `solver` and `time_limit`.

    Returns:
        The likely `nodes`, `tilings` and `seconds`, each with its standard error, as in
        `nodes_error`. With `exact`, the count was finished while sampling.

    Example:
        >>> tw.estimate("t").tilings
        2
    """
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
        if registry.named(given.solver) == "auto" and not planar.refusal(model, request):
            return _by_determinant(model, request, seconds)
        return forecast(preparation_of(model, request), seconds)


def _by_determinant(model: Model, request: Request, seconds: float) -> Estimate:
    """Such a count has no search to sample, and mostly ends in the time. Its nodes are cells."""
    watch, cells = Stopwatch(), len(model.cells)
    for event in planar.run(model, request):
        if isinstance(event, Finished):
            return Estimate("planar", cells, 0, event.count or 0, 0, watch.seconds, 0, 1, True)
        if isinstance(event, Progress) and event.forecast and watch.seconds > seconds:
            total = watch.seconds + event.forecast
            return Estimate("planar", cells, 0, 0, 0, total, event.forecast, 1, False)
    raise AssertionError("a count ends with Finished")
