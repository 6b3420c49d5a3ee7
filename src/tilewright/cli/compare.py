import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tilewright.cli import options

if TYPE_CHECKING:
    from tilewright.tasks.compare.rows import Row

SOLVERS = "cbc,highs,cpsat,search"


def command(
    puzzles: Annotated[
        list[str] | None, Argument(metavar="PUZZLE...", help="Files, or names from `list`.")
    ] = None,
    stored: Annotated[
        list[Path] | None,
        Option("--from", help="Run nothing; sum up this .csv file of runs. May be repeated."),
    ] = None,
    solvers: Annotated[
        str,
        Option(metavar="A,B", help="Each is NAME, NAME:OPTION=VALUE or LABEL=NAME:OPTION=VALUE."),
    ] = SOLVERS,
    sweep: options.Sweep = None,
    versus: Annotated[
        str | None,
        Option(metavar="NAME", help="This swept parameter makes columns, not rows."),
    ] = None,
    repeats: Annotated[int, Option(help="How many seeds to run.")] = 1,
    task: Annotated[str, Option(help="first (a tiling, or the best one) or count.")] = "first",
    time_limit: Annotated[float, Option(metavar="SECONDS", help="For each run.")] = 60,
    memory_limit: Annotated[float, Option(metavar="MB", help="For each run.")] = 4000,
    workers: Annotated[int, Option(help="Threads for each run.")] = 1,
    seed: Annotated[int, Option(help="The first seed.")] = 0,
    goal: options.Goal = None,
    out: Annotated[
        Path | None,
        Option(help="A .csv file for the rows, to go on from; .md or .tex adds the summary."),
    ] = None,
    plot: Annotated[Path | None, Option(help="A .png, .svg or .pdf performance profile.")] = None,
    format: Annotated[str, Option(help="Of the summary: markdown, latex or csv.")] = "markdown",
    measure: Annotated[
        str, Option(help="In the summary's cells: seconds, cpu_seconds, nodes or root_bound.")
    ] = "seconds",
    json: options.Json = False,
) -> None:
    """Time solvers against each other, and print each one's median seconds."""
    from tilewright.errors import choose
    from tilewright.tasks.compare import Comparison
    from tilewright.tasks.compare.disputes import disputes
    from tilewright.tasks.compare.merge import differences
    from tilewright.tasks.compare.rows import json_text
    from tilewright.tasks.compare.summary import FORMS, MEASURES, summary

    form = choose("format", format, FORMS)
    measure = choose("measure", measure, MEASURES)
    comparison = Comparison(
        repeats, task, time_limit, memory_limit, workers, seed, goal, out, plot, measure
    )
    if stored:
        rows = comparison.stored(stored, puzzles, solvers != SOLVERS, sweep, versus)
    else:
        rows = comparison.run(comparison.instances(puzzles or [], sweep, versus), solvers, _tell)
    print(json_text(rows) if json else summary(rows, form, measure), end="")
    for difference in differences(rows) if stored else ():
        print(difference, file=sys.stderr)
    for dispute in disputes(rows):
        print(f"\n!!! {dispute}", file=sys.stderr)


def _tell(row: "Row", done: int, total: int) -> None:
    from tilewright.tasks.compare.summary import seconds_text

    outcome = f"{row.status} in {seconds_text(row.seconds)} s" if row.solved else row.status
    note = f" ({row.message})" if row.message else ""
    print(
        f"[{done}/{total}] {row.puzzle}, {row.label}, seed {row.seed}: {outcome}{note}",
        file=sys.stderr,
    )
