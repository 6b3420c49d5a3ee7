"""Finding, listing and counting tilings."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, Unpack, overload

from tilewright.errors import CutShort, InputError
from tilewright.inputs import remembering
from tilewright.puzzle.protocol import Tiling
from tilewright.solvers.contract import Settings
from tilewright.stopping import closed_at_exit
from tilewright.tasks.catalogue.sources import Source
from tilewright.tasks.result import Result
from tilewright.tasks.solve.breakdown import counted_by
from tilewright.tasks.solve.keywords import Keywords, with_settings
from tilewright.tasks.solve.run import Run


@with_settings
@remembering
def solve(
    puzzle: Source,
    *,
    limit: int | None = None,
    all: bool = False,
    random: bool = False,
    varied: bool = False,
    **settings: Unpack[Keywords],
) -> Result:
    """Find one tiling, or the best one if the goal has an objective; or several.

    A time limit does not raise: the result's `status` says what is known. Under an objective,
    Ctrl-C returns the best tiling so far.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        limit: How many tilings to find, if not one.
        all: Find every tiling.
        random: Draw the tilings independently and uniformly.
        varied: Find `limit` tilings that share few placements. They are not uniform.
        **settings: The keywords of `Keywords`, such as `solver` and `time_limit`.

    Example:
        >>> result = tw.solve("pentominoes:width=20:height=3", time_limit=600)
        >>> result.status, len(result.tiling.placements)
        ('solved', 12)
    """
    try:
        given, limit = Settings(**settings), wanted(limit, all)
        run = Run(puzzle, given, limit, random=random, varied=varied, proves=False)
    except CutShort as unread:
        return unread.result
    found: list[Tiling] = []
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
    puzzle: Source, *, limit: int | None = None, **settings: Unpack[Keywords]
) -> Generator[Tiling, None, None]:
    """Every tiling, each found as it is asked for.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        limit: The most tilings to give.
        **settings: The keywords of `Keywords`, such as `solver` and `time_limit`.

    Raises:
        CutShort: After the last tiling, if time or memory ran out before all were found.

    Example:
        >>> [len(tiling.placements) for tiling in tw.tilings("t")]
        [4, 4]
    """
    run = Run(puzzle, Settings(**settings), limit, proves=False)
    with closed_at_exit(run.tilings()) as found:
        yield from found
    _require_complete(run.result())


@overload
def count(puzzle: Source, *, by: None = None, **settings: Unpack[Keywords]) -> int: ...
@overload
def count(puzzle: Source, *, by: str, **settings: Unpack[Keywords]) -> dict[Any, int]: ...
@with_settings
def count(
    puzzle: Source, *, by: str | None = None, **settings: Unpack[Keywords]
) -> int | dict[Any, int]:
    """The exact number of tilings.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        by: A piece's name, for a dict with the count for each number of its copies; or "pieces",
            for the count for each choice of pieces.
        **settings: The keywords of `Keywords`, such as `solver` and `time_limit`.

    Raises:
        CutShort: If time or memory runs out. Its `result.count` is the count so far.

    Example:
        >>> tw.count("dominoes:width=4:height=4")
        36
        >>> tw.count("dominoes:width=4:height=4", distinct=True)
        9
    """
    result = counted(puzzle, by=by, **settings)
    _require_complete(result)
    return result.count or 0 if by is None else dict(result.counts or {})


def counted(puzzle: Source, by: str | None = None, **settings: Unpack[Keywords]) -> Result:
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
