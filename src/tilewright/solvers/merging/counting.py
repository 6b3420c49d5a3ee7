"""Counting by merged states, as a candidate of `search`."""

import sys
from contextlib import closing

from tilewright.errors import InputError
from tilewright.model.model import Model
from tilewright.solvers import cores
from tilewright.solvers.contract import Events, Finished, Loaded, Offer, Request
from tilewright.solvers.merging.layers import TooManyStates
from tilewright.solvers.merging.merging import MOST_ENTRIES, Merger
from tilewright.solvers.search.checkpoint import Checkpoint, Standing
from tilewright.solvers.search.family import trial_seconds, why
from tilewright.solvers.search.options import MERGING
from tilewright.solvers.search.preparation import Preparation, preparation_of
from tilewright.solvers.shards.schedule import Account
from tilewright.stopping import Stopped, Stopwatch

HEAD_START = 1.0
REPORT_SECONDS = 0.05
COMMITTED_SECONDS = 100.0
"""A stored search that has had this long, and no layer beside it, has outlasted merging before."""
LAYER_SECONDS = 20.0
LAYER_FILE = "layer.npz"


def refusal(model: Model, request: Request) -> str | None:
    if request.task in ("optimise", "sample"):
        return "only counts"
    return None


def offer(model: Model, request: Request) -> Offer | None:
    prepared = preparation_of(model, request)
    if prepared.options.kernel == MERGING or (request.task == "count" and is_likely(prepared)):
        return Offer(why(request), head_start=HEAD_START, workers=None)
    if prepared.options.kernel or request.task != "count":
        return None
    # Where pieces differ, states seldom merge. It finds that out soon, and then gives up.
    return Offer(why(request), after=trial_seconds(model), share=0.5, workers=None)


def is_likely(prepared: Preparation) -> bool:
    """Whether merging is forced, or likely to beat a search."""
    if prepared.options.kernel:
        return prepared.options.kernel == MERGING
    return prepared.plentiful and prepared.problem.spatial


def merger_for(prepared: Preparation, workers: int) -> Merger | None:
    """Ready to work, or None if states cannot be merged."""
    if prepared.request.task in ("count", "sample") and prepared.model.nonzeros <= MOST_ENTRIES:
        merger = Merger(prepared.problem, prepared.group, prepared.options.memory, workers)
        if merger.suits:
            merger.load()
            return merger
    if prepared.options.kernel == MERGING:
        raise InputError("the kernel merging only counts, and only where the board is narrow")
    return None


def run(model: Model, request: Request) -> Events:
    prepared = preparation_of(model, request)
    if not (merger := merger_for(prepared, request.workers)):
        yield Finished("limit")
        return
    with closing(merger):
        try:
            yield from _count(merger, prepared)
        except TooManyStates:
            if is_likely(prepared):
                prepared.note = "merging needs more than --option memory=MB allows; searching"
            yield Finished("memory" if is_likely(prepared) else "limit")


def _count(merger: Merger, prepared: Preparation) -> Events:
    standing = Standing(prepared)
    checkpoint, before = standing.checkpoint, standing.account
    if checkpoint and merger.restore(checkpoint.ledger.read(LAYER_FILE)):
        standing.resumed = max(1, standing.resumed)
    elif before.seconds > COMMITTED_SECONDS and not prepared.options.kernel:
        yield Finished("limit")
        return
    if prepared.request.log:
        print(f"search: {MERGING} kernel", file=sys.stderr)
    yield Loaded(MERGING)
    if not standing.finished:
        watch = Stopwatch()
        yield from _sweep(merger, standing, is_likely(prepared))
        states, seconds = merger.states, before.seconds + watch.seconds
        standing.record(Account((), merger.place.total, before.shards + 1, states, states, seconds))
    if checkpoint:
        with checkpoint.writing:
            checkpoint.ledger.save()
            checkpoint.ledger.remove(LAYER_FILE)
    yield standing.end()


def _sweep(merger: Merger, standing: Standing, likely: bool) -> Events:
    checkpoint, unsaved, worked = standing.checkpoint, Stopwatch(), 0.0
    yield standing.progress(merger.fraction, f"{merger.width:,} states", None)
    working = Stopwatch()
    try:
        for _ in merger.work():
            if checkpoint and unsaved.seconds > LAYER_SECONDS:
                _save(merger, checkpoint)
                unsaved.lap()
            if working.seconds < REPORT_SECONDS:
                continue
            if not likely and not merger.pays:
                raise TooManyStates
            worked += working.seconds
            # While layers still grow, the forecast is too low to keep rivals from starting.
            is_known = merger.states and (merger.steady or cores.has_rivals())
            forecast = worked * merger.states_left / merger.states if is_known else None
            yield standing.progress(merger.fraction, f"{merger.width:,} states", forecast)
            working.lap()
    except Stopped:
        if checkpoint:
            _save(merger, checkpoint)
        raise


def _save(merger: Merger, checkpoint: Checkpoint) -> None:
    if merger.width:
        with checkpoint.writing:
            checkpoint.ledger.write(LAYER_FILE, merger.saved())
