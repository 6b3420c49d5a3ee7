"""Finding, listing and counting tilings. The other keywords are the fields of `Settings`."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, overload

from tilewright.errors import CutShort, InputError
from tilewright.inputs import remembering
from tilewright.puzzle.protocol import AnyTiling
from tilewright.solvers.contract import Settings
from tilewright.stopping import closed_at_exit
from tilewright.tasks.catalogue.sources import Source
from tilewright.tasks.result import Result
from tilewright.tasks.solve.breakdown import counted_by
from tilewright.tasks.solve.keywords import with_settings
from tilewright.tasks.solve.run import Run


@with_settings
@remembering
def solve(
    puzzle: Source,
    *,
    limit: int | None = None,
    all: bool = False,
    random: bool = False,
    **settings: Any,
) -> Result:
    """One tiling, the best one, the first `limit`, or `all`. With `random`, they are drawn
    independently and uniformly.

    Under a goal with an objective, Ctrl-C returns the best tiling so far.
    """
    try:
        run = Run(puzzle, Settings(**settings), wanted(limit, all), random=random, proves=False)
    except CutShort as unread:
        return unread.result
    found: list[AnyTiling] = []
    run.drain(found.append)
    result = run.result(tuple(found))
    if result.stop == "interrupted" and result.status != "feasible":
        raise KeyboardInterrupt
    return result


def wanted(limit: int | None, all: bool) -> int | None:
    """How many tilings are asked for; None for all."""
    if all and limit is not None:
        raise InputError("ask for a limit or for all, not both")
    return None if all else 1 if limit is None else limit


@with_settings
def tilings(
    puzzle: Source, *, limit: int | None = None, **settings: Any
) -> Generator[AnyTiling, None, None]:
    """Every tiling, found as it is asked for. Raises CutShort at the end if a limit was met."""
    run = Run(puzzle, Settings(**settings), limit, proves=False)
    with closed_at_exit(run.tilings()) as found:
        yield from found
    _require_complete(run.result())


@overload
def count(puzzle: Source, *, by: None = None, **settings: Any) -> int: ...
@overload
def count(puzzle: Source, *, by: str, **settings: Any) -> dict[Any, int]: ...
@with_settings
def count(puzzle: Source, *, by: str | None = None, **settings: Any) -> int | dict[Any, int]:
    """The exact number of tilings. Raises CutShort, with the count so far, if a limit is met.

    With `by`, the counts for each number of copies of that piece, or for each choice of "pieces".
    """
    result = counted(puzzle, by=by, **settings)
    _require_complete(result)
    return result.count or 0 if by is None else dict(result.counts or {})


def counted(puzzle: Source, by: str | None = None, **settings: Any) -> Result:
    """The count with the rest of the result, even if it is incomplete."""
    try:
        if by is not None:
            return counted_by(puzzle, str(by), Settings(**settings))
        run = Run(puzzle, Settings(**settings), limit=None, counting=True)
    except CutShort as unread:
        return replace(unread.result, count=0)
    run.drain(lambda _: None)
    return run.result()


def _require_complete(result: Result) -> None:
    if result.stop == "interrupted":
        raise KeyboardInterrupt
    if not result.complete:
        raise CutShort(result.summary(), result)
