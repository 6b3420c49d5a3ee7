"""Starting the command line, and watching the processes under it."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

TILEWRIGHT = [sys.executable, "-c", "from tilewright.cli.app import main; main()"]


@contextmanager
def started(*arguments, **keywords):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*TILEWRIGHT, *map(str, arguments)], **pipes, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never came about"
        time.sleep(0.02)
    return value


def descendants(pid=None):
    return set(psutil.Process(pid).children(recursive=True))


def running(processes):
    """Those that have not ended. A zombie has ended, and only waits to be collected."""
    alive = set()
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.add(process)
    return alive


def busy(processes, seconds):
    """The processes, once they have worked so long together. One may end meanwhile."""
    with suppress(psutil.NoSuchProcess):
        return sum(process.cpu_times().user for process in processes) > seconds and processes


# Work for a child process, which cannot import it from a test file.
def greedy(send):
    send(bytearray(2**60))


def faulty(send):
    send("before")
    raise ZeroDivisionError("two\nlines")
