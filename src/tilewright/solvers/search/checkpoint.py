"""Where a search stands: what is found and what is open, in memory and in its checkpoint."""

import threading
from collections.abc import Iterable, Iterator

import numpy as np

from tilewright.model.model import digests
from tilewright.model.symmetry import fingerprint
from tilewright.solvers.contract import Finished, Found, Progress
from tilewright.solvers.search.preparation import Preparation
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak
from tilewright.solvers.shards.places import open_ledger
from tilewright.solvers.shards.schedule import Account


class Checkpoint:
    """A run's checkpoint folder, which the candidates of `search` share."""

    def __init__(self, prepared: Preparation) -> None:
        """Resume the folder's run, with the symmetry that it used, or begin one."""
        model, request = prepared.model, prepared.request
        ledger = self.ledger = open_ledger(request, request.shared.exits)
        self.writing = threading.Lock()
        task, group = "list", ""
        if request.task == "count":
            order, group = len(prepared.group), fingerprint(prepared.group)
            task = "count" if order == 1 else f"count orbits under {order} symmetries"
        if run := ledger.resume(digests(model), task, group):
            # Format 1 has no checksum, so its plan must be one that could have been made.
            possible = map(SymmetryBreak.to_json, prepared.breakings_of_format_1())
            if run.format == 1 and run.plan not in possible:
                raise ledger.error("is damaged, or for another region: run.json has another plan")
            self.breaking = SymmetryBreak.from_json(run.plan, model.variables)
        else:
            self.breaking = prepared.breaking(prepared.likeliest)
            ledger.begin(model.name, model.digest, task, self.breaking.to_json(), group)
        self.resumed = ledger.account.shards

    def record(self, account: Account, solutions: Iterable[np.ndarray]) -> None:
        """Several candidates may be counting, each with a whole account of its own. The one that
        is kept is finished, or else has the most work in it. Only one candidate ever lists."""
        with self.writing:
            kept = self.ledger.account
            if kept.open and (not account.open or account.seconds >= kept.seconds):
                self.ledger.record(account, list(solutions))


class Standing:
    """One candidate's work. With a checkpoint, it goes on from what is stored there."""

    def __init__(self, prepared: Preparation) -> None:
        self._prepared, self._request = prepared, prepared.request
        self.account, self.resumed, self._listed = Account(), 0, 0
        self.checkpoint: Checkpoint | None = None
        if self._request.checkpoint:
            self.checkpoint = self._request.shared.once(Checkpoint, prepared)
            self.account, self.resumed = self.checkpoint.ledger.account, self.checkpoint.resumed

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

    def record(self, account: Account, solutions: Iterable[np.ndarray] = ()) -> None:
        self.account = account
        if self.checkpoint:
            self.checkpoint.record(account, solutions)

    def listing(self, batches: Iterable[np.ndarray]) -> Iterator[Found]:
        """Those of these solutions that are wanted."""
        for batch in batches:
            if len(batch := batch[: self._request.still_wanted(self._listed)]):
                self._listed += len(batch)
                yield Found(batch)

    def progress(self, fraction: float | None, note: str, forecast: float | None) -> Progress:
        note = note or self._prepared.note
        return Progress(fraction, self.count, note=note, forecast=forecast, shards=self._shards())

    def end(self) -> Finished:
        return Finished("done", self.count, shards=self._shards())

    def _shards(self) -> dict[str, float] | None:
        account = self.account
        if not (account.shards or self.checkpoint):
            return None
        return account.summary(self.resumed)
