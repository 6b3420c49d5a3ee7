"""Random linear functions that take either arrays or expressions, and so are their own oracle.

On arrays they compute in fractions. Their arguments are the placements `x` of `MODEL`, an integer
`a` from −1 to 2, and two binaries `b`.
"""

import operator
from fractions import Fraction
from itertools import product

import numpy as np

import tilewright as tw

MODEL = tw.build("dominoes:width=4:height=3")
X = np.array(
    [np.isin(range(MODEL.variables), MODEL.columns(t.table)) for t in tw.tilings(MODEL)], dtype=int
)
VALUES = np.array(list(product(range(-1, 3), (0, 1), (0, 1))))


def variables():
    return tw.variable("a", "integer", -1, 2), tw.variable("b", "binary", size=2)


def random_sums(seed, unit=None):
    """A function that gives two sums. Its weights are multiples of the unit."""
    chance = np.random.default_rng(seed)
    unit = unit or [Fraction(1), Fraction(1, 10), Fraction(1, 3)][chance.integers(3)]
    matrix, on_a, on_b = (chance.integers(-3, 4, shape) for shape in ((2, X.shape[1]), 2, 2))
    mask, by = chance.random(X.shape[1]) < 0.4, np.arange(X.shape[1]) % 2
    constant = chance.integers(-2, 3)

    def sums(x, a, b):
        if isinstance(x, np.ndarray):
            grouped, scale = np.bincount(by, x * mask).astype(int).astype(object), unit
        else:
            grouped, scale = x[mask].sum(by=by), float(unit)
        return (matrix @ x - grouped + on_a * a + b[::-1] * on_b - x[mask].sum() + constant) * scale

    return sums


def random_constraint(seed):
    chance = np.random.default_rng(seed + 1)
    left, right = random_sums(seed), random_sums(seed + 10**7)
    relation = [operator.le, operator.ge, operator.eq][chance.choice(3, p=[0.4, 0.4, 0.2])]
    rows = slice(1 if relation is operator.eq else 2)
    return lambda *given: relation(left(*given)[rows], right(*given)[rows])
