import itertools
import os
import subprocess
import sys
import threading

import pytest

import tilewright as tw
from oracle import plain
from tilewright.solvers.contract import Loaded, Progress
from tilewright.tasks.estimate import estimate
from tilewright.tasks.solve.calls import counted

BIG = "dominoes:width=10:height=10"
BIG_COUNT = 258_584_046_368


@pytest.mark.parametrize(
    ("puzzle", "kernel"),
    [
        ("t", "small"),
        ("pentominoes", "bitboard"),
        ("dominoes:width=12:height=12", "merging"),
        ("boat", "sparse"),
    ],
)
def test_the_kernel_is_chosen_from_the_structure(puzzle, kernel):
    heard = []
    counted(puzzle, solver="search", progress=heard.append)
    assert next(event.method for event in heard if isinstance(event, Loaded)) == kernel


def test_a_tiny_puzzle_does_not_load_numba():
    code = (
        "import sys, tilewright as tw\n"
        "assert tw.solve('t').tiling and tw.count('t') == 2 and tw.count('tile-match') == 8\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_any_number_of_workers_lists_the_same_tilings():
    def listed(workers):
        tilings = tw.tilings("pentominoes:width=15:height=4", workers=workers, no_symmetry=True)
        return sorted(sorted(tiling.table.tolist()) for tiling in tilings)

    alone = listed(1)
    assert len(alone) == 4 * 368
    assert listed(2) == listed(7) == alone


def test_the_first_tilings_depend_on_the_seed_and_not_on_the_workers():
    def first(seed, workers):
        keywords = {"solver": "search", "limit": 300, "seed": seed, "workers": workers}
        return list(map(plain, tw.solve("pentominoes", **keywords).tilings))

    assert first(1, 1) == first(1, 4) != first(2, 4)


def test_tilings_stream_from_an_endless_search_and_closing_it_ends_its_threads():
    before = set(threading.enumerate())
    tilings = tw.tilings("dominoes:width=20:height=20", workers=3)
    assert len(set(map(plain, itertools.islice(tilings, 50)))) == 50
    tilings.close()
    assert not set(threading.enumerate()) - before


@pytest.mark.parametrize("kernel", ["auto", "sparse"])
def test_a_large_board_gets_its_first_tiling(kernel):
    result = tw.solve("dominoes:width=200:height=200", solver="search", options={"kernel": kernel})
    assert len(result.tiling.table) == 20_000


def test_a_count_cut_short_gives_the_count_so_far_and_progress_never_goes_back():
    known = []

    def hear(event):
        if isinstance(event, Progress) and event.count:
            known.append((event.count, event.fraction))
        if len(known) == 10:
            raise KeyboardInterrupt

    result = counted(BIG, options={"kernel": "bitboard"}, progress=hear)
    assert not result.complete
    assert 0 < result.count < BIG_COUNT
    assert known == sorted(known)
    assert 0 < known[-1][1] < 0.5


def test_past_its_memory_cap_merging_gives_way_to_a_search_that_can_end():
    result = counted("tromino:n=3:hole=0,0", options={"memory": 0.0005})
    assert (result.count, result.complete, result.method) == (30_355, True, "bitboard")


def test_past_its_memory_cap_merging_says_so_if_no_search_could_end():
    with pytest.raises(tw.CutShort, match="memory"):
        tw.count("dominoes:width=20:height=20", options={"memory": 0.1})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernal": "sparse"}, 'did you mean "kernel"'),
        ({"kernel": "bitbord"}, 'did you mean "bitboard"'),
        ({"memory": "lots"}, "number of megabytes"),
        ({"memory": "-1"}, "number of megabytes"),
        ({"kernel": "skyline"}, "cannot search this model"),
        ({"kernel": "merging"}, "only counts"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.solve("t", solver="search", options=options)


def test_an_estimate_is_near_the_true_count_and_sees_a_long_search():
    options = {"kernel": "bitboard"}
    guess = estimate(BIG, options=options, time_limit=2, workers=1)
    assert BIG_COUNT / 5 < guess.tilings < BIG_COUNT * 5
    assert guess.nodes > guess.tilings
    assert guess.seconds > 600
    assert "nodes by bitboard" in str(guess)


@pytest.mark.parametrize(
    ("puzzle", "distinct", "tilings"),
    [("t", False, 2), ("dominoes:width=4:height=4", True, 9), ("dominoes:width=3:height=3", 0, 0)],
)
def test_an_estimate_that_ends_the_count_is_exact(puzzle, distinct, tilings):
    guess = estimate(puzzle, distinct=distinct, time_limit=60)
    assert (guess.exact, guess.tilings) == (True, tilings)
    assert str(guess).startswith(f"exactly {tilings} ")


def test_a_time_limit_stops_a_compilation_and_says_so(tmp_path):
    code = (
        "import tilewright as tw\n"
        "from tilewright.solvers.search.preparation import Preparation, Request\n"
        "from tilewright.stopping import StopToken, Stopped\n"
        "prepared = Preparation(tw.build('pentominoes'), Request(task='count', limit=None))\n"
        "worker = prepared.worker('bitboard', prepared.breaking('bitboard'))\n"
        "with StopToken(0).applied():\n"
        "    try: worker.load()\n"
        "    except Stopped: print('stopped')"
    )
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=cold, capture_output=True, text=True)
    assert done.stdout == "stopped\n"
    assert "while a kernel was being compiled" in done.stderr
    assert not list(tmp_path.rglob("*.nbc"))
