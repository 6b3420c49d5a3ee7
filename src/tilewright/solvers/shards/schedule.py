"""Keeping a pool busy with shards, and the account of what is done."""

import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace

import numpy as np

from tilewright.solvers.shards.pool import Harvest, Pool
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import HEARTBEAT, StopToken, Stopwatch

SHORTEST_TURN = 0.004

ShardPool = Pool[Shard, Harvest]


@dataclass(frozen=True)
class Account:
    """A search at one instant: each solution is either in `found` or in one of the open shards."""

    open: tuple[Shard, ...] = (Shard(),)
    found: int = 0
    shards: int = 0
    """How many turns have been taken, each on a shard of its own."""
    nodes: int = 0
    largest: int = 0
    """The most nodes in one turn."""
    seconds: float = 0.0

    @property
    def fraction(self) -> float:
        return max(0.0, 1 - sum(shard.size for shard in self.open))

    def plus(self, harvest: Harvest) -> "Account":
        return replace(
            self,
            found=self.found + harvest.found,
            shards=self.shards + 1,
            nodes=self.nodes + harvest.nodes,
            largest=max(self.largest, harvest.nodes),
            seconds=self.seconds + harvest.seconds,
        )

    def summary(self, resumed: int) -> dict[str, float]:
        """The figures that `Progress` and `Finished` carry as `shards`."""
        return {
            "total": self.shards + len(self.open),
            "resumed": resumed,
            "largest": self.largest / max(1, self.nodes),
            "seconds": self.seconds,
        }


@dataclass(eq=False)
class _Slot:
    """A place in the order of the search: a shard, or solutions that wait for their turn."""

    shard: Shard | None
    solutions: np.ndarray | None = None
    future: Future[Harvest] | None = None


def schedule(
    pool: ShardPool,
    account: Account,
    stop: StopToken,
    *,
    listing: bool = False,
    in_order: bool = False,
) -> Generator[tuple[Account, list[np.ndarray]], None, None]:
    """Run the open shards until none is left or the token fires. Yield each new account, and the
    solutions that it adds; `in_order`, they are held back until all earlier ones are out.

    Work is handed out only while the caller keeps asking, so a slow reader needs no buffer.
    """
    slots = [_Slot(shard) for shard in account.open]
    worked = 0.0
    while slots and (seconds_left := stop.seconds_left):
        watch = Stopwatch()
        # Short turns at first spread a small search; long ones keep a large one cheap.
        turn = min(pool.turn, SHORTEST_TURN + worked / 8, seconds_left / 2 + 0.001)
        width = pool.width()
        # Solutions that are listed must be verified, and that needs the core which found them.
        wanted = width if listing or in_order else width + pool.spare()
        _divide(slots, wanted)
        if len(slots) < width:  # a shard can be divided further only between its turns
            turn = min(turn, pool.turn / 10)
        running = _start(pool, slots, wanted, turn)
        patience = min(HEARTBEAT, seconds_left)
        if not running:
            time.sleep(patience / 4)
        wait(running, patience, FIRST_COMPLETED)
        for slot in [slot for slot in slots if slot.future and slot.future.done()]:
            assert slot.future is not None
            harvest = pool.result(slot.future)
            account = account.plus(harvest)
            at = slots.index(slot)
            slots[at : at + 1] = _successors(harvest, cut=in_order and width > 1)
        solutions = _release(slots, in_order)
        account = replace(account, open=tuple(slot.shard for slot in slots if slot.shard))
        worked += watch.seconds
        yield account, solutions
    if held := _release(slots, in_order=False):
        yield account, held


def _divide(slots: list[_Slot], wanted: int) -> None:
    """Halve the largest idle shards until there are enough."""
    for _ in range(wanted - sum(slot.shard is not None for slot in slots)):
        idle = [(s.shard.size, at) for at, s in enumerate(slots) if _is_divisible(s) and s.shard]
        if not idle:
            return
        at = max(idle)[1]
        shard = slots[at].shard
        assert shard is not None
        slots[at : at + 1] = map(_Slot, shard.halves())


def _is_divisible(slot: _Slot) -> bool:
    return slot.future is None and slot.shard is not None and bool(slot.shard.forks)


def _start(pool: ShardPool, slots: list[_Slot], wanted: int, turn: float) -> list[Future[Harvest]]:
    running = [slot.future for slot in slots if slot.future]
    for slot in slots:
        if len(running) < wanted and slot.shard and not slot.future:
            slot.future = pool.submit(slot.shard, turn)
            running.append(slot.future)
    return running


def _successors(harvest: Harvest, cut: bool) -> list[_Slot]:
    slots = [_Slot(None, harvest.solutions)] if len(harvest.solutions) else []
    if harvest.rest:
        slots += map(_Slot, harvest.rest.halves(deep=True) if cut else [harvest.rest])
    return slots


def _release(slots: list[_Slot], in_order: bool) -> list[np.ndarray]:
    end = next((at for at, slot in enumerate(slots) if in_order and slot.shard), len(slots))
    solutions = [slot.solutions for slot in slots[:end] if slot.solutions is not None]
    slots[:end] = [slot for slot in slots[:end] if slot.shard]
    return solutions
