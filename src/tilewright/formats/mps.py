"""The free MPS format."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tilewright.formats import legend
from tilewright.model.model import Model
from tilewright.model.programme import Programme, caution


def lines(model: Model) -> Iterator[str]:
    """The file's lines, a column's at a time."""
    # CBC ignores OBJSENSE, and would give the worst solution as the best.
    programme = model.programme.minimising()
    names, meanings = programme.names, legend.row_meanings(model)
    yield from (f"* {line}" for line in legend.heading(model))
    yield from (f"* {line}" for line in caution(programme))
    if model.maximise:
        yield "* The objective is negated: its minimum is minus the puzzle's maximum."
    yield "NAME tiling FREE"
    yield "ROWS"
    yield " N obj"
    for row, sense, name in zip(programme.rows.tolist(), programme.senses, names, strict=True):
        yield f"* {meanings[row]}\n {sense} {name}"
    yield "COLUMNS"
    yield " MARKER 'MARKER' 'INTORG'"
    yield from _columns(programme, names, legend.variable_meanings(model))
    yield " MARKER 'MARKER' 'INTEND'"
    yield "RHS"
    yield from (f" RHS {n} {rhs}" for n, rhs in zip(names, programme.rhs.tolist(), strict=True))
    yield "BOUNDS"
    yield from (f" BV BOUND x{j}" for j in range(programme.variables))
    yield "ENDATA"


def _columns(programme: Programme, names: list[str], meanings: Iterator[str]) -> Iterator[str]:
    matrix = programme.matrix.tocsc()
    ones = np.array([f"{name} 1" for name in names], dtype=object)
    weighted = set(programme.columns[programme.weights != 1].tolist())
    costs = programme.objective.tolist()
    for j, (start, end) in enumerate(pairwise(matrix.indptr.tolist())):
        rows = matrix.indices[start:end]
        if j in weighted:
            entries = [f"{names[i]} {w}" for i, w in zip(rows, matrix.data[start:end], strict=True)]
        else:
            entries = ones[rows].tolist()
        if costs[j] or not entries:
            entries.insert(0, f"obj {legend.number(costs[j])}")
        yield f"\n x{j} ".join([f"* {next(meanings)}", *entries])
