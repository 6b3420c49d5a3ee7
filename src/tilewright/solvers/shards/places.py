"""Opening what a request names: its pool of workers, and its checkpoint."""

from contextlib import ExitStack, closing
from typing import Any, Protocol

from tilewright.solvers.contract import Request
from tilewright.solvers.cores import paused_by
from tilewright.solvers.shards.cluster import Cluster, connect
from tilewright.solvers.shards.ledger import Ledger
from tilewright.solvers.shards.pool import Pool, Threads


class Work(Protocol):
    def load(self) -> None:
        """Compile what it needs."""

    def __call__(self, task: Any, seconds: float, /) -> Any: ...


def open_pool(work: Work, request: Request, exits: ExitStack) -> Pool:
    if request.scheduler:
        client = connect(request.scheduler, request.stop)
        exits.callback(client.close, timeout=1)
        return Cluster(client, work)
    work.load()
    threads = exits.enter_context(closing(Threads(work, request.workers)))
    exits.enter_context(paused_by(threads.at_rest))
    return threads


def open_ledger(request: Request, exits: ExitStack) -> Ledger:
    assert request.checkpoint
    return exits.enter_context(closing(Ledger(request.checkpoint)))
