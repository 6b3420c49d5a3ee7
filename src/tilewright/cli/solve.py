import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from tilewright.cli import options


@options.with_solver_flags
def command(
    puzzle: options.Puzzle,
    settings: dict[str, Any],
    limit: Annotated[int | None, Option(metavar="K", help="The first K tilings.")] = None,
    all: Annotated[bool, Option("--all", help="Every tiling.")] = False,
    random: Annotated[
        bool, Option("--random", help="Draw tilings independently and uniformly.")
    ] = False,
    varied: Annotated[
        bool, Option("--varied", help="With --limit: tilings that share few placements.")
    ] = False,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="A saved tiling to start from.")
    ] = None,
    out: options.Out = None,
    style: options.Style = None,
    cell: options.Cell = None,
    gap: options.Gap = None,
    paper: options.Paper = None,
    json: options.Json = False,
    moves: Annotated[
        bool,
        Option("--moves", help="For an edge puzzle: the fewest swaps and clicks that solve it."),
    ] = False,
) -> None:
    """Find one tiling, the best, the first K, or all."""
    from tilewright.cli import destinations, output, progress
    from tilewright.draw.making import size_for
    from tilewright.solvers.contract import Settings
    from tilewright.tasks.save import pour
    from tilewright.tasks.solve import nearest as fewest
    from tilewright.tasks.solve.calls import wanted
    from tilewright.tasks.solve.run import Run

    limit, size = wanted(limit, all), size_for(out, cell, gap, paper)
    printing = limit != 1 and sys.stdout.isatty() and (json or not out)
    with progress.display(live=not printing and not settings["log"]) as hear:
        chosen = Settings(**settings, progress=hear, start=start)
        kind = fewest.NearestRun if moves else Run
        run = kind(puzzle, chosen, limit, random=random, varied=varied)
        with destinations.sinks(run.puzzle, out, json, style, limit != 1, size) as sinks:
            result = pour(run, sinks)
    destinations.tell_sheet(out, run.collector.found if limit != 1 else 1)
    output.finish(result, infeasible=1)
