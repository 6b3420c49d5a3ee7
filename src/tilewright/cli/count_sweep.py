"""`count --sweep`: a line of CSV for each point, as soon as it is counted."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from typer import Exit

from tilewright.cli import output, progress
from tilewright.errors import printable
from tilewright.tasks.catalogue.script import spelled
from tilewright.tasks.catalogue.sweep import Point, grid_of, points
from tilewright.tasks.compare.rows import csv_text
from tilewright.tasks.export import file_stems
from tilewright.tasks.result import Result
from tilewright.tasks.solve.calls import counted


def count_each(
    puzzle: str, sweep: list[str], by: str | None, settings: dict[str, Any], as_json: bool
) -> None:
    grid = grid_of(sweep)
    heading = [[*grid, by, "count"] if by else [*grid, "count"]]
    runs, code = [], 0
    for point, result in _counted(points(puzzle, grid), by, settings):
        values = {name: spelled(value) for name, value in point.swept.items()}
        if as_json:
            runs.append(f'{{"parameters": {json.dumps(values)}, "result": {result.to_json()}}}')
        else:
            lines = [[*map(_cell, values.values()), *end] for end in _counts(result, by)]
            print(csv_text([*heading, *lines]), end="", flush=True)
            heading = []  # it waits for the first count, so that a refusal prints nothing
        output.say(result.summary())
        code = max(code, output.exit_code(result, infeasible=0))
        if result.stop == "interrupted":
            break
    if as_json:
        print('{"format": 1, "runs": [' + ",\n".join(runs) + "]}")
    raise Exit(code)


def _counted(
    family: list[Point], by: str | None, settings: dict[str, Any]
) -> Iterator[tuple[Point, Result]]:
    folders = file_stems(point.name() for point in family)
    for point, folder in zip(family, folders, strict=True):
        own = dict(settings)
        if settings["checkpoint"]:
            own["checkpoint"] = Path(settings["checkpoint"]) / folder
        with progress.display(live=not settings["log"]) as hear:
            result = counted(point.spec, by, **own, progress=hear)
        yield point, result


def _counts(result: Result, by: str | None) -> list[list[object]]:
    """The last cells of each line. A count that was cut short is never a bare number."""

    def shown(count: int) -> object:
        number = Decimal(count)  # str stops at 4,300 digits
        return number if result.complete else f"at least {number} (incomplete)"

    if not by:
        return [[shown(result.count or 0)]]
    lines = [[printable(str(key)), shown(n)] for key, n in (result.counts or {}).items()]
    return [*lines, ["total", shown(result.count or 0)]]


def _cell(text: str) -> object:
    """A negative number is written as a number, and not guarded as if it were a formula."""
    is_negative = text.startswith("-") and text[1:].replace(".", "", 1).isdecimal()
    return Decimal(text) if is_negative else printable(text)
