"""Each kernel as a candidate: it searches the whole tree in shards, for as long as that takes."""

import sys
from contextlib import ExitStack

from tilewright.errors import InputError
from tilewright.model.model import Model
from tilewright.solvers.contract import Effort, Events, Loaded, Offer, Request
from tilewright.solvers.search.checkpoint import Standing
from tilewright.solvers.search.estimate.progress import Forecaster
from tilewright.solvers.search.family import tree_offer, trial_seconds
from tilewright.solvers.search.forms import form_for
from tilewright.solvers.search.preparation import Preparation, preparation_of
from tilewright.solvers.search.worker import Worker
from tilewright.solvers.shards.places import open_pool
from tilewright.solvers.shards.schedule import schedule
from tilewright.stopping import Stopped

RIVAL_AFTER, RIVAL_SHARE = 1.0, 0.25
"""When some tilings are wanted, nothing forecasts the time, and a second kernel is only a hedge."""


class Kernel:
    TAKES_COLOURS = True
    """A kernel that does not carry colours has no form for such a problem, and makes no offer."""

    def __init__(self, name: str) -> None:
        self._name = name

    def refusal(self, model: Model, request: Request) -> str | None:
        return request.beyond(model, "first", "list", "count", long_runs=True)

    def offer(self, model: Model, request: Request) -> Offer | None:
        prepared = preparation_of(model, request)
        forced = prepared.options.kernel
        if forced and forced != self._name:
            return None
        if forced and not form_for(forced, prepared.problem):
            raise InputError(f"the kernel {forced} cannot search this model; sparse takes any")
        offer = tree_offer(model, request)._replace(follows="restarts")
        if request.scheduler:  # the whole cluster is at its service, so no rival may run beside it
            offer = offer._replace(workers=request.workers)
        if self._name == prepared.likeliest:
            return offer
        # A checkpoint's stored solutions belong to one search.
        if (request.checkpoint and request.task != "count") or not prepared.promise(self._name):
            return None
        if request.limit is None:
            return offer._replace(after=trial_seconds(model), head_start=0)
        after, share = offer.after + RIVAL_AFTER, offer.share * RIVAL_SHARE
        return offer._replace(after=after, share=share, head_start=0)

    def run(self, model: Model, request: Request) -> Events:
        return search(preparation_of(model, request), request, self._name)


def search(prepared: Preparation, request: Request, kernel: str, filtering: bool = False) -> Events:
    standing = Standing(prepared)
    checkpoint = standing.checkpoint
    breaking = checkpoint.breaking if checkpoint else prepared.breaking(kernel, filtering)
    worker = prepared.worker(kernel, breaking)
    if checkpoint and checkpoint.resumed:
        yield Loaded(worker.kernel)
        yield standing.progress(None, "", None)
    for solutions in checkpoint.ledger.solutions() if checkpoint else ():
        if standing.satisfied:
            break
        request.stop.check()
        yield from standing.listing([worker.job.meant(solutions)])
    if not standing.finished:
        yield from _in_shards(worker, standing, request)
    end = standing.end()
    if request.log and end.shards:
        figures = ", ".join(f"{name} {value:.4g}" for name, value in end.shards.items())
        print(f"search: done; shards: {figures}", file=sys.stderr)
    yield end


def _in_shards(worker: Worker, standing: Standing, request: Request) -> Events:
    with ExitStack() as exits:
        request.stop.check()
        pool = open_pool(worker, request, exits)
        forecaster = Forecaster(worker, standing.account)
        if request.log:
            print(f"search: {worker.kernel} kernel", file=sys.stderr)
        yield Loaded(worker.kernel)
        yield standing.progress(forecaster.fraction(standing.account), "", None)
        listing = request.task != "count"
        in_order = request.limit is not None and not standing.checkpoint
        turns = schedule(pool, standing.account, request.stop, listing=listing, in_order=in_order)
        for account, solutions in turns:
            standing.record(account, solutions)
            yield Effort(account.nodes)
            yield from standing.listing(map(worker.job.meant, solutions))
            if standing.finished:
                return
            workers = max(1, pool.width()) if request.scheduler else request.workers
            forecast = forecaster.seconds_left(account, workers)
            note = "" if pool.width() else "waiting for workers"
            yield standing.progress(forecaster.fraction(account), note, forecast)
    raise Stopped
