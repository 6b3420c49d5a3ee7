"""A solver's process: how it starts, how it ends, and that it never stays behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tilewright as tw
from processes import busy, descendants, faulty, greedy, running, started, wait_for
from tilewright.solvers.child import Child
from tilewright.solvers.contract import Loaded

OTHERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("highs", "cpsat", "scip")]


def messages_of(work):
    messages = []
    with Child("it") as child:
        child.start(work, tuple)
        while not any(isinstance(message, Exception) for message in messages):
            messages += wait_for(lambda: child.receive(0.1))
    return messages


@pytest.mark.parametrize("solver", ["cbc", *OTHERS])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_an_interrupted_or_killed_command(solver, how, tmp_path):
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with started("solve", "partridge:n=7", "--solver", solver, env=env) as command:
        helpers = wait_for(
            lambda: len(found := descendants(command.pid)) > (solver == "cbc") and found
        )
        helpers |= wait_for(lambda: busy(descendants(command.pid), 0.6))
        command.send_signal(how)
        assert command.wait(20) == (130 if how == signal.SIGINT else -how)
        assert "Traceback" not in command.stderr.read()
    wait_for(lambda: not running(helpers), seconds=20)
    assert not list(tmp_path.iterdir())


def test_a_crash_is_a_failure_and_not_a_proof():
    before = descendants()

    def crash(event):
        for process in descendants() - before if isinstance(event, Loaded) else ():
            process.send_signal(signal.SIGABRT)

    with pytest.raises(tw.SolverFailed, match=r"HiGHS ended without an answer \(signal 6"):
        tw.count("dominoes:width=10:height=10", solver="highs", progress=crash)


def test_lack_of_memory_is_told_from_a_failure():
    assert isinstance(messages_of(greedy)[0], MemoryError)
    first, error, *_ = messages_of(faulty)
    assert (first, type(error)) == ("before", tw.SolverFailed)
    assert str(error).endswith(r"ZeroDivisionError: two\nlines")


def test_a_solver_runs_from_a_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(tw.count, "dominoes:width=4:height=4", solver="cpsat").result() == 36


def test_a_script_needs_no_main_guard_and_may_end_in_mid_search(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, tilewright as tw\n"
        "tilings = tw.tilings('dominoes', solver='cpsat')\n"
        "print(len(next(tilings).placements), 'ortools' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "32 False\n", "")
