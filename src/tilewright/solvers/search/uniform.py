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
from tilewright.solvers.contract import ALONE, Events, Finished, Found, Offer, Progress, Request

MOST_ENTRIES = 30_000_000


def refusal(model: Model, request: Request) -> str | None:
    return None if request.task == "sample" else "only draws"


def offer(model: Model, request: Request) -> Offer:
    return Offer("it lists and counts fastest", head_start=ALONE, workers=None)


def run(model: Model, request: Request) -> Events:
    """As a candidate of `search`, it has the rest of that family make the list."""
    return by_listing(scheduler.run, model, replace(request, solver="search"))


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
                    raise SolverUnavailable(
                        f"no uniform draw can be promised: there are over {len(every):,} tilings, "
                        "too many to list, and their states cannot be merged"
                    )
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
