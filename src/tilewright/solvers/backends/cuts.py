"""Listing solutions with a solver that finds only one: forbid each, and ask again.

Cuts slow a solver down, so a part of the search that has gathered too many is split on a variable
that tells its solutions apart. The time then grows in step with the number of solutions.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from tilewright.model.programme import Constraint, Programme
from tilewright.solvers.contract import Stop

MOST_CUTS = 8


class Lister(Protocol):
    """What listing needs of a backend's `Job`."""

    programme: Programme
    spare: np.ndarray
    proves: bool

    @property
    def satisfied(self) -> bool: ...

    @property
    def listed(self) -> list[np.ndarray]: ...

    def columns(self, values: np.ndarray) -> np.ndarray: ...

    def found(self, values: np.ndarray) -> None: ...


class Part(NamedTuple):
    """The solutions in which some variables are fixed, and those of them found so far."""

    fixed: list[Constraint]
    known: list[np.ndarray]


def list_by_cuts(job: Lister, find: Callable[[Programme], np.ndarray | Stop]) -> Stop:
    """`find` gives the values of a solution, or why it has none: "done" if there is none."""
    parts = [Part([], job.listed)]
    while parts and not job.satisfied:
        fixed, known = part = parts.pop()
        if len(known) > MOST_CUTS:
            parts += _split(part)
            continue
        answer = find(job.programme.plus(fixed + [forbid(old, job.spare) for old in known]))
        if isinstance(answer, np.ndarray):
            columns = job.columns(answer)
            if any(np.array_equal(columns, old) for old in known):
                if job.proves:
                    raise RuntimeError("it gave a solution that was forbidden")
                break
            job.found(answer)
            parts.append(Part(fixed, [*known, columns]))
        elif answer != "done":
            return answer
    return "done"


def forbid(solution: np.ndarray, spare: np.ndarray) -> Constraint:
    """Rule out this solution alone: another drops one of its columns, or adds a spare one."""
    others = np.setdiff1d(spare, solution, assume_unique=True)
    weights = np.repeat([1, -1], [len(solution), len(others)])
    return Constraint(np.r_[solution, others], weights, "L", len(solution) - 1)


def _split(part: Part) -> list[Part]:
    uses = Counter(np.concatenate(part.known).tolist())
    column = min(uses, key=lambda j: abs(2 * uses[j] - len(part.known)))
    return [
        Part(
            [*part.fixed, Constraint(np.array([column]), np.array([1]), "E", value)],
            [solution for solution in part.known if (column in solution) == value],
        )
        for value in (0, 1)
    ]
