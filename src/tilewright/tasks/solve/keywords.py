"""The keywords that `solve`, `count`, `tilings`, `estimate` and `explain` share."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import wraps
from typing import ParamSpec, TypedDict, TypeVar

from tilewright.errors import InputError, choose
from tilewright.files import StrPath
from tilewright.puzzle.protocol import Tiling
from tilewright.solvers.contract import Event, Settings
from tilewright.tasks.result import Result

P = ParamSpec("P")
T = TypeVar("T")


class Keywords(TypedDict, total=False):
    """The fields of `Settings`, in the form from which editors and type checkers read keywords.

    Args:
        solver: "auto" picks by the model's structure. `tilewright list` names the others.
        time_limit: The most seconds to take, reading and building included.
        seed: For the solver's random choices, and for a model script that takes a seed.
        workers: How many cores to use. Left out, all of them.
        distinct: Count or list only tilings that look different.
        keep_mirrors: With `distinct`, mirror images count as different.
        no_symmetry: Search without using symmetry to shorten the work.
        goal: A goal in place of the puzzle's.
        options: The solver's own parameters, by name.
        log: Print the solver's log to standard error.
        checkpoint: A folder in which a long search keeps its progress, and from which it resumes.
        scheduler: The address of a Dask scheduler, whose workers then do the search.
        progress: A function that is called with each of the solver's events. If it raises, the
            run stops.
        start: For one tiling or the best: a tiling to start from, or a result or a file with one.
    """

    solver: str
    time_limit: float | None
    seed: int | None
    workers: int | None
    distinct: bool
    keep_mirrors: bool
    no_symmetry: bool
    goal: str | None
    options: Mapping[str, object] | None
    log: bool
    checkpoint: StrPath | None
    scheduler: str | None
    progress: Callable[[Event], None] | None
    start: Tiling | Result | StrPath | None


def with_settings(function: Callable[P, T]) -> Callable[P, T]:
    """Spell out a function's `**settings` for `help`, and refuse any other keyword by name."""
    own = inspect.signature(function)
    shared = [
        p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(Settings).parameters.values()
    ]
    signature = own.replace(parameters=[*list(own.parameters.values())[:-1], *shared])

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        for key in keywords.keys() - signature.parameters.keys():
            meant = choose("keyword", key, signature.parameters)
            raise InputError(f"write the keyword {key} as {meant}")
        return function(*arguments, **keywords)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    checked.__doc__ = _with_keywords_explained(inspect.getdoc(function) or "")
    return checked


def _with_keywords_explained(docstring: str) -> str:
    """With a line for each of the shared keywords in place of the line for `**settings`."""
    explained = (inspect.getdoc(Keywords) or "").partition("Args:\n")[2]

    return re.sub(r"(?m)^    \*\*settings:.*$", lambda _: explained, docstring)
