"""What a candidate is asked, and how it answers.

A *candidate* is one method of solving: a kernel, a proof, a backend. It is a module that follows
`Candidate` below, and one line in `solvers/registry.py`. A *solver* is what a user names: one
candidate, the family `search`, or `auto` for all of them. `solvers/scheduler.py` runs them.

`run` is a generator of events that ends with one `Finished`. About five times a second it yields
`Progress`, or calls `cores.give_way()` where it cannot yield. There it may be kept waiting while
others have their turn, and there `Stopped` is raised when the run is over. It lets `Stopped`
pass, and leaves nothing running. It raises InputError for a wrong option, SolverUnavailable for a
licence limit, and SolverFailed for a crash.

The caller verifies every solution and drops look-alikes.
"""

import math
import os
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar, cast

from tilewright.errors import InputError
from tilewright.files import StrPath
from tilewright.stopping import StopToken, stop_after

if TYPE_CHECKING:
    import numpy as np

    from tilewright.model.model import Model
    from tilewright.solvers.proofs.reasons import Reason

Stop = Literal["done", "time", "memory", "limit", "unsafe-option", "positions", "tolerance"]
"""`limit` is one of the solver's own: set by its options, or where a heuristic gives up. With
`unsafe-option`, a backend ran to its end under an option that may have spoilt the proof. With
`positions`, the search is over, but it did not have every position at which a piece may lie. With
`tolerance`, it is over too, but the pieces fit so loosely that it may have missed tilings."""
Task = Literal["first", "list", "count", "optimise", "sample"]
T = TypeVar("T")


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
            raise InputError("keep mirrors goes with distinct: give both, or neither")
        if self.start is not None and task != "first":
            raise InputError("a start cannot be used with count, --limit, --all or --random")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        settled: dict[str, Any] = vars(self) | {
            "task": task,
            "limit": limit,
            "stop": stop_after(self.time_limit),
            "seed": self.seed or 0,
            "workers": self.workers or cores or 1,
            "distinct": self.distinct and task != "first",
            "options": {key: str(value) for key, value in (self.options or {}).items()},
            "checkpoint": None if self.checkpoint is None else Path(self.checkpoint),
            "progress": None,
        }
        return Request(**settled)


class Shared:
    """What the candidates of one run have in common, such as a presolved model."""

    def __init__(self) -> None:
        self._made: dict[object, object] = {}
        self._making = threading.RLock()
        self.exits = ExitStack()
        """Is closed when the last candidate has ended."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Nothing of it goes to another process."""
        return Shared, ()

    def once(self, make: Callable[..., T], *arguments: Any) -> T:
        """What `make(*arguments)` gave when the first candidate called for it."""
        with self._making:
            if make not in self._made:
                self._made[make] = make(*arguments)
            return cast(T, self._made[make])

    def close(self) -> None:
        self._made.clear()
        self.exits.close()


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
    text_style: str = ""
    """If the caller only prints the tiling, the style. A solver may then answer with `Text`."""
    stop: StopToken = field(default_factory=StopToken)
    """Fires at the time limit, at Ctrl-C, and when another candidate has the answer."""
    shared: Shared = field(default_factory=Shared)

    @property
    def seconds_left(self) -> float:
        return self.stop.seconds_left

    @property
    def is_long_run(self) -> bool:
        return bool(self.checkpoint or self.scheduler)

    @property
    def for_one_solver(self) -> bool:
        """Options and checkpoints are a solver's own, so then only the likeliest solver runs."""
        return bool(self.options) or self.is_long_run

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
        if self.is_long_run and not long_runs:
            return "takes no checkpoint or scheduler; use search"
        return None


@dataclass(frozen=True)
class Built:
    """The model's matrix has been built, since a candidate needs it."""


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
    values: "np.ndarray | None" = None
    """If the model has other variables, a row of their values for each solution."""

    def only(self, which: Any) -> "Found":
        """The solutions that a mask or a slice chooses."""
        return Found(self.batch[which], None if self.values is None else self.values[which])

    @property
    def last(self) -> "tuple[np.ndarray, np.ndarray | None]":
        """The columns and the values of the last solution."""
        columns = self.batch[-1]
        return columns[columns >= 0], None if self.values is None else self.values[-1]


@dataclass(frozen=True)
class Tiled:
    """A solution as a table of placements, from a solver that has no matrix."""

    table: "np.ndarray"
    partial: bool = False
    """Whether it is only the most pieces that have been placed so far."""


@dataclass(frozen=True)
class Text:
    """The next lines of a tiling that is too large to hold, which the solver has checked."""

    lines: bytes
    is_last: bool = False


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
    forecast: float | None = None
    """The seconds that it expects still to need, with all the workers to itself."""
    shards: Mapping[str, float] | None = None
    """As in `Finished`."""


@dataclass(frozen=True)
class Effort:
    """The work done since `Loaded`, for comparing solvers. A candidate need not give it.

    It comes before the solution or bound that it led to, since the run may end at that.
    """

    nodes: int | None = None
    root_bound: float | None = None
    """The bound on the objective just before the solver first branched."""
    cpu_seconds: float = 0
    """The processor time of processes that the candidate started."""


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

Event = Built | Chosen | Loaded | Found | Tiled | Text | Partial | Progress | Effort | Finished
Events = Generator[Event, None, None]


class Offer(NamedTuple):
    """How promising a candidate looks for a request. The scheduler goes by nothing else."""

    why: str
    """Ends the line "auto picked NAME: ..."."""
    after: float = 0
    """It joins when others have been solving for so many seconds, or when none is left."""
    share: float = 1
    """Its part of the cores' time, against the shares of the others that run."""
    head_start: float = 0
    """Candidates further down the registry are not even asked until it has ended, or has been
    solving for so many seconds. `ALONE` is for one that is sure to answer or give up quickly."""
    workers: int | None = 1
    """How many cores it keeps busy; `request.workers` is cut to that. With None it takes any
    number, and asks `cores.usable` as it goes."""
    follows: str = ""
    """The name of a candidate that must have ended before this one begins."""


ALONE = math.inf
"""As a head start. Such a candidate runs in the caller's thread, which is quickest."""


class Candidate(Protocol):
    """One that sets `TAKES_VARIABLES = True` heeds `model.others`. No other gets such a model."""

    def refusal(self, model: "Model", request: Request) -> str | None:
        """Why it cannot do this work, in words that follow its name; None if it can."""

    def offer(self, model: "Model", request: Request) -> Offer | None:
        """Asked if it does not refuse, unless the user has named it. None: others are better.

        A candidate without this function runs only when it is named.
        """

    def run(self, model: "Model", request: Request) -> Events: ...

    def version(self) -> str:
        """For tables of results. A member of a family needs none."""
