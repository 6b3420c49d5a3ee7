from typing import Annotated, Any

from typer import Option

from tilewright.cli import options
from tilewright.errors import InputError, printable


@options.with_solver_flags
def command(
    puzzle: options.Puzzle,
    settings: dict[str, Any],
    json: options.Json = False,
    by: Annotated[
        str | None,
        Option(
            metavar="PIECE|pieces",
            help="Count for each number of its copies, or each choice of pieces.",
        ),
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Only sample the search, for its size and likely time.")
    ] = False,
    sweep: options.Sweep = None,
) -> None:
    """Count the tilings exactly."""
    from decimal import Decimal

    from tilewright.cli import output, progress
    from tilewright.tasks.solve.calls import counted

    if estimate and by:
        raise InputError("an estimate is of the whole count; leave out --by")
    if estimate and sweep:
        raise InputError("an estimate is of one puzzle; leave out --sweep")
    if sweep:
        from tilewright.cli.count_sweep import count_each

        count_each(puzzle, sweep, by, settings, json)
    if estimate:
        import msgspec

        from tilewright.tasks.estimate import estimate as sample

        guess = sample(puzzle, **settings)
        print(msgspec.json.encode({"format": 1, "estimate": guess}).decode() if json else guess)
        return
    with progress.display(live=not settings["log"]) as hear:
        result = counted(puzzle, by, **settings, progress=hear)
    number = str(Decimal(result.count or 0))
    number = number if result.complete else f"at least {number} (incomplete)"
    lines = [f"{printable(str(key))}\t{Decimal(n)}" for key, n in (result.counts or {}).items()]
    print(result.to_json() if json else "\n".join([*lines, ("total\t" if by else "") + number]))
    output.finish(result)
