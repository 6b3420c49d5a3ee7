"""The free MPS format."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tilewright.formats import legend
from tilewright.model.model import Model
from tilewright.model.names import Names
from tilewright.model.programme import Programme

INTEGERS_BEGIN, INTEGERS_END = " MARKER 'MARKER' 'INTORG'", " MARKER 'MARKER' 'INTEND'"


def lines(model: Model) -> Iterator[str]:
    """The file's lines, a column's at a time."""
    # CBC ignores OBJSENSE, and would give the worst solution as the best.
    programme, names = legend.stated(model)
    programme, meanings = programme.minimising(), legend.row_meanings(model)
    yield from (f"* {line}" for line in (*legend.heading(model), *legend.caution(model)))
    if model.maximising:
        yield "* The objective is negated: its minimum is minus the puzzle's maximum."
    yield "NAME tiling FREE"
    yield "ROWS"
    yield " N obj"
    rows = zip(programme.rows.tolist(), programme.senses, names.constraints, strict=True)
    for row, sense, name in rows:
        yield f"* {meanings[row]}\n {sense} {name}"
    numbered = programme.variables - len(names.variables)
    names = names._replace(variables=[*(f"x{j}" for j in range(numbered)), *names.variables])
    yield "COLUMNS"
    yield from _columns(programme, names, legend.variable_meanings(model))
    yield "RHS"
    for name, rhs in zip(names.constraints, programme.rhs.tolist(), strict=True):
        yield f" RHS {name} {legend.number(rhs)}"
    yield "BOUNDS"
    yield from _bounds(programme, names.variables)
    yield "ENDATA"


def _columns(programme: Programme, names: Names, meanings: Iterator[str]) -> Iterator[str]:
    matrix = programme.matrix.tocsc()
    ones = np.array([f"{name} 1" for name in names.constraints], dtype=object)
    weighted = set(programme.columns[programme.weights != 1].tolist())
    costs, integer, in_markers = programme.objective.tolist(), programme.integer.tolist(), False
    for j, (start, end) in enumerate(pairwise(matrix.indptr.tolist())):
        if integer[j] != in_markers:
            in_markers = integer[j]
            yield INTEGERS_BEGIN if in_markers else INTEGERS_END
        rows = matrix.indices[start:end]
        if j in weighted:
            pairs = zip(rows, matrix.data[start:end].tolist(), strict=True)
            entries = [f"{names.constraints[i]} {legend.number(weight)}" for i, weight in pairs]
        else:
            entries = ones[rows].tolist()
        if costs[j] or not entries:
            entries.insert(0, f"obj {legend.number(costs[j])}")
        yield f"\n {names.variables[j]} ".join([f"* {next(meanings)}", *entries])
    if in_markers:
        yield INTEGERS_END


def _bounds(programme: Programme, names: list[str]) -> Iterator[str]:
    """Both bounds are always written, since readers differ in their defaults for integers."""
    for j, (name, is_binary) in enumerate(zip(names, programme.binary.tolist(), strict=True)):
        if is_binary:
            yield f" BV BOUND {name}"
            continue
        lower, upper = (legend.number(float(b[j])) for b in (programme.lower, programme.upper))
        if (lower, upper) == ("-inf", "inf"):
            yield f" FR BOUND {name}"
            continue
        yield f" MI BOUND {name}" if lower == "-inf" else f" LO BOUND {name} {lower}"
        yield f" PL BOUND {name}" if upper == "inf" else f" UP BOUND {name} {upper}"
