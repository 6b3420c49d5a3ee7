"""The keywords that `solve`, `count` and `tilings` share."""

import inspect
import math
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from typing import ParamSpec, TypeVar

from tilewright.errors import InputError, choose
from tilewright.files import StrPath
from tilewright.solvers.protocol import Event, Request
from tilewright.solvers.registry import SOLVERS

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    solver: str = "auto"
    time_limit: float | None = None
    seed: int | None = None
    workers: int | None = None
    """All cores, if not given."""
    distinct: bool = False
    no_symmetry: bool = False
    goal: str | None = None
    options: Mapping[str, object] | None = None
    log: bool = False
    checkpoint: StrPath | None = None
    scheduler: str | None = None
    progress: Callable[[Event], None] | None = None
    """Hears each of the solver's events. It may raise to stop the run."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "solver", choose("solver", self.solver, ["auto", *SOLVERS]))
        for name, kind in ("time_limit", Real), ("workers", Integral), ("seed", Integral):
            if not isinstance(value := getattr(self, name), kind | None):
                raise InputError(
                    f"{name} must be a {'whole ' * (kind is Integral)}number, not {value!r}"
                )
        if self.time_limit is not None and not self.time_limit >= 0:
            raise InputError(f"the time limit must be 0 or more seconds, not {self.time_limit}")
        if self.workers is not None and not 1 <= self.workers <= 1024:
            raise InputError(f"workers must be from 1 to 1024, not {self.workers}")
        if self.seed is not None and not 0 <= self.seed <= 2 * 10**9:
            raise InputError(f"the seed must be from 0 to 2,000,000,000, not {self.seed}")

    def request(self, limit: int | None, counting: bool) -> Request:
        """What to ask of a solver, with the clock starting now."""
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be 1 or more, not {limit}")
        seconds = math.inf if self.time_limit is None else self.time_limit
        return Request(
            limit=limit,
            counting=counting,
            distinct=self.distinct and limit != 1,
            deadline=time.monotonic() + seconds,
            seed=self.seed or 0,
            workers=self.workers or _cores(),
            symmetry=not self.no_symmetry,
            options={key: str(value) for key, value in (self.options or {}).items()},
            log=self.log,
            checkpoint=None if self.checkpoint is None else Path(self.checkpoint),
            scheduler=self.scheduler,
        )


def with_settings(function: Callable[P, T]) -> Callable[P, T]:
    """Spell out a function's `**settings` in its signature, and name any other keyword."""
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
    return checked


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
