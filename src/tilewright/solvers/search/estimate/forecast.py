"""What a count would take, by the quickest of the methods that it would try."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from tilewright.solvers.merging.counting import is_likely, merger_for
from tilewright.solvers.merging.layers import TooManyStates
from tilewright.solvers.merging.merging import Merger
from tilewright.solvers.registry import KERNELS
from tilewright.solvers.search import filtering
from tilewright.solvers.search.estimate.sampling import Figure, Tree, sample
from tilewright.solvers.search.options import MERGING
from tilewright.solvers.search.preparation import Preparation
from tilewright.solvers.search.worker import Worker
from tilewright.stopping import StopToken, Stopwatch

TRIAL_SECONDS = 0.4
"""Each kernel is sampled for so long, to see which is the quickest."""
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
    """Sample each method that a count would try, and give the figures of the quickest.

    It takes about so many seconds. If compiling uses them up, a quarter as many are added.
    """
    budget = StopToken(seconds)
    merger = merger_for(prepared, prepared.request.workers) if is_likely(prepared) else None
    workers = _workers(prepared, with_rivals=seconds > 8 * TRIAL_SECONDS)
    for worker in workers:
        worker.load()
    budget = budget.at_least(seconds / 4)
    seconds, seed = budget.seconds_left, prepared.request.seed
    merged = _merged(merger, len(prepared.group), seconds / 3) if merger else None
    if merged and merged.exact:
        return merged
    trees: dict[Worker, Tree] = {}
    for worker in workers:
        trees[worker] = sample(worker, min(TRIAL_SECONDS, seconds / 10), seed)
        if trees[worker].exact:
            break
    best = min(trees, key=lambda worker: (not trees[worker].exact, trees[worker].seconds))
    tree = trees[best]
    if not tree.exact:
        tree = sample(best, max(seconds / 10, budget.seconds_left), seed)
    order, threads = len(prepared.group), prepared.request.workers
    count = Figure(*(n // order if tree.exact else n / order for n in tree.found))
    time_taken = Figure(*(n / tree.rate / threads for n in tree.nodes))
    if merged and not tree.exact and (prepared.options.kernel or merged.seconds < time_taken.value):
        return replace(merged, tilings=count.value, tilings_error=count.error)
    return Estimate(best.kernel, *tree.nodes, *count, *time_taken, threads, tree.exact)


def _workers(prepared: Preparation, with_rivals: bool) -> list[Worker]:
    likeliest, model, request = prepared.likeliest, prepared.model, prepared.request
    kernels = [likeliest]
    if with_rivals and prepared.options.kernel not in KERNELS:
        kernels += [name for name in KERNELS if name != likeliest and prepared.promise(name)]
    workers = [prepared.worker(kernel, prepared.breaking(kernel)) for kernel in kernels]
    if filtering.offer(model, request):
        workers.append(prepared.worker(likeliest, prepared.breaking(likeliest, filtering=True)))
    return workers


def _merged(merger: Merger, order: int, seconds: float) -> Estimate | None:
    """Merge for a while. Layers may go on growing, so an unfinished figure is a rough one."""
    watch = Stopwatch()
    with closing(merger), suppress(TooManyStates):
        for _ in merger.work():
            if watch.seconds > seconds:
                break
        if merger.done:
            count = merger.place.total // order
            return Estimate(MERGING, merger.states, 0, count, 0, watch.seconds, 0, 1, True)
        if merger.steady:
            states = merger.states + merger.states_left
            total = watch.seconds * states / merger.states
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
