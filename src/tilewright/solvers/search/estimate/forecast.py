"""What a count would take, by the method that `choose` gives."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from tilewright.solvers.merging.layers import TooManyStates
from tilewright.solvers.search.choose import MERGING
from tilewright.solvers.search.estimate.sampling import Figure
from tilewright.solvers.search.preparation import SAMPLE_SECONDS, Preparation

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


def forecast(prepared: Preparation, seconds: float) -> Estimate:
    """Takes about so many seconds, once the kernels are compiled."""
    start, order, choice = time.monotonic(), len(prepared.group), prepared.choice
    merged = _merged(prepared, seconds / 3) if choice.merging_first else None
    if merged and merged.exact:
        return merged
    tree = prepared.tree(seconds / 10)
    if not tree.exact:
        if seconds > 8 * SAMPLE_SECONDS:
            prepared.reconsider(fruitless=False)
        tree = prepared.tree(max(seconds / 4, start + seconds - time.monotonic()))
    count = Figure(*(n // order if tree.exact else n / order for n in tree.found))
    workers = prepared.request.workers
    time_taken = Figure(*(n / tree.rate / workers for n in tree.nodes))
    if merged and not tree.exact and (choice.forced or merged.seconds < time_taken.value):
        return replace(merged, tilings=count.value, tilings_error=count.error)
    return Estimate(prepared.worker.kernel, *tree.nodes, *count, *time_taken, workers, tree.exact)


def _merged(prepared: Preparation, seconds: float) -> Estimate | None:
    """Merge for a while. Layers may go on growing, so an unfinished figure is a rough one."""
    if not (merger := prepared.merger):
        return None
    start = time.monotonic()
    with suppress(TooManyStates):
        for _ in merger.work():
            if time.monotonic() > start + seconds:
                break
        spent = time.monotonic() - start
        if merger.done:
            count = merger.place.total // len(prepared.group)
            return Estimate(MERGING, merger.states, 0, count, 0, spent, 0, 1, True)
        if merger.steady:
            states = merger.states + merger.width * (1 - merger.fraction) * len(
                prepared.problem.cells
            )
            total = spent * states / merger.states
            return Estimate(MERGING, states, states, 0, 0, total, total, 1, False)
    return None


def _about(value: float, error: float) -> str:
    digits, _, power = f"{value:.1e}".partition("e")
    number = f"{value:,.0f}" if value < 1000 else f"{digits}e{int(power)}"
    return f"about {number} (±{error / value:.0%})"


def _duration(seconds: float) -> str:
    unit, length = next(((u, n) for u, n in UNITS.items() if seconds >= 2 * n), ("seconds", 1))
    amount = seconds / length
    return f"{amount:.0f} {unit}" if 10 <= amount < 10**5 else f"{amount:.2g} {unit}"
