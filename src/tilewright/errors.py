"""What can go wrong, each with the exit code that the command line gives it."""

import difflib
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_items: ContextVar[tuple[list[object], ...]] = ContextVar("items", default=())
_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


class TilewrightError(Exception):
    """Any fault that tilewright reports. Its message is one line, fit to show to a user.

    Example:
        >>> try:
        ...     tw.count("no-such-puzzle.toml")
        ... except tw.TilewrightError as fault:
        ...     print(fault)
        no-such-puzzle.toml: cannot be read: No such file or directory
    """

    exit_code = 2


class InputError(TilewrightError, ValueError):
    """A file, shape, name or argument cannot be used.

    Example:
        >>> tw.polyominoes(0)
        Traceback (most recent call last):
        tilewright.errors.InputError: ...
    """


class TooLarge(InputError):
    """An input, or something that is made from it, is past one of the limits on size."""


class SolverUnavailable(TilewrightError):
    """The solver is not installed, not licensed for this size, or cannot take this model.

    Example:
        >>> tw.count("t", solver="guided")
        Traceback (most recent call last):
        tilewright.errors.SolverUnavailable: t: guided finds one tiling only; use search
    """


class WrongTiling(TilewrightError):
    """Placements were read, but they do not tile the puzzle.

    Example:
        >>> tw.build("dominoes:width=2:height=2").tiling([0])
        Traceback (most recent call last):
        tilewright.errors.WrongTiling: the cell at (0.5, 1.5) is not covered
    """

    exit_code = 1


class CutShort(TilewrightError):
    """Time or memory ran out before a count or a list was complete.

    Attributes:
        message: What ran out, and how far the work had come.
        result: A `Result` with what was found until then.

    Example:
        >>> try:
        ...     tw.count("pram", time_limit=0)
        ... except tw.CutShort as cut:
        ...     print(cut.result.stop)
        time
    """

    exit_code = 3

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result


class SolverFailed(TilewrightError):
    """The solver crashed, or gave an answer that failed verification.

    Example:
        >>> try:
        ...     result = tw.solve("t", solver="cbc")
        ... except tw.SolverFailed:
        ...     result = tw.solve("t", solver="highs")
    """

    exit_code = 4


@contextmanager
def about(item: object) -> Iterator[None]:
    """Put `item: ` before the message of any input error, wrong tiling or warning inside."""
    own = [item]
    _items.set((*_items.get(), own))
    try:
        yield
    except (InputError, WrongTiling) as error:
        raise type(error)(f"{item}: {error}") from None
    finally:
        # Generators leave their blocks in any order.
        _items.set(tuple(each for each in _items.get() if each is not own))


def quoted(text: str) -> str:
    """A user's text in quotes, on one line, with nothing in it that a terminal obeys."""
    return f'"{printable(text)}"'


def printable(text: str) -> str:
    """The text with line breaks and other control characters written as escapes."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name meant by `name`, whatever its case and word separators."""
    names = list(known)
    if name in names:
        return name
    folded = {_fold(option): option for option in reversed(names)}
    wanted = _fold(str(name))
    if wanted in folded:
        return folded[wanted]
    if close := difflib.get_close_matches(wanted, folded, n=1):
        advice = f"did you mean {quoted(folded[close[0]])}?"
    elif names:
        advice = f"choose from {printable(', '.join(names[:30]))}" + (
            ", …" if len(names) > 30 else ""
        )
    else:
        advice = "none is taken here"
    raise InputError(f"unknown {kind} {quoted(str(name))}; {advice}")


def _fold(name: str) -> str:
    return "-".join(name.casefold().replace("_", " ").replace("-", " ").split())


def warn(remark: str) -> None:
    """Tell the user what they may not expect. Input with two readings is refused instead."""
    message = "".join(f"{item}: " for (item,) in _items.get()) + remark
    if listener := _listener.get():
        listener(printable(message))
    warnings.warn(message, stacklevel=3)


@contextmanager
def hearing_warnings(listener: Callable[[str], object]) -> Iterator[None]:
    """Also give each warning inside to the listener. Those of other threads are not heard."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
