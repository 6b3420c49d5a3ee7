from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tilewright.cli import options

MOST_PRINTED = 100


def command(
    puzzle: options.Puzzle,
    solution: Annotated[
        Path,
        Argument(
            metavar="SOLUTION",
            help="Saved JSON, a tile list, lines of sizes, or a solver's solution file.",
        ),
    ],
    line: Annotated[
        str | None, Option(metavar="N|random", help="Only this tiling of the file.")
    ] = None,
    out: options.Out = None,
    style: options.Style = None,
    cell: options.Cell = None,
    gap: options.Gap = None,
    json: options.Json = False,
    goal: options.Goal = None,
    seed: options.Seed = None,
) -> None:
    """Verify and draw saved tilings, or a solver's solution file."""
    from tilewright.cli import output
    from tilewright.draw.making import size_for
    from tilewright.tasks.check import Check
    from tilewright.tasks.save import pour

    size = size_for(out, cell, gap)
    check = Check(puzzle, solution, line, seed, goal)
    check.verify()  # so that nothing is shown of a file that turns out to be wrong
    drawn = json or out or style or check.found <= MOST_PRINTED
    with output.sinks(check.puzzle, out, json, style, check.found > 1, size) as sinks:
        result = pour(check, sinks) if drawn else check.result()
    output.tell_sheet(out, check.found)
    which = (
        f"tiling {check.picked}"
        if check.picked
        else f"{check.found:,} tiling{'s' * (check.found > 1)}"
    )
    notes = [f"{solution}: {which} verified"]
    notes += [f"{check.repeats:,} of them repeat an earlier one"] * bool(check.repeats)
    notes += [f"{result.goal} {result.objective}"] * (result.objective is not None)
    notes += ["give --line or --out to see them"] * (not drawn)
    output.say("; ".join(notes))
