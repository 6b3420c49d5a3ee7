"""Costs as exact numbers, so that 10^12 + 0.05 is told from 10^12 + 0.03.

A model holds its costs as floats. Each stands for the decimal that it prints as, and all sums and
comparisons of objectives are made on those decimals.
"""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

COMMON_DENOMINATOR = 7 * 9 * 11 * 13
"""Thirds, sevenths and the like have no decimal, but are decimals once multiplied by this."""
TRUSTED_SPREAD = 10**6
"""Floating-point solvers tell whole costs apart up to this size; their tolerances are 10^-6."""


@lru_cache(maxsize=4096)
def exact(value: float) -> Fraction:
    """The number that a float stands for: 3/10 for both 0.3 and `0.1 * 3`, and 1/3 for `1 / 3`."""
    if float(short := f"{value:.14g}") == value:
        return Fraction(short)
    noise = 2 * math.ulp(value)
    for denominator, digits in (COMMON_DENOMINATOR, 10), (1, 15):
        numerator = f"{value * denominator:.{digits}g}"
        if abs(float(numerator) / denominator - value) <= noise:
            return Fraction(numerator) / denominator
    return Fraction(repr(value))


def denoised(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Sums without the noise that is left where terms cancel, as in `0.1 + 0.2 - 0.3`.

    `sizes` are the same sums with every term made positive.
    """
    sums, doubtful = sums.copy(), np.flatnonzero((sizes > abs(sums)) & np.isfinite(sizes))
    for denominator, digits in (1, 11), (COMMON_DENOMINATOR, 11), (1, 15):
        noisy, size = sums[doubtful], sizes[doubtful]
        places = digits - np.ceil(np.log10(size * denominator))
        scale = denominator * 10 ** places.clip(0, 100)
        short = np.rint(noisy * scale) / scale
        is_near = abs(short - noisy) <= 2 * np.finfo(float).eps * size
        sums[doubtful[is_near]] = short[is_near]
        doubtful = doubtful[~is_near]
    return sums


def exact_total(costs: Iterable[float]) -> Fraction:
    """The sum of these costs. Compare tilings by this: as floats, two sums may look the same."""
    copies = Counter(costs.tolist() if isinstance(costs, np.ndarray) else costs)
    return sum((exact(float(cost)) * count for cost, count in copies.items()), Fraction(0))


def as_number(value: Fraction) -> float:
    """An exact value as users see it: an int if it is whole, and else the nearest float."""
    return int(value) if value.denominator == 1 else float(value)


def total(costs: Iterable[float]) -> float:
    """The sum of these costs, as users see it."""
    return as_number(exact_total(costs))


class WholeCosts(NamedTuple):
    """Costs as whole numbers over one denominator."""

    whole: np.ndarray
    """Of int64, or of Python's integers where those would overflow."""
    denominator: int
    constant: float = 0
    """What the objective adds to their sum."""

    @staticmethod
    def of(costs: np.ndarray, constant: float = 0) -> "WholeCosts":
        values, places = np.unique(costs, return_inverse=True)
        largest = float(abs(values).max(initial=0))
        for power in range(16):  # short decimals, the usual case, need no loop over the costs
            whole = np.rint(values * 10**power)
            if largest * 10**power < 1e14 and np.array_equal(whole / 10**power, values):
                return WholeCosts(whole.astype(np.int64)[places], 10**power, constant)
        fractions = [exact(value) for value in values.tolist()]
        denominator = math.lcm(*{each.denominator for each in fractions})
        numerators = [each.numerator * (denominator // each.denominator) for each in fractions]
        return WholeCosts(integers(numerators)[places], denominator, constant)

    def shown_bound(self, bound: int | Fraction, maximise: bool) -> float:
        """The bound on the objective, as users see it, from one on the sum of `whole`.

        An objective that equals a bound is taken as optimal. So where floats are too coarse to
        tell neighbouring sums apart, the bound is moved outwards.
        """
        value = Fraction(bound, self.denominator) + exact(self.constant)
        is_whole = self.denominator == value.denominator == 1
        if is_whole or Fraction(math.ulp(value)) * self.denominator < 0.5:
            return as_number(value)
        return math.nextafter(float(value), math.inf if maximise else -math.inf)


def integers(values: list[int]) -> np.ndarray:
    """An array that holds these exactly, with room to add two of them."""
    fits = max(map(abs, values), default=0) < 2**61
    return np.array(values, dtype=np.int64 if fits else object)


def largest_of(whole: np.ndarray) -> int:
    return int(abs(whole).max(initial=0))


def step_of(whole: np.ndarray) -> int:
    """What every sum of these is a multiple of."""
    return abs(int(np.gcd.reduce(whole, initial=0))) or 1


def spread(costs: np.ndarray) -> int:
    """The largest cost, in units of the least difference that two objectives could have."""
    whole = WholeCosts.of(costs).whole
    return largest_of(whole) // step_of(whole)


class Rounded(NamedTuple):
    """Whole costs, split into `unit * coarse + rest`, so that a solver can be given `coarse`."""

    unit: int
    coarse: np.ndarray
    rest: np.ndarray

    @staticmethod
    def of(whole: np.ndarray, largest: int) -> "Rounded":
        """Keep as many leading digits as there are in `largest`."""
        size = largest_of(whole)
        unit = 1 if size <= largest else step_of(whole)
        while size > largest * unit:
            unit *= 10
        coarse = (whole + unit // 2) // unit
        return Rounded(unit, coarse.astype(np.int64), whole - coarse * unit)


def least_sum(whole: np.ndarray, most: int) -> int:
    """The least that any `most` or fewer of these add up to."""
    return sum(np.sort(whole[whole < 0])[:most].tolist())


def with_narrow_gaps(whole: np.ndarray, most: int) -> np.ndarray:
    """Shorter costs that rank all sums of `most` or fewer in the same order, if there are such.

    Beside 5 and 3, a cost of 10^12 need only outweigh what those can add up to.
    """
    if largest_of(whole) <= TRUSTED_SPREAD:
        return whole
    unit, coarse, rest = Rounded.of(whole, TRUSTED_SPREAD)
    step, reach = step_of(coarse), -least_sum(-rest, most) - least_sum(rest, most)
    if reach >= unit * step:
        return whole
    return np.asarray(coarse // step * (reach + 1) + rest)
