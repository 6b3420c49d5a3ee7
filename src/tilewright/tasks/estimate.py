"""How large a count's search is, and how long it would take, before it is begun."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tilewright.errors import InputError, about
from tilewright.model import reasons
from tilewright.model.anonymous import forget_names
from tilewright.search.brief import MERGING
from tilewright.search.forecast import forecast
from tilewright.solvers import search
from tilewright.tasks.catalogue import Source, model_of, resolve, title
from tilewright.tasks.settings import Settings, with_settings

SECONDS = 5.0
UNITS = {"years": 365.25 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


@dataclass(frozen=True)
class Estimate:
    """Each `_error` is a standard error. Sampling misses rare large subtrees, so figures are more
    often too low than too high, and `tilings` is 0 where they are too rare to meet."""

    kernel: str
    nodes: float
    nodes_error: float
    tilings: float
    tilings_error: float
    seconds: float
    seconds_error: float
    workers: int
    exact: bool
    """Whether the count was finished while sampling; `tilings` is then an exact integer."""

    def __str__(self) -> str:
        if self.exact:
            return f"exactly {Decimal(self.tilings):,} tilings: the count ended while sampling"
        tilings = "no tiling met"
        if self.tilings:
            tilings = f"{_about(self.tilings, self.tilings_error)} tilings"
        workers = f"{self.workers} worker{'s' * (self.workers > 1)}"
        return (
            f"{_about(self.nodes, self.nodes_error)} nodes by {self.kernel}; {tilings}; "
            f"about {_duration(self.seconds)} on {workers}"
        )


@with_settings
def estimate(puzzle: Source, **settings: Any) -> Estimate:
    """Sample the search that `count` would make, for five seconds or for `time_limit`."""
    given = Settings(**settings)
    if given.solver not in ("auto", "search"):
        raise InputError(f"only the solver search can estimate, not {given.solver}")
    request, name = given.request(limit=None, counting=True), title(puzzle)
    source = resolve(puzzle, given.goal, given.seed)
    with about(name):
        model = model_of(source)
        if model.costs is not None:
            raise InputError("to estimate a count, give the goal cover or pack")
        impossible = reasons.plain_reason(model)
        if request.distinct and not impossible:
            model = forget_names(model).model
        setup = search.prepare(model, request)
        if impossible or not model.variables:
            empty = not impossible and (model.rows.lo <= 0).all() and (model.rows.hi >= 0).all()
            return Estimate("none", 0, 0, int(empty), 0, 0, 0, request.workers, exact=True)
        guess = forecast(setup, SECONDS if given.time_limit is None else given.time_limit)
    workers = 1 if guess.kernel == MERGING else request.workers
    figures = (*guess.nodes, *guess.tilings, *guess.seconds)
    return Estimate(guess.kernel, *figures, workers, guess.exact)


def _about(value: float, error: float) -> str:
    digits, _, power = f"{value:.1e}".partition("e")
    number = f"{value:,.0f}" if value < 1000 else f"{digits}e{int(power)}"
    return f"about {number} (±{error / value:.0%})"


def _duration(seconds: float) -> str:
    unit, length = next(((u, n) for u, n in UNITS.items() if seconds >= 2 * n), ("seconds", 1))
    amount = seconds / length
    return f"{amount:.0f} {unit}" if 10 <= amount < 10**5 else f"{amount:.2g} {unit}"
