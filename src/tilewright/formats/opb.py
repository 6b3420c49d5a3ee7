"""OPB, the format of the pseudo-Boolean competitions. The model's `x0` is its `x1`."""

from collections.abc import Iterator

import numpy as np

from tilewright.formats import cnf, legend
from tilewright.formats.bits import Bits
from tilewright.model.costs import WholeCosts
from tilewright.model.model import Model
from tilewright.model.programme import Constraint


def lines(model: Model) -> Iterator[str]:
    bits = cnf.bits_of(model, "OPB")
    programme = bits.programme
    yield f"* #variable= {programme.variables} #constraint= {len(programme.rhs)}"
    yield from (f"* {line}" for line in cnf.comments(model, bits))
    if model.costs is not None:
        yield from _objective(model, bits)
    yield from map(_constraint, programme)


def _objective(model: Model, bits: Bits) -> Iterator[str]:
    """The format only minimises, and has only whole numbers."""
    programme = model.programme
    whole, denominator, _ = WholeCosts.of(programme.objective)
    factor = -denominator if programme.maximise else denominator
    if factor != 1:
        yield f"* The objective is the model's, multiplied by {factor}."
    if constant := model.constant + float(programme.objective @ bits.lower):
        yield f"* It leaves out the constant {legend.number(constant)} of the model's."
    costs = bits.spread(-whole if programme.maximise else whole)
    priced = np.flatnonzero(costs)
    yield f"min: {_sum(priced, costs[priced])} ;"


def _constraint(constraint: Constraint) -> str:
    """The format has `=` and `>=`, but no `<=`."""
    columns, weights, sense, rhs = constraint
    sign = -1 if sense == "L" else 1
    relation = "=" if sense == "E" else ">="
    return f"{_sum(columns, sign * weights.astype(np.int64))} {relation} {sign * int(rhs)} ;"


def _sum(columns: np.ndarray, weights: np.ndarray) -> str:
    terms = zip(weights.tolist(), (columns + 1).tolist(), strict=True)
    return " ".join([f"{weight:+d} x{number}" for weight, number in terms]) or "+0 x1"
