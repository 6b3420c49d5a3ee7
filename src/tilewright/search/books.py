"""The record of a run: what is found and what is open, in memory and in the checkpoint."""

from collections.abc import Iterable, Iterator

import numpy as np

from tilewright.model.symmetry import fingerprint, least
from tilewright.search.brief import End, Status, Stop
from tilewright.search.gauge import rough_fraction
from tilewright.search.plan import Plan
from tilewright.search.setup import Setup
from tilewright.shards.ledger import Ledger
from tilewright.shards.schedule import Account


class Books:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._brief = setup, setup.brief
        self.account = Account()
        self.ledger: Ledger | None = None
        self.resumed = self._listed = 0
        self.note = ""

    @property
    def satisfied(self) -> bool:
        return self._listed == self._brief.limit

    @property
    def finished(self) -> bool:
        return not self.account.open or self.satisfied

    @property
    def task(self) -> str:
        """What `found` and the stored solutions mean."""
        if not self._brief.counting:
            return "list"
        order = len(self._setup.group)
        return "count" if order == 1 else f"count orbits under {order} symmetries"

    def keep_in(self, ledger: Ledger) -> None:
        """Resume the ledger's run, with the symmetry that it used, or begin one."""
        setup, model = self._setup, self._setup.model
        group = fingerprint(setup.group) if self._brief.counting else ""
        if run := ledger.resume(model.digest, self.task, group):
            # Format 1 has no checksum, so its plan must be one that could have been made.
            if run.format == 1 and run.plan not in map(Plan.to_json, setup.plans()):
                raise ledger.error("is damaged, or for another region: run.json has another plan")
            setup.plan = Plan.from_json(run.plan, model.variables)
        else:
            ledger.begin(model.name, model.digest, self.task, setup.plan.to_json(), group)
        self.ledger, self.account, self.resumed = ledger, ledger.account, ledger.account.shards

    def record(self, account: Account, solutions: Iterable[np.ndarray] = ()) -> None:
        self.account = account
        if self.ledger:
            self.ledger.record(account, list(solutions))

    def listing(self, batches: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Those of these solutions that are wanted."""
        limit = self._brief.limit
        for batch in batches:
            if self._brief.distinct:
                batch = batch[least(batch, self._setup.group)]
            if len(batch := batch[: None if limit is None else limit - self._listed]):
                self._listed += len(batch)
                yield batch

    def status(self, kernel: str) -> Status:
        return Status(kernel, rough_fraction(self.account), self._count, self.note)

    def end(self, stop: Stop) -> End:
        account, shards = self.account, None
        if account.shards or self.ledger:
            shards = {
                "total": account.shards + len(account.open),
                "resumed": self.resumed,
                "largest": account.largest / max(1, account.nodes),
                "seconds": account.seconds,
            }
        return End(stop, self._count, shards)

    @property
    def _count(self) -> int | None:
        """The count so far. An orbit adds the group's order to `found` once all of it is in."""
        if not self._brief.counting:
            return None
        return self.account.found and -(-self.account.found // len(self._setup.group))
