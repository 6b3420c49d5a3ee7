"""How kernels are compiled, and kept between runs."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, and counting references to arrays that threads share would be slow.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}

inlined = numba.njit(**_INNER)
"""For the parts of a compiled function. Passing a tuple of arrays in a real call is slow."""


def compiled(function: F) -> F:
    """Compiled code may draw only on its own folder and on the files beside this one."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written, so each run compiles afresh
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


class _Cache(FunctionCache):
    """numba's own looks at the function's file alone, and not at those that it inlines."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
        self._cache_file._source_stamp = tuple(map(_digest, folders))

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(Exception):  # an entry that is damaged, or names classes that are gone
            return super().load_overload(*arguments)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


@cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"\0".join(sources)).hexdigest()
