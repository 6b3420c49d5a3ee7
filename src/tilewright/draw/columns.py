"""Text in columns, and the list of parts that any tiling has."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from tilewright.errors import printable
from tilewright.model.costs import as_number, exact
from tilewright.puzzle.protocol import Tiling


def in_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def parts_text(tiling: Tiling) -> str:
    """For each piece that is used, its copies and what they cost; then the totals."""
    puzzle = tiling.puzzle
    pieces, copies = (each.tolist() for each in np.unique(tiling.table[:, 0], return_counts=True))
    costs = [exact(float(puzzle.costs[p])) * n for p, n in zip(pieces, copies, strict=True)]
    names = [printable(puzzle.names[piece]) for piece in pieces]
    lines = zip(
        [*names, "total"], [*copies, sum(copies)], [*costs, sum(costs, Fraction())], strict=True
    )
    rows = [[name, str(n), str(as_number(cost))] for name, n, cost in lines]
    return "\n".join(in_columns([["piece", "copies", "cost"], *rows]))
