from pathlib import Path
from typing import Annotated

from typer import Option

from tilewright.cli import options


def command(
    puzzle: options.Puzzle,
    out: Annotated[
        Path | None,
        Option(help="Draw it in this .svg or .png file, or write .toml, .txt or .json."),
    ] = None,
    json: options.Json = False,
    goal: options.Goal = None,
    seed: options.Seed = None,
) -> None:
    """Show the region, the pieces and the model's size."""
    from tilewright.cli import output
    from tilewright.tasks import show
    from tilewright.tasks.catalogue.sources import build

    model = build(puzzle, goal, seed)
    if out:
        show.save(model, out)
    print(show.as_json(model) if json else show.as_text(model))
    output.tell_area_lost(model.puzzle)
