"""What the integer-programming backends share: a child process, and the judging of its answers.

A backend gives `run_backend` one function, `solve(job) -> Stop`, which runs in the child, hands
`job.programme` to its library and tells the job what it finds as it goes. So it needs no time
limit of its own, and what it has found survives when it is killed.
"""

import math
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import InputError, SolverUnavailable, choose, quoted
from tilewright.formats.programme import Programme
from tilewright.solvers.answers import Answers
from tilewright.solvers.backends.digits import in_digits
from tilewright.solvers.child import Child, Send
from tilewright.solvers.contract import Event, Events, Finished, Loaded, Progress, Request, Stop
from tilewright.stopping import HEARTBEAT

if TYPE_CHECKING:
    from tilewright.model.model import Model

GRACE = 1.0  # seconds for an interrupted program to write its best solution
NO_BOUND = 1e19  # solvers' infinities start at 1e20


TOLERANCE = re.compile(
    r"(?i)feasibility_?tol|optimality_?tol|intfeastol|small_matrix_value|^(primal|dual|integer)T(ol|$)"
    r"|numerics/(dual|sum)?(feastol|epsilon)$|tolerances\.(integrality|feasibility|optimality)"
)
LOOSEST = 1e-3


@dataclass
class Job:
    """A backend's work, and its way to answer."""

    programme: Programme
    request: Request
    spare: np.ndarray
    """The columns that could be added to a solution: those in no exactly-once row."""
    send: Send
    seen: set[bytes] = field(default_factory=set)
    last_bound: float = math.nan
    is_loaded: bool = False

    @property
    def listing(self) -> bool:
        return self.request.many

    @property
    def seed(self) -> int:
        """The seed, in the range that every library takes."""
        return self.request.seed % 2_000_000_000

    @property
    def satisfied(self) -> bool:
        """Whether `found_once` has been given all the solutions that are wanted."""
        return self.request.still_wanted(len(self.seen)) == 0

    @property
    def start(self) -> list[int]:
        """Columns to try as ones first. The solver is left to complete them."""
        return [] if self.request.start is None else self.request.start.tolist()

    def options(
        self, solver: str, known: Collection[str], reserved: Iterable[str]
    ) -> dict[str, str]:
        """The user's options under their known names. A reserved one could spoil a proof."""
        given = self.request.options.items()
        options = {choose(f"{solver} option", key, known): str(value) for key, value in given}
        if refused := options.keys() & reserved:
            raise InputError(f"the option {min(refused)} cannot be set: the answer rests on it")
        for key in filter(TOLERANCE.search, options):
            if typed(key, options[key], 0.0) > LOOSEST:
                raise wrong_value(key, options[key], f"above {LOOSEST:g} the answer proves nothing")
        return options

    def loaded(self) -> None:
        if not self.is_loaded:
            self.is_loaded = True
            self.send(Loaded())

    def found(self, columns: np.ndarray) -> None:
        self.send(columns.astype(np.int32).tobytes())

    def found_once(self, columns: np.ndarray) -> None:
        """For a library that may give a solution again."""
        if (key := columns.astype(np.int32).tobytes()) not in self.seen:
            self.seen.add(key)
            self.send(key)

    def bounded(self, bound: float) -> None:
        if self.programme.costs is not None and abs(bound) < NO_BOUND and bound != self.last_bound:
            self.last_bound = bound
            self.send(Progress(bound=bound))


def chosen(values: ArrayLike) -> np.ndarray:
    """The columns that are 1 in a solver's solution."""
    return np.flatnonzero(np.asarray(values) > 0.5)


def typed(key: str, text: str, like: object) -> Any:
    """An option's value, of the same type as its present one."""
    truth = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
    try:
        return truth[text.casefold()] if isinstance(like, bool) else type(like)(text)  # type: ignore[call-arg]
    except (KeyError, ValueError):
        kind = {bool: "true or false", int: "a whole number"}.get(type(like), "a number")
        raise wrong_value(key, text, f"it takes {kind}") from None


def wrong_value(key: str, text: str, advice: str = "see the solver's manual") -> InputError:
    return InputError(f"the option {quoted(key)} cannot be {quoted(text)}; {advice}")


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
        except KeyboardInterrupt:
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
    programme: Programme,
    spare: np.ndarray,
) -> None:
    send(Finished(solve(Job(programme, request, spare, send))))


def _problem(model: "Model", answers: Answers, exact: bool) -> tuple[Programme, np.ndarray]:
    programme = replace(Programme.of(model), costs=answers.costs)
    programme = programme if exact else in_digits(programme)
    once = (model.lo == 1) & (model.hi == 1)
    if once[: model.cell_rows].all():
        return programme, np.zeros(0, dtype=np.int64)
    return programme, np.flatnonzero(once.astype(np.int32) @ model.matrix == 0)


def _last_answers(child: Child, answers: Answers) -> Iterator[Event]:
    """Solutions and bounds from an interrupted program, whose verdict is not to be trusted."""
    child.interrupt()
    end = time.monotonic() + GRACE
    while (left := end - time.monotonic()) > 0:
        messages = child.receive(min(HEARTBEAT, left))
        late = [m for m in messages if not isinstance(m, Finished | Exception)]
        yield from answers.read(late)
        if len(late) < len(messages):
            return
