"""DIMACS CNF, for SAT solvers, model counters and proof checkers. `x0` is variable 1."""

from collections.abc import Iterator

import numpy as np

from tilewright.errors import InputError
from tilewright.formats import legend
from tilewright.formats.bits import Bits, obstacle
from tilewright.formats.clauses import Clauses
from tilewright.model.model import Model
from tilewright.model.presolve.implied import without_implied_count


def lines(model: Model) -> Iterator[str]:
    if model.costs is not None:
        raise InputError(
            f"the CNF format has no objective, and the goal {model.goal} needs one; "
            "export .opb, .lp or .mps, or give the goal cover or pack"
        )
    bits = bits_of(model, "CNF")
    yield from text(model, bits, Clauses(bits.programme))


def bits_of(model: Model, format_name: str) -> Bits:
    programme = without_implied_count(model).programme
    if cause := obstacle(programme):
        raise InputError(f"the {format_name} format cannot hold {cause}; export .lp or .mps")
    return Bits(programme)


def text(model: Model, bits: Bits, clauses: Clauses) -> Iterator[str]:
    """The file's lines, many at a time."""
    yield from (f"c {line}" for line in comments(model, bits))
    if clauses.variables > bits.size:
        yield f"c Each variable from {bits.size + 1} on is a function of those before it."
    if bits.size > max(model.variables, 1):
        yield "c To count tilings, count the solutions' different values on these variables:"
        yield " ".join(["c p show", *map(str, range(1, max(model.variables, 1) + 1)), "0"])
    yield f"p cnf {clauses.variables} {clauses.count}"
    yield from map(clause_lines, clauses.chunks())


def clause_lines(ended: np.ndarray) -> str:
    """Clauses that each end in 0, as a line each."""
    words = " " + " ".join(map(str, ended.tolist()))
    return words.replace(" 0 ", " 0\n")[1:]


def comments(model: Model, bits: Bits) -> Iterator[str]:
    """What each variable means, counted from 1."""
    yield from legend.heading(model)
    yield "Variables count from 1 here: variable 1 is the model's x0."
    layout = zip(bits.firsts.tolist(), bits.widths.tolist(), bits.lower.tolist(), strict=True)
    for (first, width, lower), meaning in zip(
        layout, legend.variable_meanings(model), strict=False
    ):
        if (width, lower) == (1, 0):
            yield f"variable {first + 1}: {meaning}"
        elif width:
            bits_are = f"variables {first + 1} to {first + width}, the lowest bit first"
            yield f"{bits_are}: {meaning}" + (f", less {lower:.0f}" if lower else "")
