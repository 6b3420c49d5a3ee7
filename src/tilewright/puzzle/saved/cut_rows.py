"""Placements as the rows of a table for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

import numpy as np

from tilewright.errors import printable
from tilewright.puzzle.free.decimals import number_text
from tilewright.puzzle.protocol import AnyPuzzle, Tiling

SIDES = ("width", "height", "depth")


def heading_line(puzzle: AnyPuzzle, many: bool) -> str:
    """Raises InputError for a puzzle whose placements lie nowhere."""
    dimension = puzzle.boxes(puzzle.fixed_table()[:0]).shape[2]
    headings = ["piece", "sheet", *"xyz"[:dimension], "turn", *SIDES[:dimension], "cost", "cut"]
    return _lines([["tiling", *headings] if many else headings])


def placement_lines(tiling: Tiling, number: int | None) -> str:
    """Sheet by sheet. The position and size are those of the box round the placement."""
    puzzle = tiling.puzzle
    table = tiling.table[np.argsort(puzzle.sheets(tiling.table), kind="stable")]
    boxes = puzzle.boxes(table)
    columns = [
        [_as_text(puzzle.names[piece]) for piece in table[:, 0].tolist()],
        puzzle.sheets(table).tolist(),
        *map(_numbers, boxes[:, 0].T),
        puzzle.turns(table),
        *map(_numbers, puzzle.placed_sizes(table).T),
        _numbers(puzzle.costs[table[:, 0]]),
        ["yes" if is_cut else "no" for is_cut in puzzle.are_cut(table)],
    ]
    if number is not None:
        columns.insert(0, [number] * len(table))
    return _lines(zip(*columns, strict=True))


def _numbers(numbers: np.ndarray) -> list[str]:
    return list(map(number_text, numbers.tolist()))


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
