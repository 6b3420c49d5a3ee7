"""What the integer-programming backends share: a child process, and the judging of its answers.

A backend gives `run_backend` one function, `solve(job) -> Stop`, which runs in the child, hands
`job.programme` to its library and tells the job what it finds as it goes. So it needs no time
limit of its own, and what it has found survives when it is killed.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import SolverUnavailable
from tilewright.model.programme import Programme
from tilewright.solvers.answers import Answers, Bound, Solution, most_placed
from tilewright.solvers.backends import options
from tilewright.solvers.backends.bounds import bounded
from tilewright.solvers.backends.cuts import list_by_cuts
from tilewright.solvers.backends.digits import in_digits
from tilewright.solvers.backends.meter import Meter
from tilewright.solvers.backends.stages import RealStage, Stage, first_stage
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Event, Events, Finished, Loaded, Request, Stop
from tilewright.stopping import HEARTBEAT, Stopped, StopToken

if TYPE_CHECKING:
    from tilewright.model.model import Model
    from tilewright.model.others import Others

GRACE = 1.0  # seconds for an interrupted program to write its best solution
NO_BOUND = 1e19  # solvers' infinities start at 1e20
MOST_REPEATS = 30
"""A solver that lists each tiling with every set of values may repeat one so often on average."""


@dataclass
class Job:
    """A backend's work, and its way to answer."""

    programme: Programme
    request: Request
    placements: int
    """How many of the variables are placements. They come first."""
    spare: np.ndarray
    """The columns that could be added to a solution: those in no exactly-once row."""
    send: Send
    start: list[int]
    """Columns to try as ones first. The solver is left to complete them."""
    others: "Others | None" = None
    """The model's other variables, which follow the placements."""
    proves: bool = True
    """Whether all of the user's options are known to be safe."""
    _seen: set[bytes] = field(default_factory=set)
    _is_loaded: bool = False
    _repeats: int = 0
    _has_rejected: bool = False
    _stage: Stage | RealStage | None = None
    _last_bound: float = math.nan
    _solutions: list[Solution] = field(default_factory=list)

    @cached_property
    def meter(self) -> Meter:
        """Tell it the nodes before reporting what they led to."""
        return Meter(self.send)

    @property
    def listing(self) -> bool:
        return self.request.many

    @property
    def seed(self) -> int:
        """The seed, in the range that every library takes."""
        return self.request.seed % 2_000_000_000

    @property
    def satisfied(self) -> bool:
        """Whether all the solutions that are wanted have been found."""
        return self.request.still_wanted(len(self._seen)) == 0

    @property
    def listed(self) -> list[np.ndarray]:
        """The placements of each solution so far."""
        return [np.frombuffer(key, np.int32) for key in self._seen]

    @property
    def is_repeating(self) -> bool:
        """Whether a listing should give up, since it meets the same tilings again and again."""
        return self.others is not None and self._repeats > MOST_REPEATS * (len(self._seen) + 10)

    def options(
        self, solver: str, known: Collection[str], reserved: Iterable[str], safe: str
    ) -> dict[str, str]:
        """The user's options under their known names. See `options.py` for `safe`."""
        given = options.checked(self.request.options, solver, known, reserved)
        self.proves = all(options.is_safe(key, safe) for key in given)
        return given

    def loaded(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            self.meter.start()
            self.send(Loaded())

    def columns(self, values: ArrayLike) -> np.ndarray:
        """The placements that are used, from the values of all variables."""
        return np.flatnonzero(np.asarray(values)[: self.placements] > 0.5).astype(np.int32)

    def found(self, values: ArrayLike) -> None:
        """Report a solution by the values of all variables. It does no harm to repeat one."""
        if not self.proves and not self.programme.admits(np.asarray(values)):
            return
        columns = self.columns(values)
        key = columns.tobytes()
        if key in self._seen and not (self._stage and self.others):  # values might be better
            self._repeats += 1
            return
        solution = Solution(columns)
        if self.others:
            from tilewright.solvers.backends.completion import cleaned  # it needs SciPy

            own = np.asarray(values, dtype=float)[max(self.placements, 1) :][: self.others.size]
            solution = Solution(columns, cleaned(self.others, columns, own))
            if solution.values is None:  # the solver's tolerances let it through
                self._has_rejected = True
                return
        self._seen.add(key)
        if not self.listing:  # the run may end with this solution
            self.meter.report()
        self.send(solution)
        if self._stage:
            self._solutions.append(solution)

    def bounded(self, reported: float, error: float = 0) -> None:
        """Report that no solution of `programme` has a better objective, give or take `error`."""
        bound = reported + error if self.programme.maximise else reported - error
        if self._stage and self.proves and abs(bound) < NO_BOUND and bound != self._last_bound:
            self._last_bound = bound
            self.meter.bounded(self._stage.unrounded(reported))
            self.meter.report()
            self.send(Bound(self._stage.bound(bound), self._stage.enough(bound)))

    def optimise(self, solve: "Callable[[Job], Stop]", stage: Stage | RealStage) -> Stop:
        """Solve one stage after another, each from the best solution so far."""
        costs = stage.costs

        def value(solution: Solution) -> Fraction:
            return solution.cost(costs, max(self.placements, 1))

        while True:
            self.programme, self._stage, self._last_bound = stage.programme, stage, math.nan
            stop = solve(self)
            best = min(self._solutions, key=value, default=None)
            if best is None:
                return "limit" if stop == "done" and self._has_rejected else stop
            if stop != "done" or isinstance(stage, RealStage) or stage.is_last:
                return stop
            if math.isnan(self._last_bound):
                return stop
            if stage.bound(self._last_bound) >= value(best):
                return stop
            self.meter.leave_root()
            stage, self.start = (
                stage.next(self._last_bound, int(value(best))),
                best.columns.tolist(),
            )

    def list_tilings(self, solve: "Callable[[Job], Stop]", enumerates: bool) -> Stop:
        """Each tiling once, however many values of the other variables suit it."""
        if enumerates and self.listing:
            stop = solve(self)
            if not self.is_repeating:
                return stop
        return list_by_cuts(self, partial(self._find_one, solve))

    def _find_one(self, solve: "Callable[[Job], Stop]", programme: Programme) -> np.ndarray | Stop:
        workers = 1 if self.listing else self.request.workers
        request = replace(self.request, task="first", limit=1, workers=workers)
        one = _FindOne(programme, request, self.placements, self.spare, self.send, self.start)
        one._is_loaded, one.meter = self._is_loaded, self.meter
        stop = solve(one)
        self.proves, self._is_loaded = self.proves and one.proves, one._is_loaded
        return stop if one.values is None else one.values


class _FindOne(Job):
    """A job that keeps the solver's first solution as it comes."""

    values: np.ndarray | None = None

    @property
    def satisfied(self) -> bool:
        return self.values is not None

    def found(self, values: ArrayLike) -> None:
        self.values = np.array(values, dtype=float)


class _Problem(NamedTuple):
    """What the child is to solve."""

    programme: Programme
    stage: Stage | RealStage | None
    placements: int
    spare: np.ndarray
    others: "Others | None"
    enumerates: bool


def licence_limit(solver: str, job: Job) -> SolverUnavailable:
    size = f"{job.programme.variables:,} variables and {len(job.programme.rhs):,} constraints"
    return SolverUnavailable(
        f"licence limit: {solver}'s licence here does not take {size}; "
        "choose another solver, or use `tilewright export` and solve the file elsewhere"
    )


def refusal(model: "Model", request: Request) -> str | None:
    return request.beyond(model, "first", "list", "count", "optimise", "sample")


def run_backend(
    name: str,
    solve: Callable[[Job], Stop],
    model: "Model",
    request: Request,
    *,
    late: bool = False,
    exact: bool = False,
) -> Events:
    """Run `solve` in a child. `late` says that it gives its best only when it is interrupted,
    and `exact` that it computes in integers and enumerates quickly."""
    if request.task == "sample":
        from tilewright.solvers.search.uniform import by_listing  # a child has no use for scipy

        yield from by_listing(partial(run_backend, name, solve, exact=exact), model, request)
        return
    answers, late = Answers(model, request), late and model.costs is not None
    with Child(name, request.log) as child:
        child.start(_work, lambda: (solve, request, _problem(model, answers, exact)))
        try:
            yield from answers.follow(child)
        except (KeyboardInterrupt, Stopped):
            if late:
                yield from _last_answers(child, answers)
            raise
        if late and answers.stop is None:
            yield from _last_answers(child, answers)
    yield answers.finished()


def _work(
    send: Send,
    solve: Callable[[Job], Stop],
    request: Request,
    problem: _Problem,
) -> None:
    """The child's side."""
    start = [] if request.start is None else request.start.tolist()
    programme, stage, placements, spare, others, enumerates = problem
    job = Job(programme, request, placements, spare, send, start, others)
    if stage:
        stop = job.optimise(solve, stage)
    else:
        stop = job.list_tilings(solve, enumerates) if others else solve(job)
    job.meter.report()
    send(Finished("unsafe-option" if stop == "done" and not job.proves else stop))


def _problem(model: "Model", answers: Answers, exact: bool) -> _Problem:
    programme, stage = bounded(model.programme), None
    programme = programme if exact else in_digits(programme)
    if answers.costs is not None:
        free = np.zeros(programme.variables - len(answers.costs), dtype=answers.costs.dtype)
        costs = np.r_[answers.costs, free]
        stage = first_stage(programme, costs, model.variables, most_placed(model))
    spare = np.zeros(0, dtype=np.int64) if stage else _spare(model)
    return _Problem(programme, stage, model.variables, spare, model.others, exact)


def _spare(model: "Model") -> np.ndarray:
    once = (model.lo == 1) & (model.hi == 1)
    if once[: model.cell_rows].all():
        return np.zeros(0, dtype=np.int64)
    return np.flatnonzero(once.astype(np.int32) @ model.matrix == 0)


def _last_answers(child: Child, answers: Answers) -> Iterator[Event]:
    """Solutions and bounds from an interrupted program, whose verdict is not to be trusted."""
    child.interrupt()
    grace = StopToken(GRACE)
    while left := grace.seconds_left:
        messages = child.receive(min(HEARTBEAT, left))
        late = [m for m in messages if not isinstance(m, Finished | Exception)]
        yield from answers.read(late)
        if len(late) < len(messages):
            return
