"""Which files a run reads, so that it writes over none of them, by any path or link.

A command is one run. In Python a run spans several calls, so a puzzle or a result remembers the
files that it was made from, and a function that saves it guards those.
"""

import os
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from tilewright.errors import InputError, printable

StrPath = str | os.PathLike[str]
Identity = tuple[int, int] | str
"""A file's device and inode; or its real path, if there is no such file yet."""

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class _Files:
    inputs: dict[Identity, str] = field(default_factory=dict)
    """The real path of each."""
    outputs: set[StrPath] = field(default_factory=set)
    """The files that are still to be written."""
    written: set[Identity] = field(default_factory=set)
    """The run made these itself, so it may read them and write them again."""


_runs: ContextVar[tuple[_Files, ...]] = ContextVar("runs", default=())
_watching: ContextVar[bool] = ContextVar("watching", default=False)
_made_from: dict[int, tuple[str, ...]] = {}
"""By `id`, since results cannot be hashed."""


@contextmanager
def guarding(*made: object) -> Iterator[_Files]:
    """Inside, no file is both read and written, in either order.

    The files that the puzzles or results `made` came from count as read.
    """
    files = _Files()
    token = _runs.set((*_runs.get(), files))
    try:
        for thing in made:
            for path in origins(thing):
                note_input(path)
        yield files
    finally:
        _runs.reset(token)


def remembering(function: Callable[P, T]) -> Callable[P, T]:
    """Make a function a run of its own, whose answer remembers the files that it came from."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        with guarding(*arguments, *keywords.values()) as files:
            made = function(*arguments, **keywords)
        remember(made, files.inputs.values())
        return made

    return call


def remember(made: object, paths: Iterable[str]) -> None:
    """Note, for as long as it lives, that a puzzle or a result was made from these files."""
    if made is not None and (paths := tuple(paths)):
        if id(made) not in _made_from:
            weakref.finalize(made, _made_from.pop, id(made))
        _made_from[id(made)] = paths


def origins(made: object) -> tuple[str, ...]:
    """The files that it was made from, and those of its puzzle if it is a model or an answer."""
    puzzle = getattr(made, "__dict__", {}).get("puzzle")  # a field, and not a costly property
    return _made_from.get(id(made), ()) + _made_from.get(id(puzzle), ())


def note_input(path: StrPath) -> None:
    """Say that this file is being read. It is refused if the run is to write it."""
    identity = _identity(path)
    if any(identity in files.written for files in _runs.get()):
        return
    for files in _runs.get():
        for output in tuple(files.outputs):
            if _identity(output) == identity:
                raise _clash(output, path)
        files.inputs[identity] = os.path.realpath(path)


def note_output(path: StrPath) -> None:
    """Say that this file is to be written. It is refused if the run has read it."""
    identity = _identity(path)
    for files in _runs.get():
        if identity in files.inputs:
            raise _clash(path, files.inputs[identity])
        files.outputs.add(path)


def note_written(path: StrPath) -> None:
    for files in _runs.get():
        files.outputs.discard(path)
        files.written.add(_identity(path))


def _identity(path: StrPath) -> Identity:
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        if status.st_ino:  # some network drives give every file 0
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def _clash(output: StrPath, source: StrPath) -> InputError:
    same_name = os.path.abspath(output) == os.path.abspath(source)  # noqa: PTH100
    which = "it" if same_name else f"it as {source}"
    return InputError(printable(f"{output}: this run reads {which}; write to another file"))


@contextmanager
def watching() -> Iterator[None]:
    """Count as an input each file that the code inside opens to read, as a user's script may."""
    _listen()
    token = _watching.set(True)
    try:
        yield
    finally:
        _watching.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)  # it cannot be removed, so it does nothing outside `watching`


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _watching.get():
        path, _, flags = arguments
        if not isinstance(path, int) and not flags & os.O_WRONLY:
            note_input(os.fsdecode(path))
