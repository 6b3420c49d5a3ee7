"""What the integer-programming backends share: a child process, and the judging of its answers.

A backend gives `run_backend` one function, `solve(job) -> Stop`, which runs in the child, hands
`job.programme` to its library and tells the job what it finds as it goes. So it needs no time
limit of its own, and what it has found survives when it is killed.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import SolverUnavailable
from tilewright.model.programme import Programme
from tilewright.solvers.answers import Answers, Bound, Solution, most_placed
from tilewright.solvers.backends import options
from tilewright.solvers.backends.digits import in_digits
from tilewright.solvers.backends.meter import Meter
from tilewright.solvers.backends.stages import Stage
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Event, Events, Finished, Loaded, Request, Stop
from tilewright.stopping import HEARTBEAT, Stopped, StopToken

if TYPE_CHECKING:
    from tilewright.model.model import Model

GRACE = 1.0  # seconds for an interrupted program to write its best solution
NO_BOUND = 1e19  # solvers' infinities start at 1e20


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
    proves: bool = True
    """Whether all of the user's options are known to be safe."""
    _seen: set[bytes] = field(default_factory=set)
    _is_loaded: bool = False
    _stage: Stage | None = None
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
        solution = Solution(self.columns(values))
        if (key := solution.columns.tobytes()) not in self._seen:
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
            self.send(Bound(self._stage.bound(bound)))

    def optimise(self, solve: "Callable[[Job], Stop]", stage: Stage) -> Stop:
        """Solve one stage after another, each from the best solution so far."""
        costs = stage.costs

        def value(solution: Solution) -> int:
            return int(sum(costs[solution.columns].tolist()))

        while True:
            self.programme, self._stage, self._last_bound = stage.programme, stage, math.nan
            stop = solve(self)
            best = min(self._solutions, key=value, default=None)
            if stop != "done" or stage.is_last or best is None or math.isnan(self._last_bound):
                return stop
            if stage.bound(self._last_bound) >= value(best):
                return stop
            self.meter.leave_root()
            stage, self.start = stage.next(self._last_bound, value(best)), best.columns.tolist()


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
    and `exact` that it computes in integers."""
    if request.task == "sample":
        from tilewright.solvers.search.uniform import by_listing  # a child has no use for scipy

        yield from by_listing(partial(run_backend, name, solve, exact=exact), model, request)
        return
    answers, late = Answers(model, request), late and model.costs is not None
    with Child(name, request.log) as child:
        child.start(_work, lambda: (solve, request, *_problem(model, answers, exact)))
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
    problem: Programme | Stage,
    placements: int,
    spare: np.ndarray,
) -> None:
    """The child's side."""
    start = [] if request.start is None else request.start.tolist()
    programme = problem.constraints if isinstance(problem, Stage) else problem
    job = Job(programme, request, placements, spare, send, start)
    stop = job.optimise(solve, problem) if isinstance(problem, Stage) else solve(job)
    job.meter.report()
    send(Finished("unsafe-option" if stop == "done" and not job.proves else stop))


def _problem(
    model: "Model", answers: Answers, exact: bool
) -> tuple[Programme | Stage, int, np.ndarray]:
    """What the child is to solve, how many placements it has, and the spare ones."""
    programme = model.programme if exact else in_digits(model.programme)
    if answers.costs is None:
        return programme, model.variables, _spare(model)
    free = np.zeros(programme.variables - len(answers.costs), dtype=answers.costs.dtype)
    stage = Stage(programme, np.r_[answers.costs, free], model.variables, most_placed(model))
    return stage, model.variables, np.zeros(0, dtype=np.int64)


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
