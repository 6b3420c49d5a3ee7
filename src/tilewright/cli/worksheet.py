from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tilewright.cli import options


def command(
    puzzles: Annotated[
        list[str], Argument(metavar="PUZZLE...", help="Files, or names from `list`.")
    ],
    out: Annotated[
        Path, Option(help="A .pdf file; or .svg or .png, with {n} for the page's number.")
    ],
    per_page: Annotated[int, Option(help="How many puzzles a page holds.")] = 6,
    time_limit: options.TimeLimit = None,
) -> None:
    """Print silhouettes, several to a page, with the answers on other pages."""
    from tilewright.tasks.worksheet import worksheet

    worksheet(puzzles, out, per_page=per_page, time_limit=time_limit)
