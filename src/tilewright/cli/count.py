from typing import Annotated, Any

from typer import Option

from tilewright.cli import options


@options.with_solver_flags
def command(
    puzzle: options.Puzzle,
    settings: dict[str, Any],
    json: options.Json = False,
    estimate: Annotated[
        bool, Option("--estimate", help="Only sample the search, for its size and likely time.")
    ] = False,
) -> None:
    """Count the tilings exactly."""
    from decimal import Decimal

    from tilewright.cli import output, progress
    from tilewright.tasks.solve.calls import counted

    if estimate:
        import msgspec

        from tilewright.tasks.estimate import estimate as sample

        guess = sample(puzzle, **settings)
        print(msgspec.json.encode({"format": 1, "estimate": guess}).decode() if json else guess)
        return
    with progress.display(live=not settings["log"]) as hear:
        result = counted(puzzle, **settings, progress=hear)
    number = str(Decimal(result.count or 0))
    print(
        result.to_json()
        if json
        else number
        if result.complete
        else f"at least {number} (incomplete)"
    )
    output.finish(result)
