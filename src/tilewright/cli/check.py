from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from tilewright.cli import options
from tilewright.errors import InputError, printable

if TYPE_CHECKING:
    from tilewright.tasks.check import Verdict

MOST_PRINTED = 100


def command(
    puzzle: options.Puzzle,
    solution: Annotated[
        list[Path],
        Argument(
            metavar="SOLUTION...",
            help="Saved JSON, a tile list, lines of sizes, a solver's solution file, or a proof.",
        ),
    ],
    line: Annotated[
        str | None, Option(metavar="N|random", help="Only this tiling of each file.")
    ] = None,
    out: options.Out = None,
    style: options.Style = None,
    cell: options.Cell = None,
    gap: options.Gap = None,
    paper: options.Paper = None,
    json: options.Json = False,
    goal: options.Goal = None,
    seed: options.Seed = None,
) -> None:
    """Verify and draw saved tilings, or solvers' solution files; or check a saved proof."""
    from tilewright.cli import destinations, output
    from tilewright.draw.making import size_for
    from tilewright.tasks.check import Check
    from tilewright.tasks.save import pour

    size = size_for(out, cell, gap, paper)
    check = Check(puzzle, solution, line, seed, goal)
    check.verify()  # so that nothing is shown of files that turn out to be wrong
    goal = check.result().goal
    if faults := [verdict.fault for verdict in check.verdicts if verdict.fault]:
        output.say("\n".join(_told(verdict, goal) for verdict in check.verdicts))
        raise Exit(max(fault.exit_code for fault in faults))
    if not check.found:  # only proofs
        if out:
            raise InputError(f"{out}: a proof has no tiling to save; `explain --out` draws it")
        if json:
            print(check.result().to_json())
        output.say("\n".join(_told(verdict, goal) for verdict in check.verdicts))
        return
    drawn = json or out or style or check.found <= MOST_PRINTED
    with destinations.sinks(check.puzzle, out, json, style, check.found > 1, size) as sinks:
        if drawn:
            pour(check, sinks)
    destinations.tell_sheet(out, check.found)
    told = "\n".join(_told(verdict, goal) for verdict in check.verdicts)
    output.say(told + ("; give --line or --out to see them" if not drawn else ""))


def _told(verdict: "Verdict", goal: str) -> str:
    if verdict.fault:
        return printable(str(verdict.fault))
    if verdict.proof:
        return printable(f"{verdict.path}: proof verified; no tiling, as {verdict.proof.text}")
    which = (
        f"tiling {verdict.picked}"
        if verdict.picked
        else f"{verdict.found:,} tiling{'s' * (verdict.found > 1)}"
    )
    notes = [f"{verdict.path}: {which} verified"]
    if verdict.repeats:
        notes.append(f"{verdict.repeats:,} of them repeat an earlier one")
    if verdict.objective is not None:
        notes.append(f"{goal} {verdict.objective}")
    return printable("; ".join(notes))
