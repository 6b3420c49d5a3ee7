"""A command's summary and exit code."""

import sys
from typing import cast

import typer

from tilewright.errors import printable
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.result import Result


def say(message: str) -> None:
    print(message, file=sys.stderr)


def tell_area_lost(puzzle: AnyPuzzle) -> None:
    if puzzle.cell_size is not None:
        share = puzzle.area_lost / puzzle.region.area  # type: ignore[attr-defined]
        lost = f"{puzzle.area_lost:.6g} ({share:.1%})"
        say(f"{len(puzzle.required):,} cells; area lost to the lattice: {lost}")
        say(f"pieces in the outline's units: {_real_sizes(cast(ShapePuzzle, puzzle))}")


def _real_sizes(puzzle: ShapePuzzle) -> str:
    """Each piece's width and height, which show at once if it was given in the wrong units."""
    sizes = []
    for name, figure in zip(puzzle.names, puzzle.drawn, strict=True):
        left, bottom, right, top = puzzle.frame.shape(figure).bounds
        sizes.append(f"{printable(name)} {right - left:.6g} × {top - bottom:.6g}")
    return ", ".join(sizes)


def finish(result: Result, infeasible: int = 0) -> None:
    """Sum up and leave with the contract's exit code."""
    tell_area_lost(result.puzzle)
    say(result.summary())
    raise typer.Exit(exit_code(result, infeasible))


def exit_code(result: Result, infeasible: int) -> int:
    if not result.complete:
        return 130 if result.stop == "interrupted" else 3
    return infeasible if result.status == "infeasible" else 0
