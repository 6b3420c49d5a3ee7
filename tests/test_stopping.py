import re
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

import tilewright as tw
from processes import descendants, running
from tilewright.solvers.contract import Loaded
from tilewright.stopping import Stopped, StopToken, in_time, stop_after, stop_if_unwanted
from tilewright.tasks.solve.calls import counted

SOURCE = Path(tw.__file__).parent


def files_with(pattern):
    paths = SOURCE.rglob("*.py")
    return {p.relative_to(SOURCE).as_posix() for p in paths if re.search(pattern, p.read_text())}


@pytest.fixture
def leaves_nothing():
    """Daemon threads count too."""
    threads, processes = set(threading.enumerate()), descendants()
    yield
    assert not set(threading.enumerate()) - threads
    assert not running(descendants() - processes)


def test_one_file_reads_the_clock():
    readers = files_with(r"\b(monotonic|perf_counter|thread_time|process_time)\b")
    assert readers == {"stopping.py"}


def test_one_file_turns_a_stopped_candidate_into_a_result():
    assert {f for f in files_with(r'Finished\("time"') if "solvers" in f} == {"solvers/entrant.py"}


def test_a_token_fires_with_its_parent_but_not_with_its_child():
    parent = StopToken()
    first, second = parent.within(), parent.within(3600)
    first.cancel()
    assert (parent.fired, first.fired, second.fired) == (False, True, False)
    parent.cancel()
    assert second.seconds_left == 0


def test_a_call_inside_stopped_work_is_stopped_too():
    token = StopToken(0)
    with token.applied():
        assert stop_after(3600).fired
        with pytest.raises(Stopped):
            stop_if_unwanted()
    stop_if_unwanted()


def test_work_that_never_looks_at_its_token_is_stopped(leaves_nothing):
    def endless():
        while True:
            with suppress(Exception):
                sum(range(100))

    with pytest.raises(Stopped):
        in_time(endless, StopToken(0.05))


def test_work_that_waits_is_given_up_and_does_nothing_when_it_wakes():
    woken, threads, done = threading.Lock(), [], []
    woken.acquire()

    def waits():
        threads.append(threading.current_thread())
        woken.acquire()
        for _ in range(100):
            pass
        done.append(True)

    with pytest.raises(Stopped):
        in_time(waits, StopToken(0.5))
    woken.release()
    threads[0].join()
    assert not done


def test_an_endless_model_script_is_stopped_by_the_time_limit(tmp_path, leaves_nothing):
    (tmp_path / "endless.py").write_text("def puzzle():\n    while True:\n        pass\n")
    assert tw.solve(tmp_path / "endless.py", time_limit=0).stop == "time"


def test_a_build_does_not_outlive_its_call(leaves_nothing):
    pieces = [tw.Piece(tw.rectangle(20, n), name=f"P{n}", count="any") for n in (19, 21)]
    puzzle = tw.Puzzle(tw.rectangle(100, 100), pieces, rules=[{"touch": ["P19", "P21"]}])
    with tw.with_limits(max_nonzeros=10**10):
        assert tw.solve(puzzle, time_limit=0).stop == "time"


@pytest.mark.parametrize(
    ("puzzle", "keywords"),
    [
        ("dominoes:width=24:height=24", {"solver": "search"}),
        ("dominoes:width=10:height=10", {"options": {"kernel": "bitboard"}}),
        ("dominoes:width=10:height=10", {"solver": "highs"}),
    ],
    ids=["merging", "shards", "backend"],
)
@pytest.mark.parametrize("by", ["time", "interrupted"])
def test_a_stopped_count_leaves_nothing_running(puzzle, keywords, by, leaves_nothing):
    def interrupt(event):
        if isinstance(event, Loaded):
            raise KeyboardInterrupt

    stopping = {"time_limit": 1} if by == "time" else {"progress": interrupt}
    assert counted(puzzle, workers=2, **stopping, **keywords).stop == by


def test_a_program_may_end_in_the_middle_of_a_list():
    code = (
        "import tilewright as tw\n"
        "tilings = tw.tilings('dominoes:width=20:height=20', workers=2)\n"
        "next(tilings)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_token_with_more_time_is_still_cancelled_with_its_origin():
    token = StopToken(0).within()
    later = token.at_least(3600)
    assert not later.fired
    token.cancel()
    assert later.fired
