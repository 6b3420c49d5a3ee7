"""Shards of a plain tree, whose leaves are the paths of five steps out of three."""

import itertools
from contextlib import closing

import numpy as np
import pytest

from tilewright.solvers.shards.pool import Harvest, Threads
from tilewright.solvers.shards.schedule import Account, schedule
from tilewright.solvers.shards.shard import Shard
from tilewright.stopping import StopToken

LEAVES = list(itertools.product(range(3), repeat=5))


def walk(shard, seconds=0.0, nodes=7):
    leaves = []
    for _ in range(nodes):
        if shard and len(shard.path) == 5:
            leaves.append(shard.path)
        shard = shard and shard.after([] if len(shard.path) == 5 else [([0, 1, 2], 0)])
    return Harvest(len(leaves), np.array(leaves).reshape(-1, 5), shard, nodes, 0.0)


def leaves_of(batches):
    return [tuple(row) for batch in batches for row in batch.tolist()]


@pytest.mark.parametrize("deep", [False, True])
def test_the_halves_of_a_shard_hold_its_work_in_order(deep):
    for done in range(0, 360, 11):
        shard = walk(Shard(), nodes=done).rest
        halves = shard.halves(deep=deep)
        whole = walk(shard, nodes=999).solutions
        assert leaves_of(walk(half, nodes=999).solutions for half in halves) == leaves_of([whole])
        assert sum(half.size for half in halves) == pytest.approx(len(whole) / len(LEAVES))


@pytest.mark.parametrize("workers", [1, 2, 30])
def test_every_account_holds_each_leaf_exactly_once(workers):
    found = []
    with closing(Threads(walk, workers)) as pool:
        for account, batches in schedule(pool, Account(), StopToken()):
            found += leaves_of(batches)
            left = leaves_of(walk(shard, nodes=999).solutions for shard in account.open)
            assert sorted(found + left) == LEAVES
            assert account.found == len(found)
    assert not account.open


def test_solutions_asked_for_in_order_come_in_order():
    with closing(Threads(walk, 5)) as pool:
        steps = schedule(pool, Account(), StopToken(), in_order=True)
        assert [leaf for _, batches in steps for leaf in leaves_of(batches)] == LEAVES


def test_one_shard_is_spread_over_all_workers_at_once():
    start = Account((walk(Shard()).rest,))
    with closing(Threads(walk, 8)) as pool:
        account, _ = next(schedule(pool, start, StopToken()))
    assert len(account.open) + account.shards >= 8
