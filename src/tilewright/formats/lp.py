"""The LP format, in the dialect that CPLEX, Gurobi, SCIP, HiGHS and CBC all read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.formats import legend
from tilewright.model.names import Names
from tilewright.model.programme import Programme

if TYPE_CHECKING:
    from tilewright.model.model import Model

RELATIONS = {"E": "=", "L": "<=", "G": ">="}
# Terms a line, to stay under the 255 characters that every reader takes.
PLAIN_TERMS = 16
WEIGHTED_TERMS = 5
TERMS_WIDTH = 150


def lines(model: "Model") -> Iterator[str]:
    programme, names = legend.stated(model)
    yield from (f"\\ {line}" for line in (*legend.heading(model), *legend.caution(model)))
    yield from _lines(programme, names, legend.row_meanings(model), legend.variable_meanings(model))


def save(programme: Programme, path: Path) -> None:
    """Write a programme without comments, to hand it to a solver. Variable j is `xj`."""
    with path.open("w", encoding="ascii") as file:
        file.writelines(f"{line}\n" for line in _lines(programme, Names([], programme.names())))


def _lines(
    programme: Programme,
    names: Names,
    row_meanings: Sequence[str] = (),
    variable_meanings: Iterable[str] = (),
) -> Iterator[str]:
    """The file's lines, several at a time for a long row."""
    sums = _Sums(programme.variables, names.variables)
    costs = programme.objective
    # Some readers drop a variable that is in no row, unless the objective has it.
    unused = np.ones(programme.variables, dtype=bool)
    unused[programme.columns] = False
    priced = np.flatnonzero((costs != 0) | unused)
    yield "Maximize" if programme.maximise else "Minimize"
    yield f" obj: {sums.text(priced, costs[priced])}"
    yield "Subject To"
    named = zip(programme.rows.tolist(), names.constraints, programme, strict=True)
    for row, name, (columns, weights, sense, rhs) in named:
        if row_meanings:
            yield f"\\ {row_meanings[row]}"
        yield f" {name}: {sums.text(columns, weights)} {RELATIONS[sense]} {legend.number(rhs)}"
    yield from _declarations(programme, sums.name, variable_meanings)
    yield "End"


def _declarations(
    programme: Programme, name: Callable[[int], str], meanings: Iterable[str]
) -> Iterator[str]:
    # A meaning is beside its variable, not in one block: CBC reads a run of comments by recursion.
    comments = [f" \\ {meaning}" for meaning in meanings] or [""] * programme.variables
    binary = programme.binary
    if not binary.all():
        yield "Bounds"
    for j in np.flatnonzero(~binary).tolist():
        lower, upper = (legend.number(float(b[j])) for b in (programme.lower, programme.upper))
        if (lower, upper) == ("-inf", "inf"):
            yield f" {name(j)} free{comments[j]}"
        elif upper == "inf":
            yield f" {name(j)} >= {lower}{comments[j]}"
        else:
            yield f" {lower} <= {name(j)} <= {upper}{comments[j]}"
    if general := np.flatnonzero(programme.integer & ~binary).tolist():
        yield "General"
        yield from (f" {name(j)}" for j in general)
    yield "Binary"
    yield from (f" {name(j)}{comments[j]}" for j in np.flatnonzero(binary).tolist())


class _Sums:
    """Writes weighted sums of the variables. The last variables have names of their own."""

    def __init__(self, variables: int, names: list[str]) -> None:
        self._numbered, self._names = variables - len(names), names
        terms = np.array([b" + x%d" % j for j in range(self._numbered)])
        self._plain_terms = terms.astype(f"S{terms.itemsize + 1}")
        """By numbered variable, the bytes of ` + x12`, padded with at least one zero."""

    def name(self, j: int) -> str:
        return f"x{j}" if j < self._numbered else self._names[j - self._numbered]

    def text(self, columns: np.ndarray, weights: np.ndarray) -> str:
        if not len(columns):
            return "0 x0"  # Gurobi takes a bare `0 = 1` as satisfied
        is_named = columns >= self._numbered
        if (weights == 1).all() and not is_named.any():
            # That is nearly all of a large file, so it is done on arrays.
            text = self._plain_terms.take(columns).view(np.uint8).reshape(len(columns), -1)
            text[PLAIN_TERMS - 1 : -1 : PLAIN_TERMS, -1] = ord("\n")
            return text.tobytes().translate(None, b"\0").decode().removeprefix(" + ")
        terms = [
            f" {'-' if weight < 0 else '+'} {legend.number(abs(weight))} {self.name(j)}"
            for weight, j in zip(weights.tolist(), columns.tolist(), strict=True)
        ]
        step = min(WEIGHTED_TERMS, max(1, TERMS_WIDTH // max(map(len, terms))))
        rows = ("".join(terms[i : i + step]) for i in range(0, len(terms), step))
        return "\n".join(rows).removeprefix(" +").lstrip()
