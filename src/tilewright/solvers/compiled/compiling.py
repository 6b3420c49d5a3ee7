"""How kernels are compiled, and kept between runs."""

import atexit
import hashlib
import pickle
import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, TypeVar, cast

import numba
from numba.core import event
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
        """numba's own first imports all that it can compile, which takes longer than the rest."""
        with suppress(Exception):  # an entry that is damaged, or names classes that are gone
            return self._load_overload(*arguments)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


class _Unfinished(event.Listener):
    """A compilation that the end of this process would cut short is handed to another."""

    def __init__(self) -> None:
        self.begun: list[tuple[str, Any]] = []

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if isinstance(dispatcher._cache, _Cache):
            name = f"{dispatcher.py_func.__module__}:{dispatcher.py_func.__name__}"
            self.begun.append((name, event.data["args"]))

    def on_end(self, event: Any) -> None:
        if isinstance(event.data["dispatcher"]._cache, _Cache):
            self.begun.pop()

    def hand_over(self) -> None:
        for work in self.begun[:1]:
            command = [sys.executable, "-P", "-c", f"import {__name__} as c; c._finish()"]
            pipes: Any = {"stdin": PIPE, "stdout": DEVNULL, "stderr": DEVNULL}
            with suppress(OSError), Popen(command, **pipes, start_new_session=True).stdin as pipe:  # type: ignore[union-attr]
                pickle.dump(work, pipe)


def _finish() -> None:
    name, arguments = pickle.load(sys.stdin.buffer)
    function = pkgutil.resolve_name(name)
    compiled(getattr(function, "py_func", function)).compile(arguments)


_unfinished = _Unfinished()
event.register("numba:compile", _unfinished)
atexit.register(_unfinished.hand_over)


@cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"\0".join(sources)).hexdigest()
