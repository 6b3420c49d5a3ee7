"""Shrinking Kasteleyn's matrix to a dense one of about the board's width, in exact arithmetic.

Each row is an equation in the unknowns of its cell's neighbours. Once all but one of those are
known, it gives the last. So a few *free* unknowns along one side of the board, and at its holes,
determine all the others. As many equations are then left over, and they make the small matrix.

A linear form is kept as a polynomial, whose coefficient k is the weight of unknown k, because
FLINT adds those in one call.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from flint import fmpq_poly, fmpz

from tilewright.solvers.cores import give_way
from tilewright.solvers.planar.graph import Links

ZERO, ONE = fmpq_poly(), fmpq_poly([1])
ROWS_AT_ONCE = 256


class Remainder(NamedTuple):
    equations: list[fmpq_poly]
    """The forms that must be zero."""
    unknowns: int
    """How many the forms have: the parameters, and then the free ones."""
    pivots: int
    """Their product. Up to its sign, the determinant is this times that of `equations`."""
    values: dict[int, fmpq_poly]
    """The unknowns that were wanted, by cell."""


def unknown(number: int) -> fmpq_poly:
    return ONE.left_shift(number)


def whole_coefficients(form: fmpq_poly, unknowns: int) -> list[fmpz]:
    """Those of the form times its denominator."""
    coefficients = form.numer().coeffs()
    return coefficients + [fmpz(0)] * (unknowns - len(coefficients))


def eliminate(
    links: Links,
    rows: list[int],
    constants: Mapping[int, fmpq_poly] | None = None,
    parameters: int = 0,
    wanted: Collection[int] = (),
) -> Remainder:
    """Work through the rows, which are in the order of a sweep.

    The equation of a row is: its constant, plus its links times their unknowns, is zero. Constants
    are forms in the first `parameters` unknowns.
    """
    constants = constants or {}
    values: dict[int, fmpq_poly] = {}
    missing = {row: len(links[row]) for row in rows}  # of the rows that are still to be used
    uses_left: dict[int, int] = {}
    ready: list[int] = []
    equations, unknowns, pivots = [], parameters, 1

    def learn(cell: int, value: fmpq_poly) -> None:
        values[cell], uses_left[cell] = value, 0
        for row in links[cell]:
            if row in missing:
                uses_left[cell] += 1
                missing[row] -= 1
                if missing[row] == 1:
                    ready.append(row)

    def use(row: int) -> None:
        nonlocal pivots
        del missing[row]
        total, last = constants.get(row, ZERO), None
        for cell, weight in links[row].items():
            if cell not in values:
                last = cell
                continue
            total = total + values[cell] * weight
            uses_left[cell] -= 1
            if not uses_left[cell] and cell not in wanted:
                del values[cell]  # on a large board, they would not all fit in memory
        if last is None:
            equations.append(total)
        else:
            pivots *= links[row][last]
            learn(last, total / -links[row][last])
        if len(missing) % ROWS_AT_ONCE == 0:
            give_way()

    for row in rows:
        while row in missing:
            if missing[row] <= 1:
                use(row)
            else:
                learn(min(cell for cell in links[row] if cell not in values), unknown(unknowns))
                unknowns += 1
            while ready:
                if (other := ready.pop()) in missing:
                    use(other)
    return Remainder(equations, unknowns, pivots, values)
