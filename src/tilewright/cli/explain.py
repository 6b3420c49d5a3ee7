from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from tilewright.cli import options
from tilewright.errors import printable


@options.with_solver_flags
def command(
    puzzle: options.Puzzle,
    settings: dict[str, Any],
    out: Annotated[
        Path | None,
        Option(help="A .svg, .png, .pdf, .json or .txt file; or .drat, for a proof and its .cnf."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Say why there is no tiling, and what would help."""
    from tilewright.cli import output, progress
    from tilewright.draw.picture import is_picture, require_drawable
    from tilewright.solvers.contract import Settings
    from tilewright.tasks.explain.explanation import is_drat, require_output
    from tilewright.tasks.explain.inquiry import Inquiry

    drat, out = (out, None) if out and is_drat(out) else (None, out)
    if out:
        require_output(out)
    with progress.display(live=not settings["log"]) as hear:
        inquiry = Inquiry(puzzle, Settings(**settings, progress=hear), drat)
        if out and is_picture(out):
            require_drawable(inquiry.puzzle)
        explanation = inquiry.explanation()
    try:
        if out:
            explanation.save(out)
    finally:  # so that a file's refusal loses nothing
        print(explanation.to_json() if json else explanation)
    if drat and not explanation.drat:
        cause = "there is a tiling" if explanation.tiling else "the proof is unfinished"
        output.say(f"{printable(str(drat))} is not written, since {cause}")
        if explanation.tiling:
            raise Exit(1)
    if explanation.complete:
        output.tell_area_lost(explanation.puzzle)
        raise Exit
    output.finish(explanation)
