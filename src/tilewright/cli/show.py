from pathlib import Path
from typing import Annotated

from typer import Option

from tilewright.cli import options


def command(
    puzzle: options.Puzzle,
    out: Annotated[
        Path | None,
        Option(help="A .svg, .png, .pdf, .dxf, .stl, .toml, .txt or .json file."),
    ] = None,
    cell: options.Cell = None,
    gap: options.Gap = None,
    paper: options.Paper = None,
    json: options.Json = False,
    goal: options.Goal = None,
    seed: options.Seed = None,
) -> None:
    """Show the region, the pieces and the model's size."""
    from tilewright.cli import output
    from tilewright.draw.making import size_for
    from tilewright.errors import about
    from tilewright.tasks import show
    from tilewright.tasks.catalogue.sources import model_of, resolve, title

    size = size_for(out, cell, gap, paper)
    found = resolve(puzzle, goal, seed)
    with about(title(puzzle)):
        model = show.sized(model_of(found))
    if out:
        show.save(model, out, size)
    print(show.as_json(model) if json else show.as_text(model))
    output.tell_area_lost(model.puzzle)
