"""Where a search stands: what is found and what is open, in memory and in its checkpoint."""

from collections.abc import Iterable, Iterator

import numpy as np

from tilewright.model.model import digests
from tilewright.model.symmetry import fingerprint
from tilewright.solvers.contract import Finished, Found, Stop
from tilewright.solvers.search.preparation import Preparation
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak
from tilewright.solvers.shards.ledger import Ledger
from tilewright.solvers.shards.schedule import Account


class Standing:
    def __init__(self, prepared: Preparation) -> None:
        self._prepared, self._request = prepared, prepared.request
        self.account = Account()
        self.ledger: Ledger | None = None
        self.resumed = self._listed = 0

    @property
    def satisfied(self) -> bool:
        return self._request.still_wanted(self._listed) == 0

    @property
    def finished(self) -> bool:
        return not self.account.open or self.satisfied

    @property
    def count(self) -> int | None:
        """The count so far. An orbit adds the group's order to `found` once all of it is in."""
        if self._request.task != "count":
            return None
        return self.account.found and -(-self.account.found // len(self._prepared.group))

    def keep_in(self, ledger: Ledger) -> None:
        """Resume the ledger's run, with the symmetry that it used, or begin one."""
        prepared, model = self._prepared, self._prepared.model
        task, group = "list", ""
        if self._request.task == "count":
            order, group = len(prepared.group), fingerprint(prepared.group)
            task = "count" if order == 1 else f"count orbits under {order} symmetries"
        if run := ledger.resume(digests(model), task, group):
            # Format 1 has no checksum, so its plan must be one that could have been made.
            possible = map(SymmetryBreak.to_json, prepared.breakings_of_format_1())
            if run.format == 1 and run.plan not in possible:
                raise ledger.error("is damaged, or for another region: run.json has another plan")
            prepared.breaking = SymmetryBreak.from_json(run.plan, model.variables)
        else:
            ledger.begin(model.name, model.digest, task, prepared.breaking.to_json(), group)
        self.ledger, self.account, self.resumed = ledger, ledger.account, ledger.account.shards

    def record(self, account: Account, solutions: Iterable[np.ndarray] = ()) -> None:
        self.account = account
        if self.ledger:
            self.ledger.record(account, list(solutions))

    def listing(self, batches: Iterable[np.ndarray]) -> Iterator[Found]:
        """Those of these solutions that are wanted."""
        for batch in batches:
            if len(batch := batch[: self._request.still_wanted(self._listed)]):
                self._listed += len(batch)
                yield Found(batch)

    def end(self, stop: Stop) -> Finished:
        account = self.account
        shards = {
            "total": account.shards + len(account.open),
            "resumed": self.resumed,
            "largest": account.largest / max(1, account.nodes),
            "seconds": account.seconds,
        }
        return Finished(stop, self.count, shards=shards if account.shards or self.ledger else None)
