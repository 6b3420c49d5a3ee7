import os
import signal
import socket
import time

import pytest
from distributed import Client, LocalCluster

import tilewright as tw
from tilewright.solvers.contract import Found, Progress
from tilewright.solvers.shards import cluster as clusters
from tilewright.tasks.solve.calls import counted

PUZZLE = "pentominoes:width=12:height=5"


def local_cluster(**keywords):
    return LocalCluster(
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
        **keywords,
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=2, threads_per_worker=1) as running:
        yield running


def listed(**keywords):
    tilings = tw.solve(PUZZLE, all=True, no_symmetry=True, **keywords).tilings
    return sorted(sorted(tiling.table.tolist()) for tiling in tilings)


def test_a_killed_workers_shards_are_redone_and_counted_once(cluster):
    truth, batches = listed(), []
    with Client(cluster, set_as_default=False) as client:
        victim = min(client.run(os.getpid).values())

    def hear(event):
        if isinstance(event, Found):
            batches.append(event)
            if len(batches) == 2:
                os.kill(victim, signal.SIGKILL)

    options = {"kernel": "sparse"}
    assert listed(scheduler=cluster.scheduler_address, progress=hear, options=options) == truth
    assert len(batches) > 2


def test_a_cluster_counts_distinct_tilings_into_a_checkpoint(cluster, tmp_path):
    result = counted(
        PUZZLE, scheduler=cluster.scheduler_address, checkpoint=tmp_path, distinct=True
    )
    assert result.count == tw.count(PUZZLE, checkpoint=tmp_path, distinct=True) == 1_010
    assert 0 < result.shards["largest"] < 1


def test_a_cluster_without_workers_is_waited_for_and_a_lost_one_is_a_failure():
    with local_cluster(n_workers=0) as empty:
        keywords = {"scheduler": empty.scheduler_address, "options": {"kernel": "sparse"}}
        start = time.monotonic()

        def hear(event):
            assert time.monotonic() < start + 120
            if isinstance(event, Progress) and event.note == "waiting for workers":
                empty.close()

        with pytest.raises(tw.SolverFailed, match="was lost"):
            tw.count(PUZZLE, progress=hear, **keywords)


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "nonsense://x":
            with pytest.raises(tw.InputError, match="no Dask scheduler at"):
                tw.count("t", scheduler=address)
