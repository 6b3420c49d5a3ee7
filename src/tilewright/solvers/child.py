"""Work done in a child process, which can be stopped at once and cannot crash its caller.

The child is a fresh interpreter, so the caller's script is neither forked nor imported again.
It reads its work from standard input, and never outlives its parent.
"""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self

from tilewright.errors import SolverFailed, TilewrightError, printable
from tilewright.solvers.cores import must_give_way, paused_by
from tilewright.stopping import POLL_SECONDS, Background, StopToken

Send = Callable[[Any], None]
BACKLOG = 1024  # messages unread before the child has to wait
OUT_OF_MEMORY = ("bad_alloc", "MemoryError", "Cannot allocate memory", "failed to map segment")


class Child:
    """A process that runs `work(send, *arguments())`. Leaving the `with` block kills it.

    What it prints goes to standard error if `log` is set. Its temporary files go with it.
    """

    def __init__(self, name: str, log: bool = False) -> None:
        self._name, self._log = name, log
        self._messages: queue.Queue[Any] = queue.Queue(BACKLOG)
        self._last_lines: deque[str] = deque(maxlen=5)
        self._closed = False
        self._oom_kills = oom_kills()
        self._folder = tempfile.mkdtemp(prefix="tilewright-")
        path = os.pathsep.join(map(str, sys.path))
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-u",
                "-c",
                f"import {__name__} as c; c._serve({self._folder!r}, {os.getpid()})",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            # In a group with its own children, out of Ctrl-C's reach. It stays in our session:
            # only then does the system wake it if we are killed while it is suspended.
            process_group=0 if os.name == "posix" else None,
        )
        self._reader = _in_thread(self._read_messages, self.process.stdout)
        self._log_reader = _in_thread(self._read_log, self.process.stderr)
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(paused_by(self._suspended))
        return self

    def __exit__(self, *error: object) -> None:
        self._closed = True
        _signal_group(self.process.pid, "SIGKILL")
        self.process.wait()
        self._waiting()  # frees the reader, if the queue was full
        self._exits.close()
        self._reader.join(1)
        self._log_reader.join(1)
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self, work: Callable[..., None], arguments: Callable[[], tuple[Any, ...]]) -> None:
        """Large arguments take seconds to make and send, so the caller does not wait for that."""
        writer = Background(lambda: self._write(work, arguments), StopToken(), "tilewright-writer")
        self._exits.callback(writer.abort)

    @contextmanager
    def _suspended(self) -> Iterator[None]:
        """While other candidates have the cores."""
        _signal_group(self.process.pid, "SIGSTOP")
        try:
            yield
        finally:
            _signal_group(self.process.pid, "SIGCONT")

    def interrupt(self) -> None:
        """Pass Ctrl-C to the programs that the work has started."""
        if os.name == "posix":
            _signal_group(self.process.pid, "SIGINT")

    def receive(self, timeout: float) -> list[Any]:
        """The messages sent since the last call. If the work raised or died, the last is why."""
        patience = StopToken(timeout)
        while True:
            with suppress(queue.Empty):
                first = self._messages.get(timeout=min(POLL_SECONDS, patience.seconds_left))
                messages = [first, *self._waiting()]
                return [self._cause_of_death() if m is EOFError else m for m in messages]
            if patience.fired or must_give_way():
                return []

    def _waiting(self) -> list[Any]:
        return [self._messages.get_nowait() for _ in range(self._messages.qsize())]

    def _write(self, work: Callable[..., None], arguments: Callable[[], tuple[Any, ...]]) -> None:
        assert self.process.stdin
        try:
            pickle.dump((work, arguments()), self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
        except OSError:
            pass  # it has died, and the reader will say why
        except Exception as error:
            self._messages.put(error)

    def _read_messages(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while not self._closed:
                self._messages.put(pickle.load(pipe))
        self._messages.put(EOFError)

    def _read_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            for raw in pipe:
                line = raw.decode(errors="replace").rstrip()
                if line:
                    self._last_lines.append(line)
                if self._log:
                    print(line, file=sys.stderr, flush=True)

    def _cause_of_death(self) -> Exception:
        code = self.process.wait()
        self._log_reader.join(0.5)
        return crash(self._name, code, list(self._last_lines), self._oom_kills)


def crash(name: str, code: int, last_lines: list[str], oom_kills_before: int) -> Exception:
    """What to raise for a program that ended without an answer."""
    culled = oom_kills() > oom_kills_before and code == -signal.SIGKILL
    if culled or any(sign in line for line in last_lines for sign in OUT_OF_MEMORY):
        return MemoryError()
    how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
    words = f"; its last words: {printable(last_lines[-1].strip()[:200])}" if last_lines else ""
    return SolverFailed(f"{name} ended without an answer ({how}){words}")


def _serve(folder: str, parent: int) -> None:
    """The child's side. `folder` was made for this child alone."""
    signal.signal(signal.SIGINT, lambda *_: None)  # unlike SIG_IGN, programs do not inherit it
    if os.name == "posix":  # it comes if the parent dies while we are suspended; see `_die`
        signal.signal(signal.SIGHUP, lambda *_: None)
    tempfile.tempdir = folder
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    lock = threading.Lock()

    def send(message: object) -> None:
        try:
            with lock:
                channel.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
                channel.flush()
        except OSError:
            _die(folder)

    try:
        work, arguments = pickle.load(sys.stdin.buffer)
        _in_thread(_die_with_parent, folder, parent)
        work(send, *arguments)
    except TilewrightError as error:
        send(error)
    except Exception as error:
        traceback.print_exc()
        cause = printable(traceback.format_exception_only(error)[-1].strip()[:300])
        short = isinstance(error, MemoryError) or any(sign in cause for sign in OUT_OF_MEMORY)
        send(MemoryError() if short else SolverFailed(f"the solver failed: {cause}"))
    _die(folder)


def _die_with_parent(folder: str, parent: int) -> None:
    if os.name == "posix":
        os.read(0, 1)
    else:  # on Windows, a blocked read of standard input hangs the first load of BLAS
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    _die(folder)


def _die(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _signal_group(os.getpid(), "SIGKILL")


def _signal_group(leader: int, name: str) -> None:
    if os.name != "posix":
        signal_tree(leader, {"SIGKILL": "kill", "SIGSTOP": "suspend", "SIGCONT": "resume"}[name])
        return
    with suppress(OSError):  # it has ended already
        os.killpg(leader, signal.Signals[name])


def signal_tree(root: int, action: str) -> None:
    """Where there are no process groups: kill, suspend or resume a process and its descendants."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        for process in *psutil.Process(root).children(recursive=True), psutil.Process(root):
            with suppress(psutil.NoSuchProcess):
                getattr(process, action)()


def oom_kills() -> int:
    """How many processes Linux has killed for lack of memory."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_text().split("\noom_kill ")[1].split()[0])
    return 0


def _in_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
