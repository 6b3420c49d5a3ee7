from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tilewright.cli import options


def command(
    puzzles: Annotated[
        list[str], Argument(metavar="PUZZLE...", help="Files, or names from `list`.")
    ],
    out: Annotated[
        Path | None,
        Option(
            help="A .lp, .mps, .dlx, .cnf or .opb file, with .gz to compress; or a folder. "
            "[default: lp_out]"
        ),
    ] = None,
    format: Annotated[
        str, Option(help="Of the files in a folder: lp, mps, dlx, cnf, opb, or lp.gz and so on.")
    ] = "lp",
    sweep: options.Sweep = None,
    goal: options.Goal = None,
    seed: options.Seed = None,
    json: options.Json = False,
) -> None:
    """Write models to files for other solvers, and print their paths."""
    from json import dumps

    from tilewright.cli.streams import files_first
    from tilewright.errors import printable
    from tilewright.tasks.export import export_each

    paths = map(str, export_each(puzzles, out, format, goal, seed, sweep))
    with files_first():  # it writes files without `--out` too
        if json:
            print(dumps({"format": 1, "files": list(paths)}))
            return
        for path in paths:
            print(printable(path), flush=True)
