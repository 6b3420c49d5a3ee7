"""Uniform draws by any solver that can list: have all the solutions, then choose among them."""

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from tilewright.errors import SolverUnavailable
from tilewright.model import symmetry
from tilewright.model.model import Model
from tilewright.model.rows import padded
from tilewright.solvers import scheduler
from tilewright.solvers.contract import (
    ALONE,
    Events,
    Finished,
    Found,
    Loaded,
    Offer,
    Progress,
    Request,
)
from tilewright.solvers.search.estimate.sampling import sample
from tilewright.solvers.search.preparation import Preparation
from tilewright.stopping import Stopwatch

TAKES_COLOURS = True
TAKES_VARIABLES = True
MOST_ENTRIES = 30_000_000
FAR_TOO_MANY = MOST_ENTRIES
"""An estimated number of tilings. Each takes over ten entries, which leaves a margin."""
TRIAL_SECONDS = 0.5
"""A list that takes longer is estimated, for as long again."""
LONGEST_SECONDS = 24 * 3600
TIME_MARGIN = 100
"""Another kernel than the one that is sampled may be much quicker."""


def refusal(model: Model, request: Request) -> str | None:
    if model.others and not model.others.has_witnesses:
        return "takes no variables but those of rules"
    return None if request.task == "sample" else "only draws"


def offer(model: Model, request: Request) -> Offer:
    return Offer("it lists and counts fastest", head_start=ALONE, workers=None)


def run(model: Model, request: Request) -> Events:
    """As a candidate of `search`, it has the rest of that family make the list."""
    trial: Stopwatch | None = None
    is_judged = False
    with closing(by_listing(scheduler.run, model, replace(request, solver="search"))) as events:
        for event in events:
            if isinstance(event, Loaded) and trial is None:
                trial = Stopwatch()
            is_long = trial is not None and trial.seconds > TRIAL_SECONDS
            if isinstance(event, Progress) and is_long and not is_judged:
                _require_within_reach(model, request)
                is_judged = True
            yield event


def _require_within_reach(model: Model, request: Request) -> None:
    """Sample the search. Such estimates are more often too low than too high."""
    prepared = Preparation(model, replace(request, task="count", limit=None))
    worker = prepared.worker(prepared.likeliest, prepared.breaking(prepared.likeliest))
    tree = sample(worker, TRIAL_SECONDS, request.seed)
    if tree.found.value / len(prepared.group) > FAR_TOO_MANY:
        raise _out_of_reach("the tilings are too many to list")
    allowed = min(request.time_limit or LONGEST_SECONDS, LONGEST_SECONDS)
    if tree.seconds / request.workers > TIME_MARGIN * allowed:
        raise _out_of_reach("to list the tilings would take far too long")


def _out_of_reach(cause: str) -> SolverUnavailable:
    return SolverUnavailable(
        f"no uniform draw is in reach: {cause}. For tilings that differ much, but are not "
        "uniform, give --limit K --varied; for another tiling, give another --seed"
    )


def by_listing(run: Callable[[Model, Request], Events], model: Model, request: Request) -> Events:
    every, entries = list[bytes](), 0
    with closing(run(model, replace(request, task="list", limit=None))) as events:
        for event in events:
            if isinstance(event, Found):
                batch = np.sort(event.batch).astype(np.int32)
                if request.distinct:
                    batch = batch[symmetry.least(batch, symmetry.group(model))]
                every += [row[row >= 0].tobytes() for row in batch]
                if (entries := entries + batch.size + 10 * len(batch)) > MOST_ENTRIES:
                    raise _out_of_reach(f"there are over {len(every):,} tilings, too many to list")
                yield Progress(count=len(every))
                continue
            if isinstance(event, Finished) and event.stop == "done" and every:
                every.sort()  # the order of a list may vary from run to run
                chance = random.Random(request.seed)
                yield Found(
                    padded(
                        np.frombuffer(chance.choice(every), np.int32)
                        for _ in range(request.limit or 1)
                    )
                )
            yield event
