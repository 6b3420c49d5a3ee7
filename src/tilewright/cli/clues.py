from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tilewright.cli import options


def command(
    puzzle: options.Puzzle,
    solution: Annotated[
        Path | None,
        Argument(metavar="[SOLUTION]", help="A file with the tiling; else one is found."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(help="A challenge sheet (.svg, .png, .pdf), a puzzle (.toml), .json or .txt."),
    ] = None,
    json: options.Json = False,
    solver: options.Solver = "auto",
    goal: options.Goal = None,
    time_limit: options.TimeLimit = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
) -> None:
    """Find the fewest pieces of a tiling that, once fixed, leave no other."""
    from tilewright.cli import output
    from tilewright.files import require_writable
    from tilewright.tasks.clues import clues, require_output

    if out:
        require_output(out)
        require_writable(out)
    found = clues(
        puzzle,
        solution,
        solver=solver,
        goal=goal,
        time_limit=time_limit,
        seed=seed,
        workers=workers,
    )
    try:
        if out and found.given is not None:
            found.save(out)
    finally:  # so that a file's refusal loses nothing
        if json or found.given is not None:
            print(found.to_json() if json else found.given)
        output.say(found.summary())
    raise Exit(output.exit_code(found.result, infeasible=1))
