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
        if abs(row.weights).max(initial=0) <= HEAVY:
            rows.append(row)
        else:
            equations, variables = _equations(row, variables)
            rows += equations
    return programme.without_rows().with_variables(variables - programme.variables).plus(rows)


def _equations(row: Constraint, variables: int) -> tuple[list[Constraint], int]:
    sign = -1 if row.sense == "G" else 1
    columns, weights, rhs = row.columns, sign * row.weights.astype(np.int64), sign * int(row.rhs)
    if row.sense != "E":
        room = max(0, rhs - int(weights[weights < 0].sum())).bit_length()
        columns = np.r_[columns, variables + np.arange(room)]
        weights, variables = np.r_[weights, 2 ** np.arange(room)], variables + room
    equations = []
    while abs(weights).max(initial=0) > BASE:
        digits = (weights + BASE // 2) % BASE - BASE // 2
        # The low digits make `rhs` plus BASE times a carry, which is `least` or more.
        least, most = ((int(digits[s * digits > 0].sum()) - rhs % BASE) // BASE for s in (-1, 1))
        carry = 2 ** np.arange((most - least).bit_length())
        columns, variables = (
            np.r_[columns, variables + np.arange(len(carry))],
            variables + len(carry),
        )
        low = np.r_[digits, -BASE * carry]
        equations.append(
            Constraint(columns[low != 0], low[low != 0], "E", rhs % BASE + BASE * least)
        )
        weights, rhs = np.r_[(weights - digits) // BASE, carry], rhs // BASE - least
    return [
        *equations,
        Constraint(columns[weights != 0], weights[weights != 0], "E", rhs),
    ], variables
