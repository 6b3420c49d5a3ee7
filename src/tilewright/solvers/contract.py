"""What a solver is asked, and how it answers.

A solver is a module with `refusal`, `run` and `version`, and one line in `solvers/registry.py`.
`run` is a generator of events that ends with one `Finished`. It yields at least every half second,
so that its caller can show progress, let it wait, or stop it by closing it. Closing it, or Ctrl-C,
leaves nothing running. It raises InputError for a wrong option, SolverUnavailable for a licence
limit, and SolverFailed for a crash.

The caller asks `refusal` first, settles models without columns, verifies every solution and drops
look-alikes.
"""

import math
import os
import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from tilewright.errors import InputError
from tilewright.files import StrPath

if TYPE_CHECKING:
    import numpy as np

    from tilewright.model.model import Model
    from tilewright.solvers.proofs.reasons import Reason

Stop = Literal["done", "time", "memory", "limit"]
"""`limit` is one of the solver's own: set by its options, or where a heuristic gives up."""
Task = Literal["first", "list", "count", "optimise", "sample"]


@dataclass(frozen=True)
class Settings:
    """The keywords that `solve`, `count` and `tilings` share."""

    solver: str = "auto"
    time_limit: float | None = None
    seed: int | None = None
    workers: int | None = None
    """All cores, if not given."""
    distinct: bool = False
    """A solver then gets an anonymous model. Its counts are of orbits, and its lists have at least
    the least solution of each orbit (see `model.symmetry.least`)."""
    no_symmetry: bool = False
    goal: str | None = None
    options: Mapping[str, object] | None = None
    """The solver's own parameters."""
    log: bool = False
    checkpoint: StrPath | None = None
    scheduler: str | None = None
    progress: "Callable[[Event], None] | None" = None
    """Hears each of the solver's events. It may raise to stop the run."""
    keep_mirrors: bool = False
    start: Any = None
    """A tiling, whole or partial, to start from; or a file with one. A solver gets its columns."""

    def __post_init__(self) -> None:
        for name, kind, least, most, wanted in (
            ("time_limit", Real, 0, math.inf, "a number of seconds, 0 or more"),
            ("workers", Integral, 1, 1024, "from 1 to 1024"),
            ("seed", Integral, 0, 2 * 10**9, "from 0 to 2,000,000,000"),
        ):
            value: Any = getattr(self, name)
            if value is not None and not (issubclass(type(value), kind) and least <= value <= most):
                raise InputError(f"{name.replace('_', ' ')} must be {wanted}, not {value!r}")

    def request(self, task: Task, limit: int | None) -> "Request":
        """What to ask of a solver, with the clock starting now."""
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be 1 or more, not {limit}")
        if self.keep_mirrors and not self.distinct:
            raise InputError(
                "keep mirrors goes with distinct; without that, all tilings count apart"
            )
        if self.start is not None and task != "first":
            raise InputError(
                "a start helps to find one tiling or the best, not to list, count or draw"
            )
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        settled: dict[str, Any] = vars(self) | {
            "task": task,
            "limit": limit,
            "deadline": time.monotonic()
            + (math.inf if self.time_limit is None else self.time_limit),
            "seed": self.seed or 0,
            "workers": self.workers or cores or 1,
            "distinct": self.distinct and task != "first",
            "options": {key: str(value) for key, value in (self.options or {}).items()},
            "checkpoint": None if self.checkpoint is None else Path(self.checkpoint),
            "progress": None,
        }
        return Request(**settled)


@dataclass(frozen=True)
class Request(Settings):
    """Settings with nothing left open, and the work wanted."""

    seed: int = 0
    workers: int = 1
    options: Mapping[str, str] = field(default_factory=dict)
    checkpoint: Path | None = None
    task: Task = "first"
    """A count may be given in `Finished`, or by listing the solutions. A sample is so many
    independent, uniform draws, of orbits if `distinct`, and may repeat a solution."""
    limit: int | None = 1
    """How many solutions are wanted; None for all."""
    deadline: float = math.inf
    """When to stop, by `time.monotonic`."""

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def many(self) -> bool:
        return self.task in ("list", "count", "sample")

    def still_wanted(self, found: int) -> int | None:
        """How many more solutions; None if there is no end to them, or to better ones."""
        return None if self.limit is None or self.task == "optimise" else max(0, self.limit - found)

    def beyond(self, model: "Model", *tasks: Task, long_runs: bool = False) -> str | None:
        """The refusal of a solver that does only these tasks."""
        if self.task == "optimise" and self.task not in tasks:
            return f"cannot take the goal {model.goal}; use highs or cpsat"
        if self.task not in tasks:
            return "finds one tiling only; use search"
        if (self.checkpoint or self.scheduler) and not long_runs:
            return "takes no checkpoint or scheduler; use search"
        return None


@dataclass(frozen=True)
class Chosen:
    """`auto` has picked a solver. The events that follow are that solver's."""

    solver: str
    why: str


@dataclass(frozen=True)
class Loaded:
    """The solver holds the model and starts to solve. `method` names a kernel, if any."""

    method: str = ""


@dataclass(frozen=True)
class Found:
    """Solutions, one a row, as column numbers padded with −1. None is given twice.

    With costs, each is better than the one before.
    """

    batch: "np.ndarray"


@dataclass(frozen=True)
class Tiled:
    """A solution as a table of placements, from a solver that has no model."""

    table: "np.ndarray"


@dataclass(frozen=True)
class Partial:
    """Columns that do not clash but are no solution: the best such so far."""

    columns: "np.ndarray"


@dataclass(frozen=True)
class Progress:
    """A sign of life, with whatever the solver knows so far."""

    fraction: float | None = None
    count: int | None = None
    bound: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Finished:
    """`done` is a proof: of the optimum, or that all solutions or `limit` of them were given."""

    stop: Stop = "done"
    count: int | None = None
    bound: float | None = None
    shards: Mapping[str, float] | None = None
    """For a sharded run: `total`, `resumed`, and the `largest` one's share of the work."""
    reason: "Reason | None" = None
    """Why there is no tiling, if the solver has sought a proof of that."""


SETTING_UP = Progress(note="setting up")

Event = Chosen | Loaded | Found | Tiled | Partial | Progress | Finished
Events = Generator[Event, None, None]


class Solver(Protocol):
    def refusal(self, model: "Model", request: Request) -> str | None:
        """Why it cannot do this work, in words that follow its name; None if it can."""

    def run(self, model: "Model", request: Request) -> Events: ...

    def version(self) -> str: ...
