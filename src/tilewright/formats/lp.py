"""The LP format, in the dialect that CPLEX, Gurobi, SCIP, HiGHS and CBC all read."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.formats import legend
from tilewright.model.programme import Programme, caution

if TYPE_CHECKING:
    from tilewright.model.model import Model

RELATIONS = {"E": "=", "L": "<=", "G": ">="}
# Terms a line, to stay under the 255 characters that every reader takes.
PLAIN_TERMS = 16
WEIGHTED_TERMS = 5


def lines(model: "Model") -> Iterator[str]:
    yield from (f"\\ {line}" for line in legend.heading(model))
    programme = model.programme
    yield from (f"\\ {line}" for line in caution(programme))
    yield from _lines(programme, legend.row_meanings(model), legend.variable_meanings(model))


def save(programme: Programme, path: Path) -> None:
    """Write a programme without comments, to hand it to a solver."""
    with path.open("w", encoding="ascii") as file:
        file.writelines(f"{line}\n" for line in _lines(programme))


def _lines(
    programme: Programme, row_meanings: Sequence[str] = (), variable_meanings: Iterable[str] = ()
) -> Iterator[str]:
    """The file's lines, several at a time for a long row."""
    terms = _plain_terms(programme.variables)
    costs = programme.objective
    priced = np.flatnonzero(costs)
    yield "Maximize" if programme.maximise else "Minimize"
    yield f" obj: {_sum(priced, costs[priced], terms)}"
    yield "Subject To"
    named = zip(programme.rows.tolist(), programme.names, programme, strict=True)
    for row, name, (columns, weights, sense, rhs) in named:
        if row_meanings:
            yield f"\\ {row_meanings[row]}"
        yield f" {name}: {_sum(columns, weights, terms)} {RELATIONS[sense]} {rhs}"
    binary = programme.binary
    others = np.flatnonzero(~binary).tolist()
    if others:
        yield "Bounds"
        for j in others:
            lower, upper = (legend.number(float(b[j])) for b in (programme.lower, programme.upper))
            yield f" {lower} <= x{j} <= {upper}"
        yield "General"
        yield from (f" x{j}" for j in others if programme.integer[j])
    yield "Binary"
    # Beside each variable, not in one block: CBC reads a run of comments by recursion.
    meanings = variable_meanings or repeat("")
    for j, meaning in zip(np.flatnonzero(binary).tolist(), meanings, strict=False):
        yield f" x{j} \\ {meaning}" if meaning else f" x{j}"
    yield "End"


def _plain_terms(variables: int) -> np.ndarray:
    """By variable, the bytes of ` + x12`, padded with at least one zero."""
    terms = np.array([b" + x%d" % j for j in range(variables)])
    return terms.astype(f"S{terms.itemsize + 1}")


def _sum(columns: np.ndarray, weights: np.ndarray, plain_terms: np.ndarray) -> str:
    if not len(columns):
        return "0 x0"  # Gurobi takes a bare `0 = 1` as satisfied
    if (weights == 1).all():  # nearly all of a large file, so it is done on arrays
        text = plain_terms.take(columns).view(np.uint8).reshape(len(columns), -1)
        text[PLAIN_TERMS - 1 : -1 : PLAIN_TERMS, -1] = ord("\n")
        return text.tobytes().translate(None, b"\0").decode().removeprefix(" + ")
    terms = [
        f" {'-' if weight < 0 else '+'} {legend.number(abs(weight))} x{j}"
        for weight, j in zip(weights.tolist(), columns.tolist(), strict=True)
    ]
    rows = ("".join(terms[i : i + WEIGHTED_TERMS]) for i in range(0, len(terms), WEIGHTED_TERMS))
    return "\n".join(rows).removeprefix(" +").lstrip()
