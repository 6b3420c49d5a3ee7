"""The real `tilewright play`, started for a test on a free port."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

PLAY = [sys.executable, "-m", "tilewright", "play", "--no-browser", "--port", "0"]


class Server(NamedTuple):
    address: str
    process: subprocess.Popen


@contextmanager
def served(*arguments, **options):
    # A shell's background job would hand down an ignored Ctrl-C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*PLAY, *arguments], stdout=subprocess.PIPE, text=True, **options) as run:
        try:
            yield Server(run.stdout.readline().strip(), run)
        finally:
            run.send_signal(signal.SIGINT)
            try:
                run.wait(30)
            finally:
                run.kill()
