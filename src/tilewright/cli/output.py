"""Where a command's tilings, summary and exit code go."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from tilewright.draw.parts import Size
from tilewright.draw.picture import is_picture
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.result import Result
from tilewright.tasks.save import MOST_ON_A_SHEET, NUMBER, JsonSink, Sink, TextSink, file_sink


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def sinks(
    puzzle: AnyPuzzle,
    out: Path | None,
    json: bool,
    style: str | None,
    many: bool,
    size: Size | None,
) -> Iterator[list[Sink]]:
    """Standard output has JSON if that is asked for, or else text unless there is a file."""
    with ExitStack() as stack:
        opened: list[Sink] = (
            [JsonSink(_write)] if json else [] if out else [TextSink(_write, puzzle, style, many)]
        )
        if out:
            opened.append(stack.enter_context(file_sink(out, puzzle, style, many, size)))
        yield opened


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def tell_area_lost(puzzle: AnyPuzzle) -> None:
    if puzzle.cell_size is not None:
        share = puzzle.area_lost / puzzle.region.area  # type: ignore[attr-defined]
        lost = f"{puzzle.area_lost:.6g} ({share:.1%})"
        say(f"{len(puzzle.required):,} cells; area lost to the lattice: {lost}")


def tell_sheet(out: Path | None, tilings: int) -> None:
    if out and is_picture(out) and NUMBER not in str(out) and tilings > MOST_ON_A_SHEET:
        say(f"{out} shows the first {MOST_ON_A_SHEET}; put {NUMBER} in its name for a file each")


def finish(result: Result, infeasible: int = 0) -> None:
    """Sum up and leave with the contract's exit code."""
    tell_area_lost(result.puzzle)
    say(result.summary())
    raise typer.Exit(exit_code(result, infeasible))


def exit_code(result: Result, infeasible: int) -> int:
    if not result.complete:
        return 130 if result.stop == "interrupted" else 3
    return infeasible if result.status == "infeasible" else 0
