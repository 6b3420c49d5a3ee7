"""The scheduler, with made-up candidates that are added as a real one is: by a line each."""

import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

import tilewright as tw
from processes import descendants, running, started, wait_for
from tilewright.solvers import cores, registry, scheduler, turns
from tilewright.solvers.contract import (
    ALONE,
    Chosen,
    Finished,
    Found,
    Loaded,
    Offer,
    Progress,
    Request,
)
from tilewright.tasks.catalogue.sources import model_of
from tilewright.tasks.solve.calls import counted

DOMINOES = "dominoes:width=4:height=4"


@pytest.fixture
def enter(monkeypatch):
    """Adds a candidate. Those that are added are all that `auto` has."""
    added = {}

    def add(name, run, needs_matrix=True, **offer):
        monkeypatch.setattr(registry, "candidates", lambda solver: tuple(added))
        monkeypatch.setattr(registry, "candidate", added.__getitem__)
        entry = registry.Entry("", needs_matrix=needs_matrix)
        monkeypatch.setitem(registry.CANDIDATES, name, entry)
        added[name] = SimpleNamespace(
            refusal=lambda *_: None, offer=lambda *_: Offer("why", **offer), run=run
        )

    return add


def events_of(model=None, **request):
    return list(scheduler.run(model or tw.build(DOMINOES), Request(**request)))


def working(steps, end="done", forecast=None, each=lambda: None):
    def run(model, request):
        yield Loaded()
        for _ in range(steps):
            time.sleep(0.005)
            each()
            yield Progress(forecast=forecast)
        yield Finished(end)

    return run


def winner(events):
    return [event.solver for event in events if isinstance(event, Chosen)][-1]


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_no_more_candidates_work_at_once_than_there_are_workers(enter, workers):
    busy, most, lock = set(), [0], threading.Lock()

    def work():
        with lock:
            busy.add(threading.current_thread())
            most[0] = max(most[0], len(busy))
        time.sleep(0.005)
        busy.remove(threading.current_thread())

    for name in "abcd":
        enter(name, working(20, "limit", each=work))
    assert events_of(workers=workers)[-1].stop == "limit"
    assert 1 <= most[0] <= workers


def test_a_quick_candidate_gets_its_turn_beside_an_endless_one_on_one_core(enter):
    def endless(model, request):
        yield Loaded()
        while True:
            cores.give_way()

    enter("endless", endless, share=100, head_start=0.1)
    enter("quick", working(3), after=0.2)
    threads = set(threading.enumerate())
    assert winner(events_of(workers=1)) == "quick"
    assert set(threading.enumerate()) == threads


def test_a_wrong_forecast_does_not_shut_a_candidate_out(enter, monkeypatch):
    monkeypatch.setattr(turns, "SHORTEST_TURN", 0.01)
    enter("boastful", working(10**9, forecast=10))
    enter("modest", working(8, forecast=1e6))
    assert winner(events_of(workers=1)) == "modest"


def test_a_candidate_that_follows_another_waits_for_its_end(enter):
    order = []
    enter("second", working(1, each=lambda: order.append(2)), follows="first")
    enter("first", working(30, "limit", each=lambda: order.append(1)))
    events_of(workers=2)
    assert order == [1] * 30 + [2]


def test_a_list_that_another_candidate_takes_over_has_no_repeats(enter):
    listed = threading.Event()

    def slow(model, request):
        yield Found(np.array([[2, 1, -1], [3, 4, 5]]))
        listed.set()
        yield from working(10**9)(model, request)

    def quick(model, request):
        while not listed.is_set():
            yield Progress()
        yield Found(np.array([[1, 2], [6, 7]]))
        yield Found(np.array([[5, 4, 3]]))
        yield Finished()

    enter("slow", slow)
    enter("quick", quick)
    events = events_of(task="list", limit=None, workers=2)
    rows = [sorted(set(row) - {-1}) for e in events if isinstance(e, Found) for row in e.batch]
    assert rows == [[1, 2], [3, 4, 5], [6, 7]]


def test_a_count_by_listing_is_not_mixed_with_another_candidates_count_so_far(enter):
    told = threading.Event()
    every = list(tw.tilings(DOMINOES))

    def counts(model, request):
        yield Loaded()
        while True:
            yield Progress(count=5)
            told.set()

    def lists(model, request):
        while not told.is_set():
            yield Progress()
        yield Found(np.array([model.columns(tiling.table) for tiling in every]))
        yield Finished()

    enter("counts", counts)
    enter("lists", lists)
    assert counted(DOMINOES, workers=2).count == 36


def unbuilt():
    return model_of(tw.load(DOMINOES))


def test_a_candidate_that_answers_from_the_geometry_spares_the_matrix(enter):
    enter("geometry", working(2), needs_matrix=False, head_start=ALONE)
    enter("matrix", working(1))
    model = unbuilt()
    assert winner(events_of(model)) == "geometry"
    assert not model.encoder.is_made


def test_a_matrix_past_the_limit_rules_out_only_the_candidates_that_need_it(enter):
    enter("geometry", working(30), needs_matrix=False)
    enter("matrix", working(1))
    with tw.with_limits(max_nonzeros=5):
        assert winner(events_of(unbuilt())) == "geometry"
        enter("geometry", working(1, "limit"), needs_matrix=False)
        with pytest.raises(tw.InputError, match="max-nonzeros"):
            events_of(unbuilt())


def test_a_small_puzzle_starts_no_thread(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    assert tw.count("t") == 2
    assert tw.solve("t").tiling


def is_suspended(process):
    return process.status() == "stopped"


def test_child_processes_wait_for_their_turn_and_do_not_outlive_a_killed_parent(tmp_path):
    endless = tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6), goal="max-area")
    tw.save(endless, tmp_path / "endless.toml")
    with started("solve", tmp_path / "endless.toml", "--workers", "1") as command:
        wait_for(lambda: any(map(is_suspended, running(descendants(command.pid)))), 300)
        children = descendants(command.pid)
    wait_for(lambda: not running(children))
