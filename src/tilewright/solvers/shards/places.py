"""Opening what a request names: its pool of workers, and its checkpoint."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, Protocol

from tilewright.solvers.contract import SETTING_UP, Event, Request
from tilewright.solvers.shards.cluster import Cluster, connect
from tilewright.solvers.shards.ledger import Ledger
from tilewright.solvers.shards.pool import Pool, Threads
from tilewright.stopping import awaiting


class Work(Protocol):
    def load(self) -> None:
        """Compile what it needs."""

    def __call__(self, task: Any, seconds: float, /) -> Any: ...


def open_pool(work: Work, request: Request, exits: ExitStack) -> Generator[Event, None, Pool]:
    if not request.scheduler:
        yield from awaiting(work.load, request.deadline, SETTING_UP)
        return exits.enter_context(closing(Threads(work, request.workers)))
    client = yield from awaiting(partial(connect, request.scheduler), request.deadline, SETTING_UP)
    exits.callback(client.close, timeout=1)
    return Cluster(client, work)


def open_ledger(request: Request, exits: ExitStack) -> Generator[Event, None, Ledger]:
    assert request.checkpoint
    ledger = yield from awaiting(partial(Ledger, request.checkpoint), request.deadline, SETTING_UP)
    return exits.enter_context(closing(ledger))
