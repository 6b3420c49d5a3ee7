"""One run of a comparison, in a process of its own that is watched for time and memory."""

import pickle
from contextlib import suppress
from dataclasses import replace as changed
from decimal import Decimal
from typing import Any

import psutil
from msgspec.structs import replace

from tilewright.errors import InputError, SolverUnavailable, printable
from tilewright.limits import DEFAULTS, limit, with_limits
from tilewright.puzzle.model import PuzzleModel
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Built, Effort, Event, Loaded, Settings
from tilewright.stopping import StopToken, Stopwatch, process_seconds
from tilewright.tasks.compare.rows import REFUSED, Row
from tilewright.tasks.result import Result
from tilewright.tasks.solve.run import Run

SAMPLE = 0.05  # seconds between looks at the memory
START_UP = 120  # seconds for the interpreter to start, which the time limit leaves out
OVERRUN = 2  # seconds past the time limit for a run to report, before it is killed


def measured(row: Row, puzzle: bytes, options: dict[str, str]) -> Row:
    """The row with its outcome filled in. Only bad input raises."""
    settings = Settings(row.solver, row.time_limit, row.seed, row.threads, options=options)
    sizes = {name: limit(name) for name in DEFAULTS}
    facts: dict[str, Any] = {}
    peak, deadline = 0.0, StopToken(START_UP)
    with Child("the run") as child:
        child.start(_work, lambda: (puzzle, settings, row.task == "count", sizes))
        process = psutil.Process(child.process.pid)
        while "status" not in facts:
            peak = max(peak, _megabytes(process))
            if peak > row.memory_limit_mb:
                facts |= {"status": "memory", "message": "killed at the memory limit"}
            elif deadline.fired:
                facts |= {"status": "limit", "message": "killed at the time limit"}
            else:
                for message in child.receive(SAMPLE):
                    if message == "started":
                        deadline = StopToken(row.time_limit + OVERRUN)
                    elif "status" not in facts:
                        facts |= _facts(message)
    return replace(row, peak_memory_mb=round(peak, 1), **facts)


def _facts(message: dict[str, Any] | Exception) -> dict[str, Any]:
    if isinstance(message, InputError):
        raise message
    if isinstance(message, MemoryError):
        return {"status": "memory"}
    if isinstance(message, Exception):
        opening = REFUSED * isinstance(message, SolverUnavailable)
        return {"status": "error", "message": opening + printable(str(message))}
    return message


def _megabytes(process: psutil.Process) -> float:
    """What the run and the solvers that it started hold in memory."""
    total = 0
    with suppress(psutil.Error):
        for member in process, *process.children(recursive=True):
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total / 1e6


def _work(
    send: Send, puzzle: bytes, settings: Settings, counting: bool, sizes: dict[str, int]
) -> None:
    """The child's side. The model's size is sent at once, since the run may be killed later."""
    watch, effort = Stopwatch(), Effort()
    loaded_at: float | None = None

    def hear(event: Event) -> None:
        nonlocal effort, loaded_at
        if isinstance(event, Built):
            send(_size(run.model, watch.seconds))
        elif isinstance(event, Loaded) and loaded_at is None:
            loaded_at = process_seconds()
        elif isinstance(event, Effort):
            effort = event

    with with_limits(**sizes):
        wanted = None if counting else 1
        run = Run(pickle.loads(puzzle), changed(settings, progress=hear), wanted, counting)
        send("started")
        watch.lap()
        verified = sum(not tiling.partial for tiling in run.tilings())
    ended_at = process_seconds()
    facts = _outcome(result := run.result(), counting) | {"verified": verified > 0}
    if settings.solver != "auto":  # whose solvers' nodes do not add up to anything
        facts |= {"nodes": effort.nodes, "root_bound": effort.root_bound}
    if loaded_at is not None and result.complete:  # a process that is killed does not tell its time
        facts["cpu_seconds"] = round(ended_at - loaded_at + effort.cpu_seconds, 4)
    if result.reason and "load" not in result.seconds and result.variables is not None:
        facts["message"] = "settled before the solver was called"
    if settings.solver == "auto" and result.solver != "auto":
        facts["message"] = f"chose {result.solver}"
    send(facts)


def _size(model: PuzzleModel, seconds: float) -> dict[str, Any]:
    size = {name: getattr(model, name) for name in ("constraints", "nonzeros")}
    size["variables"] = model.all_variables
    return size | {"model_hash": model.digest, "build_seconds": round(seconds, 4)}


def _outcome(result: Result, counting: bool) -> dict[str, Any]:
    return {
        "status": "memory" if result.stop == "memory" else result.status,
        "count": str(Decimal(result.count)) if counting and result.count is not None else "",
        "objective": result.objective,
        "bound": result.bound,
        "load_seconds": round(result.seconds.get("load", 0), 4),
        "solve_seconds": round(result.seconds["solve"], 4),
    }
