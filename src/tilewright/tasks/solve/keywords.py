"""Functions that take the fields of `Settings` as keywords."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from tilewright.errors import InputError, choose
from tilewright.solvers.contract import Settings

P = ParamSpec("P")
T = TypeVar("T")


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
