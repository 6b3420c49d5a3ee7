"""Rows with large weights, rewritten so that a floating-point solver decides them exactly.

Such a solver takes 10^-6 for 0, so it cannot tell a weight of 10^9 from one of 10^9 − 1. A heavy
row is therefore added up as by hand: one equation for each digit, with binary variables for the
slack and the carries. A solution settles those variables, so no solution is listed twice.
"""

import numpy as np

from tilewright.model.programme import Constraint, Programme

HEAVY = 10_000
BITS = 5
BASE = 2**BITS


def in_digits(programme: Programme) -> Programme:
    """The same solutions in the first `programme.variables` variables, with light weights."""
    if programme.weights.dtype == np.int8 or abs(programme.weights).max(initial=0) <= HEAVY:
        return programme
    variables, rows = programme.variables, []
    for row in programme:
        if abs(row.weights).max(initial=0) > HEAVY and _is_whole(row, programme):
            equations, variables = _equations(row, programme, variables)
            rows += equations
        else:
            rows.append(row)
    return programme.without_rows().with_variables(variables - programme.variables).plus(rows)


def _is_whole(row: Constraint, programme: Programme) -> bool:
    """Whether it has only whole numbers, and integer variables with both bounds."""
    spans = programme.upper[row.columns] - programme.lower[row.columns]
    is_bounded = programme.integer[row.columns].all() and np.isfinite(spans).all()
    return bool(is_bounded and not np.any(row.weights % 1) and not row.rhs % 1)


def _equations(
    row: Constraint, programme: Programme, variables: int
) -> tuple[list[Constraint], int]:
    """The equations for one row, whose new binaries are numbered from `variables`; and the number
    after the last of those."""
    sign = -1 if row.sense == "G" else 1
    columns, weights, rhs = row.columns, sign * row.weights.astype(np.int64), sign * int(row.rhs)
    lower, upper = (b[columns].astype(np.int64) for b in (programme.lower, programme.upper))

    def reach(weights: np.ndarray) -> tuple[int, int]:
        """The least and the most that the sum can be. Columns past the row's own are binary."""
        own, more = weights[: len(lower)].astype(object), weights[len(lower) :]
        ends = own * lower, own * upper
        least = int(np.minimum(*ends).sum()) + int(more[more < 0].sum())
        return least, int(np.maximum(*ends).sum()) + int(more[more > 0].sum())

    def new_binary_number(largest: int) -> np.ndarray:
        """Adds columns for the bits of a number up to `largest`, and returns their values."""
        nonlocal columns, variables
        bits = largest.bit_length()
        columns, variables = np.r_[columns, variables + np.arange(bits)], variables + bits
        return 2 ** np.arange(bits)

    if row.sense != "E":
        room = max(0, rhs - reach(weights)[0])
        if room >= 2**61:
            return [row], variables
        weights = np.r_[weights, new_binary_number(room)]
    equations = []
    while abs(weights).max(initial=0) > BASE:
        digits = (weights + BASE // 2) % BASE - BASE // 2
        # The low digits make `rhs` plus BASE times a carry, which is `least` or more.
        least, most = ((end - rhs % BASE) // BASE for end in reach(digits))
        carry = new_binary_number(most - least)
        low = np.r_[digits, -BASE * carry]
        equations.append(
            Constraint(columns[low != 0], low[low != 0], "E", rhs % BASE + BASE * least)
        )
        weights, rhs = np.r_[(weights - digits) // BASE, carry], rhs // BASE - least
    equations.append(Constraint(columns[weights != 0], weights[weights != 0], "E", rhs))
    return equations, variables
